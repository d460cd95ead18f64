"""Saves the state of a running world, and puts it back."""

from copy import copy
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from packs.base.rng import Stream
from packs.runtime.maps.geometry import Pose
from packs.runtime.maps.mechanisms.base import Mechanism, Status
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World

_STATUS_FIELDS = tuple(field.name for field in fields(Status))
_read_status = attrgetter(*_STATUS_FIELDS)


@dataclass(frozen=True, slots=True)
class _SavedBlock:
    status: dict[str, Any]
    previous_pose: Pose
    mechanisms: list[tuple[Mechanism, dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class WorldSnapshot:
    """The tick, the match's numbers, the logic, and each block that the world steps."""

    tick: int
    inputs: dict[str, int]
    logic: list[tuple[int, int, int]]
    blocks: list[_SavedBlock]


def save_world(world: World) -> WorldSnapshot:
    """Return all that `restore_world` needs to put a world back as it is now."""
    blocks = [_save_block(block) for block in world.running]
    return WorldSnapshot(world.tick, dict(world.inputs), world.logic.save(), blocks)


def restore_world(world: World, snapshot: WorldSnapshot) -> None:
    """Put a world back as it was. Formulas are worked out afresh in its next tick."""
    world.tick = snapshot.tick
    world.inputs.update(snapshot.inputs)
    world.logic.restore(snapshot.logic, world.tick + 1)
    for block, saved in zip(world.running, snapshot.blocks, strict=True):
        block.previous_pose = saved.previous_pose
        for name, value in saved.status.items():
            setattr(block.status, name, value)
        block.status.touches = list(block.status.touches)
        for mechanism, attributes in saved.mechanisms:
            vars(mechanism).update(_copy_of(attributes))


def _save_block(block: RunningBlock) -> _SavedBlock:
    status = dict(zip(_STATUS_FIELDS, _read_status(block.status), strict=True))
    status["touches"] = list(block.status.touches)
    mechanisms = [(mechanism, _copy_of(vars(mechanism))) for mechanism in block.mechanisms.values()]
    return _SavedBlock(status, block.previous_pose, mechanisms)


def _copy_of(attributes: dict[str, Any]) -> dict[str, Any]:
    """Return a mechanism's attributes, with copies of the three that it changes in place."""
    attributes = dict(attributes)
    attributes["inputs"] = dict(attributes["inputs"])
    attributes["outputs"] = dict(attributes["outputs"])
    if isinstance(attributes.get("stream"), Stream):
        attributes["stream"] = copy(attributes["stream"])
    return attributes
