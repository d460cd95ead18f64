"""A bot: it makes plans on the navigation graph, and carries them out by pressing buttons. It does not fight."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp, sign
from packs.base.rng import Stream
from packs.playtest.bots.plans import Plan, Planner
from packs.playtest.piloting.guide import Option
from packs.playtest.piloting.moves import Drop, Follow, Hop, Move, Run, Strike, Wait, moves_for
from packs.playtest.piloting.obstacles import blocker_of, health_of
from packs.playtest.piloting.pilot import Pilot, Presses
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.buttons import NONE
from packs.runtime.fighters.jump import level_reach
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.points import Point

# Ticks of waiting after which a bot goes round a barrier, stops minding hazards, counts as stuck, and gives up.
_GO_ROUND_TICKS = 30
_CAUTION_TICKS = 150
STUCK = 180
_GIVE_UP_TICKS = 600
# It gives up a plan that it has followed for this long.
_MAX_PLAN_TICKS = 1200
_PAUSE = Wait(10)
# The odds, in 1/10000, that it breaks a crate which it could jump.
_SMASH_ODDS = 5000
# How far from an edge it keeps its take-offs, in ticks of running.
_SPARE_TICKS = 1
# How near to its goal is near enough, and how much room a cautious bot gives a hazard that is on the move.
_NEAR_ENOUGH = 200
_HAZARD_MARGIN = 1000
# How far ahead a cautious bot looks as it runs.
_LOOK_AHEAD = (700, 1400, 2100)


@dataclass(slots=True)
class Delay:
    """Where a bot first got stuck on one block, waiting for another, and its ticks stuck so in all."""

    x: int
    y: int
    ticks: int = 0


class Bot:
    """Chooses the buttons for one fighter."""

    def __init__(
        self, number: int, fighter: FighterState, arena: Arena, planner: Planner, stream: Stream
    ) -> None:
        self.number = number
        self.fighter = fighter
        # The surface on which it last chose a move.
        self.surface: Surface | None = None
        # By the block that it stood on, and the one that it waited for.
        self.delays: dict[tuple[str, str | None], Delay] = {}
        self._arena = arena
        self._planner = planner
        self._guide = planner.guide
        self._stream = stream
        self._pilot = Pilot(arena, fighter, planner.guide)
        self._presses: Presses = iter(())
        self._plan: Plan | None = None
        self._plan_made_at = 0
        self._waited = 0
        self._failures = 0
        # What has kept it waiting so far.
        self._barriers: list[RunningBlock] = []

    def choose_buttons(self, bots: Sequence["Bot"]) -> int:
        """Return the buttons to hold on the next tick."""
        if not self.fighter.alive:
            self._presses = iter(())
            self._plan = None
            self.surface = None
            return NONE
        buttons = next(self._presses, None)
        if buttons is None:
            self._presses = self._next_move(bots)
            buttons = next(self._presses, NONE)
        return buttons

    def _next_move(self, bots: Sequence["Bot"]) -> Presses:
        """Choose one move of the bot's plan, and yield its buttons."""
        fighter = self.fighter
        surfaces = self._guide.surfaces_at(fighter, self._arena)
        surfaces = [surface for surface in surfaces if surface in self._guide.ways]
        if not surfaces:
            yield from self._pilot.perform(self._any_move())
            return
        self.surface = surfaces[0]
        if self._plan is None or self._arena.world.tick - self._plan_made_at > _MAX_PLAN_TICKS:
            self._make_plan(bots)
        assert self._plan is not None
        plan = self._plan = self._plan.from_here(surfaces)

        option = self._best_option(plan, surfaces)
        if option is None:
            self._plan = None
            yield from self._wait_for(None)
        elif option.link is None and abs(self._goal_x(plan) - fighter.x) <= _NEAR_ENOUGH:
            yield from self._finish(plan)
        else:
            yield from self._take(option, plan)

    def _make_plan(self, bots: Sequence["Bot"]) -> None:
        rivals = []
        for other in bots:
            if other is not self and other.surface:
                rivals.append((other.surface, other.fighter.x))
        self._plan = self._planner.plan(self._stream, rivals)
        self._plan_made_at = self._arena.world.tick
        self._failures = 0

    def _goal_x(self, plan: Plan) -> int:
        return plan.x + self._guide.offset_of(plan.goal, self._arena).dx

    def _best_option(self, plan: Plan, surfaces: Sequence[Surface]) -> Option | None:
        """Return the next step of a plan. In the air, where it cannot wait, that is one that can be taken now."""
        if plan.detour:
            link = plan.detour[0]
            return Option(0, link.source, link, link.end)
        if plan.goal in surfaces:
            return Option(0, plan.goal, None, plan.x)
        options = plan.directions.options(surfaces, self.fighter.x)
        if self.fighter.mode == Mode.AIR:
            options = [option for option in options if self._can_take_now(option)]
        if not options:
            return None
        return options[0]

    def _can_take_now(self, option: Option) -> bool:
        """Return whether the target of a step is there, and will be in place when the bot arrives."""
        link = option.link
        if link is None or link.target.positions.is_fixed:
            return True
        target = self._arena.world.by_id[link.target.block.id]
        return target.present and self._guide.will_be_in_place(link, self._arena)

    def _finish(self, plan: Plan) -> Presses:
        """Do the plan's errand, if it has one, and rest."""
        self._plan = None
        self._waited = 0
        if plan.errand:
            yield from self._pilot.perform(self._strike(self._arena.world.by_id[plan.errand.id]))
        yield from self._pilot.perform(Wait(1 + self._stream.below(self._planner.habits.rest)))

    def _strike(self, block: RunningBlock) -> Strike:
        """Return the move that breaks a block, or that presses it once."""
        health = health_of(block)
        if not health or not block.present:
            return Strike(1)
        return Strike.to_break(health, self._guide.fighter)

    def _take(self, option: Option, plan: Plan) -> Presses:
        """Make one move toward the goal, or wait until it can be made."""
        fighter = self.fighter
        offset_x = self._guide.offset_of(option.surface, self._arena).dx
        moves = moves_for(option, fighter, offset_x, self._guide.fighter, _SPARE_TICKS)
        move = moves[self._failures % len(moves)]
        if fighter.mode != Mode.AIR:
            is_too_early = isinstance(move, Follow) and not self._can_take_now(option)
            if option.link and (is_too_early or isinstance(move, Wait)):
                yield from self._wait_for(option.link.target.block.id)
                return
            if plan.cautious and self._waited < _CAUTION_TICKS and self._is_unsafe(move):
                yield from self._wait_for(None)
                return
            if self._stream.chance(self._planner.habits.hesitation):
                yield from self._pilot.perform(_PAUSE)

        before = (fighter.x, fighter.y)
        yield from self._pilot.perform(move)
        has_moved = abs(fighter.x - before[0]) + abs(fighter.y - before[1]) > _NEAR_ENOUGH // 4
        if isinstance(move, Follow):
            if plan.detour and self._plan:
                self._plan = replace(self._plan, detour=plan.detour[1:])
            if fighter.support is None or fighter.support.id != move.link.target.block.id:
                self._failures += 1
        if has_moved:
            self._waited = 0
        else:
            yield from self._get_past()

    def _get_past(self) -> Presses:
        """Deal with whatever has held up a move: break it, jump it if it is low, or wait and then go round."""
        barrier = blocker_of(self.fighter, self._guide.fighter, self._arena.surroundings)
        self._failures += 1
        if barrier is None:
            yield from self._wait_for(None)
            yield from self._pilot.perform(self._any_move())
            return
        is_low = barrier.shape.bounds.y1 - self.fighter.y < self._guide.fighter.jump_height // 2
        if health_of(barrier) and (not is_low or self._stream.chance(_SMASH_ODDS)):
            yield from self._pilot.perform(self._strike(barrier))
        elif is_low or not barrier.static.changes:
            over = self.fighter.x + self.fighter.facing * level_reach(self._guide.fighter) // 3
            yield from self._pilot.perform(Hop(over))
        else:
            yield from self._wait_for(barrier.id)
            if self._waited % _GO_ROUND_TICKS == 0:
                self._go_round(barrier)

    def _go_round(self, barrier: RunningBlock) -> None:
        """Change the plan for one that keeps clear of this barrier, and of all those met before."""
        if barrier not in self._barriers:
            self._barriers.append(barrier)
        if self._plan is None or self.surface is None:
            return
        boxes = [self._room_taken(known) for known in self._barriers if known.present]
        self._plan = self._planner.go_round(self._stream, self._plan, (self.surface, self.fighter.x), boxes)

    def _room_taken(self, barrier: RunningBlock) -> Box:
        """Return where a door is now, or all that anything else sweeps."""
        if barrier.static.motion == "slide":
            return barrier.shape.bounds
        graph = self._planner.graph
        return graph.surface_map.positions[graph.model.by_id[barrier.id]].bounds

    def _wait_for(self, awaited_id: str | None) -> Presses:
        """Pause, count the time if the bot is stuck by now, and give up the plan after too long."""
        yield from self._pilot.perform(_PAUSE)
        self._waited += _PAUSE.ticks
        if self._waited > STUCK and self.surface:
            key = (self.surface.block.id, awaited_id)
            self.delays.setdefault(key, Delay(self.fighter.x, self.fighter.y)).ticks += _PAUSE.ticks
        if self._waited % _GIVE_UP_TICKS == 0:
            self._plan = None

    def _any_move(self) -> Move:
        """Return a small move at random, for a bot that is off the graph or cannot say what holds it."""
        x = self.fighter.x + self._stream.choice((-1, 1)) * level_reach(self._guide.fighter) // 8
        if self.surface:
            x = clamp(x, self.surface.x0, self.surface.x1)
        moves: tuple[Move, ...] = (Run(x), Hop(x), Drop())
        return self._stream.choice(moves)

    def _is_unsafe(self, move: Move) -> bool:
        """Return whether a move leads from safety into a hazard that is on, or about to be."""
        fighter = self.fighter
        points: list[Point] = []
        if isinstance(move, Follow):
            points = [(x, y) for _, x, y in move.link.path[::2]]
        elif isinstance(move, Run):
            to_go = move.x - fighter.x
            points = [(fighter.x + sign(to_go) * min(ahead, abs(to_go)), fighter.y) for ahead in _LOOK_AHEAD]
        return self._is_threatened(points) and not self._is_threatened([(fighter.x, fighter.y)])

    def _is_threatened(self, points: Iterable[Point]) -> bool:
        """Return whether a hazard that is on, or warns, is at any of these positions."""
        for x, y in points:
            box = self._guide.fighter.box(x, y)
            for block in self._arena.surroundings.near(*box).felt:
                if not block.harmful or not block.present or not (block.on or block.warning):
                    continue
                if block.overlaps(box):
                    return True
                if block.static.motion in ("path", "swing") and block.overlaps(box.grown(_HAZARD_MARGIN)):
                    return True
        return False
