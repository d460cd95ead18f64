"""Checks what a map's art needs beyond the types of its parameters: rows of tiles, and the parts that it names."""

from collections.abc import Iterator, Mapping
from typing import Any

from packs.base.findings import pointer
from packs.base.hints import quoted
from packs.documents.compiler.scope import Scope
from packs.engine.specs import BlockSpec
from packs.model.document import ByGore
from packs.model.tile_rows import EMPTY_CELL, MAX_CELLS_IN_A_ROW, read_cell, split_row

# The behaviours that have a slot which names a part, or a list of parts.
_SLOTS_NAMING_PARTS = {"decor": "on", "texture": "parts"}
_CELL_FORMS = '".", or a number and then any of the flips d, h and v'


def check_art(scope: Scope, spec: BlockSpec, values: Mapping[str, Any], path: str) -> None:
    """Report the mistakes in a block's art. `values` are its compiled parameters, and `path` leads to them."""
    for binding in spec.behaviours:
        if binding.use == "tiling":
            for rows, rows_path in _given(values, binding.params.get("rows"), path):
                _check_rows(scope, rows, rows_path)
        elif binding.use in _SLOTS_NAMING_PARTS:
            param_name = binding.params.get(_SLOTS_NAMING_PARTS[binding.use])
            for named, named_path in _given(values, param_name, path):
                _check_parts(scope, named, named_path)


def _given(values: Mapping[str, Any], name: str | None, path: str) -> Iterator[tuple[Any, str]]:
    """Yield a parameter's value with its path, once for each gore level if it has them. It may be left out."""
    if name is None or name not in values:
        return
    value = values[name]
    if not isinstance(value, ByGore):
        yield value, path + pointer(name)
        return
    for level, level_value in value.levels.items():
        yield level_value, path + pointer(name, "gore", level)


def _check_rows(scope: Scope, rows: tuple[str, ...], path: str) -> None:
    """Report the first row that cannot be read. The others most likely have the same mistake."""
    for number, row in enumerate(rows):
        cells = split_row(row)
        row_path = path + pointer(number)
        if len(cells) > MAX_CELLS_IN_A_ROW:
            hint = "Split the layer into several, side by side."
            scope.report(row_path, "too-many", f"{len(cells)} cells", hint, f"at most {MAX_CELLS_IN_A_ROW}")
            return
        for column, text in enumerate(cells):
            if text != EMPTY_CELL and read_cell(text) is None:
                found = f"Cell {column} of row {number} is {quoted(text)}, which is no tile"
                hint = (
                    'Write a row such as "4 5 . 5h", with spaces between its cells and "." for an empty one.'
                )
                scope.report(row_path, "unknown-tile", found, hint, _CELL_FORMS)
                return


def _check_parts(scope: Scope, named: str | tuple[str, ...], path: str) -> None:
    if isinstance(named, str):
        _check_part(scope, named, path)
        return
    for index, block_id in enumerate(named):
        _check_part(scope, block_id, path + pointer(index))


def _check_part(scope: Scope, block_id: str, path: str) -> None:
    """Report a block that has no shape, and so no place for art to follow."""
    spec = scope.specs.get(block_id)
    if spec is None or "shape" in spec.behaviour_names:
        return
    found = f"{quoted(block_id)} is a {spec.type}, which is not a part that fighters can meet"
    hint = "Name a block that has a shape, such as a map.solid, a map.mover or a map.door."
    scope.report(path, "not-a-part", found, hint)
