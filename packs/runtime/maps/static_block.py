"""A part that affects play, as it stands before the match runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from packs.base.findings import pointer
from packs.engine.specs import Signal
from packs.model.content import BoundBlock
from packs.model.graph import named_ports
from packs.runtime.maps.geometry import Pose
from packs.runtime.maps.shapes import Shape
from packs.runtime.points import Point

_MOTIONS = ("path", "spin", "swing", "tilt", "slide", "rise", "drop")


@dataclass(frozen=True, slots=True)
class PortBinding:
    """The behaviour's signal behind one of a block's ports."""

    behaviour: str
    name: str
    direction: Literal["in", "out"]
    signal: Signal


@dataclass(frozen=True, kw_only=True, eq=False)
class StaticBlock:
    """`slots` is by behaviour, with one value standing for each formula."""

    part: BoundBlock
    slots: Mapping[str, Mapping[str, Any]]
    form: Shape

    @property
    def id(self) -> str:
        return self.part.id

    @cached_property
    def motion(self) -> str | None:
        return next((name for name in _MOTIONS if name in self.slots), None)

    @cached_property
    def pivot(self) -> Point:
        pivot: Point | None = self.slots[self.motion].get("pivot") if self.motion else None
        return pivot or self.form.bounds.middle

    @cached_property
    def blocks(self) -> bool:
        """Whether it stops a fighter from every side."""
        return "body" in self.slots and not self.slots["body"]["oneWay"]

    @property
    def vanishes(self) -> bool:
        return "body" in self.slots and self.slots["body"]["vanishes"]

    @cached_property
    def changes(self) -> bool:
        """Whether it is made to move or to go away."""
        return bool(self.motion) or self.vanishes or "break" in self.slots

    @property
    def makes_a_way(self) -> bool:
        """Whether it is a way only while it has power, as a door, a bridge, a portal and an updraft are."""
        slots = self.slots
        lifts = "force" in slots and slots["force"]["pushY"] > 0
        return lifts or self.vanishes or "teleport" in slots or (self.motion == "slide" and "body" in slots)

    @property
    def cycles(self) -> bool:
        """Whether it turns on and off by itself, or after a wait, even with steady power."""
        cycle = self.slots.get("cycle")
        return bool(cycle and (cycle["on"] or cycle["off"] or cycle["delay"] or "drop" in self.slots))

    @property
    def only_a_hazard(self) -> bool:
        """Whether nothing is left of it with hazards off. Acid, say, is left as harmless water."""
        harms = "hazard" in self.slots or ("force" in self.slots and self.slots["force"]["hazard"])
        return harms and "body" not in self.slots and "climb" not in self.slots

    @cached_property
    def jacks(self) -> Mapping[str, PortBinding]:
        """By the name of the block's port."""
        ports = self.part.spec.ports
        cues = named_ports(self.part) if "schedule" in self.slots else []
        return {port.name: PortBinding("schedule", port.name, "out", port.signal) for port in cues} | {
            port: PortBinding(bound.name, name, ports[port].direction, ports[port].signal)
            for bound in self.part.behaviours
            if bound.name in self.slots
            for name, port in bound.ports.items()
        }

    def at(self, pose: Pose) -> Shape:
        return self.form.posed(pose, self.pivot)

    def port(self, behaviour: str, signal: str) -> str | None:
        """The "block.port" that carries one of its signals, if the block exposes it."""
        bound = self.part.behaviour(behaviour)
        return f"{self.id}.{bound.ports[signal]}" if bound and signal in bound.ports else None

    def param(self, behaviour: str, slot: str) -> str | None:
        """The name by which an author sets a slot, unless it is constant."""
        bound = self.part.behaviour(behaviour)
        return bound.params.get(slot) if bound else None

    def pointer(self, behaviour: str, slot: str) -> str:
        """To the parameter behind a slot, or failing that to the block."""
        name = self.param(behaviour, slot)
        return self.part.path + (pointer("p", name) if name else "")
