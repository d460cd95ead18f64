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

ASSETS = {"mural": media.image(), "other": media.image(size=(8, 40)), "font": media.font()}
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
ROOM = {"x0": "2m", "y0": "6m", "x1": "4m", "y1": "8m"}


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
        "record": [ROOM],
    }[param.type]


def content_with(type, p):
    used = {name: data for name, data in ASSETS.items() if name in p.values()}
    return content_of(arena(PILLAR, block("tested", type, **p)), assets=used)


def picture(content, view):
    options, tick = view
    return paint(reel_of(content, options).scene(tick), SIZE, oversample=1).tobytes()


def variations(spec, param):
    for other in other_values(param, spec.example.get(param.name, param.default)):
        # A nudge may leave the parameter's range.
        with suppress(Refusal):
            yield content_with(spec.type, {**spec.example, param.name: other})


@pytest.mark.parametrize(("spec", "param"), list(seen_parameters()))
def test_each_parameter_that_only_looks_changes_the_picture(spec, param):
    example = content_with(spec.type, spec.example)
    assert any(
        picture(other, view) != picture(example, view) for view in VIEWS for other in variations(spec, param)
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
