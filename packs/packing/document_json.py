"""A compiled document as the JSON inside a pack, and back."""

from collections.abc import Mapping
from typing import Any

from packs.model.document import Block, ByGore, Document, Endpoint, Wire
from packs.model.formula import Formula


def document_to_json(document: Document) -> dict[str, Any]:
    """Without the item and the pins, which the pack states itself."""
    value: dict[str, Any] = {"title": document.title, "blocks": list(map(_block_to_json, document.blocks))}
    if document.nodes or document.wires:
        value["logic"] = {
            "nodes": list(map(_block_to_json, document.nodes)),
            "wires": [[str(wire.source), str(wire.target)] for wire in document.wires],
        }
    return value


def document_from_json(value: Mapping[str, Any], item: str, deps: Mapping[str, str]) -> Document:
    kind: Any
    kind, _, id = item.partition("/")
    logic = value.get("logic", {"nodes": (), "wires": ()})
    return Document(
        kind=kind,
        id=id,
        title=value["title"],
        blocks=tuple(map(_block_from_json, value["blocks"])),
        nodes=tuple(map(_block_from_json, logic["nodes"])),
        wires=tuple(Wire(*(Endpoint(*end.split(".", 1)) for end in wire)) for wire in logic["wires"]),
        deps=deps,
    )


def _block_to_json(block: Block) -> dict[str, Any]:
    gore = {"gore": list(block.gore)} if block.gore else {}
    return {"id": block.id, "type": block.type, "p": _to_json(block.p), **gore}


def _block_from_json(value: Mapping[str, Any]) -> Block:
    p = {name: _from_json(each) for name, each in value["p"].items()}
    return Block(id=value["id"], type=value["type"], p=p, gore=tuple(value.get("gore", ())))


def _to_json(value: Any) -> Any:
    if isinstance(value, int | str):
        return value
    if isinstance(value, tuple):
        return list(map(_to_json, value))
    if isinstance(value, ByGore):
        return {"gore": _to_json(value.levels)}
    if isinstance(value, Formula):
        return value.to_json()
    return {name: _to_json(each) for name, each in value.items()}


def _from_json(value: Any) -> Any:
    """No field is called `expr` or `gore`: the check of a profile sees to that."""
    if isinstance(value, list):
        return tuple(map(_from_json, value))
    if not isinstance(value, dict):
        return value
    if "expr" in value:
        return Formula.from_json(value)
    if "gore" in value:
        return ByGore(_from_json(value["gore"]))
    return {name: _from_json(each) for name, each in value.items()}
