"""Converts a compiled document to the JSON inside a pack, and back."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from packs.engine.kinds import Kind
from packs.model.document import Block, ByGore, Document, Endpoint, Wire
from packs.model.formula import Formula


def document_to_json(document: Document) -> dict[str, Any]:
    """Return the JSON of a document. It leaves out the item and the pins, which the pack stores separately."""
    value: dict[str, Any] = {"title": document.title, "blocks": list(map(_block_to_json, document.blocks))}
    if document.nodes or document.wires:
        value["logic"] = {
            "nodes": list(map(_block_to_json, document.nodes)),
            "wires": [[str(wire.source), str(wire.target)] for wire in document.wires],
        }
    if document.tags:
        value["tags"] = list(document.tags)
    return value


def document_from_json(value: Mapping[str, Any], item: str, deps: Mapping[str, str]) -> Document:
    """Return the document that a pack holds. `item` and `deps` are the pack's own."""
    kind, _, document_id = item.partition("/")
    logic = value.get("logic", {"nodes": (), "wires": ()})
    return Document(
        kind=cast(Kind, kind),
        id=document_id,
        title=value["title"],
        blocks=tuple(map(block_from_json, value["blocks"])),
        nodes=tuple(map(block_from_json, logic["nodes"])),
        wires=tuple(map(_wire_from_json, logic["wires"])),
        deps=deps,
        tags=tuple(value.get("tags", ())),
    )


def _block_to_json(block: Block) -> dict[str, Any]:
    value = {"id": block.id, "type": block.type, "p": value_to_json(block.p)}
    if block.gore:
        value["gore"] = list(block.gore)
    return value


def block_from_json(value: Mapping[str, Any]) -> Block:
    """Return one block or node of a pack's document."""
    params = {name: _value_from_json(param_value) for name, param_value in value["p"].items()}
    return Block(id=value["id"], type=value["type"], p=params, gore=tuple(value.get("gore", ())))


def _wire_from_json(ends: Sequence[str]) -> Wire:
    """Read a wire that is stored as ["owner.port", "owner.port"]."""
    endpoints = [Endpoint(*end.split(".", 1)) for end in ends]
    return Wire(*endpoints)


def value_to_json(value: Any) -> Any:
    """Return a compiled value as a pack stores it."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, tuple):
        return list(map(value_to_json, value))
    if isinstance(value, ByGore):
        return {"gore": value_to_json(value.levels)}
    if isinstance(value, Formula):
        return value.to_json()
    return {name: value_to_json(field) for name, field in value.items()}


def _value_from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_value_from_json, value))
    if not isinstance(value, dict):
        return value
    # These two keys are unambiguous, because the profile's checks refuse a field with either name.
    if "expr" in value:
        return Formula.from_json(value)
    if "gore" in value:
        return ByGore(_value_from_json(value["gore"]))
    return {name: _value_from_json(field) for name, field in value.items()}
