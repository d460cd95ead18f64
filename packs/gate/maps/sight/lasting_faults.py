"""Finds what a map's art hides for long. A passing blackout or a flash of lightning is not a fault."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from packs.base.findings import Finding
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.layers import Look
from packs.gate.maps.sight.scenery import Looks, Scenery
from packs.gate.maps.sight.watching import Moment, Recording
from packs.gate.maps.wording import seconds
from packs.runtime.maps.geometry import Box

# Returns a fault's finding. It is called only for a fault that is reported, since to find the art to blame is slow.
Describe = Callable[[], Finding]
# Given the art at one moment, and the places where no fighter is, returns each fault by a name of its own.
Judge = Callable[[ArtCover, Sequence[Box]], Mapping[str, Describe]]


class _Period(NamedTuple):
    """A stretch of time in which there is a fault."""

    start: int
    end: int
    describe: Describe


def find_lasting_faults(scenery: Scenery, art: Sequence[ArtLayer], judge: Judge) -> Iterator[Finding]:
    """Yield each fault that `judge` finds for too long in some match. `art` is the art that can affect it.

    The art is first tried at its weakest, and at its strongest in each frame and place. No match is run unless some
    fault is there in one of those tries and not in another.
    """
    changing = [layer for layer in art if layer.changes]
    tries = []
    for step in range(max((len(layer.samples) for layer in changing), default=1)):
        looks: Looks = {layer: layer.samples[step % len(layer.samples)] for layer in changing}
        tries.append(judge(ArtCover.of(scenery, looks), ()))
    motion_matters = any(faults.keys() != tries[0].keys() for faults in tries)
    if any(layer.weakest != layer.strongest for layer in changing):
        tries.append(judge(ArtCover.of(scenery, {layer: layer.weakest for layer in changing}), ()))
    reported = set()
    for name, describe in tries[-1].items():
        if all(name in faults for faults in tries):
            reported.add(name)
            yield describe()

    in_doubt = set().union(*tries) - reported
    if not in_doubt:
        return
    period_finder = _PeriodFinder(scenery, changing, judge, holds_still=not motion_matters)
    for recording in scenery.watcher.recordings():
        for name, periods in period_finder.find(recording).items():
            period = _first_lasting_period(periods, scenery.limits["hiddenTicks"])
            if period and name not in reported:
                reported.add(name)
                finding = period.describe()
                when = f"from {seconds(period.start)} {recording.plan.description}"
                yield replace(finding, found=f"{finding.found}, {when}")
        if in_doubt <= reported:
            return


class _PeriodFinder:
    """Judges the moments of recordings. Each distinct state is judged once.

    With `holds_still`, frames and the motion of parts are ignored, which leaves far fewer states.
    """

    def __init__(
        self, scenery: Scenery, changing: Sequence[ArtLayer], judge: Judge, *, holds_still: bool
    ) -> None:
        self._holds_still = holds_still
        self._scenery = scenery
        self._changing = changing
        self._indexes = [scenery.changing.index(layer) for layer in changing]
        self._judge = judge
        self._sensor_areas = _find_sensor_areas(scenery)
        self._faults: dict[tuple[tuple[Look, ...], tuple[Box, ...]], Mapping[str, Describe]] = {}

    def find(self, recording: Recording) -> dict[str, list[_Period]]:
        """Return the periods of each fault, in order of time."""
        periods: dict[str, list[_Period]] = defaultdict(list)
        ends = [moment.tick for moment in recording.moments[1:]] + [recording.plan.ticks]
        for moment, end in zip(recording.moments, ends, strict=True):
            looks = self._looks_at(moment)
            vacant = [area for name, area in self._sensor_areas.items() if name not in moment.working]
            for name, describe in self._faults_with(looks, tuple(vacant)).items():
                periods[name].append(_Period(moment.tick, end, describe))
        return periods

    def _looks_at(self, moment: Moment) -> tuple[Look, ...]:
        looks = []
        for layer, index in zip(self._changing, self._indexes, strict=True):
            looks.append(layer.held(moment.looks[index], pose=self._holds_still, frames=self._holds_still))
        return tuple(looks)

    def _faults_with(self, looks: tuple[Look, ...], vacant: tuple[Box, ...]) -> Mapping[str, Describe]:
        """Return the faults of one state, which is judged only the first time."""
        if (looks, vacant) not in self._faults:
            cover = ArtCover.of(self._scenery, dict(zip(self._changing, looks, strict=True)))
            self._faults[looks, vacant] = self._judge(cover, vacant)
        return self._faults[looks, vacant]


def _find_sensor_areas(scenery: Scenery) -> dict[str, Box]:
    """Return, by id, the zones and plates that are on whenever a fighter is there.

    While one is off, it does no harm to hide it. So a wall of art may cover a room until someone walks in.
    """
    areas = {}
    for block_id in scenery.watcher.workable:
        block = scenery.model.by_id[block_id]
        sensor = block.slots.get("sensor")
        if sensor and sensor["mode"] == "presence" and sensor["needs"] == 1:
            areas[block_id] = block.shape.bounds
    return areas


def _first_lasting_period(periods: Sequence[_Period], max_ticks: int) -> _Period | None:
    """Return the first period from which a fault is there for more than `max_ticks`, within half as long again."""
    for index, first in enumerate(periods):
        deadline = first.start + max_ticks * 3 // 2 + 1
        ticks = 0
        for later in range(index, len(periods)):
            period = periods[later]
            if period.start >= deadline:
                break
            ticks += min(period.end, deadline) - period.start
        if ticks > max_ticks:
            return first
    return None
