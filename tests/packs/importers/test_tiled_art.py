"""`import tiled --art`, against pictures that Tiled drew.

Tiled 1.8.2 saved the files in `grotto/`. `tmxrasterizer --no-smoothing --scale 2 --hide-layer Sketch` drew the two
pictures there: one of the map, and one of the map as the three rounds below leave it. That version drops
`repeatx` when it reads JSON, so for the second picture the map was saved as TMX, and `repeatx` was put back.
"""

import base64
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from packs.base.jsonc.reader import read_json
from tests.packs.importers.tiled_files import Imported, layer, objects, thing, tmx
from tests.packs.importers.tiled_project import Project, subjects
from tests.support.media import image
from tests.support.studio import ok, studio

GROTTO = Path(__file__).with_name("grotto")
SKY = "#141a30"
PIXELS_PER_METRE = 32
# Only one side draws these: fighters and Tiled's pins for them, and the lift's rail. They are in metres.
NOT_COMPARED = [(-10.5, 1.7, -8.5, 4.2), (7.5, 1.7, 9.5, 4.2), (0.2, 3.3, 0.8, 6)]


def count_differences(document, reference_name, left, ignored=()):
    """Count the pixels that differ from Tiled's picture, apart from edges that are off by one pixel.

    The map reaches from `left` to 12m across, and from 0m to 12m up.
    """
    blocks = read_json(document.read_bytes()).root.value["blocks"]
    frame = {key: float(value[:-1]) for key, value in blocks[0]["p"].items()}
    size = (round((frame["x1"] - frame["x0"]) * PIXELS_PER_METRE), 16 * PIXELS_PER_METRE)
    file = document.with_suffix(".png")
    ok("preview", document, "--size", f"{size[0]}x{size[1]}", "--at", "0s", "--bots", "0", "--out", file)

    def to_pixels(x0, y0, x1, y1, origin):
        corners = (x0 - origin[0], origin[1] - y1, x1 - origin[0], origin[1] - y0)
        return tuple(round(metres * PIXELS_PER_METRE) for metres in corners)

    ours = Image.open(file).convert("RGB").crop(to_pixels(left, 0, 12, 12, (frame["x0"], frame["y0"] + 16)))
    reference = Image.open(GROTTO / reference_name).convert("RGBA").crop((0, 0, *ours.size))
    theirs = Image.alpha_composite(Image.new("RGBA", ours.size, SKY), reference).convert("RGB")
    differs = ImageChops.difference(ours, theirs).convert("L").point(lambda level: 255 * (level > 6))
    for box in (*NOT_COMPARED, *ignored):
        ImageDraw.Draw(differs).rectangle(to_pixels(*box, (left, 12)), fill=0)
    return differs.filter(ImageFilter.MinFilter(3)).histogram()[255]


@pytest.fixture
def grotto(tmp_path):
    return Project(shutil.copytree(GROTTO, tmp_path / "grotto") / "grotto.tmj", "--art")


def test_the_map_previews_as_tiled_draws_it_from_either_format(grotto):
    assert grotto.data["passed"]
    assert count_differences(grotto.path, "as-tiled-draws-it.png", left=-12) == 0
    from_xml = grotto.path.with_name("from-xml.json")
    ok("import", "tiled", grotto.file.with_suffix(".tmx"), "--art", "--out", from_xml)
    assert json.loads(from_xml.read_text())["blocks"] == grotto.document["blocks"]


def test_the_comparison_sees_one_wrong_flip(grotto):
    grotto.retype("3dv", "3dh")
    assert count_differences(grotto.path, "as-tiled-draws-it.png", left=-12) > 50


def test_the_map_survives_three_rounds_of_edits_on_both_sides(grotto):
    plate = {"id": "plate", "type": "map.plate", "p": {"at": ["-5m", "2m"]}}
    scenario = {"name": "the lift rises", "expect": [{"at": "1s", "get": "hoist.y", "above": "4m"}]}

    grotto.apply({"op": "add", "block": plate}, {"op": "wire", "from": "plate.pressed", "to": "gate.open"})
    grotto.retype('    {"id": "gate"', '    // Keeps the draught out.\n    {"id": "gate"')
    grotto.paint("Ground", 5, [7], 8)
    grotto.thing(3)["y"] -= 16
    assert grotto.update().code == 0

    grotto.apply(
        {"op": "rename", "block": "lift", "to": "hoist"}, {"op": "set", "key": "tests", "value": [scenario]}
    )
    grotto.retype('"id": "ledge-1"', '"id": "shelf"')
    grotto.set("hoist", speed="2m/s")
    grotto.thing(1)["properties"] += [{"name": "pause", "type": "string", "value": "1s"}]
    grotto.thing(1)["properties"][1]["value"] = "1m/s"
    grotto.paint("Ground", 0, [10], 9)
    with Image.open(grotto.file.with_name("gem.png")) as gem:
        gem.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(grotto.file.with_name("gem.png"))
    assert subjects(grotto.update()) == ["block hoist.speed"]
    assert grotto.update("--prefer", "document").code == 0

    grotto.set("shelf", material="wood")
    grotto.add_columns_on_the_left(4)
    grotto.paint("Ground", 2, range(4), 10)
    grotto.paint("Ground", 1, range(4), 11)
    grotto.paint("Ground", 5, [7], 8)
    hills = grotto.map["layers"].pop(0)
    grotto.map["layers"].insert(2, hills)
    answer = grotto.update()
    assert (answer.code, answer.data["passed"]) == (0, True)

    blocks = grotto.blocks
    assert [blocks["shelf"][key] for key in ("x0", "x1", "material")] == ["-9m", "-4m", "wood"]
    assert [blocks["hoist"][key] for key in ("speed", "pause")] == ["2m/s", "1s"]
    assert (blocks["plate"], blocks["gate"]["y0"], blocks["art-lift"]["on"]) == (plate["p"], "3m", "hoist")
    assert "spikes-1" not in blocks
    assert grotto.document["logic"]["wires"] == [["plate.pressed", "gate.open"]]
    assert '// Keeps the draught out.\n    {"id": "gate"' in grotto.path.read_text()
    assert grotto.document["tests"] == [scenario]
    ok("test", grotto.path)
    gate_and_plate = [(-13.2, 2.8, -12.3, 5.2), (-5.8, 1.8, -4.2, 2.7)]
    assert count_differences(grotto.path, "after-three-rounds.png", left=-16, ignored=gate_and_plate) == 0


def test_undo_brings_back_the_old_picture_and_a_lost_asset_is_written_again(grotto):
    first = ok("gate", grotto.path)["reports"][0]["hash"]
    grotto.file.with_name("moon.png").write_bytes(image(size=(32, 32)))
    assert [change["subject"] for change in grotto.update().data["changes"]] == ["assets.moon"]
    ok("undo", grotto.path)
    assert ok("gate", grotto.path)["reports"][0]["hash"] == first
    (grotto.path.parent / grotto.document["assets"]["rock"]).unlink()
    grotto.update()
    ok("validate", grotto.path)


def test_rows_that_are_in_conflict_keep_their_corner(grotto):
    grotto.retype("3dv", "3dh")
    before = grotto.blocks["art-flags"]
    grotto.paint("Flags", 4, [0], 7)
    assert subjects(grotto.update()) == ["block art-flags.at", "block art-flags.rows"]
    assert grotto.blocks["art-flags"] == before


def test_a_layer_of_an_unknown_type_is_not_lost_in_silence(grotto):
    grotto.layer("Moon")["type"] = "ImageLayer"
    assert 'of "Moon": no layer has the type "ImageLayer"' in " ".join(grotto.update().data["leftOut"])


def test_an_asset_goes_with_its_last_block(grotto):
    grotto.map["layers"].remove(grotto.layer("Moon"))
    grotto.update()
    assert "moon" not in grotto.document["assets"]


def test_art_can_be_added_by_an_update(tmp_path):
    project = Project(shutil.copytree(GROTTO, tmp_path / "grotto") / "grotto.tmj")
    assert "assets" not in project.document
    assert project.update("--art").code == 0
    assert count_differences(project.path, "as-tiled-draws-it.png", left=-12) == 0


def sheet(inside='<image source="tiles.png"/>'):
    return f'<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">{inside}</tileset>'


def with_art(folder, *inside):
    (folder / "tiles.png").write_bytes(image(size=(32, 16)))
    return Imported(folder, tmx(*inside), "--art", "--scale", "1m")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "is missing"),
        (b"<svg/>", "is damaged, or is not one of"),
        (image()[:60], "is damaged"),
        (image(size=(4097, 16)), "4,097 by 16 pixels"),
        (image(size=(8, 8)), "no image has it"),
    ],
    ids=["missing", "svg", "cut off", "wide", "small"],
)
def test_ground_keeps_its_own_look_if_its_image_cannot_be_used(tmp_path, data, words):
    if data:
        (tmp_path / "bad.png").write_bytes(data)
    draft = with_art(tmp_path, sheet('<image source="bad.png"/>'), layer("Ground"))
    assert words in " ".join(draft.data["leftOut"])
    assert (draft.of("map.art"), [solid.get("colour") for solid in draft.of("map.solid")]) == (
        [],
        [None, None],
    )


def test_an_image_may_be_inside_the_map_and_a_tile_may_be_part_of_one(tmp_path):
    embedded = f'<image format="gif"><data encoding="base64">{base64.b64encode(image("GIF")).decode()}</data></image>'
    part = f'<tile id="0" x="8" y="4" width="16" height="16">{embedded}</tile>'
    draft = with_art(tmp_path, sheet(part), layer("Ground"))
    (file,) = json.loads(draft.path.read_text())["assets"].values()
    (tmp_path / "whole.gif").write_bytes(image("GIF"))
    expected = Image.open(tmp_path / "whole.gif").convert("RGBA").crop((8, 4, 24, 20))
    assert Image.open(tmp_path / file).tobytes() == expected.tobytes()


def test_parallax_front_layers_and_what_our_art_cannot_do(tmp_path):
    far = '<imagelayer name="Far" parallaxx="0.5" parallaxy="1" mode="add"><image source="tiles.png"/></imagelayer>'
    hero = objects("Things", thing(1, "hero", gid=1), thing(2, "coin", gid=2))
    draft = with_art(tmp_path, sheet(), far, layer("Collision"), layer("Foreground", ["2"]), hero)
    far_art, front, coin = draft.of("map.art")
    # Tiled shifts it by half of the camera's 5m from the map's left edge.
    assert (far_art["parallax"], far_art["at"]) == ("50%", ["-1.5m", "4.5m"])
    assert (front["layer"], coin["frames"]) == ("front", [1])
    said = " ".join(draft.data["leftOut"])
    for words in ('parallax of "Far"', 'blend mode of "Far"', 'art of "Collision"', "such as coin"):
        assert words in said


@pytest.mark.parametrize("name", ["For\u00eat", "Fore\u0302t"])
def test_a_layers_id_does_not_depend_on_how_its_accents_are_stored(tmp_path, name):
    draft = with_art(tmp_path, sheet(), layer(name))
    assert json.loads(draft.path.read_bytes())["blocks"][-1]["id"] == "art-for-t"


def test_a_layer_too_wide_for_one_block_makes_two(tmp_path):
    (tmp_path / "tiles.png").write_bytes(image(size=(32, 16)))
    draft = Imported(tmp_path, tmx(sheet(), layer("Ground", ["1" * 1030])), "--art", "--scale", "0.1m")
    assert [len(art["rows"][0].split()) for art in draft.of("map.art")] == [1024, 6]


def test_a_refused_import_leaves_no_assets(tmp_path):
    (tmp_path / "tiles.png").write_bytes(image(size=(32, 16)))
    (tmp_path / "level.tmx").write_text(
        tmx(sheet(), layer("Ground"), objects("Things", thing(1, "map.door")))
    )
    assert studio("import", "tiled", tmp_path / "level.tmx", "--art", "--out", tmp_path / "maps").code == 1
    assert not (tmp_path / "maps").exists()


def test_art_that_no_block_can_hold_is_refused_in_terms_of_the_map(tmp_path):
    (tmp_path / "tiles.png").write_bytes(image(size=(32, 16)))
    far = '<imagelayer name="Far" offsetx="99999"><image source="tiles.png"/></imagelayer>'
    (tmp_path / "level.tmx").write_text(tmx(layer("Ground"), far))
    (error,) = studio("import", "tiled", tmp_path / "level.tmx", "--art", "--out", tmp_path / "maps").errors
    assert (error["rule"], error["file"], error["line"]) == (
        "out-of-range",
        str(tmp_path / "level.tmx"),
        None,
    )
    assert "art-far" in error["found"]
