"""Finds ground that is not fixed, and yet stands still while a match opens, so that a spawn can be on it."""

from packs.analysis.block_facts import crumbles
from packs.analysis.step_budget import Budget
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import REST
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.maps.world import World

_STEPS_PER_BLOCK = 4


def find_opening_ground(definition: MapDefinition, ticks: int, budget: Budget) -> frozenset[str]:
    """Return the ids of the changing bodies under spawns that stay as they are written for the first ticks.

    Such ground waits for a wire or for blows. The playthrough finds out what happens once it has gone.
    """
    candidates = [block for block in definition.having("body") if _may_stand(block, definition)]
    if not candidates:
        return frozenset()
    world = World(definition)
    budget.spend(ticks * _STEPS_PER_BLOCK * (len(world.running) + len(definition.content.nodes)))
    standing = [world.by_id[block.id] for block in candidates]
    for _ in range(ticks):
        standing = [block for block in standing if block.present and block.pose == REST]
        world.step()
    return frozenset(block.id for block in standing)


def _may_stand(block: StaticBlock, definition: MapDefinition) -> bool:
    """Return whether a block is under a spawn and can change, but not by itself or at a footstep."""
    if not block.changes or block.motion == "tilt" or crumbles(block):
        return False
    if block.cycles or (block.motion and block.slots.get("power", {}).get("startsOn")):
        return False
    near = definition.fighter.contact(block.shape.bounds).grown(definition.fighter.step)
    return any(near.contains(spawn.x, spawn.y) for spawn in definition.spawns)
