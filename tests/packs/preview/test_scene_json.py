import json

import pytest

from packs.base.findings import Refusal
from packs.preview.kinds import reel_of
from packs.preview.reel import Options
from packs.preview.scene import Camera, Scene, Sprite, box
from packs.preview.scene_json import SceneSender
from tests.support.arenas import arena_content, block, door
from tests.support.documents import content_of
from tests.support.examples import EXAMPLES


def scene_of(*shapes):
    return Scene(camera=Camera((0, 0), 1), background="#000000", shapes=shapes)


def filled_in(shapes, old_shapes):
    """Return shapes with every number replaced by the shape that it stands for."""
    whole = []
    for shape in shapes:
        if isinstance(shape, int):
            whole.append(old_shapes[shape])
        elif shape["type"] == "group":
            group = dict(shape)
            old_group = old_shapes[group.pop("was")] if "was" in group else {"shapes": []}
            whole.append({**group, "shapes": filled_in(group["shapes"], old_group["shapes"])})
        else:
            whole.append(shape)
    return whole


@pytest.mark.parametrize("name", ["maps/tiny-arena", "films/high-noon", "taunts/tea-break"])
def test_changes_add_up_to_the_whole_scene(name):
    reel = reel_of(content_of((EXAMPLES / f"{name}.json").read_bytes()), Options())
    sender = SceneSender()
    frame = None
    shapes = []
    for tick in (0, 1, 40, 41, 20):
        sent = sender.send(reel.scene(tick), aspect=2, since=frame)
        assert sent["base"] == frame
        frame = sent["frame"]
        shapes = filled_in(sent["shapes"], shapes)
        assert shapes == sender.send(reel.scene(tick), aspect=2)["shapes"]


def test_an_edit_sends_only_the_block_that_changed():
    def scene_with_ladder_at(x):
        ladder = block("ladder", "map.traverse", kind="ladder", x=x, y0="0m", y1="3m")
        return reel_of(arena_content(ladder, door()), Options()).scene(0)

    sender = SceneSender()
    first = sender.send(scene_with_ladder_at("1m"), aspect=2)
    second = sender.send(scene_with_ladder_at("2m"), aspect=2, since=first["frame"])
    assert {shape["block"] for shape in second["shapes"] if not isinstance(shape, int)} == {"ladder"}
    assert len(json.dumps(second)) < len(json.dumps(first)) / 5


def test_all_of_a_map_but_its_backdrop_names_its_block():
    content = content_of((EXAMPLES / "maps/millrace.json").read_bytes())
    _backdrop, *shapes = reel_of(content, Options()).scene(0).shapes
    undrawn = {"frame", "look", "camera", "notice"}
    assert {shape.block for shape in shapes} == {each.id for each in content.blocks} - undrawn


def test_an_image_is_sent_once_and_again_for_a_forgotten_frame():
    sender = SceneSender()
    with_image = scene_of(Sprite(b"file", (0, 0), (1, 1)))
    first = sender.send(with_image, aspect=1)
    without = sender.send(scene_of(), aspect=1, since=first["frame"])
    assert first["resources"] == {first["shapes"][0]["data"]: {"image": "ZmlsZQ=="}}
    assert sender.send(with_image, aspect=1, since=without["frame"])["resources"] == {}
    unknown = sender.send(with_image, aspect=1, since="forgotten")
    assert (unknown["base"], unknown["resources"]) == (None, first["resources"])


def test_a_scene_that_preview_refuses_is_refused():
    with pytest.raises(Refusal, match="100,000 shapes"):
        SceneSender().send(scene_of(*[box(0, 0, 1, 1, "#ffffff")] * 100_001), aspect=1)
