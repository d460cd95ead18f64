"""Writes a pack's document the way that an author would, for a pack whose source is not at hand.

What a pack does not hold is missing: comments, tests, and the paths of files. A value that came from a shared block is
written out in each place.
"""

from collections.abc import Mapping
from typing import Any

from packs.base.units import format_quantity
from packs.documents.compiler.document import FORMAT
from packs.engine.specs import Param
from packs.model.content import BoundBlock, Content
from packs.model.document import Block, ByGore
from packs.model.formula import Formula
from packs.packing.document_json import document_to_json
from packs.review.format_values import formula_text


def written_form(content: Content) -> dict[str, Any]:
    """Return a document's JSON, with its quantities in units. Each asset's path is its name."""
    document = content.document
    written = {"format": FORMAT, "kind": document.kind, "id": document.id, **document_to_json(document)}
    written["blocks"] = list(map(_written_block, document.blocks, content.blocks))
    if document.nodes:
        written["logic"]["nodes"] = list(map(_written_block, document.nodes, content.nodes))
    if content.assets:
        written["assets"] = {name: name for name in content.assets}
    if document.deps:
        written["deps"] = dict(document.deps)
    return written


def _written_block(block: Block, bound: BoundBlock) -> dict[str, Any]:
    written: dict[str, Any] = {"id": block.id, "type": block.type}
    written["p"] = _written_fields(bound.spec.params, block.p)
    if block.gore:
        written["gore"] = list(block.gore)
    return written


def _written_fields(params: Mapping[str, Param], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _written_value(params[name], value) for name, value in values.items()}


def _written_value(param: Param, value: Any) -> Any:
    """Return a compiled value as it would be written."""
    if isinstance(value, ByGore):
        return {"gore": {level: _written_value(param, each) for level, each in value.levels.items()}}
    if isinstance(value, Formula):
        return {"expr": formula_text(value), "else": _written_value(param, value.fallback)}
    match param.type:
        case "quantity":
            return format_quantity(value, param.unit or "plain")
        case "point":
            return [format_quantity(coordinate, param.unit or "length") for coordinate in value]
        case "record" | "union":
            return _written_fields(param.fields_of(value), value)
        case "list" if param.of:
            return [_written_value(param.of, item) for item in value]
        case "keyframes" if param.of:
            return [_written_keyframe(param.of, keyframe) for keyframe in value]
        case _:
            return value


def _written_keyframe(value_param: Param, keyframe: Mapping[str, Any]) -> dict[str, Any]:
    at = format_quantity(keyframe["at"], "time")
    return {**keyframe, "at": at, "value": _written_value(value_param, keyframe["value"])}
