"""Slots that do nothing, given how the rest of a block is set."""

from collections.abc import Collection

from packs.model.content import BoundBehaviour, BoundBlock


def idle_slots(part: BoundBlock, bound: BoundBehaviour, wired: Collection[str]) -> tuple[str, ...]:
    """`wired` holds the block's ports that a wire goes to."""
    slots = bound.slots
    if bound.name == "sensor" and slots["mode"] in ("toggle", "once"):
        return ("hold",)
    if bound.name == "path" and not slots["path"]:
        return ("speed", "pause", "repeat")
    if bound.name == "cycle" and _is_always_on(part, bound, wired):
        return ("warn",)
    if bound.name == "compare" and bound.ports.get("b") in wired:
        return ("to",)
    return ()


def _is_always_on(part: BoundBlock, cycle: BoundBehaviour, wired: Collection[str]) -> bool:
    power = part.behaviour("power")
    switched = power and (not power.slots["startsOn"] or any(port in wired for port in power.ports.values()))
    return not (
        switched or part.behaviour("drop") or any(cycle.slots[name] for name in ("on", "off", "delay"))
    )
