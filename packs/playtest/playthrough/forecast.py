"""Looks ahead from a moment, to see which blocks will stay as they are unless a fighter works something.

The gate's graph looks through every door that can ever open. A graph built on a forecast has a door that will stay
shut as a wall, and lacks a bridge that has gone, so its advice is about the map as it is now.
"""

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from packs.analysis.block_facts import fighters_can_break
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.playtest.piloting.guide import Guide
from packs.playtest.playthrough.rehearsal import Rehearsal
from packs.playtest.playthrough.wiring import Wiring
from packs.runtime.maps.geometry import REST, Pose
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.static_block import StaticBlock

_TIMING_AND_MOTION = ("power", "cycle", "direction", "path", "spin", "swing", "slide", "rise", "drop")
_NEEDS_POWER = ("hazard", "force", "teleport")
_ANY_STATE = PossibleStates(can_be_on=True, can_be_off=True, can_go_forwards=True)


class BlockState(NamedTuple):
    """What a fighter can tell of a block on one tick."""

    pose: Pose
    on: bool
    present: bool


# The blocks that will stay as they are, by id.
Forecast = Mapping[str, BlockState]


def _state_of(block: RunningBlock) -> BlockState:
    return BlockState(block.status.pose, block.status.on, block.status.present)


class Forecaster:
    """Makes forecasts in a rehearsal, and keeps a guide for each."""

    def __init__(self, rehearsal: Rehearsal, usual_guide: Guide, wiring: Wiring) -> None:
        self._rehearsal = rehearsal
        self._usual = usual_guide.surface_map
        self._wiring = wiring
        self._watched = [
            block for block in rehearsal.world.running if block in rehearsal.surroundings.varying
        ]
        self._guides: dict[Hashable, Guide] = {(): usual_guide}

    def guide_for_now(self, traveller: int, ticks: int) -> Guide:
        """Return a guide to the map as it will be for some ticks, once the traveller has left where it is."""
        forecast = self._forecast(traveller, ticks)
        key = tuple(forecast.items())
        if key not in self._guides:
            self._guides[key] = Guide(self._surface_map(forecast))
        return self._guides[key]

    def _forecast(self, traveller: int, ticks: int) -> Forecast:
        """Play ahead without the traveller, and return the blocks that stayed as they are. Then go back."""
        rehearsal = self._rehearsal
        now = rehearsal.save()
        rehearsal.dismiss(traveller)
        steady = {block: _state_of(block) for block in self._watched}
        for _ in range(ticks):
            if not steady:
                break
            is_still = rehearsal.step_and_check_still(self._wiring)
            for block in [block for block, state in steady.items() if _state_of(block) != state]:
                del steady[block]
            if is_still:
                break
        rehearsal.restore(now)
        return {
            block.id: state for block, state in steady.items() if _differs_from_graph(block.static, state)
        }

    def _surface_map(self, forecast: Forecast) -> SurfaceMap:
        """Return the map's surfaces with each block of a forecast fixed as it is."""
        states = {}
        for block in self._usual.model.blocks:
            if block.id not in forecast:
                states[block] = self._usual_states(block)
            elif forecast[block.id].present:
                states[_fixed_as(block, forecast[block.id])] = PossibleStates()
        return SurfaceMap(_with_blocks(self._usual.model, tuple(states)), states, hazards=True)

    def _usual_states(self, block: StaticBlock) -> PossibleStates:
        positions = self._usual.positions.get(block)
        if positions is None:
            return _ANY_STATE
        return positions.states


def _differs_from_graph(block: StaticBlock, state: BlockState) -> bool:
    """Return whether to fix a steady block in the graph. A whole one that only fighters move or break is left."""
    if not state.present:
        return True
    if block.motion == "tilt":
        return False
    breaks_only_by_wire = "break" in block.slots and not fighters_can_break(block)
    return breaks_only_by_wire or any(name in block.slots for name in _TIMING_AND_MOTION)


def _fixed_as(block: StaticBlock, state: BlockState) -> StaticBlock:
    """Return a block that never changes, and is always as this one is now."""
    slots = {}
    for name, values in block.slots.items():
        if name in _TIMING_AND_MOTION or (name in _NEEDS_POWER and not state.on):
            continue
        slots[name] = values
    if "body" in slots:
        slots["body"] = {**slots["body"], "vanishes": False}
    if state.pose == REST:
        return replace(block, slots=slots)
    return replace(block, slots=slots, shape=block.shape_at(state.pose))


def _with_blocks(model: MapModel, blocks: tuple[StaticBlock, ...]) -> MapModel:
    """Return a copy of a model that has other blocks."""
    changed = copy(model)
    changed.blocks = blocks
    changed.by_id = {block.id: block for block in blocks}
    # The index of bodies is cached, and must be built again.
    vars(changed).pop("bodies", None)
    return changed
