"""Every parameter of every simulated map block does something, going by the profile alone."""

import pytest

from packs.base.findings import Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.engine.behaviours.maps import BEHAVIOURS
from packs.engine.loading import builtin_profile
from packs.playtest.match import Match
from packs.preview.maps.scenes import MapScenes
from packs.preview.painter import paint
from packs.preview.reel import Options
from tests.support.documents import content_of
from tests.support.maps import arena, ledge, node, solid, spawns

PLAY = {behaviour.name for behaviour in BEHAVIOURS}
MAP_BLOCKS = [block for block in builtin_profile().blocks.values() if "map" in block.kinds]
EVERY_MODE = {
    f"{block.type} {mode}".strip(): spec
    for block in MAP_BLOCKS
    for mode, spec in (block.modes or {"": block}).items()
}
SIMULATED = {
    name: spec for name, spec in EVERY_MODE.items() if name.startswith("map.") and spec.status == "simulated"
}
# The examples are written around the origin, where bots have to pass.
BED = [solid("bed", -9, -1, 9, 0), ledge("loft", 3, 8, 3), spawns((-7, 0), (7, 0), (6, 3))]
STEPS = {"length": 700, "time": 90, "angle": 3000, "plain": 3000}
SECONDS = 30
LOOKS = (0, 150, 420)


def others(param, value):
    """Other values that the parameter might take."""
    if param.type == "quantity":
        now, step = parse_quantity(str(value), param.unit) if value else 0, STEPS[param.unit.split("/")[0]]
        near = (now + step, now - step, now // 2, now + 8 * step)
        return [format_quantity(each, param.unit) for each in near if each != now]
    if param.type == "point":
        x, y = (parse_quantity(each, "length") for each in value or ("0m", "0m"))
        return [[format_quantity(x + 700, "length"), format_quantity(y + 300, "length")]]
    if param.type == "list" and value:
        return [[*value[:-1], each] for each in others(param.of, value[-1])]
    if param.type == "record":
        return [
            value | {name: each}
            for name, field in param.fields.items()
            for each in others(field, value.get(name))
        ]
    if param.type == "integer":
        return [(value or 0) + 1, (value or 0) + 20]
    return {
        "bool": [not value],
        "enum": [each for each in param.values if each != value],
        "colour": ["#12ab34"],
        "text": ["#" if value != "#" else "=", "other"],
        "reference": ["builtin:axe"],
        "list": [[["3m", "0m"]]],
    }[param.type]


def match_of(spec, p, toggled):
    subject = {"id": "subject", "type": spec.type, "p": p}
    port = "break" if "break" in spec.ports else "toggle"
    wiring = {"nodes": [node("clock", "tick", every="2s")], "wires": [("clock.out", f"subject.{port}")]}
    source = arena(*BED, subject, **wiring if toggled else {})
    if spec.max_count == 1:
        source["blocks"] = [each for each in source["blocks"] if each["type"] != spec.type or each is subject]
    return Match(content_of(source), bots=5, pace="chaos", seed=1)


def picture(match):
    return paint(MapScenes(match.world.definition.content, Options()).scene(match), (128, 72)).tobytes()


def differ(spec, base, changed, *, look, toggled):
    try:
        one, other = match_of(spec, base, toggled), match_of(spec, changed, toggled)
    except Refusal:
        return False
    for tick in LOOKS if look else range(0, 60 * SECONDS, 20):
        one.run_to(tick)
        other.run_to(tick)
        if picture(one) != picture(other) if look else one.digest != other.digest:
            return True
    return False


def settings(spec):
    """The example, and the example with one choice changed: some parameters matter only with another."""
    yield dict(spec.example)
    for name, param in spec.params.items():
        if param.type == "enum" and name != spec.tag and param.effect != "look":
            yield from ({**spec.example, name: value} for value in param.values)
        elif param.optional and param.unit == "time":
            yield {**spec.example, name: "1s"}


def wirings(spec):
    """Whether to pulse it. A door does nothing unless something does."""
    if "open" in spec.ports:
        return [True]
    if "toggle" in spec.ports or "break" in spec.ports:
        return [False, True]
    return [False]


@pytest.mark.parametrize("name", SIMULATED)
def test_each_parameter_changes_the_digest_or_the_picture(name):
    spec = SIMULATED[name]
    tag = builtin_profile().blocks[spec.type].tag
    idle = [
        param.name
        for param in spec.params.values()
        if param.modelled
        and param.name != tag
        and not any(
            differ(spec, base, base | {param.name: value}, look=param.effect == "look", toggled=toggled)
            for toggled in wirings(spec)
            for base in settings(spec)
            for value in others(param, base.get(param.name, param.default))
        )
    ]
    assert idle == []


def test_every_block_that_moves_blocks_or_hurts_is_simulated():
    affects_play = [
        name for name, spec in EVERY_MODE.items() if any(each.use in PLAY for each in spec.behaviours)
    ]
    assert affects_play == list(SIMULATED)
    assert [
        name for name, spec in EVERY_MODE.items() if name.startswith("map.") and spec.effect == "sim"
    ] == affects_play
