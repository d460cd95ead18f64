"""What a match with bots says about a map."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from packs.analysis.navigation.graph import Graph
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.playtest.bots.bot import Bot
from packs.runtime.maps.world import World

# Coverage counts the squares of this side that have ground in them.
_PATCH = 2000
# Fighters this close, across and up, have met.
_MEETING = 2000
_MAX_DELAYS = 8


class Metrics:
    def __init__(self, world: World, bots: Sequence[Bot], graph: Graph | None) -> None:
        self._world, self._bots = world, bots
        self._ground = {
            (column, surface.y // _PATCH)
            for surface in (graph.reachable if graph else ())
            if surface.is_fixed_ground
            for column in range(
                _inset(surface.x0, surface.x1) // _PATCH, _inset(surface.x1, surface.x0) // _PATCH + 1
            )
        }
        self._visited: set[tuple[int, int]] = set()
        self._met: dict[Bot, int] = {}
        self._costs = [
            (actor.status, actor.static.bound.spec.cost.get("low", 0))
            for actor in world.running
            if not actor.removed
        ]
        running = {actor.id for actor in world.running} | {
            actor.id for actor in world.blocks if actor.removed
        }
        parts = world.definition.content.blocks
        self._steady_cost = sum(part.spec.cost.get("low", 0) for part in parts if part.id not in running)
        self._peak_cost = 0
        self.observe()

    def observe(self) -> None:
        for bot in self._bots:
            if bot.surface:
                self._visited.add((bot.x // _PATCH, bot.surface.y // _PATCH))
        if len(self._met) < len(self._bots):
            for a, b in combinations(self._bots, 2):
                if a.health and b.health and abs(a.x - b.x) <= _MEETING and abs(a.y - b.y) <= _MEETING:
                    self._met.setdefault(a, self._world.tick)
                    self._met.setdefault(b, self._world.tick)
        self._peak_cost = max(self._peak_cost, sum([cost for status, cost in self._costs if status.present]))

    def to_json(self) -> dict[str, Any]:
        """Shares are from 0 to 1 and times are in seconds. A spawn whose bot met nobody has null."""
        deaths = Counter(cause for bot in self._bots for cause in bot.deaths)
        meetings: dict[str, float | None] = {bot.spawn.name: None for bot in self._bots}
        for bot, tick in reversed(self._met.items()):
            meetings[bot.spawn.name] = _seconds(tick)
        return {
            "coverage": 1000 * len(self._visited & self._ground) // max(len(self._ground), 1) / 1000,
            "timeStuck": _seconds(sum(delay.ticks for bot in self._bots for delay in bot.delays.values())),
            "stuck": self._longest_delays(),
            "deaths": deaths.total(),
            "deathsByHazard": dict(sorted(deaths.items())),
            "firstMeetingBySpawn": meetings,
            "peakCost": self._steady_cost + self._peak_cost,
        }

    def _longest_delays(self) -> list[dict[str, Any]]:
        delays = [(bot, *blocks, delay) for bot in self._bots for blocks, delay in bot.delays.items()]
        return [
            {
                "bot": bot.number,
                "spawn": bot.spawn.name,
                "at": [format_quantity(each, "length") for each in (delay.x, delay.y)],
                "on": on,
                "waitingFor": awaited,
                "time": _seconds(delay.ticks),
            }
            for bot, on, awaited, delay in sorted(delays, key=lambda each: -each[-1].ticks)[:_MAX_DELAYS]
        ]


def _inset(end: int, other: int) -> int:
    """Bots keep back from the very edge, so it does not count against them."""
    return end + max(min((other - end) // 2, _PATCH // 2), -_PATCH // 2)


def _seconds(ticks: int) -> float:
    return 100 * ticks // TICKS_PER_SECOND / 100
