"""When each self-running part is at each of its stops, so that no jump joins two that never meet."""

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Surface
from packs.runtime.maps.running_block import RunningBlock

_SAMPLE = 6
# A minute, which is longer than a player would wait.
_SAMPLES = 600
_SETTLING = 600


class Timetable:
    def __init__(self, model: MapModel) -> None:
        self._model = model
        self._times: dict[MoverPositions, list[int]] = {}

    def meet(self, source: Surface, target: Surface, ticks: int) -> bool:
        """Whether the target is ever in place that many ticks after the source is."""
        if source.travel is target.travel or not (_keeps_time(source) and _keeps_time(target)):
            return True
        leaves, arrives = self._times_at(source), self._times_at(target)
        return not leaves or not arrives or bool(leaves << ticks // _SAMPLE & arrives)

    def _times_at(self, surface: Surface) -> int:
        """One bit for each sample of time."""
        travel = surface.travel
        if travel not in self._times:
            self._model.budget.spend(_SAMPLES * (_SAMPLE + len(travel.stops)))
            times = self._times[travel] = [0] * len(travel.stops)
            actor = RunningBlock(travel.block, self._model.definition)
            if not travel.prospect.forwards:
                actor.mechanisms["direction"].inputs["reverse"] = 1
            # What happens only as the match opens cannot be relied on.
            for _ in range(_SETTLING):
                actor.step()
            for sample in range(_SAMPLES):
                times[travel.nearest(actor.pose)] |= actor.present << sample
                for _ in range(_SAMPLE):
                    actor.step()
        return self._times[travel][surface.stop]


def _keeps_time(surface: Surface) -> bool:
    """Players can choose the moment for a part that is switched or that they break."""
    travel = surface.travel
    switched = travel.prospect.unpowered or travel.prospect.reverses or "break" in travel.block.slots
    return surface.footing == "ground" and not travel.fixed and not switched
