"""Driven by the profile, so a parameter that is added and never drawn fails here."""

from contextlib import suppress

import pytest

from packs.base.findings import Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.engine.loading import builtin_profile
from packs.preview.kinds import reel_of
from packs.preview.painter import paint
from packs.preview.reel import Options
from tests.support import media
from tests.support.arenas import arena, block
from tests.support.documents import content_of

ASSETS = {"other": media.image(size=(8, 40)), "font": media.font()}
ASSETS |= dict.fromkeys(("mural", "bricks", "tiles"), media.image())
VIEWS = [(Options(bots=0), tick) for tick in (0, 150, 330)] + [(Options(cam="follow", bots=1), 70)]
SIZE = 192, 108
NUDGES = {
    "time": ["0.3s"],
    "length": ["1.5m"],
    "angle": ["30deg"],
    "plain": ["25%", "45%"],
    "length/s": ["3m/s"],
}
# Something for art to be in front of or behind.
PILLAR = block("pillar", "map.solid", x0="-4.5m", y0="2m", x1="3.5m", y1="3m")
LIFT = block("ledge", "map.mover", at=["-3m", "5m"], path=[["6m", "0m"]])
SHEET = {"width": 12, "height": 16}
# The values to try, for parameters whose type does not suggest any.
OTHER_VALUES = {
    "within": [{"x0": "2m", "y0": "6m", "x1": "4m", "y1": "8m"}],
    "on": ["ledge"],
    "parts": [["pillar"]],
    "nineSlice": [{"left": 20}],
    "pixelsPerMetre": [7],
    "thickness": ["0.7m"],
    "sheet": [SHEET],
    "frames": [[5]],
    "rows": [["3 3"]],
    "animations": [[{"tile": 0, "frames": [792]}]],
}
# What a parameter needs beside it, to have any effect.
COMPANIONS = {
    "pixelsPerMetre": {"fit": "repeat"},
    "frames": {"sheet": SHEET},
    "frameTime": {"sheet": SHEET},
    "pixelated": {"sheet": {"width": 4, "height": 4, "margin": 8}, "fit": "stretch", "frames": [0]},
    "mirrored": {"sheet": SHEET},
}


def seen_parameters():
    for common in builtin_profile().blocks.values():
        for mode, spec in (common.modes or {"": common}).items():
            for param in spec.params.values():
                only_looks = spec.status == "drawn" or (spec.status == "simulated" and param.effect == "look")
                # One theme is enough: they share their parameters.
                repeats = spec.type == "map.look" and mode != "meadow"
                shown = only_looks and param.modelled and param.name != common.tag
                if spec.kinds == ("map",) and shown and not repeats:
                    yield pytest.param(spec, param, id=f"{spec.type}:{mode}:{param.name}")


def nudged(text, unit):
    for nudge in NUDGES[unit]:
        for sign in 1, -1:
            yield format_quantity(parse_quantity(str(text), unit) + sign * parse_quantity(nudge, unit), unit)


def other_values(param, value):
    if param.name in OTHER_VALUES:
        return OTHER_VALUES[param.name]
    if param.type == "quantity":
        return list(nudged(value if value is not None else param.min, param.unit))
    if param.type == "point":
        return [[x, value[1]] for x in nudged(value[0], "length")]
    if param.type == "list":
        return [[other, *value[1:]] for other in other_values(param.of, value[0])]
    if param.type == "asset":
        return ["font" if "font" in param.to else "other"]
    return {
        "bool": [True, False],
        "enum": param.values,
        "colour": ["#20e0c0"],
        "text": ["Other words"],
    }[param.type]


def content_with(type, p):
    used = {name: data for name, data in ASSETS.items() if name in p.values()}
    return content_of(arena(PILLAR, LIFT, block("tested", type, **p)), assets=used)


def picture(content, view):
    options, tick = view
    return paint(reel_of(content, options).scene(tick), SIZE, oversample=1).tobytes()


def variations(spec, p, param):
    for other in other_values(param, spec.example.get(param.name, param.default)):
        # A nudge may leave the parameter's range.
        with suppress(Refusal):
            yield content_with(spec.type, {**p, param.name: other})


@pytest.mark.parametrize(("spec", "param"), list(seen_parameters()))
def test_each_parameter_that_only_looks_changes_the_picture(spec, param):
    companions = COMPANIONS.get(param.name, {})
    p = spec.example | {name: value for name, value in companions.items() if name in spec.params}
    example = content_with(spec.type, p)
    assert any(
        picture(other, view) != picture(example, view)
        for view in VIEWS
        for other in variations(spec, p, param)
    )


@pytest.mark.parametrize(
    ("type", "name"),
    [
        ("map.look", "theme"),
        ("map.look", "skyline"),
        ("map.elements", "kind"),
        ("map.weather", "kind"),
        ("map.solid", "material"),
    ],
)
def test_every_choice_has_a_picture_of_its_own(type, name):
    spec = builtin_profile().blocks[type]
    choices = spec.modes if name == spec.tag else spec.params[name].values
    pictures = {picture(content_with(type, {**spec.example, name: choice}), VIEWS[0]) for choice in choices}
    assert len(pictures) == len(choices) > 1
