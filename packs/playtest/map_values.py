"""The values that a script can `get` on a map: those of blocks, logic nodes, fighters and the match."""

from packs.analysis.rounding import ceil_div
from packs.base.units import TICKS_PER_SECOND
from packs.engine.behaviours import BEHAVIOURS
from packs.model.content import BoundBlock
from packs.model.graph import ports_of
from packs.playtest.scenarios import Reading
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.mechanisms.interactions import Supply
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World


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


def node_readings(node: BoundBlock, world: World) -> dict[str, Reading]:
    """Return a logic node's outputs, as the last tick had them."""
    signals = world.logic.signals()
    readings = {}
    for port in ports_of(node).values():
        value = signals.get(f"{node.id}.{port.name}")
        if value is None:
            continue
        if port.signal == "number":
            readings[port.name] = Reading(value)
        else:
            readings[port.name] = Reading(bool(value))
    return readings


def fighter_readings(fighter: FighterState) -> dict[str, Reading]:
    return {
        "x": Reading(fighter.x, "length"),
        "y": Reading(fighter.y, "length"),
        "alive": Reading(fighter.alive),
        "deaths": Reading(fighter.deaths),
        "health": Reading(ceil_div(fighter.health, TICKS_PER_SECOND)),
        "grounded": Reading(fighter.mode == Mode.GROUND),
    }


def match_readings(world: World) -> dict[str, Reading]:
    readings = {"time": Reading(world.inputs["time"], "time")}
    for name in ("alive", "score", "phase"):
        readings[name] = Reading(world.inputs[name])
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
