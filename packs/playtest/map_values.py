"""The values that a script can `get` from a block on a map."""

from packs.engine.behaviours import BEHAVIOURS
from packs.playtest.scenarios import Reading
from packs.runtime.maps.mechanisms.interactions import Supply
from packs.runtime.maps.running_block import RunningBlock


def block_readings(block: RunningBlock) -> dict[str, Reading]:
    """Return all that a script can read of a block, by name: its numbers, then where it is, then its ports."""
    readings = _parameter_readings(block)
    readings["on"] = Reading(block.on)
    readings["present"] = Reading(block.present)
    if block.static.shape:
        readings.update(_position_readings(block))
    supply = block.mechanisms.get("supply")
    if isinstance(supply, Supply):
        readings["item"] = Reading(supply.item)
    readings.update(_port_readings(block))
    return readings


def _parameter_readings(block: RunningBlock) -> dict[str, Reading]:
    """Return the block's numeric parameters, as its formulas have them on this tick."""
    readings = {}
    for behaviour, slots in block.slots.items():
        for slot, param in block.static.behaviour(behaviour).params.items():
            if type(slots[slot]) is int:
                readings[param] = Reading(slots[slot], BEHAVIOURS[behaviour].slots[slot].unit)
    return readings


def _position_readings(block: RunningBlock) -> dict[str, Reading]:
    bounds = block.shape.bounds
    x, y = bounds.middle
    return {
        "x": Reading(x, "length"),
        "y": Reading(y, "length"),
        "top": Reading(bounds.y1, "length"),
        "dx": Reading(block.pose.dx, "length"),
        "dy": Reading(block.pose.dy, "length"),
        "angle": Reading(block.pose.angle, "angle"),
    }


def _port_readings(block: RunningBlock) -> dict[str, Reading]:
    """Return the block's outputs, and what its level inputs have made of it."""
    readings = {}
    for port, binding in block.static.port_bindings.items():
        if binding.direction == "out" and binding.signal == "number":
            readings[port] = Reading(block.signal(binding.behaviour, binding.name))
        elif binding.direction == "out":
            readings[port] = Reading(bool(block.signal(binding.behaviour, binding.name)))
        elif binding.behaviour == "direction":
            readings[port] = Reading(block.status.direction < 0)
        elif binding.signal == "level":
            readings[port] = Reading(block.status.powered)
    return readings
