"""What to tell an author when no replay is found: where the fighter was stopped, when, and by what."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from packs.playtest.playthrough.rehearsal import Moment


class Setback(NamedTuple):
    """Why a move failed. `cause` is the id of the block that killed or held the fighter, or "frame"."""

    kind: Literal["died", "blocked", "no time to spare", "too long"]
    cause: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Stopped:
    """The nearest that a fighter came to its goal."""

    tick: int
    x: int
    y: int
    # The id of the block that bore it there.
    on: str | None
    setback: Setback | None

    @classmethod
    def at(cls, moment: Moment, spawn_number: int, setback: Setback | None) -> Self:
        """Return where the fighter of a spawn is at a moment."""
        fighter = moment.fighters[spawn_number]
        on = None
        if fighter.support:
            on = fighter.support.id
        return cls(tick=moment.tick, x=fighter.x, y=fighter.y, on=on, setback=setback)
