"""The gate judges what images, tiles and textures really draw."""

import io
import random

import pytest
from PIL import Image, ImageFilter

from packs.gate.cost import check_cost, cost_on
from packs.gate.maps.checks import checks
from tests.packs.gate.maps.sight import FRAME, blinker, cue, panel, profile_with
from tests.support.art import image, pixels, sheet, texture, tiles
from tests.support.documents import content_of
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, ledge, solid


def mottled():
    rng = random.Random(1)
    picture = Image.frombytes("L", (64, 40), bytes(rng.randrange(60, 190) for _ in range(64 * 40)))
    stream = io.BytesIO()
    picture.filter(ImageFilter.BoxBlur(0.5)).save(stream, "PNG")
    return stream.getvalue()


ASSETS = {
    "white": pixels("w"),
    "black": pixels("k"),
    "dark": pixels("d"),
    "clear": pixels("."),
    "mottled": mottled(),
    "window": pixels("wwwwwwww", *["w......w"] * 6, "wwwwwwww", scale=8),
    "strip": pixels("kwrd."),
    "big": pixels("w", scale=16),
}
BLACK, WHITE, RED, DARK, CLEAR = range(5)
GHOST_FLOOR = solid("floor", -10, -1, 10, 0, colour="#00000000")
LIFT = block("lift", "mover", at=(-5, 2), width=4, path=[(8, 0)])
SAW = block("saw", "saw", at=(-3, 4), radius=0.6, path=[(6, 0)])
FAINT = ["low-contrast"]
CURTAIN = ["art-hides-fighters"]
UNSEEN = ["hazard-not-visible"]
STROBE = ["too-many-flashes"]


def content(*blocks, frame=FRAME, **keys):
    by_id = {each["id"]: each for each in (FLOOR, BOTH_ENDS, *blocks)}
    used = {each["p"]["image"] for each in blocks if "image" in each["p"]}
    source = arena(*by_id.values(), frame=frame, **keys)
    return content_of(source, profile_with(), {name: ASSETS[name] for name in used})


def findings(*blocks, **keys):
    found = []
    for check in checks(content(*blocks, **keys), (), formulas=True):
        found += check.findings + check.warnings
    return found


def rules(*blocks, **keys):
    return [finding.rule for finding in findings(*blocks, **keys)]


def backdrop(asset, **p):
    return image("backdrop", asset, *FRAME, **p)


def floor_tiles(*numbers, **p):
    return tiles("tiles", "strip", (-10, -1), [" ".join(map(str, numbers))], **p)


def frames(*numbers, each="4t"):
    return {"sheet": sheet(), "frames": list(numbers), "frameTime": each}


@pytest.mark.parametrize(
    "art",
    [
        image("art", "white", -10, -1, 10, 0),
        image("art", "white", -10, -0.8, 10, -0.2, layer="front"),
        floor_tiles(*[WHITE] * 20),
        floor_tiles(*[WHITE] * 20, layer="middle"),
        texture("art", "white", "floor"),
        panel("art", -10, -1, 10, 0, layer="back"),
    ],
)
def test_art_may_show_a_floor_that_is_see_through(art):
    assert rules(GHOST_FLOOR, backdrop("dark"), art) == []


@pytest.mark.parametrize(
    "blocks",
    [
        [GHOST_FLOOR, backdrop("dark")],
        [GHOST_FLOOR, backdrop("mottled")],
        [GHOST_FLOOR, backdrop("dark"), floor_tiles(*[CLEAR] * 20)],
        [GHOST_FLOOR, backdrop("dark"), image("art", "white", -10, -2, 10, -0.6)],
        [backdrop("dark")],
        [backdrop("white"), texture("art", "clear", "floor")],
        [backdrop("white"), texture("art", "white", "floor")],
        [backdrop("white"), image("art", "white", -10, -1, 10, 0, layer="middle")],
        [backdrop("white"), texture("art", "strip", "floor", **frames(BLACK, CLEAR, each="5s"))],
    ],
)
def test_a_floor_that_the_picture_does_not_show_is_refused(blocks):
    assert rules(*blocks) == FAINT


def test_a_long_hole_in_the_tiles_is_named_and_a_short_one_is_not():
    scene = GHOST_FLOOR, backdrop("dark")
    (finding,) = findings(*scene, floor_tiles(*[WHITE] * 12, *"....", *[WHITE] * 4))
    assert 'the edge of floor has a contrast of 1.00:1 from ["2.' in finding.found
    assert rules(*scene, floor_tiles(*[WHITE] * 12, ".", *[WHITE] * 7)) == []


def test_each_island_of_one_grid_must_show():
    grid = block("floor", "tiles", at=(-10, -1), rows=["##", "..", "#" * 20], colour="#00000000")
    spawns = block("spawns", "spawns", points=[(-6, 0), (6, 0)])
    scene = grid, spawns, backdrop("dark"), floor_tiles(*[WHITE] * 20)
    assert rules(*scene) == FAINT
    assert rules(*scene, image("island", "white", -10, 1, -8, 2)) == []


def test_a_wall_whose_top_is_out_of_the_frame_is_judged_by_its_sides():
    scene = backdrop("white"), solid("wall", 9, 0, 10, 12)
    assert rules(*scene, texture("art", "black", "wall")) == []
    assert rules(*scene, texture("art", "clear", "wall")) == FAINT


def test_a_passing_blackout_is_not_faint_ground():
    blocks = backdrop("white"), panel("dark", *FRAME, colour="#000000"), cue("1s", "1s")
    by_name = {
        check.name: check
        for check in checks(content(*blocks, wires=[("cue.go", "dark.show")]), (), formulas=True)
    }
    assert by_name["contrast"].status == "pass"
    assert "1.00:1" not in by_name["contrast"].summary


def test_the_sky_shows_through_a_transparent_backdrop():
    assert rules(backdrop("clear")) == []


def test_art_that_a_weak_phone_drops_cannot_be_all_that_shows_a_floor():
    lights = [block(f"l{n}", "art", kind="light", at=(0, 90), radius=1) for n in range(198)]
    scene = GHOST_FLOOR, backdrop("dark"), *lights
    assert rules(*scene, floor_tiles(*[WHITE] * 20)) == []
    (finding,) = findings(*scene, floor_tiles(*[WHITE] * 20, droppable=True))
    assert (finding.rule, finding.found[:31]) == ("low-contrast", "At medium gore on the low tier:")


def test_riding_art_shows_a_lift_that_is_see_through():
    lift = block("lift", "mover", at=(-5, 2), width=4, path=[(8, 0)], colour="#00000000")
    assert rules(backdrop("white"), lift) == FAINT
    assert rules(backdrop("white"), lift, image("art", "black", -7, 1.7, -3, 2.2, on="lift")) == []


def test_fighters_show_through_transparent_pixels():
    front = {"layer": "front", "pixelated": True}
    assert rules(image("art", "window", -12, -3, 12, 9, **front)) == []
    assert rules(tiles("art", "strip", (-4, 0.5), [f"{CLEAR} " * 8] * 2, **front)) == []
    assert rules(tiles("art", "strip", (-4, 0.2), [f"{WHITE} " * 8] * 2, **front)) == CURTAIN


def test_a_later_frame_may_be_a_curtain():
    def curtain(each):
        return image("art", "strip", -3, 0.2, 3, 3, layer="front", **frames(CLEAR, CLEAR, WHITE, each=each))

    assert rules(curtain("3s")) == CURTAIN
    assert rules(curtain("1s")) == []


def test_art_hides_fighters_where_its_part_takes_it():
    door = block("door", "door", 0, 7, 1, 8, by=(0, -4))
    scene = door, image("art", "white", -3, 4.2, 3, 7, layer="front", on="door"), cue("1s", "9s")
    assert rules(*scene[:2]) == []
    assert rules(*scene, wires=[("cue.go", "door.open")]) == CURTAIN


def test_an_opaque_texture_on_water_hides_swimmers():
    pool = block("pool", "liquid", -4, 0, 4, 3, kind="water")
    assert set(rules(pool, texture("art", "white", "pool"))) == set(CURTAIN)
    assert rules(pool, texture("art", "white", "pool", tint="#ffffff80")) == []


@pytest.mark.parametrize(
    ("art", "expected"),
    [
        (texture("art", "black", "saw"), []),
        (texture("art", "clear", "saw"), UNSEEN),
        (texture("art", "white", "saw"), UNSEEN),
        (image("art", "black", -3.6, 3.4, -2.4, 4.6, on="saw", layer="front"), []),
        (image("art", "white", -3.6, 3.4, -2.4, 4.6, on="saw", layer="middle"), UNSEEN),
        (image("art", "black", -4, 3, -2, 8, on="saw", layer="middle"), UNSEEN),
        (image("art", "white", -5, 3, 5, 5, layer="middle"), UNSEEN),
    ],
)
def test_a_moving_hazard_is_judged_with_its_art(art, expected):
    assert rules(backdrop("white"), SAW, art) == expected


def test_riding_art_may_stand_in_for_a_moving_hazard():
    saw = block("saw", "saw", at=(-3, 4), radius=0.6, path=[(6, 0)], colour="#00000000")
    assert rules(backdrop("white"), saw) == UNSEEN
    assert rules(backdrop("white"), saw, image("art", "black", -3.6, 3.4, -2.4, 4.6, on="saw")) == []


def test_tiles_stand_in_for_a_hazard_only_if_they_are_its_own():
    scene = backdrop("white"), block("pit", "hazard", -1, 3, 1, 4, kind="kill", colour="#00000000")
    assert rules(*scene, tiles("art", "strip", (-4, 3), [f"3 3 3 {RED} {RED} 3 3 3"])) == []
    assert rules(*scene, tiles("art", "strip", (-4, 3), ["3 3 3 3 3 3 3 3"])) == UNSEEN


def large(numbers, each):
    animations = [{"tile": 0, "frames": numbers, "frameTime": each}]
    return [
        [image("art", "strip", -8, 2, 8, 9, **frames(*numbers, each=each))],
        [tiles("art", "strip", (-8, 2), ["0 " * 16] * 7, animations=animations)],
        [solid("cliff", -12, -4, 12, -1), texture("art", "strip", "cliff", **frames(*numbers, each=each))],
    ]


@pytest.mark.parametrize("form", range(3))
def test_frames_that_strobe_are_refused(form):
    (finding,) = findings(*large([BLACK, WHITE], "4t")[form])[-1:]
    assert (finding.rule, '"frameTime"' in finding.hint) == ("too-many-flashes", True)
    assert STROBE[0] not in rules(*large([BLACK, WHITE], "12t")[form])
    assert STROBE[0] not in rules(*large([BLACK, BLACK], "4t")[form])


def test_tiles_that_strobe_at_one_gore_level_are_refused():
    frame_time = {"gore": {"low": "12t", "medium": "12t", "extreme": "4t"}}
    _, tile_layer, _ = large([BLACK, WHITE], frame_time)
    finding = findings(*tile_layer)[-1]
    assert finding.rule == "too-many-flashes" and finding.found.startswith("At extreme gore")


def test_a_small_animation_in_a_large_layer_does_not_flash():
    rows = ["1 " * 16] * 6 + ["0 " + "1 " * 15]
    animations = [{"tile": 0, "frames": [BLACK, WHITE], "frameTime": "2t"}]
    assert rules(tiles("art", "strip", (-8, 2), rows, animations=animations)) == []


def test_a_blinking_image_flashes_only_where_it_is_opaque():
    keys = {"wires": [("clock.go", "art.show")]}
    assert rules(image("art", "white", -8, 2, 8, 9), blinker(8), **keys) == STROBE
    assert rules(image("art", "clear", -8, 2, 8, 9), blinker(8), **keys) == []


def test_large_art_flashes_with_the_small_part_that_it_rides_on():
    part = block("part", "phase", 11, 9, 11.5, 9.5, solidFor="6t", goneFor="6t", warn="0s")
    assert STROBE[0] not in rules(part)
    assert STROBE[0] in rules(part, image("art", "white", -8, 2, 8, 9, on="part"))


def test_art_on_a_slow_lift_does_not_flash():
    assert rules(LIFT, ledge("ledge", 8, 10, 2), image("art", "white", -9, 5, -1, 9, on="lift")) == []


@pytest.mark.parametrize(
    ("art", "path", "words"),
    [
        (tiles("art", "strip", (0, 5), ["0", "1 5h"]), "/rows/1", "shows tile 5, and strip has 5 tiles"),
        (tiles("art", "strip", (0, 5), ["0"], sheet=sheet(8)), "/sheet", "holds no tile of 8 by 8"),
        (
            tiles("art", "strip", (0, 5), ["0"], animations=[{"tile": 0, "frames": [9]}]),
            "/animations/0",
            "tile 9",
        ),
        (image("art", "strip", 0, 5, 1, 6, **frames(0, 7)), "/frames", "shows tile 7"),
        (image("art", "big", 0, 5, 1, 6, sheet=sheet()), "/sheet", "all 256 tiles"),
        (image("art", "big", 0, 5, 1, 6, nineSlice={"left": 8, "right": 8}), "/nineSlice", "leave no middle"),
    ],
)
def test_an_image_must_have_what_the_map_cuts_from_it(art, path, words):
    (finding,) = findings(art)
    assert (finding.rule, finding.path) == ("bad-image-cut", f"/blocks/3/p{path}")
    assert words in finding.found


def layer_cost(rows, **p):
    return cost_on(content(tiles("art", "strip", (0, 0), rows, **p)), "low").by_id["art"]


def test_a_tile_layer_costs_what_one_screen_can_show():
    assert layer_cost(["0 " * 20] * 10) == 3 + 200 // 64
    assert layer_cost([". " * 500 + "0"] * 30) == 3
    assert layer_cost(["0 " * 300] * 300) == 3 + 66 * 38 // 64
    assert layer_cost(["0 " * 100] * 100, tile=0.25) == 3 + 10_000 // 64


def test_too_many_images_lead_to_a_tile_layer():
    images = [image(f"t{n}", "white", n, 0, n + 1, 1) for n in range(200)]
    assert 'kind "tiles"' in check_cost(content(*images)).findings[0].hint
