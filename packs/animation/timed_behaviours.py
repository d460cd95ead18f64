"""A cue is one behaviour of one block, with the window in which it acts and the anchor where it does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.animation.motions import ramp
from packs.base.units import PLAIN_ONE
from packs.engine.behaviours import BEHAVIOURS
from packs.model.content import BoundBlock
from packs.model.formula import formulas_in

Slots = Mapping[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    start: int = 0
    duration: int | None = None
    fade_in: int = 0
    fade_out: int = 0
    # On a skin, which has no beginning: the ticks of the wearer's loop at which it opens. None is always.
    loop: int | None = None
    openings: tuple[int, ...] | None = None

    @property
    def end(self) -> int | None:
        return None if self.duration is None else self.start + self.duration

    def elapsed(self, tick: int) -> int | None:
        """The ticks since it opened, or None while it is shut."""
        if self.loop is None:
            since = tick - self.start
        elif self.openings is None:
            return tick
        else:
            since = min(((tick - opening) % self.loop for opening in self.openings), default=-1)
        return since if since >= 0 and (self.duration is None or since < self.duration) else None

    def strength(self, tick: int) -> int:
        """0 while it is shut, and otherwise up to `PLAIN_ONE` as it fades in and out."""
        since = self.elapsed(tick)
        if since is None:
            return 0
        if self.loop is not None and self.openings is None:
            return PLAIN_ONE
        leaving = PLAIN_ONE if self.duration is None else ramp(self.duration - since, self.fade_out)
        return min(ramp(since, self.fade_in), leaving)

    def progress(self, tick: int) -> int:
        """How much of its duration has passed, from 0 to `PLAIN_ONE`."""
        return (self.elapsed(tick) or 0) * PLAIN_ONE // self.duration if self.duration else PLAIN_ONE


@dataclass(frozen=True, kw_only=True, eq=False)
class TimedBehaviour:
    part: BoundBlock
    behaviour: str
    window: Window
    # The slots of the block's `anchor`, and of this behaviour as they are at the start.
    anchor: Slots
    slots: Slots
    # The slots that hold formulas, and how to evaluate one at a tick.
    changing: Slots = field(default_factory=dict)
    evaluate: Callable[[Any, int], Any] = lambda value, _tick: value

    @property
    def id(self) -> str:
        return self.part.id

    def at(self, tick: int) -> Slots:
        return {**self.slots, **self.evaluate(self.changing, tick)} if self.changing else self.slots

    def parameter(self, slot: str) -> str | None:
        """The block's parameter behind a slot of this behaviour, its window or its anchor."""
        bounds = (self.part.behaviour(name) for name in (self.behaviour, "window", "anchor"))
        return next((bound.params[slot] for bound in bounds if bound and slot in bound.params), None)


def defaults(behaviour: str, **slots: Any) -> Slots:
    """A behaviour's slots, for a cue that no block spells out."""
    return {name: slot.default for name, slot in BEHAVIOURS[behaviour].slots.items()} | slots


def with_formulas(slots: Slots) -> Slots:
    return {name: value for name, value in slots.items() if any(formulas_in(value))}
