"""Joins one behaviour of a block with when it acts (its window) and where it acts (its anchor)."""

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
    """The ticks in which a block acts."""

    start: int = 0
    # None means that it never closes.
    duration: int | None = None
    fade_in: int = 0
    fade_out: int = 0
    # A skin has no beginning, so its windows repeat. `loop` is the length of the wearer's loop, and `openings`
    # are the ticks of that loop at which the window opens. With a loop and no openings, it is always open.
    loop: int | None = None
    openings: tuple[int, ...] | None = None

    @property
    def end(self) -> int | None:
        """Return the tick at which the window closes, or None if it never does."""
        if self.duration is None:
            return None
        return self.start + self.duration

    def is_open(self, tick: int) -> bool:
        return self.elapsed(tick) is not None

    def elapsed(self, tick: int) -> int | None:
        """Return the ticks since the window last opened, or None while it is closed."""
        if self.loop is None:
            elapsed = tick - self.start
        elif self.openings is None:
            return tick
        elif self.openings:
            elapsed = min((tick - opening) % self.loop for opening in self.openings)
        else:
            return None
        if elapsed < 0:
            return None
        if self.duration is not None and elapsed >= self.duration:
            return None
        return elapsed

    def strength(self, tick: int) -> int:
        """Return how strongly the block acts: 0 while closed, and up to `PLAIN_ONE` as it fades in and out."""
        elapsed = self.elapsed(tick)
        if elapsed is None:
            return 0
        is_always_open = self.loop is not None and self.openings is None
        if is_always_open:
            return PLAIN_ONE
        strength = ramp(elapsed, self.fade_in)
        if self.duration is not None:
            strength = min(strength, ramp(self.duration - elapsed, self.fade_out))
        return strength

    def progress(self, tick: int) -> int:
        """Return the share of the duration that has passed. With no duration, that is `PLAIN_ONE`."""
        if not self.duration:
            return PLAIN_ONE
        elapsed = self.elapsed(tick) or 0
        return elapsed * PLAIN_ONE // self.duration


@dataclass(frozen=True, kw_only=True, eq=False)
class TimedBehaviour:
    """One behaviour of one block, with its window and its anchor."""

    block: BoundBlock
    # The behaviour's name, such as "particles".
    name: str
    window: Window
    # The slots of the block's `anchor` behaviour.
    anchor: Slots
    # This behaviour's slots as they are at the start, with formulas off.
    slots: Slots
    # The slots that hold formulas, and the function that works them out at a tick.
    formula_slots: Slots = field(default_factory=dict)
    evaluate: Callable[[Any, int], Any] = lambda value, _tick: value

    @property
    def id(self) -> str:
        """Return the id of the block."""
        return self.block.id

    def slots_at(self, tick: int) -> Slots:
        """Return the slots, with their formulas worked out at this tick."""
        if not self.formula_slots:
            return self.slots
        return {**self.slots, **self.evaluate(self.formula_slots, tick)}

    def parameter_of(self, slot: str) -> str | None:
        """Return the block's parameter that fills a slot of this behaviour, its window or its anchor."""
        for behaviour_name in (self.name, "window", "anchor"):
            bound = self.block.behaviour(behaviour_name)
            if bound is not None and slot in bound.params:
                return bound.params[slot]
        return None


def default_slots(behaviour_name: str, **overrides: Any) -> Slots:
    """Return a behaviour's default slots with these overrides, for a behaviour that no block spells out."""
    defaults = {name: slot.default for name, slot in BEHAVIOURS[behaviour_name].slots.items()}
    return defaults | overrides


def slots_with_formulas(slots: Slots) -> Slots:
    """Return only the slots that hold a formula, at any depth."""
    return {name: value for name, value in slots.items() if any(formulas_in(value))}
