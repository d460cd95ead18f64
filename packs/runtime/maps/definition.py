"""What is known of a map before it runs: its frame, its spawns, and the shape and settings of each part."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from packs.analysis.formula_ranges import formula_range
from packs.analysis.spatial_index import Index
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding, Refusal, pointer
from packs.engine.behaviours.maps import BEHAVIOURS
from packs.model.content import BoundBehaviour, Content
from packs.model.formula import Formula
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.shapes import Shape, shape_of
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.values import Env, resolve

# How many fighters a match has, where no bots say otherwise.
FIGHTERS = 4
OPENING_INPUTS = {"time": 0, "alive": FIGHTERS, "score": 0, "phase": 0}
_NAMES = frozenset(behaviour.name for behaviour in BEHAVIOURS)
# What the gate relies on must hold all through a match, so these count as the worst that a formula can give.
_AT_WORST: Mapping[str, Mapping[str, Callable[[tuple[int, int]], int]]] = {
    "cycle": {"warn": min},
    "rise": {"warn": min},
    "launch": {"height": min},
    "sensor": {"hold": min},
    "force": {"pushY": min, "gravity": max},
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Spawn:
    """`name` is "spawns[2]": its block, and its place in that block's list."""

    name: str
    path: str
    x: int
    y: int


class Layout:
    def __init__(self, content: Content, *, formulas: bool = True, budget: Budget | None = None) -> None:
        self.content = content
        self.formulas = formulas
        self.budget = budget or Budget()
        self.fighter = Fighter.of(content.profile)
        self.limits: Mapping[str, int] = content.profile.section("limits")["map"]
        self.fixtures = tuple(self._fixtures(Env(inputs=OPENING_INPUTS, formulas=formulas)))
        self.frame, self.size = self._frame()
        self.spawns = tuple(
            Spawn(name=f"{fixture.id}[{n}]", path=fixture.pointer("spawn", "points") + pointer(n), x=x, y=y)
            for fixture in self.having("spawn")
            for n, (x, y) in enumerate(fixture.slots["spawn"]["points"])
        )
        self._wired = frozenset(str(wire.target) for wire in content.document.wires)

    def having(self, behaviour: str) -> list[StaticBlock]:
        return [fixture for fixture in self.fixtures if behaviour in fixture.slots]

    @cached_property
    def bodies(self) -> Index[StaticBlock]:
        """By where they are written."""
        return Index(((fixture.form.bounds, fixture) for fixture in self.having("body")), self.budget)

    def is_wired(self, fixture: StaticBlock, behaviour: str, *signals: str) -> bool:
        return any(fixture.port(behaviour, signal) in self._wired for signal in signals)

    def _fixtures(self, env: Env) -> Iterator[StaticBlock]:
        for part in self.content.blocks:
            slots = {bound.name: self._slots(bound, env) for bound in part.behaviours if bound.name in _NAMES}
            if not slots:
                continue
            form = shape_of(slots["shape"]) if "shape" in slots else Shape()
            self.budget.spend(
                sum(len(outline) * (len(outline) + 16) for outline in form.outlines + form.ledges)
            )
            yield StaticBlock(part=part, slots=slots, form=form)

    def _slots(self, bound: BoundBehaviour, env: Env) -> dict[str, Any]:
        slots = {name: resolve(value, env) for name, value in bound.slots.items()}
        for name, worst in _AT_WORST.get(bound.name, {}).items():
            if self.formulas and isinstance(formula := bound.slots[name], Formula):
                slots[name] = worst(formula_range(formula, self.content.profile.section("inputs")["map"]))
        return slots

    def _frame(self) -> tuple[Box, str]:
        frames = self.having("frame")
        if not frames:
            found = f"{self.content.item} has no frame"
            raise Refusal(Finding(rule="not-a-map", found=found, hint="Give a map with a frame block."))
        slots = frames[0].slots["frame"]
        frame = Box(slots["x0"], slots["y0"], slots["x1"], slots["y1"])
        fitting = (size for size in ("small", "medium") if frame.x1 - frame.x0 <= self.limits[f"{size}Width"])
        return frame, slots["size"] or next(fitting, "large")
