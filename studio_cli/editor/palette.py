"""Draws the example of each type of block that a map may have, for the palette."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NoReturn

from packs.base.findings import Refusal
from packs.documents.generate.examples import EXAMPLE_ID, example_document
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec
from packs.packing.building import build
from packs.preview.colours import BLACK
from packs.preview.kinds import reel_of
from packs.preview.reel import Options
from packs.preview.scene import Camera, Group, Scene, Shape, of_block
from packs.preview.scene_json import SceneSender
from studio_cli.editor.calls import Call


def get_palette(call: Call) -> dict[str, Any]:
    """Return a scene with a group for each example. Its `block` is the type, then a space and the mode, if any."""
    return _draw_examples(call.document().content.profile)


@lru_cache(maxsize=4)
def _draw_examples(profile: Profile) -> dict[str, Any]:
    groups = []
    for spec in profile.blocks.values():
        if "map" not in spec.kinds:
            continue
        for mode_name, mode in (spec.modes or {"": spec}).items():
            name = f"{spec.type} {mode_name}".strip()
            groups.append(of_block(name, *_draw_example(mode, profile)))
    scene = Scene(camera=Camera((0, 0), 1), background=BLACK, shapes=tuple(groups))
    return SceneSender().send(scene, aspect=1)


def _draw_example(spec: BlockSpec, profile: Profile) -> Iterator[Shape]:
    """Yield the shapes of a block's example. One that needs an asset or a pin has none."""
    document = example_document(spec, "map", profile)
    if document["assets"] or document["deps"]:
        return
    try:
        built = build(json.dumps(document).encode(), profile=profile, read_asset=_no_asset, packs=_NoPacks())
        scene = reel_of(built.content, Options()).scene(0)
    except Refusal:
        # A game's own block may be too much to draw. It is still listed, with no picture.
        return
    for shape in scene.shapes:
        if isinstance(shape, Group) and shape.block == EXAMPLE_ID:
            yield shape


def _no_asset(name: str, _platform: str, _path: str) -> NoReturn:
    raise AssertionError(f"An example with no assets asked for {name}")


class _NoPacks:
    """A source of pinned packs that has none."""

    def pack(self, hash: str) -> None:
        return None

    def asset(self, hash: str) -> None:
        return None
