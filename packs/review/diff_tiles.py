"""Tells the changes to a tile layer cell by cell, since its rows are too long to compare by eye."""

from collections.abc import Iterator
from itertools import zip_longest

from packs.model.content import BoundBlock
from packs.model.tile_rows import split_row
from packs.review.changes import Change, compare_fields, text_change


def compare_tile_layers(old: BoundBlock, new: BoundBlock) -> Iterator[Change]:
    """Yield the changes to a block that lays tiles: to its other parameters, and then one for each row that differs."""
    params = dict(new.spec.params)
    name = _rows_parameter(new)
    old_rows = old.p.get(name)
    new_rows = new.p.get(name)
    if not (isinstance(old_rows, tuple) and isinstance(new_rows, tuple) and len(old_rows) == len(new_rows)):
        yield from compare_fields("block", new.id, params, old.p, new.p, new.spec.effect)
        return
    del params[name]
    yield from compare_fields("block", new.id, params, old.p, new.p, new.spec.effect)
    for number, (old_row, new_row) in enumerate(zip(old_rows, new_rows, strict=True)):
        if old_row != new_row:
            yield _row_change(f"{new.id}.{name}[{number}]", old_row, new_row)


def _rows_parameter(block: BoundBlock) -> str:
    tiling = next(behaviour for behaviour in block.behaviours if behaviour.name == "tiling")
    return tiling.params.get("rows", "")


def _row_change(subject: str, old_row: str, new_row: str) -> Change:
    """Return the change to one row of tiles, naming each cell that differs."""
    before = []
    after = []
    cells = zip_longest(split_row(old_row), split_row(new_row), fillvalue="nothing")
    for column, (old_cell, new_cell) in enumerate(cells):
        if old_cell != new_cell:
            before.append(f"{old_cell} in cell {column}")
            after.append(new_cell)
    if not before:
        # Only its spaces differ.
        return text_change("block", subject, old_row, new_row)
    sentence = ", ".join(f"{old} is now {new}" for old, new in zip(before, after, strict=True))
    return Change(
        "block", "changed", subject, f"{subject}: {sentence}.", False, ", ".join(before), ", ".join(after)
    )
