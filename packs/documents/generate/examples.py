"""Builds a block's example, alone or inside the smallest document that can hold it."""

from typing import Any

from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec

EXAMPLE_ID = "example"
_BLANK_HASH = "0" * 64


def example_block(spec: BlockSpec, block_id: str = EXAMPLE_ID) -> dict[str, Any]:
    """Return the profile's example of a block or node, as it is written in a document."""
    return {"id": block_id, "type": spec.type, "p": spec.example}


def example_document(spec: BlockSpec, kind: Kind, profile: Profile) -> dict[str, Any]:
    """Return a document that holds a block's example, what the example refers to, and the required blocks.

    The example comes first. In place of each asset's path is the type of file that it needs, and each pin is
    a hash of zeros.
    """
    other_blocks = list(spec.example_with.get("blocks", ()))
    present_types = {spec.type, *(block["type"] for block in other_blocks)}
    included_specs = [spec]
    for required in profile.blocks.required_in(kind):
        if required.type not in present_types:
            included_specs.append(required)
            other_blocks.append(example_block(required, required.type.replace(".", "-")))
            other_blocks.extend(required.example_with.get("blocks", ()))

    deps = {}
    assets = {}
    for included in included_specs:
        for item in included.example_with.get("deps", ()):
            deps[item] = _BLANK_HASH
        assets.update(included.example_with.get("assets", {}))

    # Several examples may refer to the same block.
    blocks_by_id = {block["id"]: block for block in other_blocks}
    blocks = list(blocks_by_id.values())
    nodes = []
    if spec.type in profile.nodes:
        nodes.append(example_block(spec))
    else:
        blocks.insert(0, example_block(spec))
    return {
        "format": 1,
        "kind": kind,
        "id": EXAMPLE_ID,
        "title": spec.type,
        "deps": deps,
        "assets": assets,
        "blocks": blocks,
        "logic": {"nodes": nodes},
    }
