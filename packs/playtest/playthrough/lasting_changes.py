"""Finds the moments after which a map is no longer what it was: a door shuts for good, a floor goes, lava rises.

Some come with time alone. Others are caused by fighters, who crumble a bridge or trip a latch.
"""

from collections.abc import Hashable, Iterator, Mapping, Set
from dataclasses import dataclass, field

from packs.analysis.block_facts import fighters_can_break
from packs.base.units import TICKS_PER_SECOND
from packs.model.formula import Formula
from packs.playtest.playthrough.errands import fighters_needed
from packs.playtest.playthrough.rehearsal import Moment, Rehearsal
from packs.playtest.playthrough.repetition import LASTING_TICKS, repeats_soon
from packs.playtest.playthrough.wiring import Wiring
from packs.runtime.maps.mechanisms.interactions import Break
from packs.runtime.maps.mechanisms.timers import Cycle
from packs.runtime.maps.running_block import RunningBlock

# Blocks are looked at this often. It is prime, so that it does not keep in step with a cycle.
_LOOK_EVERY = 7
# Changes this close together count as one, at the time of the last.
_SAME_TIME = TICKS_PER_SECOND
# How long a fighter holds a plate or a switch, and then leaves it.
_PRESS_TICKS = 30


@dataclass(frozen=True, slots=True)
class Change:
    """A lasting change, with the moment just after it."""

    moment: Moment
    # The ids of the blocks that have changed.
    changed: tuple[str, ...]
    # The ids of the blocks that fighters broke or worked to cause it. Empty if it comes with time alone.
    caused_by: tuple[str, ...] = ()


@dataclass(slots=True)
class _History:
    """The states that one block has been in."""

    state: Hashable
    since: int = 0
    # Its last lasting state, or the one that it began in.
    lasting: Hashable = None
    ever_seen: set[Hashable] = field(default_factory=set)
    # Whether its state is one that it was never in before, and whether that was so as the match ended.
    is_new: bool = False
    is_new_at_end: bool = False


class LastingChanges:
    """Runs a rehearsal with no fighters, and watches the blocks that it steps."""

    def __init__(self, rehearsal: Rehearsal, wiring: Wiring, limits: Mapping[str, int]) -> None:
        self._rehearsal = rehearsal
        self._wiring = wiring
        self._limits = limits
        self._start = rehearsal.save()
        self._watched = [block for block in rehearsal.world.blocks if self._is_watched(block)]
        self._readers = {block: _StateReader(block) for block in self._watched}
        self._endings = [block for block in rehearsal.world.running if "ending" in block.slots]
        # The tick at which the map's intended ending begins with no fighters, once `over_time` has found it.
        self.ending_tick: int | None = None

    def over_time(self) -> Iterator[Change]:
        """Yield, in order, the lasting changes that come by themselves before the match or the map ends."""
        changes = self._find_change_ticks()
        moment = self._start
        states_seen = set()
        for tick, changed in changes:
            self._rehearsal.restore(moment)
            self._rehearsal.run_to(tick)
            moment = self._rehearsal.save()
            states = tuple(self._readers[block].read() for block in self._watched)
            if states not in states_seen:
                states_seen.add(states)
                yield Change(moment, changed)

    def caused_by_fighters(self, in_reach: Set[str]) -> Iterator[Change]:
        """Yield what fighters can do for good to the blocks in their reach: break them all, or work one of them."""
        breakables = [
            block for block in self._watched if block.id in in_reach and self._breaks_for_good(block)
        ]
        if breakables:
            yield from self._break_all(breakables)
        triggers = [block for block in self._wiring.triggers if block.id in in_reach]
        if not triggers:
            return
        self._rehearsal.restore(self._start)
        untouched = self._settle(self._watched)
        for trigger in triggers:
            yield from self._work_repeatedly(trigger, untouched)

    def _is_watched(self, block: RunningBlock) -> bool:
        """Return whether a block can change for a fighter, and is not clockwork."""
        surroundings = self._rehearsal.surroundings
        return block in surroundings.varying and not surroundings.is_taped(block)

    def _has_ended(self) -> bool:
        return any(ending.signal("ending", "begun") for ending in self._endings)

    def _find_change_ticks(self) -> list[tuple[int, tuple[str, ...]]]:
        """Run the whole match, and return the tick of each lasting change with the blocks that changed."""
        rehearsal = self._rehearsal
        rehearsal.restore(self._start)
        rehearsal.world.work_out_formulas()
        histories = {}
        for block in self._watched:
            state = self._readers[block].read()
            histories[block] = _History(state, lasting=state, ever_seen={state})
        changes: list[tuple[int, str]] = []
        match_ticks = self._limits["matchTicks"]
        # It runs on past the end, to see whether what changes just before the end is lasting.
        for _ in self._looks(match_ticks + LASTING_TICKS):
            if self._has_ended():
                self.ending_tick = rehearsal.tick
                break
            for block, history in histories.items():
                self._update(history, self._readers[block].read())
                if rehearsal.tick - history.since >= LASTING_TICKS and history.state != history.lasting:
                    history.lasting = history.state
                    changes.append((history.since, block.id))
                if rehearsal.tick <= match_ticks:
                    history.is_new_at_end = history.is_new
        for block, history in histories.items():
            if self._stopped_early() and history.state != history.lasting:
                changes.append((history.since, block.id))
            elif self.ending_tick is None and history.is_new_at_end and history.since > match_ticks:
                # It is still on its way somewhere, as slow lava is, so the end of the match is its worst.
                changes.append((match_ticks, block.id))
        return _grouped([(tick, block_id) for tick, block_id in changes if tick <= match_ticks])

    def _stopped_early(self) -> bool:
        """Return whether the run ended because nothing more could happen."""
        last_look = self._limits["matchTicks"] + LASTING_TICKS - _LOOK_EVERY
        return self.ending_tick is None and self._rehearsal.tick < last_look

    def _update(self, history: _History, state: Hashable) -> None:
        """Note the state that a block is in now."""
        if state == history.state:
            return
        history.is_new = state not in history.ever_seen
        history.ever_seen.add(state)
        history.state = state
        history.since = self._rehearsal.tick

    def _looks(self, ticks: int) -> Iterator[None]:
        """Run for some ticks, and yield now and then. It stops early once nothing more can happen."""
        rehearsal = self._rehearsal
        if not self._watched:
            return
        for _ in range(ticks // _LOOK_EVERY):
            rehearsal.run_to(rehearsal.tick + _LOOK_EVERY - 1)
            is_still = rehearsal.step_and_check_still(self._wiring)
            yield
            if is_still:
                return

    def _settle(self, blocks: list[RunningBlock]) -> dict[RunningBlock, set[Hashable]]:
        """Run for as long as a player would wait, and return the states that each block is in near the end."""
        ticks = self._limits["waitTicks"]
        watch_from = self._rehearsal.tick + ticks - LASTING_TICKS
        states: dict[RunningBlock, set[Hashable]] = {block: set() for block in blocks}
        for _ in self._looks(ticks):
            if self._rehearsal.tick >= watch_from:
                for block in blocks:
                    states[block].add(self._readers[block].read())
        for block in blocks:
            states[block].add(self._readers[block].read())
        return states

    def _breaks_for_good(self, block: RunningBlock) -> bool:
        """Return whether fighters can break a block, and it then stays away for longer than a player would wait."""
        if not fighters_can_break(block.static):
            return False
        respawn_ticks = block.slots["break"]["respawn"]
        return respawn_ticks is None or respawn_ticks > self._limits["waitTicks"]

    def _break_all(self, blocks: list[RunningBlock]) -> Iterator[Change]:
        """Yield the change in which all these blocks are broken, unless that begins the intended ending."""
        rehearsal = self._rehearsal
        rehearsal.restore(self._start)
        for block in blocks:
            _break(block)
        rehearsal.run_to(_PRESS_TICKS)
        if any(block in self._wiring.triggers for block in blocks):
            self._settle([])
        if not self._has_ended():
            ids = tuple(block.id for block in blocks)
            yield Change(rehearsal.save(), ids, caused_by=ids)

    def _work_repeatedly(
        self, trigger: RunningBlock, untouched: Mapping[RunningBlock, set[Hashable]]
    ) -> Iterator[Change]:
        """Yield what working one block leaves behind, unless working it once more puts that right."""
        rehearsal = self._rehearsal
        affected = [block for block in self._wiring.blocks_changed_by(trigger) if block in untouched]
        presses = self._wiring.presses_that_matter(trigger)
        changes: dict[Hashable, Change] = {}
        before_settling = self._start
        for _ in range(presses):
            rehearsal.restore(before_settling)
            self._press(trigger)
            before_settling = rehearsal.save()
            states = self._settle(affected)
            changed = tuple(block.id for block in affected if not states[block] & untouched[block])
            if not changed:
                changes.clear()
            elif not self._has_ended():
                key = tuple(frozenset(block_states) for block_states in states.values())
                changes.setdefault(key, Change(rehearsal.save(), changed, caused_by=(trigger.id,)))
        yield from changes.values()

    def _press(self, trigger: RunningBlock) -> None:
        """Do to a block what a fighter would, and leave it again."""
        rehearsal = self._rehearsal
        trigger.status.pressed = True
        if "break" in trigger.slots:
            _break(trigger)
        for _ in range(_PRESS_TICKS):
            for _ in range(fighters_needed(trigger)):
                trigger.touch(trigger.shape.bounds.middle[0])
            rehearsal.step()
        hold = trigger.slots.get("sensor", {}).get("hold", 0)
        rehearsal.run_to(rehearsal.tick + min(hold, self._limits["waitTicks"]) + _PRESS_TICKS)


def _break(block: RunningBlock) -> None:
    """Wear a block out, so that it breaks on its next step."""
    mechanism = block.mechanisms["break"]
    assert isinstance(mechanism, Break)
    mechanism.damage = mechanism.slots["health"] or 0
    mechanism.clock = (mechanism.slots["after"] or 0) + 1


class _StateReader:
    """Reads what matters of a block over time. Of one that soon repeats by itself, that is only how it is driven."""

    def __init__(self, block: RunningBlock) -> None:
        self._block = block
        self._repeats = repeats_soon(block.static)
        self._formula_slots = []
        for behaviour, slots in block.slots.items():
            for name, value in block.static.behaviour(behaviour).slots.items():
                if isinstance(value, Formula):
                    self._formula_slots.append((slots, name))

    def read(self) -> Hashable:
        status = self._block.status
        settings = tuple(slots[name] for slots, name in self._formula_slots)
        if not self._repeats:
            return status.pose, status.on, status.present, status.direction, settings
        cycle = self._block.mechanisms.get("cycle")
        is_delayed = isinstance(cycle, Cycle) and cycle.delay > 0
        return status.powered, status.direction, is_delayed, settings


def _grouped(changes: list[tuple[int, str]]) -> list[tuple[int, tuple[str, ...]]]:
    """Return changes in order of time, with those that come close together made one."""
    groups: list[tuple[int, tuple[str, ...]]] = []
    for tick, block_id in sorted(changes):
        changed: tuple[str, ...] = ()
        if groups and tick - groups[-1][0] <= _SAME_TIME:
            _, changed = groups.pop()
        groups.append((tick, (*changed, block_id)))
    return groups
