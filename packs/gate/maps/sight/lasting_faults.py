"""Finds what a map's art hides for long. A passing blackout or a flash of lightning is not a fault."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from packs.base.findings import Finding
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.layers import ArtLayer, Look
from packs.gate.maps.sight.scenery import Scenery
from packs.gate.maps.sight.watching import Recording
from packs.gate.maps.wording import seconds
from packs.runtime.maps.geometry import Box

# Returns a fault's finding. It is called only for a fault that is reported, since to find the art to blame is slow.
Describe = Callable[[], Finding]
# Given the art at one moment, and the places where no fighter is, returns each fault by a name of its own.
Judge = Callable[[ArtCover, Sequence[Box]], Mapping[str, Describe]]


class _Spell(NamedTuple):
    """A stretch of time in which there is a fault."""

    start: int
    end: int
    describe: Describe


def find_lasting_faults(scenery: Scenery, art: Sequence[ArtLayer], judge: Judge) -> Iterator[Finding]:
    """Yield each fault that `judge` finds for too long in some match. `art` is the art that can affect it.

    No match is run unless some fault is there with all the changing art at its strongest and not at its weakest, or
    the other way about.
    """
    changing = [layer for layer in art if layer.changes]
    at_strongest = judge(ArtCover(scenery, {}), ())
    at_weakest = at_strongest
    if changing:
        at_weakest = judge(ArtCover(scenery, {layer: layer.weakest for layer in changing}), ())
    reported = set()
    for name, describe in at_weakest.items():
        if name in at_strongest:
            reported.add(name)
            yield describe()

    in_doubt = (at_strongest.keys() | at_weakest.keys()) - reported
    if not in_doubt:
        return
    spell_finder = _SpellFinder(scenery, changing, judge)
    for recording in scenery.watcher.recordings():
        for name, spells in spell_finder.find(recording).items():
            spell = _first_lasting_spell(spells, scenery.limits["hiddenTicks"])
            if spell and name not in reported:
                reported.add(name)
                finding = spell.describe()
                when = f"from {seconds(spell.start)} {recording.plan.description}"
                yield replace(finding, found=f"{finding.found}, {when}")
        if in_doubt <= reported:
            return


class _SpellFinder:
    """Judges the moments of recordings. Each distinct state is judged once."""

    def __init__(self, scenery: Scenery, changing: Sequence[ArtLayer], judge: Judge) -> None:
        self._scenery = scenery
        self._changing = changing
        self._indexes = [scenery.changing.index(layer) for layer in changing]
        self._judge = judge
        self._sensor_areas = _find_sensor_areas(scenery)
        self._faults: dict[tuple[tuple[Look, ...], tuple[Box, ...]], Mapping[str, Describe]] = {}

    def find(self, recording: Recording) -> dict[str, list[_Spell]]:
        """Return the spells of each fault, in order of time."""
        spells: dict[str, list[_Spell]] = defaultdict(list)
        ends = [moment.tick for moment in recording.moments[1:]] + [recording.plan.ticks]
        for moment, end in zip(recording.moments, ends, strict=True):
            looks = tuple(moment.looks[index] for index in self._indexes)
            vacant = [area for name, area in self._sensor_areas.items() if name not in moment.working]
            for name, describe in self._faults_with(looks, tuple(vacant)).items():
                spells[name].append(_Spell(moment.tick, end, describe))
        return spells

    def _faults_with(self, looks: tuple[Look, ...], vacant: tuple[Box, ...]) -> Mapping[str, Describe]:
        if (looks, vacant) not in self._faults:
            cover = ArtCover(self._scenery, dict(zip(self._changing, looks, strict=True)))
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


def _first_lasting_spell(spells: Sequence[_Spell], max_ticks: int) -> _Spell | None:
    """Return the first spell from which a fault is there for more than `max_ticks`, within half as long again."""
    for index, first in enumerate(spells):
        deadline = first.start + max_ticks * 3 // 2 + 1
        ticks = 0
        for later in range(index, len(spells)):
            spell = spells[later]
            if spell.start >= deadline:
                break
            ticks += min(spell.end, deadline) - spell.start
        if ticks > max_ticks:
            return first
    return None
