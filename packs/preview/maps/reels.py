"""A map over time: one match, played as far as it is asked for."""

from dataclasses import replace

from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GoreLevel
from packs.model.content import BoundBehaviour, Content
from packs.model.document import ByGore
from packs.playtest.match import Match
from packs.preview.maps.cameras import Step
from packs.preview.maps.scenes import MapScenes
from packs.preview.reel import Options, Reel
from packs.preview.scene import Scene

_LENGTH = 8 * TICKS_PER_SECOND


def reel(content: Content, options: Options) -> Reel:
    playback = _Playback(content, options)
    return Reel(length=_LENGTH, poster=0, scene=playback.scene, endless=True, signals=playback.signals)


class _Playback:
    def __init__(self, content: Content, options: Options) -> None:
        self._content, self._options = _at_gore_level(content, options.gore), options
        self._scenes = MapScenes(content, options)
        self._match: Match | None = None
        self._trail: list[Step] = []

    def scene(self, tick: int) -> Scene:
        match = self._at(tick)
        return self._scenes.scene(match, self._trail if self._options.cam == "follow" else ())

    def signals(self, tick: int) -> dict[str, int]:
        return self._at(tick).world.logic.signals()

    def _at(self, tick: int) -> Match:
        # A match only runs forward. Bots need the navigation graph, which the opening still can do without.
        if self._match is None or tick < self._match.world.tick or (tick > 0 and not self._match.world.tick):
            self._match = Match(
                self._content, seed=self._options.seed, bots=self._options.bots if tick else 0
            )
            self._trail = [_followed(self._match)]
        while self._match.world.tick < tick:
            self._match.step()
            self._trail.append(_followed(self._match))
        return self._match


def _at_gore_level(content: Content, gore: GoreLevel) -> Content:
    """Play is the same at every level, so the simulation takes none. The colours of its parts may differ."""

    def chosen(bound: BoundBehaviour) -> BoundBehaviour:
        by_gore = {
            name: value.levels[gore] for name, value in bound.slots.items() if isinstance(value, ByGore)
        }
        return replace(bound, slots={**bound.slots, **by_gore}) if by_gore else bound

    parts = (replace(part, behaviours=tuple(map(chosen, part.behaviours))) for part in content.blocks)
    return replace(content, blocks=tuple(parts))


def _followed(match: Match) -> Step:
    if match.bots:
        return Step(match.bots[0].x, match.bots[0].y, match.bots[0].facing)
    model = match.world.definition
    x, y = (model.spawns[0].x, model.spawns[0].y) if model.spawns else model.frame.middle
    return Step(x, y, 1 if x <= model.frame.middle[0] else -1)
