"""Plays the ring of spawns, each to the next, from the start of a match and again after each lasting change."""

from dataclasses import dataclass, field

from packs.analysis.navigation.graph import Graph
from packs.analysis.step_budget import Budget, TooComplex
from packs.base.units import TICKS_PER_SECOND
from packs.playtest.piloting.guide import Guide
from packs.playtest.playthrough.journey import Arrival, Journeys
from packs.playtest.playthrough.lasting_changes import Change, LastingChanges
from packs.playtest.playthrough.rehearsal import Moment, Rehearsal, script_of
from packs.playtest.playthrough.setbacks import Setback, Stopped
from packs.playtest.playthrough.wiring import Wiring
from packs.playtest.script import MAX_COMMANDS, MAX_SCRIPT_TICKS
from packs.runtime.fighters.buttons import NONE

# A fighter who enters at a spawn and does nothing must live for this long.
_SAFE_SPAWN_TICKS = 2 * TICKS_PER_SECOND


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    """A script that takes the fighter of one spawn, who enters at `start_tick`, to another."""

    origin: int
    destination: int
    start_tick: int
    ticks: int
    commands: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure:
    """A journey for which no replay was found."""

    origin: int
    # None if the fighter cannot even live at its own spawn.
    destination: int | None
    # What the journey came after, or None at the start of the match.
    change: Change | None
    stopped: Stopped


@dataclass(slots=True)
class Playthrough:
    """All that playing the ring has shown."""

    # The replays from the start, and from the changes that come with time. Any script can repeat these.
    replays: list[Replay] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    changes_over_time: int = 0
    changes_by_fighters: int = 0
    # The tick at which the map's intended ending begins, if it does with time alone.
    ending_tick: int | None = None
    # Whether the budget ran out before all was played.
    ran_out: bool = False


def play_through(graph: Graph, budget: Budget) -> Playthrough:
    """Play a map whose spawns are sound. It stops at the first ring that fails, since later ones would repeat it."""
    model = graph.model
    analysis_budget = model.budget
    # The graphs that forecasts need must not spend what the analysis still has to do its own work with.
    spent_before = analysis_budget.spent
    playthrough = Playthrough()
    try:
        _Ring(graph, budget, playthrough).play_all()
    except TooComplex:
        playthrough.ran_out = True
    budget.spent += analysis_budget.spent - spent_before
    analysis_budget.spent = spent_before
    return playthrough


class _Ring:
    """Plays rings on one map, and adds what happens to a playthrough."""

    def __init__(self, graph: Graph, budget: Budget, playthrough: Playthrough) -> None:
        self._graph = graph
        self._playthrough = playthrough
        self._rehearsal = Rehearsal(graph.model.definition, budget)
        wiring = Wiring(self._rehearsal.world)
        self._start = self._rehearsal.save()
        self._changes = LastingChanges(self._rehearsal, wiring, graph.model.limits)
        self._journeys = Journeys(self._rehearsal, Guide.of(graph), wiring, graph.model.limits)
        # The arrivals from the start of the match that met nothing that changes, by their origin.
        self._timeless: dict[int, Moment] = {}

    def play_all(self) -> None:
        """Play the ring from the start, then after each change with time, then after each that fighters cause."""
        playthrough = self._playthrough
        self._play_ring(None)
        if playthrough.failures:
            return
        for change in self._changes.over_time():
            playthrough.changes_over_time += 1
            self._play_ring(change)
            if playthrough.failures:
                return
        playthrough.ending_tick = self._changes.ending_tick
        for change in self._changes.caused_by_fighters(self._ids_in_reach()):
            playthrough.changes_by_fighters += 1
            self._play_ring(change)
            if playthrough.failures:
                return

    def _ids_in_reach(self) -> set[str]:
        """Return the ids of the blocks that a fighter can touch or stand on."""
        ids = set()
        for surface, ways in self._graph.ways.items():
            ids.add(surface.block.id)
            ids.update(block.id for block in ways.touches)
        return ids

    def _play_ring(self, change: Change | None) -> None:
        """Play a journey from each spawn to the next: after a change, or from the start if there is none."""
        start = self._start
        spawn_count = len(self._rehearsal.definition.spawns)
        if change:
            start = change.moment
            for origin in range(spawn_count):
                self._check_spawn(origin, change)
            if self._playthrough.failures:
                return
        for origin in range(spawn_count):
            self._play_journey(start, change, origin, (origin + 1) % spawn_count)

    def _check_spawn(self, origin: int, change: Change) -> None:
        """Add a failure if a fighter who enters after a change dies before it can do anything."""
        rehearsal = self._rehearsal
        rehearsal.restore(change.moment)
        fighter = rehearsal.steer(origin, NONE)
        stands = fighter.support is not None
        for tick in range(_SAFE_SPAWN_TICKS):
            # On a belt or in a wind, a fighter that has ground and lives for a moment can save itself.
            if not fighter.alive or (stands and tick == self._graph.model.limits["timingSpareTicks"]):
                break
            rehearsal.step()
        if not fighter.alive:
            stopped = Stopped.at(rehearsal.save(), origin, Setback("died", fighter.killed_by))
            self._playthrough.failures.append(
                Failure(origin=origin, destination=None, change=change, stopped=stopped)
            )

    def _play_journey(self, start: Moment, change: Change | None, origin: int, destination: int) -> None:
        """Add a replay or a failure for one journey. One that met nothing that changes is not searched again."""
        later_by = 0
        if origin in self._timeless:
            result: Arrival | Stopped = Arrival(self._timeless[origin], depends_on_time=False)
            later_by = start.tick
        else:
            result = self._journeys.find(start, origin, destination)
        if isinstance(result, Arrival):
            commands = script_of(result.moment, later_by=later_by)
            end_tick = result.moment.tick + later_by
            if len(commands) > MAX_COMMANDS or end_tick > MAX_SCRIPT_TICKS:
                result = Stopped.at(result.moment, origin, Setback("too long", ""))
        if isinstance(result, Stopped):
            failure = Failure(origin=origin, destination=destination, change=change, stopped=result)
            self._playthrough.failures.append(failure)
            return

        if change is None and not result.depends_on_time:
            self._timeless[origin] = result.moment
        if change is None or not change.caused_by:
            replay = Replay(
                origin=origin,
                destination=destination,
                start_tick=start.tick,
                ticks=end_tick - start.tick,
                commands=";".join(commands),
            )
            self._playthrough.replays.append(replay)
