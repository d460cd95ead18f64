"""Tries one move in a rehearsal, and checks that a person could make it too."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from packs.playtest.piloting.guide import Guide
from packs.playtest.piloting.moves import Follow, Hop, Move, Strike, Wait
from packs.playtest.piloting.pilot import Pilot
from packs.playtest.playthrough.goals import Goal
from packs.playtest.playthrough.rehearsal import Moment, Rehearsal
from packs.runtime.fighters.state import FighterState, Mode

# Two tries of a move have the same result if they end this close together, or on the same moving block.
_SAME_PLACE = 900


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a move ended. The rehearsal is left at that moment."""

    fighter: FighterState
    # False if the fighter, or one who helps it, has died.
    survived: bool
    met_goal: bool
    # Whether anything near the move changes with time.
    depends_on_time: bool


class Attempts:
    """Makes moves with one fighter, toward one goal."""

    def __init__(
        self, rehearsal: Rehearsal, spawn_number: int, guide: Guide, goal: Goal, limits: Mapping[str, int]
    ) -> None:
        self._rehearsal = rehearsal
        self._spawn_number = spawn_number
        self._guide = guide
        self._goal = goal
        self._jump_spare = limits["jumpSpareTicks"]
        self._timing_spare = limits["timingSpareTicks"]
        self.ticks_played = 0

    def play(self, start: Moment, move: Move, *, pause: int = 0, late_ticks: int = 0) -> Outcome:
        """Make a move from a moment, after a pause. It ends early at the goal, or at a death."""
        rehearsal = self._rehearsal
        rehearsal.restore(start)
        rehearsal.surroundings.saw_varying = False
        fighter = rehearsal.fighters[self._spawn_number]
        pilot = Pilot(rehearsal.arena, fighter, self._guide)
        presses = pilot.perform(move, late_ticks=late_ticks)
        if pause:
            presses = chain(pilot.perform(Wait(pause)), presses)
        survived = True
        met_goal = False
        for buttons in presses:
            rehearsal.steer(self._spawn_number, buttons)
            rehearsal.step()
            survived = all(other.alive for other in rehearsal.arena.fighters)
            met_goal = survived and self._goal.is_met(fighter)
            if met_goal or not survived:
                break
        self.ticks_played += 1 + rehearsal.tick - start.tick
        return Outcome(fighter, survived, met_goal, rehearsal.surroundings.saw_varying)

    def has_time_to_spare(self, start: Moment, move: Move, outcome: Outcome) -> bool:
        """Return whether a move ends the same way when it is made imperfectly.

        A jump must work when it is pressed a little early, and a little late. Near anything that changes, the whole
        move must also work when it is begun late. A fighter in the air cannot be late.
        """
        if isinstance(move, Wait | Strike):
            return True
        mode = start.fighters[self._spawn_number].mode
        pause = 0
        if outcome.depends_on_time and mode != Mode.AIR:
            pause = self._timing_spare
        late_ticks = 0
        if _is_jump(move) and mode == Mode.GROUND:
            late_ticks = self._jump_spare

        if not pause and not late_ticks:
            return True
        early_jump = self.play(start, move, pause=pause, late_ticks=-late_ticks)
        if not self._ends_alike(outcome, early_jump):
            return False
        if not late_ticks:
            return True
        late_jump = self.play(start, move, late_ticks=late_ticks)
        return self._ends_alike(outcome, late_jump)

    def _ends_alike(self, perfect: Outcome, imperfect: Outcome) -> bool:
        """Return whether an imperfect try leaves the fighter alive, and about where the perfect one did."""
        if not imperfect.survived:
            return False
        if imperfect.met_goal:
            return True
        first = perfect.fighter
        second = imperfect.fighter
        if first.support and first.support is second.support and first.support.static.motion:
            return True
        if first.mode == Mode.AIR and second.mode == Mode.AIR:
            return first.support is second.support
        is_level = first.support is second.support or abs(first.y - second.y) <= self._guide.fighter.step
        return is_level and abs(first.x - second.x) <= _SAME_PLACE and abs(first.y - second.y) <= _SAME_PLACE


def _is_jump(move: Move) -> bool:
    return isinstance(move, Hop) or (isinstance(move, Follow) and move.link.move == "jump")
