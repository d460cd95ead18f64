"""Where bots want to go, and how their pace changes that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from packs.analysis.navigation.graph import Graph, Spot
from packs.analysis.navigation.links import Link
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.base.rng import Stream
from packs.playtest.bots.detours import Detours, Takeoffs
from packs.playtest.piloting.guide import Directions, Guide
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

Pace = Literal["calm", "normal", "chaos"]


@dataclass(frozen=True, slots=True)
class Habits:
    """How a bot behaves at one pace. Odds are in 1/10000."""

    # The odds of a short pause before a move.
    hesitation: int
    # The longest pause at a goal, in ticks.
    rest: int
    # The odds that a plan is to go to another bot.
    chase: int
    # The odds that a plan is to wait for hazards.
    caution: int


HABITS_BY_PACE: Mapping[Pace, Habits] = {
    "calm": Habits(hesitation=4000, rest=120, chase=1000, caution=10_000),
    "normal": Habits(hesitation=1000, rest=45, chase=3500, caution=7500),
    "chaos": Habits(hesitation=0, rest=5, chase=6000, caution=0),
}
_ERRAND_ODDS = 3000
# How many other plans a bot that is shut out thinks of. The first half are errands.
_OTHER_PLANS = 8


@dataclass(frozen=True, slots=True)
class Plan:
    """Where one bot is going."""

    goal: Surface
    x: int
    directions: Directions
    cautious: bool
    # What it goes there to press or break.
    errand: StaticBlock | None = None
    # Links to take before `directions` has a say. They may leave a surface and come back to it.
    detour: tuple[Link, ...] = ()

    def from_here(self, surfaces: Sequence[Surface]) -> "Plan":
        """Return the plan without the links of its detour that are behind a bot on these surfaces."""
        detour = self.detour
        while detour and detour[0].source not in surfaces:
            detour = detour[1:]
        if len(detour) == len(self.detour):
            return self
        return replace(self, detour=detour)


class Planner:
    """Makes plans for all the bots of one match."""

    def __init__(self, graph: Graph, habits: Habits) -> None:
        self.graph = graph
        self.habits = habits
        self.guide = Guide.of(graph)
        self._takeoffs = Takeoffs(graph)
        # The surfaces from which a bot can get back to a spawn.
        self._safe = graph.leading_to(graph.starts.values())
        self._places = self._find_places()
        self._errands = self._find_errands()
        self._directions: dict[Surface, Directions] = {}

    def plan(self, stream: Stream, rivals: Sequence[Spot], *, errand: bool = False) -> Plan:
        """Choose a goal at random: an errand, a rival, or any place."""
        rivals = [rival for rival in rivals if rival[0].is_fixed_ground and rival[0] in self._safe]
        block = None
        if self._errands and (errand or stream.chance(_ERRAND_ODDS)):
            (goal, x), block = stream.choice(self._errands)
        elif rivals and stream.chance(self.habits.chase):
            goal, x = stream.choice(rivals)
        else:
            goal = stream.choice(stream.choice(self._places))
            x = stream.between(goal.x0, goal.x1)
        if goal not in self._directions:
            self._directions[goal] = Directions(self.guide, [(goal, (goal.x0 + goal.x1) // 2)])
        margin = min(2 * self.graph.model.fighter.half_width, (goal.x1 - goal.x0) // 2)
        x = clamp(x, goal.x0 + margin, goal.x1 - margin)
        return Plan(goal, x, self._directions[goal], stream.chance(self.habits.caution), block)

    def go_round(self, stream: Stream, plan: Plan, at: Spot, barriers: Sequence[Box]) -> Plan | None:
        """Return the same plan by another way. Failing that, one that is not shut off: to a switch if it can."""
        detours = Detours(self._takeoffs, at, barriers)
        for attempt in range(_OTHER_PLANS + 1):
            detour = detours.to((plan.goal, plan.x))
            if detour is not None:
                return replace(plan, detour=detour)
            plan = self.plan(stream, (), errand=attempt < _OTHER_PLANS // 2)
        return None

    def _find_places(self) -> list[list[Surface]]:
        """Return the safe surfaces of each block. The top of a door, a bumper or a portal's mouth is none."""
        places: dict[StaticBlock, list[Surface]] = {}
        for surface in self._safe:
            block = surface.block
            is_door = block.motion == "slide" and not surface.positions.is_fixed
            is_mouth = "teleport" in block.slots and surface.x0 < surface.x1
            if not is_door and not is_mouth and "launch" not in block.slots:
                places.setdefault(block, []).append(surface)
        return list(places.values())

    def _find_errands(self) -> list[tuple[Spot, StaticBlock]]:
        """Return each sensor, each spawner and each wired breakable that a bot can get to, with where to stand."""
        model = self.graph.model
        blocks = model.having("sensor") + model.having("supply")
        wired_ids = {wire.source.owner for wire in model.content.document.wires}
        for block in model.having("break"):
            if block.id in wired_ids and block.slots["break"]["health"]:
                blocks.append(block)
        errands = []
        for block in blocks:
            spot = self.graph.spot_to_touch(block)
            if spot and spot[0] in self._safe:
                errands.append((spot, block))
        return errands
