"""Finds the slots of a behaviour that have no effect, given how the rest of its block is set."""

from collections.abc import Collection

from packs.model.content import BoundBehaviour, BoundBlock


def unused_slots(
    block: BoundBlock, behaviour: BoundBehaviour, wired_inputs: Collection[str]
) -> tuple[str, ...]:
    """Return the names of the slots that have no effect. `wired_inputs` are the ports that a wire goes to."""
    slots = behaviour.slots
    if behaviour.name == "sensor" and slots["mode"] in ("toggle", "once"):
        return ("hold",)
    if behaviour.name == "path" and not slots["path"]:
        return ("speed", "pause", "repeat")
    if behaviour.name == "cycle" and _is_always_on(block, behaviour, wired_inputs):
        return ("warn",)
    if behaviour.name == "compare" and behaviour.ports.get("b") in wired_inputs:
        return ("to",)
    return ()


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
