import pytest
from PIL import ImageChops

from packs.analysis.background import Setting, colours_behind, setting_of
from packs.engine.loading import builtin_profile
from packs.preview.colours import channels
from packs.preview.kinds import reel_of
from packs.preview.maps.fighters import TEAM_COLOURS
from packs.preview.output import still
from packs.preview.reel import Options
from packs.runtime.values import Env
from tests.support.arenas import arena_content, block, formula, light, node, profile_with

# The test arena's frame, at 20 pixels a metre.
SIZE = 400, 240
SHAPED = [
    pytest.param(spec, id=f"{spec.type}:{mode}")
    for common in builtin_profile().blocks.values()
    for mode, spec in (common.modes or {"": common}).items()
    if "map" in spec.kinds and any(binding.use == "shape" for binding in spec.behaviours)
]
WALL = block(
    "wall", "map.art", kind="shape", points=[["-9m", "1m"], ["9m", "1m"], ["0m", "8m"]], colour="#00ff00"
)


def picture(*blocks, tick=0, content=None, size=SIZE, **options):
    reel = reel_of(content or arena_content(*blocks), Options(**{"aspect": 20 / 12, "bots": 0, **options}))
    return still(reel, tick, size)


def at(image, x, y):
    return image.getpixel((200 + 20 * x, 180 - 20 * y))


def changed(one, other):
    """The box, in metres, outside which two pictures are the same."""
    box = ImageChops.difference(one, other).getbbox()
    return box and ((box[0] - 200) / 20, (180 - box[3]) / 20, (box[2] - 200) / 20, (180 - box[1]) / 20)


@pytest.mark.parametrize("spec", SHAPED)
def test_every_part_with_a_shape_is_drawn(spec):
    part = block("part", spec.type, **spec.example)
    assert changed(picture(part, tick=150, size=(100, 60)), picture(tick=150, size=(100, 60)))


def test_a_solid_is_drawn_where_it_is_and_nowhere_else():
    solid = block("solid", "map.solid", x0="1m", y0="2m", x1="4m", y1="3m")
    assert changed(picture(solid), picture()) == pytest.approx((1, 2, 4, 3), abs=0.06)


def test_ground_has_no_trim_under_other_ground():
    image, trim = (
        picture(block("step", "map.solid", x0="0m", y0="0m", x1="2m", y1="1m")),
        channels(Setting().trim)[:3],
    )
    assert at(image, -1, -0.05) == pytest.approx(trim, abs=12)
    assert max(at(image, 1, -0.05)) < 110


def test_a_figure_of_the_fighters_height_stands_at_each_spawn():
    image = picture()
    for x, colour in zip((-6, 6), TEAM_COLOURS, strict=False):
        assert at(image, x, 1.6) == pytest.approx(channels(colour)[:3], abs=20)
        assert at(image, x, 2) != pytest.approx(channels(colour)[:3], abs=20)


def test_a_mover_is_drawn_where_the_simulation_has_it():
    mover = block(
        "lift", "map.mover", at=["0m", "1m"], width="2m", path=[["0m", "4m"]], speed="2m/s", colour="#00ff00"
    )
    early, late = picture(mover), picture(mover, tick=60)
    (y0,), (y1,) = (
        [y / 10 for y in range(5, 70) if at(image, 0.7, y / 10)[0] < 60][:1] for image in (early, late)
    )
    assert y1 - y0 == pytest.approx(2, abs=0.11)


def test_a_hazard_is_dim_then_amber_then_red():
    laser = block("laser", "map.laser", **{"from": ["0m", "1m"], "to": ["0m", "5m"]}, onFor="1s", offFor="2s")

    def count(tick, colour):
        near = picture(laser, tick=tick).crop((190, 60, 210, 150)).getcolors(9999)
        return sum(n for n, pixel in near if pixel == pytest.approx(colour, abs=40))

    amber, red = (255, 194, 46), (255, 59, 71)
    assert count(10, amber) == 0 < count(100, amber)
    assert count(150, red) > 3 * count(10, red)


def test_ticks_give_the_same_picture_in_any_order():
    reel = reel_of(arena_content(block("rain", "map.weather", kind="rain")), Options(cam="follow", seed=3))
    forwards = [reel.scene(tick) for tick in (0, 40, 90)]
    assert [reel.scene(tick) for tick in (90, 40, 0)] == forwards[::-1]
    assert forwards[1] != forwards[2]


def test_the_follow_camera_is_closer_and_keeps_inside_the_frame():
    camera = reel_of(arena_content(), Options(cam="follow", aspect=2)).scene(0).camera
    assert (camera.height, camera.centre) == (9, (-1, 1.5))


def test_the_last_camera_rule_that_applies_wins():
    elsewhere = {"x0": "0m", "y0": "0m", "x1": "9m", "y1": "9m"}
    rules = [
        block(f"rule-{n}", "map.camrule", kind="fixed", centre=[f"{n}m", "0m"], **more)
        for n, more in enumerate([{}, {}, {"within": elsewhere}])
    ]
    assert reel_of(arena_content(*rules), Options(cam="follow")).scene(0).camera.centre == (1, 0)


def test_wired_art_shows_only_while_its_signal_is_on():
    timer = node("timer", "timer", duration="1s", autostart=True)
    content = arena_content(light(), nodes=[timer], wires=["timer.running>lamp.show"])
    assert changed(picture(content=content, tick=30), picture(tick=30))
    assert not changed(picture(content=content, tick=90), picture(tick=90))


def test_art_heeds_gore_and_tier():
    gory = {**light(), "gore": ["extreme"]}
    assert changed(picture(gory, gore="extreme"), picture()) and not changed(
        picture(gory, gore="low"), picture()
    )
    costly = light(opacity=formula("tier / 2", "0%"))
    assert changed(picture(costly, tier="high"), picture()) and not changed(
        picture(costly, tier="low"), picture()
    )


def test_a_solids_colour_and_the_look_heed_gore():
    colour = {"gore": {"low": "#00ff00", "medium": "#00ff00", "extreme": "#ff0000"}}
    solid = block("solid", "map.solid", x0="1m", y0="2m", x1="4m", y1="3m", colour=colour)
    assert changed(picture(solid, gore="extreme"), picture(solid)) == pytest.approx((1, 2, 4, 3), abs=0.06)
    assert not changed(picture({**block("look", "map.look", theme="cave"), "gore": ["extreme"]}), picture())


def test_the_navigation_overlay_is_red_where_no_fighter_can_get():
    content = arena_content(block("high", "map.solid", x0="-2m", y0="6m", x1="2m", y1="6.5m"))
    reel = reel_of(content, Options(aspect=20 / 12, bots=0, nav=True))
    image = still(reel, 0, SIZE)
    camera = reel.scene(0).camera
    rows = [int(SIZE[1] * (0.5 - (y - camera.centre[1]) / camera.height)) for y in (0, 6.5)]
    (floor_red, floor_green, _), (high_red, high_green, _) = (image.getpixel((200, row)) for row in rows)
    assert floor_green > floor_red and high_red > high_green + 60


@pytest.mark.parametrize(
    ("path", "left", "right"), [("/blocks/1/p/y1", -8, 8), ("/blocks/2/p/points/1", 5.5, 6.5)]
)
def test_a_failing_block_or_spawn_is_marked(path, left, right):
    # The name is over the box, and its width depends on the font.
    under_the_name = 0, 150, *SIZE
    x0, _, x1, _ = changed(picture(failing=(path,)).crop(under_the_name), picture().crop(under_the_name))
    assert (x0, x1) == pytest.approx((left, right), abs=0.3)


def test_a_failure_of_the_whole_map_marks_nothing():
    assert not changed(picture(failing=("/blocks", "/logic/wires/0")), picture())


def test_a_games_own_block_with_an_unknown_style_is_drawn_as_ground():
    def add_girder(source):
        solid = next(each for each in source["blocks"] if each["type"] == "map.solid")
        shape, body = solid["behaviours"]
        girder = {**shape, "slots": {**shape["slots"], "style": {"const": "girder"}}}
        source["blocks"].append({**solid, "type": "map.girder", "behaviours": [girder, body]})

    edges = {"x0": "1m", "y0": "2m", "x1": "4m", "y1": "3m"}
    content = arena_content(block("a", "map.girder", **edges), profile=profile_with(add_girder))
    assert not changed(picture(content=content), picture(block("a", "map.solid", **edges)))


def test_a_map_without_a_look_has_the_sunset_theme():
    assert setting_of(arena_content(block("look", "map.look", theme="sunset")), Env()) == Setting()


def test_the_contrast_check_is_told_the_colour_that_is_drawn():
    content = arena_content(WALL)
    assert colours_behind(content, 0, 4000) == ["#00ff00ff"]
    assert at(picture(content=content), 0, 4) == (0, 255, 0)
    for y in 4, 6, 8:
        (sky,) = colours_behind(
            arena_content(block("look", "map.look", theme="cave", skyline="none")), 0, y * 1000
        )
        drawn = at(picture(block("look", "map.look", theme="cave", skyline="none", vignette="0%")), 0, y)
        assert drawn == pytest.approx(channels(sky)[:3], abs=3)
