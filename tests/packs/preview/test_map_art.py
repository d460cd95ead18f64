"""Images, tiles, textures and riding art are drawn by the rules in docs/art.md."""

import pytest

from packs.preview.kinds import reel_of
from packs.preview.lettering import text_size
from packs.preview.painter import paint
from packs.preview.reel import Options
from packs.preview.scene import Group, Text, TileLayer
from tests.support.art import COLOURS, image, pixels, sheet, texture, tiles
from tests.support.documents import content_of
from tests.support.maps import arena, block, solid, spawns

PIXELS_PER_METRE = 10
LETTERS = {colour[:3]: letter for letter, colour in COLOURS.items() if letter != "."}
BLACK_SKY = block("sky", "art", kind="shape", points=[(-9, -9), (99, -9), (-9, 99)], colour="#000")
PLAIN_LOOK = block("look", "look", theme="night", vignette="0%")
QUARTERS = pixels("rg", "by")
NINE = pixels("rrgg", "rwbg", "ybwr", "yyrr")
SHARP = {"pixelated": True}


def reel(*blocks, art, **keys):
    source = arena(BLACK_SKY, PLAIN_LOOK, spawns((14, 0), (15, 0)), *blocks, frame=(0, 0, 16, 9), **keys)
    return reel_of(content_of(source, assets={"art": art} if art else {}), Options(bots=0))


def drawn(*blocks, art=None, tick=0, area=(0, 0, 4, 2), **keys):
    """Return a letter for the colour in the middle of each square metre, with the top row first."""
    picture = paint(reel(*blocks, art=art, **keys).scene(tick), (160, 90))
    rows = []
    for y in reversed(range(area[1], area[3])):
        places = [(x * PIXELS_PER_METRE + 5, 85 - y * PIXELS_PER_METRE) for x in range(area[0], area[2])]
        rows.append("".join(LETTERS.get(picture.getpixel(place), "?") for place in places))
    return rows


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        ("", ["rg", "by"]),
        ("h", ["gr", "yb"]),
        ("v", ["by", "rg"]),
        ("d", ["rb", "gy"]),
        ("dh", ["br", "yg"]),
        ("dv", ["gy", "rb"]),
        ("hv", ["yb", "gr"]),
        ("vhd", ["yg", "br"]),
    ],
)
def test_a_tile_is_flipped_as_in_tiled(flips, expected):
    layer = tiles("layer", "art", (0, 0), [f"0{flips}"], sheet=sheet(2), tile=2, **SHARP)
    assert drawn(layer, art=QUARTERS, area=(0, 0, 2, 2)) == expected


@pytest.mark.parametrize("pixelated", [True, False])
def test_tiles_skip_the_margin_and_spacing_and_take_none_of_their_colour(pixelated):
    art = pixels("wwww", "wrwg", "wwww", "wbwy")
    layer = tiles(
        "layer", "art", (0, 0), ["3 . 0", "1  2 9 0"], sheet=sheet(margin=1, spacing=1), pixelated=pixelated
    )
    assert drawn(layer, art=art) == ["ykrk", "gbkr"]


def test_a_large_layer_is_one_shape_and_is_placed_from_outside_the_view():
    rows = ["0 1 2 3 " * 25] * 100
    layer = tiles("layer", "art", (-41, -50), rows)
    assert drawn(layer, art=QUARTERS) == ["gbyr"] * 2
    groups = [shape for shape in reel(layer, art=QUARTERS).scene(0).shapes if isinstance(shape, Group)]
    assert [[type(shape) for shape in group.shapes] for group in groups if group.block == "layer"] == [
        [TileLayer]
    ]


def test_a_sheet_is_cut_by_its_true_pixels_however_large_it_is():
    layer = tiles("layer", "art", (0, 0), ["3 0"], sheet=sheet(1100))
    assert drawn(layer, art=pixels("rg", "by", scale=1100)) == ["kkkk", "yrkk"]


@pytest.mark.parametrize(("tick", "letter"), [(0, "y"), (5, "y"), (6, "r"), (12, "g"), (18, "y")])
def test_frames_loop_from_the_start_of_the_match(tick, letter):
    frames = {"frames": [3, 0, 1], "frameTime": "6t"}
    blocks = (
        tiles("layer", "art", (0, 0), ["2 1"], animations=[{"tile": 2, **frames}]),
        image("flame", "art", 2, 0, 3, 1, sheet=sheet(), **frames),
        solid("part", 3, 0, 4, 1),
        texture("paint", "art", "part", sheet=sheet(), **frames),
    )
    assert drawn(*blocks, art=QUARTERS, tick=tick)[1] == f"{letter}g{letter}{letter}"


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        ({"fit": "stretch"}, ["rrgg", "bbyy"]),
        ({"fit": "repeat", "pixelsPerMetre": 1}, ["rgrg", "byby"]),
    ],
)
def test_an_image_or_a_texture_is_stretched_or_repeated(p, expected):
    assert drawn(image("wall", "art", 0, 0, 4, 2, **p, **SHARP), art=QUARTERS) == expected
    assert (
        drawn(solid("part", 0, 0, 4, 2), texture("paint", "art", "part", **p, **SHARP), art=QUARTERS)
        == expected
    )


@pytest.mark.parametrize(
    ("fit", "expected"),
    [
        ("stretch", ["rrrggg", "rwwbbg", "ybbwwr", "yyyrrr"]),
        ("repeat", ["rrgrgg", "rwbwbg", "ybwbwr", "yyryrr"]),
    ],
)
def test_nine_slices_keep_their_corners(fit, expected):
    borders = dict.fromkeys(("left", "right", "top", "bottom"), 1)
    wall = image("wall", "art", 0, 0, 6, 4, fit=fit, nineSlice=borders, pixelsPerMetre=1, **SHARP)
    assert drawn(wall, art=NINE, area=(0, 0, 6, 4)) == expected


def test_borders_shrink_in_a_box_that_is_too_small_for_them():
    wall = image("wall", "art", 0, 0, 2, 1, nineSlice={"left": 4, "right": 4}, pixelsPerMetre=1, **SHARP)
    assert drawn(wall, art=pixels("rrrrwgggg"))[1] == "rgkk"


def test_an_image_is_mirrored_and_then_turned():
    turned = image("wall", "art", 0, 0, 2, 2, mirrored=True, angle="90deg", **SHARP)
    assert drawn(turned, art=QUARTERS, area=(0, 0, 2, 2)) == ["rb", "gy"]


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (solid("part", 0, 0, 4, 2, slope="rising"), ["kkkr", "krrr"]),
        (block("part", "tiles", at=(0, 0), rows=["#..#", ".##."]), ["rkkr", "krrk"]),
        (block("part", "saw", at=(2, 1), radius=1), ["krrk", "krrk"]),
    ],
)
def test_a_texture_is_cut_to_its_part(part, expected):
    assert drawn(part, texture("paint", "art", "part"), art=pixels("r")) == expected


def test_each_beam_of_a_rotor_has_the_whole_texture():
    cross = block("part", "rotor", 0, 2, 5, 3, beams=2, speed="0deg/s")
    rows = drawn(
        cross, texture("paint", "art", "part", fit="stretch", **SHARP), art=pixels("rgwby"), area=(0, 0, 5, 5)
    )
    assert rows == ["kkykk", "kkbkk", "rg?by", "kkgkk", "kkrkk"]


def test_the_last_texture_on_a_part_shows():
    first = texture("first", "art", "part", sheet=sheet(), frames=[0])
    second = texture("second", "art", "part", sheet=sheet(), frames=[1])
    assert drawn(solid("part", 0, 0, 1, 1), first, second, art=pixels("r."))[1] == "kkkk"


def test_a_hazards_texture_is_dim_while_it_rests():
    blocks = block("part", "spikes", 0, 0, 1, 1, onFor="1s", offFor="2s"), texture("paint", "art", "part")
    assert [drawn(*blocks, art=pixels("r"), tick=tick)[1][0] for tick in (10, 150)] == ["?", "r"]


def test_art_moves_turns_and_rises_with_its_part():
    def rider(part, tick):
        return drawn(
            part, image("rider", "art", 1, 4, 2, 5, on="part"), art=pixels("r"), tick=tick, area=(0, 3, 4, 6)
        )

    lift = block("part", "mover", at=(8, 1), path=[(2, 0)], speed="2m/s")
    assert rider(lift, 0) == ["kkkk", "krkk", "kkkk"]
    assert rider(lift, 60) == ["kkkk", "kkkr", "kkkk"]
    rotor = block("part", "rotor", 2.4, 4.4, 2.6, 4.6, speed="90deg/s", colour="#00000000")
    assert rider(rotor, 60)[2] == "kkrk"
    tide = block("part", "level", 8, 0, 9, 1, kind="water", to=2, speed="1m/s", delay="0s", warn="0s")
    assert rider(tide, 200) == ["krkk", "kkkk", "kkkk"]


def test_art_goes_while_its_part_is_broken():
    blocks = (
        block("part", "prop", at=(0.5, 0)),
        image("rider", "art", 0, 0, 1, 1, on="part", layer="middle"),
        block("cue", "timeline", cues=[{"at": "1s", "name": "go"}]),
    )
    keys = {"art": pixels("r"), "wires": [("cue.go", "part.break")]}
    assert [drawn(*blocks, tick=tick, **keys)[1][0] for tick in (0, 90)] == ["r", "k"]


def test_the_middle_layer_is_over_the_ground_and_under_what_stands_on_it():
    blocks = solid("part", 0, 0, 2, 1), block("crate", "prop", at=(1.5, 0))
    assert drawn(*blocks, image("wall", "art", 0, 0, 2, 1, layer="middle"), art=pixels("r"))[1] == "r?kk"


def test_transparent_ground_draws_nothing_whatever_its_material():
    assert drawn(solid("part", 0, 0, 4, 1.55, colour="#00000000", material="grass")) == ["kkkk"] * 2


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        ({"kind": "circle"}, ["kwwk", "wwww", "wwww", "kwwk"]),
        ({"kind": "circle", "thickness": 0.8}, ["kwwk", "wkkw", "wkkw", "kwwk"]),
        ({"kind": "arc", "thickness": 0.8}, ["kwwk", "wkkw", "kkkk", "kkkk"]),
        ({"kind": "arc", "from": "0deg", "to": "-90deg"}, ["kkkk", "kkkk", "kkww", "kkwk"]),
    ],
)
def test_circles_and_arcs(p, expected):
    assert (
        drawn(block("round", "art", at=(2, 2), radius=1.9, colour="#fff", **p), area=(0, 0, 4, 4)) == expected
    )


@pytest.mark.parametrize("size", [(640, 360), (200, 600), (900, 100)])
@pytest.mark.parametrize("cam", ["fit", "follow"])
def test_the_navigation_legend_covers_none_of_the_map_and_fits(size, cam):
    ladder = block("ladder", "traverse", kind="ladder", x=0, y0=0, y1=3)
    source = arena(solid("floor", -60, -1, 60, 0), ladder, spawns((-50, 0), (50, 0)), frame=(-61, -1, 61, 6))
    aspect = size[0] / size[1]
    scene = reel_of(content_of(source), Options(nav=True, cam=cam, aspect=aspect)).scene(0)
    strip, *entries = scene.overlay
    strip_top = max(y for _, y in strip.points)
    assert scene.camera.centre[1] + strip_top * scene.camera.height < -1
    for text in filter(lambda shape: isinstance(shape, Text), entries):
        assert text.at[0] + text_size(text.text, text.size)[0] < aspect / 2
        assert -0.5 < text.at[1] < strip_top
