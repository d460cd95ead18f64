import pytest

from packs.documents.profiles import check_profile
from packs.engine.loading import profile_from_json
from packs.review.lint_parameters import lint_parameters
from registry.access.older_profiles import profile_for_reader
from tests.support.arenas import arena, arena_content, block
from tests.support.documents import content_of, document
from tests.support.media import image
from tests.support.profiles import first_profile, own_block

BOX = {"x0": "-1m", "y0": "2m", "x1": "1m", "y1": "3m"}
AT = {"at": ["0m", "4m"]}
PICTURE = {"kind": "image", "image": "logo", "width": "2m", **AT}
SHEET = {"sheet": {"width": 8, "height": 8}}
CIRCLE = {"shapes": [{"kind": "circle", "at": ["0m", "0m"], "radius": "1m", "colour": "#fff"}]}
# A type, its other parameters, the parameter that does nothing, and what makes it do something.
CASES = [
    ("map.saw", AT, {"pause": "2s"}, {"path": [["1m", "0m"]]}),
    ("map.saw", AT, {"repeat": "loop"}, {"path": [["1m", "0m"]]}),
    ("map.spikes", BOX, {"offFor": "3s"}, {"onFor": "1s"}),
    ("map.spikes", BOX, {"warn": "2s"}, {"delay": "3s"}),
    ("map.laser", {"from": ["0m", "2m"], "to": ["0m", "4m"]}, {"offFor": "3s"}, {"onFor": "1s"}),
    ("map.rotor", {**BOX, "speed": "0deg/s"}, {"pivot": ["0m", "0m"]}, {"speed": "9deg/s"}),
    ("map.switch", AT, {"hold": "3s"}, {"action": "button"}),
    ("map.prop", AT, {"respawn": "3s"}, {"health": 10}),
    ("map.look", {"theme": "city", "skyline": "none"}, {"skylineColour": "#123"}, {"skyline": "hills"}),
    ("map.art", PICTURE, {"frames": [0, 1]}, SHEET),
    ("map.art", {**PICTURE, **SHEET, "frames": [1]}, {"frameTime": "1s"}, {"frames": [0, 1]}),
    ("map.art", PICTURE, {"pixelsPerMetre": 8}, {"fit": "repeat"}),
    ("map.art", {**PICTURE, "on": "floor"}, {"parallax": "50%"}, {"on": None}),
    ("map.art", PICTURE, {"opacity": "0%"}, {"opacity": "50%"}),
    ("rng.stream", {}, {"smooth": True}, {"every": "1s"}),
    ("film.grade", {}, {"tint": "#123"}, {"amount": 0.5}),
    ("film.prop", CIRCLE, {"size": ["1m", "1m"]}, {"image": "logo"}),
    ("fx.burst", {}, {"settles": True}, {"gravity": 1}),
    ("fx.shockwave", {"style": "glow"}, {"width": "0.3m"}, {"style": "ring"}),
]


def found_in(block_type, params):
    subject = block("it", block_type, **{name: value for name, value in params.items() if value is not None})
    if block_type.startswith(("film.", "fx.")):
        cast = [block(role, "film.cast", role=role, x="0m") for role in ("killer", "victim")]
        blocks = [block("clock", "film.clock", length="2s"), *cast, subject]
        content = content_of(document("film", blocks), assets={"logo": image()})
    else:
        content = arena_content(subject, assets={"logo": image()})
    return [finding.path for finding in lint_parameters(content)]


@pytest.mark.parametrize(("block_type", "others", "idle", "cure"), CASES)
def test_a_parameter_is_reported_until_it_has_what_it_needs(block_type, others, idle, cure):
    assert found_in(block_type, others | idle) == [f"/blocks/3/p/{name}" for name in idle]
    assert found_in(block_type, others | idle | cure) == []


def jelly_profile(only_with):
    wobbles = {"name": "wobbles", "type": "bool", "default": False, "help": "Whether.", "modelled": False}
    times = {"name": "times", "type": "integer", "default": 1, "help": "How often.", "modelled": False}
    source = first_profile()
    source["blocks"].append(own_block("map.jelly", params=[wobbles, times | {"onlyWith": only_with}]))
    return source


@pytest.mark.parametrize(("wobbles", "paths"), [(False, ["/blocks/3/p/times"]), (True, [])])
def test_a_games_own_parameter_may_say_what_it_needs(wobbles, paths):
    jelly = block("jelly", "map.jelly", times=3, wobbles=wobbles)
    content = content_of(arena(jelly), profile_from_json(jelly_profile("wobbles")))
    assert [finding.path for finding in lint_parameters(content)] == paths


def test_it_must_name_another_parameter_and_the_first_release_is_not_told():
    assert check_profile(jelly_profile("wobbles")) == []
    for wrong in ("times", "wobble"):
        (finding,) = check_profile(jelly_profile(wrong))
        assert finding.path.endswith("/params/1/onlyWith")
    for_first_release = profile_for_reader(profile_from_json(jelly_profile("wobbles")), [])
    assert for_first_release.blocks["map.jelly"].params["times"].only_with is None
