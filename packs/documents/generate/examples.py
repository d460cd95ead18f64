"""A block's example inside the smallest document that can hold it."""

from typing import Any

from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec

EXAMPLE_ID = "example"


def example_block(spec: BlockSpec, id: str = EXAMPLE_ID) -> dict[str, Any]:
    return {"id": id, "type": spec.type, "p": spec.example}


def example_document(spec: BlockSpec, kind: Kind, profile: Profile) -> dict[str, Any]:
    """The example comes first. Each asset's path is the kind of file that it needs, and pins are blank."""
    beside = list(spec.example_with.get("blocks", ()))
    present = {spec.type, *(block["type"] for block in beside)}
    required = [each for each in profile.blocks.required_in(kind) if each.type not in present]
    for each in required:
        beside += [example_block(each, each.type.replace(".", "-")), *each.example_with.get("blocks", ())]
    needs = [each.example_with for each in (spec, *required)]
    own = [example_block(spec)]
    is_node = spec.type in profile.nodes
    return {
        "format": 1,
        "kind": kind,
        "id": EXAMPLE_ID,
        "title": spec.type,
        "deps": {item: "0" * 64 for each in needs for item in each.get("deps", ())},
        "assets": {name: sort for each in needs for name, sort in each.get("assets", {}).items()},
        "blocks": ([] if is_node else own) + list({block["id"]: block for block in beside}.values()),
        "logic": {"nodes": own if is_node else []},
    }
