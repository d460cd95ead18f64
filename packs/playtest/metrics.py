"""Measures what a match says about a map: coverage, time stuck, deaths, first meetings and cost."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from packs.analysis.navigation.graph import Graph
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.playtest.bots.bot import Bot
from packs.runtime.budget import block_cost
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.world import World

# Coverage counts the squares of this side that have ground in them.
_PATCH = 2000
# Fighters this close, across and up, have met.
_MEETING = 2000
_MAX_DELAYS_SHOWN = 8

# A square's column and row.
_Patch = tuple[int, int]


class Metrics:
    """Watches a match, tick by tick. Deaths count for every fighter; the rest is about bots."""

    def __init__(
        self, world: World, fighters: Sequence[FighterState], bots: Sequence[Bot], graph: Graph | None
    ) -> None:
        self._world = world
        self._fighters = fighters
        self._bots = bots
        self._ground: set[_Patch] = set()
        if graph:
            self._ground = _patches_with_ground(graph)
        self._visited: set[_Patch] = set()
        self._first_meetings: dict[Bot, int] = {}
        self._deaths: Counter[str] = Counter()
        self._deaths_counted: Counter[FighterState] = Counter()

        # The cost of the blocks that come and go, and of all the others.
        self._running_costs = []
        self._steady_cost = 0
        content = world.definition.content
        for bound in content.blocks:
            cost = block_cost(bound, content.profile, "low", world.env.gore)
            block = world.by_id.get(bound.id)
            if block and block.removed:
                continue
            if block and block.mechanisms:
                self._running_costs.append((block.status, cost))
            else:
                self._steady_cost += cost
        self._peak_running_cost = 0
        self.observe()

    def observe(self) -> None:
        """Take the measurements of the present tick."""
        for bot in self._bots:
            fighter = bot.fighter
            if fighter.mode in (Mode.GROUND, Mode.SWIM):
                self._visited.add((fighter.x // _PATCH, fighter.y // _PATCH))
        for fighter in self._fighters:
            if fighter.mode == Mode.DEAD and fighter.deaths > self._deaths_counted[fighter]:
                self._deaths_counted[fighter] = fighter.deaths
                self._deaths[fighter.killed_by] += 1
        if len(self._first_meetings) < len(self._bots):
            self._observe_meetings()
        running_cost = sum([cost for status, cost in self._running_costs if status.present])
        self._peak_running_cost = max(self._peak_running_cost, running_cost)

    def to_json(self) -> dict[str, Any]:
        """Return the measurements. Shares are from 0 to 1 and times are in seconds."""
        covered = len(self._visited & self._ground)
        ticks_stuck = 0
        for bot in self._bots:
            ticks_stuck += sum(delay.ticks for delay in bot.delays.values())
        return {
            "coverage": 1000 * covered // max(len(self._ground), 1) / 1000,
            "timeStuck": _seconds(ticks_stuck),
            "stuck": self._longest_delays(),
            "deaths": self._deaths.total(),
            "deathsByHazard": dict(sorted(self._deaths.items())),
            "firstMeetingBySpawn": self._meetings_by_spawn(),
            "peakCost": self._steady_cost + self._peak_running_cost,
        }

    def _observe_meetings(self) -> None:
        for first, second in combinations(self._bots, 2):
            if _are_together(first.fighter, second.fighter):
                self._first_meetings.setdefault(first, self._world.tick)
                self._first_meetings.setdefault(second, self._world.tick)

    def _meetings_by_spawn(self) -> dict[str, float | None]:
        """Return the time at which a bot of each spawn first met another, or None if none did."""
        meetings: dict[str, float | None] = {bot.fighter.spawn.name: None for bot in self._bots}
        # Latest first, so that of two bots from one spawn the earlier is kept.
        for bot, tick in reversed(self._first_meetings.items()):
            meetings[bot.fighter.spawn.name] = _seconds(tick)
        return meetings

    def _longest_delays(self) -> list[dict[str, Any]]:
        rows = []
        for bot in self._bots:
            for (stood_on, awaited), delay in bot.delays.items():
                row: dict[str, Any] = {
                    "bot": bot.number,
                    "spawn": bot.fighter.spawn.name,
                    "at": [format_quantity(delay.x, "length"), format_quantity(delay.y, "length")],
                    "on": stood_on,
                    "waitingFor": awaited,
                    "time": _seconds(delay.ticks),
                }
                rows.append(row)
        rows.sort(key=lambda row: -row["time"])
        return rows[:_MAX_DELAYS_SHOWN]


def _are_together(first: FighterState, second: FighterState) -> bool:
    if not first.alive or not second.alive:
        return False
    return abs(first.x - second.x) <= _MEETING and abs(first.y - second.y) <= _MEETING


def _patches_with_ground(graph: Graph) -> set[_Patch]:
    """Return the squares with fixed ground that bots can reach.

    Bots keep back from the very edge, so that does not count against them.
    """
    patches = set()
    for surface in graph.reachable:
        if not surface.is_fixed_ground:
            continue
        inset = clamp((surface.x1 - surface.x0) // 2, 0, _PATCH // 2)
        for column in range((surface.x0 + inset) // _PATCH, (surface.x1 - inset) // _PATCH + 1):
            patches.add((column, surface.y // _PATCH))
    return patches


def _seconds(ticks: int) -> float:
    """Return a time in seconds, rounded down to a hundredth."""
    return 100 * ticks // TICKS_PER_SECOND / 100
