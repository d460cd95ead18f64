"""When each block that runs by itself is at each of its stops, so that no jump joins two that never meet."""

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Surface
from packs.runtime.maps.running_block import RunningBlock

_TICKS_PER_SAMPLE = 6
# These make a minute, which is longer than a player would wait.
_SAMPLES = 600
# What happens only as the match opens cannot be relied on, so these first ticks are skipped.
_WARM_UP_TICKS = 600


class Timetable:
    """Runs each moving block alone for a minute, and remembers when it is where."""

    def __init__(self, model: MapModel) -> None:
        self._model = model
        self._times_by_stop: dict[MoverPositions, list[int]] = {}

    def can_meet(self, source: Surface, target: Surface, ticks: int) -> bool:
        """Return whether the target is ever in place that many ticks after the source is."""
        if source.positions is target.positions:
            return True
        if not _runs_by_itself(source) or not _runs_by_itself(target):
            return True
        source_times = self._times_in_place(source)
        target_times = self._times_in_place(target)
        if not source_times or not target_times:
            return True
        landing_times = source_times << (ticks // _TICKS_PER_SAMPLE)
        return bool(landing_times & target_times)

    def _times_in_place(self, surface: Surface) -> int:
        """Return when a surface is in place, as a set of bits: one for each sample of time."""
        positions = surface.positions
        if positions not in self._times_by_stop:
            self._times_by_stop[positions] = self._run_block(positions)
        return self._times_by_stop[positions][surface.stop]

    def _run_block(self, positions: MoverPositions) -> list[int]:
        """Run a block, and return for each stop the bits of the samples at which the block was there."""
        self._model.budget.spend(_SAMPLES * (_TICKS_PER_SAMPLE + len(positions.stops)))
        running = RunningBlock(positions.block, self._model.definition)
        if not positions.states.can_go_forwards:
            running.mechanisms["direction"].inputs["reverse"] = 1
        for _ in range(_WARM_UP_TICKS):
            running.step()

        times = [0] * len(positions.stops)
        for sample in range(_SAMPLES):
            if running.present:
                times[positions.nearest_stop(running.pose)] |= 1 << sample
            for _ in range(_TICKS_PER_SAMPLE):
                running.step()
        return times


def _runs_by_itself(surface: Surface) -> bool:
    """Return whether a surface is ground that comes and goes at times that players cannot choose.

    They can choose the moment for a block that they switch, reverse or break.
    """
    positions = surface.positions
    if surface.footing != "ground" or positions.is_fixed:
        return False
    states = positions.states
    return not (states.can_be_off or states.can_go_both_ways or "break" in positions.block.slots)
