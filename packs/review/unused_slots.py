"""Finds the slots of a behaviour that have no effect, given how the rest of its block is set.

The rules are about behaviours, so they also cover the blocks of a game's own profile.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from packs.base.units import PLAIN_ONE
from packs.model.content import BoundBehaviour, BoundBlock


class UnusedSlots(NamedTuple):
    """Slots that have no effect, and when that is so."""

    slots: tuple[str, ...]
    # It follows "does nothing". A name in braces is a slot, and stands for the parameter that is bound to it.
    condition: str


class _Rule(NamedTuple):
    behaviours: str
    slots: str
    condition: str
    # Is given the behaviour's slots, and says whether the rule's slots are unused. A formula, or a value
    # for each gore level, counts as not 0.
    applies: Callable[[Any], object]


_RULES = (
    _Rule("path", "speed pause repeat", "without {path}", lambda slots: not slots["path"]),
    _Rule("spin", "pivot", "without {speed}", lambda slots: not slots["speed"] and not slots["angle"]),
    _Rule("swing", "period offset", "while {arc} is 0", lambda slots: not slots["arc"]),
    _Rule("tilt", "speed", "while {limit} is 0", lambda slots: not slots["limit"]),
    _Rule("slide", "pivot", "without {turn}", lambda slots: not slots["turn"]),
    _Rule("sensor", "hold", "unless {mode} is button", lambda slots: slots["mode"] in ("toggle", "once")),
    _Rule("noise", "smooth", "without {every}", lambda slots: not slots["every"]),
    _Rule(
        "condition",
        "otherwise",
        "without {fromTier} or {odds}",
        lambda slots: slots["fromTier"] == "low" and slots["odds"] == PLAIN_ONE,
    ),
    _Rule("setting", "skylineColour", "while {skyline} is none", lambda slots: slots["skyline"] == "none"),
    _Rule("decor", "parallax", "together with {on}", lambda slots: slots["on"]),
    _Rule("mural texture", "frames frameTime", "without {sheet}", lambda slots: not slots["sheet"]),
    _Rule(
        "mural texture",
        "frameTime",
        "with only one of {frames}",
        lambda slots: isinstance(slots["frames"], tuple) and len(slots["frames"]) == 1,
    ),
    _Rule(
        "mural texture",
        "pixelsPerMetre",
        "unless {fit} is repeat, or there is a {nineSlice}",
        lambda slots: slots["fit"] == "stretch" and not slots["nineSlice"],
    ),
    _Rule("attachment", "size", "without {image}", lambda slots: not slots["image"]),
    _Rule("coat", "spacing share", "without {pattern}", lambda slots: not slots["pattern"]),
    _Rule("coat", "period", "without {wave}", lambda slots: not slots["wave"]),
    _Rule("particles", "settles", "without {gravity}", lambda slots: not slots["gravity"]),
    _Rule("radiance", "width", "while {style} is glow", lambda slots: slots["style"] == "glow"),
    _Rule("shot-move", "lag", "while {follow} is 0", lambda slots: not slots["follow"]),
    _Rule("screen", "colour", "without {opacity}", lambda slots: not slots["opacity"] and not slots["lines"]),
)


def find_unused_slots(
    block: BoundBlock, behaviour: BoundBehaviour, wired_inputs: Collection[str]
) -> Iterator[UnusedSlots]:
    """Yield the slots that have no effect, with the reason. `wired_inputs` are the ports that a wire goes to."""
    for rule in _RULES:
        if behaviour.name in rule.behaviours.split() and rule.applies(behaviour.slots):
            yield UnusedSlots(tuple(rule.slots.split()), rule.condition)
    if behaviour.name == "cycle" and _is_always_on(block, behaviour, wired_inputs):
        yield UnusedSlots(("warn",), "while the block is always on")
    if behaviour.name == "compare" and behaviour.ports.get("b") in wired_inputs:
        yield UnusedSlots(("to",), f"while {behaviour.ports['b']} is wired")
    if behaviour.name == "break" and behaviour.ports.get("break") not in wired_inputs:
        yield UnusedSlots(("warn",), f"without a wire to {behaviour.ports.get('break', 'break')}")
        if behaviour.slots["health"] is None and behaviour.slots["after"] is None:
            yield UnusedSlots(("respawn",), "while nothing can break the block")


def _is_always_on(block: BoundBlock, cycle: BoundBehaviour, wired_inputs: Collection[str]) -> bool:
    """Return whether a block with a cycle is on from the start and stays on, so that it never warns."""
    power = block.behaviour("power")
    if power is not None:
        is_switched = any(port in wired_inputs for port in power.ports.values())
        if is_switched or not power.slots["startsOn"]:
            return False
    if block.behaviour("drop"):
        return False
    return not (cycle.slots["on"] or cycle.slots["off"] or cycle.slots["delay"])
