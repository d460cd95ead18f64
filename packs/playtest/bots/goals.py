"""Where bots want to go, and how their pace changes that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, dropwhile
from typing import Literal

from packs.analysis.navigation.graph import Graph, Spot
from packs.analysis.navigation.links import Link
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.base.rng import Stream
from packs.playtest.bots.detours import Detours, Takeoffs
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

Pace = Literal["calm", "normal", "chaos"]


@dataclass(frozen=True, slots=True)
class Temper:
    """Shares are in 1/10000. `rest` is the longest pause at a goal, in ticks."""

    speed: int
    rest: int
    chase: int
    caution: int


TEMPERS: Mapping[Pace, Temper] = {
    "calm": Temper(speed=6000, rest=120, chase=1000, caution=10_000),
    "normal": Temper(speed=8500, rest=45, chase=3500, caution=7500),
    "chaos": Temper(speed=10_000, rest=5, chase=6000, caution=0),
}
_ERRAND_ODDS = 3000
_TRIES = 8


@dataclass(frozen=True, slots=True)
class Plan:
    goal: Surface
    x: int
    routes: Mapping[Surface, Link | None]
    cautious: bool
    # What it goes there to break.
    quarry: StaticBlock | None = None
    # Links to take before `routes` has a say. Unlike a route, they may leave a surface and come back to it.
    detour: tuple[Link, ...] = ()

    def from_here(self, surface: Surface) -> "Plan":
        """Without the links of its detour that are behind a bot on this surface."""
        if not self.detour or self.detour[0].source is surface:
            return self
        return replace(self, detour=tuple(dropwhile(lambda link: link.source is not surface, self.detour)))

    def link_from(self, surface: Surface) -> Link | None:
        return self.detour[0] if self.detour else self.routes.get(surface)


class Planner:
    def __init__(self, graph: Graph, temper: Temper) -> None:
        self.graph, self.temper = graph, temper
        self._takeoffs = Takeoffs(graph)
        self._safe = graph.leading_to(graph.starts.values())
        places: dict[StaticBlock, list[Surface]] = {}
        for surface in self._safe:
            # The top of a door is no place to go.
            if surface.block.motion != "slide" or surface.positions.is_fixed:
                places.setdefault(surface.block, []).append(surface)
        self._places = list(places.values())
        drivers = {wire.source.owner for wire in graph.model.content.document.wires}
        targets = [
            each
            for each in graph.model.having("break")
            if each.id in drivers and each.slots["break"]["health"]
        ]
        self._errands = [
            (spot, block if block in targets else None)
            for block in (*graph.model.having("sensor"), *graph.model.having("supply"), *targets)
            if (spot := graph.spot_to_touch(block)) and spot[0] in self._safe
        ]
        self._routes: dict[Surface, Mapping[Surface, Link | None]] = {}

    def go_round(self, stream: Stream, plan: Plan, at: Spot, barriers: Sequence[Box]) -> Plan | None:
        """The same plan by another way. Failing that, one that is not shut off: to a switch if it can."""
        detours = Detours(self._takeoffs, at, barriers)
        others = (self.plan(stream, (), errand=attempt < _TRIES // 2) for attempt in range(_TRIES))
        for each in chain([plan], others):
            if (detour := detours.to((each.goal, each.x))) is not None:
                return replace(each, detour=detour)
        return None

    def plan(self, stream: Stream, rivals: Sequence[Spot], *, errand: bool = False) -> Plan:
        rivals = [rival for rival in rivals if rival[0].is_fixed_ground and rival[0] in self._safe]
        quarry = None
        if self._errands and (errand or stream.chance(_ERRAND_ODDS)):
            (goal, x), quarry = stream.choice(self._errands)
        elif rivals and stream.chance(self.temper.chase):
            goal, x = stream.choice(rivals)
        else:
            goal = stream.choice(stream.choice(self._places))
            x = stream.between(goal.x0, goal.x1)
        if goal not in self._routes:
            self._routes[goal] = self.graph.routes_to(goal)
        margin = min(2 * self.graph.model.fighter.half_width, (goal.x1 - goal.x0) // 2)
        x = clamp(x, goal.x0 + margin, goal.x1 - margin)
        return Plan(goal, x, self._routes[goal], stream.chance(self.temper.caution), quarry)
