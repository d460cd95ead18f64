"""Where bots want to go, and how their pace changes that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from packs.base.streams import Stream
from packs.sim.maps.fixture import Fixture
from packs.sim.maps.geometry import clamp
from packs.sim.maps.links import Link
from packs.sim.maps.navigation import Graph, Spot
from packs.sim.maps.terrain import Surface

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


@dataclass(frozen=True, slots=True)
class Plan:
    x: int
    routes: Mapping[Surface, Link | None]
    cautious: bool


class Planner:
    def __init__(self, graph: Graph, temper: Temper) -> None:
        self.graph, self.temper = graph, temper
        self._safe = graph.leading_to(graph.starts.values())
        places: dict[Fixture, list[Surface]] = {}
        for surface in self._safe:
            # The top of a door is no place to go.
            if surface.fixture.motion != "slide" or surface.travel.fixed:
                places.setdefault(surface.fixture, []).append(surface)
        self._places = list(places.values())
        wanted = graph.layout.having("sensor") + graph.layout.having("supply")
        self._errands = [spot for spot in map(graph.spot_to_touch, wanted) if spot and spot[0] in self._safe]
        self._routes: dict[Surface, Mapping[Surface, Link | None]] = {}

    def plan(self, stream: Stream, rivals: Sequence[Spot], *, shut_out: bool) -> Plan:
        """A bot that is `shut_out` by a door goes to work a switch."""
        rivals = [rival for rival in rivals if rival[0].firm and rival[0] in self._safe]
        if self._errands and (shut_out or stream.chance(_ERRAND_ODDS)):
            goal, x = stream.choice(self._errands)
        elif rivals and stream.chance(self.temper.chase):
            goal, x = stream.choice(rivals)
        else:
            goal = stream.choice(stream.choice(self._places))
            x = stream.between(goal.x0, goal.x1)
        if goal not in self._routes:
            self._routes[goal] = self.graph.routes_to(goal)
        margin = min(2 * self.graph.layout.fighter.half_width, (goal.x1 - goal.x0) // 2)
        x = clamp(x, goal.x0 + margin, goal.x1 - margin)
        return Plan(x, self._routes[goal], stream.chance(self.temper.caution))
