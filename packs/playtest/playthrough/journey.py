"""Takes one fighter from its spawn to another, by way of whatever switches and plates that needs.

First it tries the way that the gate's graph advises. If that fails, it looks ahead to see what will stay shut, and
tries again with that knowledge. Then it runs errands: it goes to a block that drives the logic, works it, and tries
again from there. Others help only on a plate that needs several fighters.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from packs.base.units import TICKS_PER_SECOND
from packs.playtest.piloting.guide import Guide
from packs.playtest.playthrough.errands import fighters_needed, hop, is_trodden_on, work
from packs.playtest.playthrough.forecast import Forecaster
from packs.playtest.playthrough.goals import Goal, ReachSpawn, Touch
from packs.playtest.playthrough.rehearsal import Moment, Rehearsal
from packs.playtest.playthrough.search import Search
from packs.playtest.playthrough.setbacks import Setback, Stopped
from packs.playtest.playthrough.wiring import Wiring
from packs.playtest.script import MAX_SCRIPT_TICKS
from packs.runtime.fighters.buttons import NONE
from packs.runtime.fighters.state import Mode
from packs.runtime.maps.running_block import RunningBlock

# A way may take this many times as long as the graph thinks, on top of the profile's time for waiting.
_SLOWNESS = 3
_MAX_ERRANDS_TRIED = 40
# A fighter stays on a plate for only a moment, or for this long, which is enough for a slow door or a timer.
_LONG_STAY_TICKS = 4 * TICKS_PER_SECOND
# How long a fighter that has just entered may take to land.
_LANDING_TICKS = 2 * TICKS_PER_SECOND


class _Effort(NamedTuple):
    """The ticks that a search may play: a fixed number, and so many for each that the graph thinks the way takes."""

    fixed_ticks: int
    ticks_per_tick: int


_QUICK_SEARCH = _Effort(1500, 6)
_FULL_SEARCH = _Effort(30_000, 25)
_ERRAND_SEARCH = _Effort(6000, 15)


@dataclass(frozen=True, slots=True)
class Arrival:
    """A journey that worked."""

    moment: Moment
    # With False it met nothing that changes, so the same buttons work at any time.
    depends_on_time: bool


@dataclass(frozen=True, slots=True)
class _Progress:
    """How far a journey has got, between two errands."""

    moment: Moment
    # The blocks that have been worked so far, in order.
    worked: tuple[RunningBlock, ...]
    deadline: int


class Journeys:
    """Finds journeys between the spawns of one map."""

    def __init__(self, rehearsal: Rehearsal, guide: Guide, wiring: Wiring, limits: Mapping[str, int]) -> None:
        self._rehearsal = rehearsal
        self._guide = guide
        self._wiring = wiring
        self._limits = limits
        self._fighter = rehearsal.definition.fighter
        self._forecaster = Forecaster(rehearsal, guide, wiring)

    def find(self, start: Moment, origin: int, destination: int) -> Arrival | Stopped:
        """Take the fighter of one spawn, who enters at a moment, to another spawn. Or say where it was stopped."""
        rehearsal = self._rehearsal
        rehearsal.restore(start)
        rehearsal.surroundings.saw_varying = False
        if not self._enter(origin):
            setback = Setback("died", rehearsal.fighters[origin].killed_by)
            return Stopped.at(rehearsal.save(), origin, setback)
        spawn_varies = rehearsal.surroundings.saw_varying
        entered = rehearsal.save()
        goal = ReachSpawn(rehearsal.definition.spawns[destination], self._fighter)

        search = Search(rehearsal, origin, self._guide, goal, self._limits)
        deadline = start.tick + self._limits["waitTicks"]
        arrival = _run(search, _QUICK_SEARCH, deadline)
        if arrival:
            return Arrival(arrival, spawn_varies or search.depends_on_time)
        return self._find_with_errands(_Progress(entered, (), deadline), origin, goal, search.stopped)

    def _enter(self, spawn_number: int) -> bool:
        """Bring a fighter into the match and let it land. Return whether it is alive."""
        fighter = self._rehearsal.steer(spawn_number, NONE)
        for _ in range(_LANDING_TICKS):
            if fighter.mode != Mode.AIR or fighter.support:
                break
            self._rehearsal.step()
        return fighter.alive

    def _find_with_errands(
        self, first: _Progress, origin: int, goal: Goal, stopped: Stopped
    ) -> Arrival | Stopped:
        """Try for the goal from where the fighter enters, and then after one errand more at a time."""
        queue: list[tuple[int, int, _Progress, RunningBlock, int]] = []
        order = count()
        seen: set[Hashable] = set()
        progress: _Progress | None = first
        for _ in range(_MAX_ERRANDS_TRIED):
            if progress:
                search = self._search_from(progress.moment, origin, goal)
                effort = _ERRAND_SEARCH
                if progress is first:
                    effort = _FULL_SEARCH
                arrival = _run(search, effort, progress.deadline)
                if arrival:
                    return Arrival(arrival, depends_on_time=True)
                if search.estimate is not None and search.stopped.setback:
                    stopped = search.stopped
                for priority, trigger, stay_ticks in self._errands_after(progress, origin):
                    heappush(queue, (priority, next(order), progress, trigger, stay_ticks))
            if not queue:
                break
            _, _, before, trigger, stay_ticks = heappop(queue)
            progress = self._run_errand(before, origin, trigger, stay_ticks)
            key = self._state_of_puzzle(trigger, stay_ticks)
            if progress and key in seen:
                progress = None
            elif progress:
                seen.add(key)
        return stopped

    def _search_from(self, moment: Moment, spawn_number: int, goal: Goal) -> Search:
        """Return a search that is advised by a forecast made at this moment."""
        self._rehearsal.restore(moment)
        guide = self._forecaster.guide_for_now(spawn_number, self._limits["waitTicks"])
        return Search(self._rehearsal, spawn_number, guide, goal, self._limits)

    def _errands_after(self, progress: _Progress, origin: int) -> Iterator[tuple[int, RunningBlock, int]]:
        """Yield each errand that could come next, with its priority: blocks not yet worked first, nearest first."""
        fighter = progress.moment.fighters[origin]
        times_worked = Counter(progress.worked)
        for trigger in self._wiring.triggers:
            if times_worked[trigger] >= self._wiring.presses_that_matter(trigger):
                continue
            x, y = trigger.static.shape.bounds.middle
            metres_away = (abs(x - fighter.x) + abs(y - fighter.y)) // 1000
            priority = 100 * times_worked[trigger] + min(metres_away, 90) - 10 * len(progress.worked)
            if self._wiring.presses_that_matter(trigger) > 2:
                # It feeds a counter, so working it again is as promising as working something new.
                priority -= 95 * times_worked[trigger]
            yield priority, trigger, 0
            if is_trodden_on(trigger):
                yield priority + 150, trigger, _LONG_STAY_TICKS

    def _run_errand(
        self, progress: _Progress, origin: int, trigger: RunningBlock, stay_ticks: int
    ) -> _Progress | None:
        """Take the traveller to a block, with any helpers that it needs, and work it. Return None if that fails."""
        needed = fighters_needed(trigger)
        goal = Touch(trigger, self._fighter, standing=needed > 1)
        moment: Moment | None = progress.moment
        if needed > 1:
            moment = self._bring_helpers(progress, origin, goal, needed - 1)
        elif progress.worked and progress.worked[-1] is trigger and is_trodden_on(trigger):
            moment = self._step_off(progress.moment, origin)
        if moment is None:
            return None

        search = self._search_from(moment, origin, goal)
        deadline = progress.deadline + moment.tick - progress.moment.tick
        arrival = _run(search, _ERRAND_SEARCH, deadline)
        if arrival is None:
            return None
        self._rehearsal.restore(arrival)
        if not work(self._rehearsal, origin, trigger, stay_ticks=stay_ticks):
            return None
        deadline += _SLOWNESS * (search.estimate or 0)
        return _Progress(self._rehearsal.save(), (*progress.worked, trigger), deadline)

    def _step_off(self, moment: Moment, origin: int) -> Moment | None:
        """Jump on the spot, so that a plate is let go and can be trodden on again."""
        self._rehearsal.restore(moment)
        if not hop(self._rehearsal, origin):
            return None
        return self._rehearsal.save()

    def _bring_helpers(self, progress: _Progress, origin: int, plate: Touch, wanted: int) -> Moment | None:
        """Bring fighters from other spawns to stand on a plate, one after another. Return None if too few get there."""
        moment = progress.moment
        others = [number for number in range(len(self._rehearsal.definition.spawns)) if number != origin]
        for helper in others:
            self._rehearsal.restore(moment)
            if not self._enter(helper):
                continue
            search = self._search_from(self._rehearsal.save(), helper, plate)
            arrival = _run(search, _ERRAND_SEARCH, progress.deadline + moment.tick - progress.moment.tick)
            if arrival is None:
                continue
            self._rehearsal.restore(arrival)
            self._rehearsal.steer(helper, NONE)
            moment = self._rehearsal.save()
            wanted -= 1
            if not wanted:
                return moment
        return None

    def _state_of_puzzle(self, trigger: RunningBlock, stay_ticks: int) -> Hashable:
        """Return what tells the result of one errand from another: where it ended, and what is on or broken."""
        world = self._rehearsal.world
        blocks = tuple((block.status.powered, block.on, block.present) for block in world.running)
        return trigger.id, stay_ticks, blocks, tuple(world.logic.signals().values())


def _run(search: Search, effort: _Effort, deadline: int) -> Moment | None:
    """Run a search, unless its graph knows of no way. Its deadline and its work both grow with the way's length."""
    if search.estimate is None:
        return None
    return search.run(
        max_ticks_played=effort.fixed_ticks + effort.ticks_per_tick * search.estimate,
        deadline=min(deadline + _SLOWNESS * search.estimate, MAX_SCRIPT_TICKS),
    )
