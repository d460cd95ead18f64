"""A block that affects play, as it stands before the match runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from packs.engine.specs import Signal
from packs.model.content import BoundBehaviour, BoundBlock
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
    """A block's settings and its shape, where it is written."""

    bound: BoundBlock
    # By behaviour, then by slot. One value stands for each formula.
    slots: Mapping[str, Mapping[str, Any]]
    shape: Shape

    @property
    def id(self) -> str:
        return self.bound.id

    @cached_property
    def motion(self) -> str | None:
        """The name of the behaviour that moves it, if it has one."""
        for name in _MOTIONS:
            if name in self.slots:
                return name
        return None

    @cached_property
    def pivot(self) -> Point:
        """The point that it turns about: its motion's `pivot`, or else its middle."""
        pivot: Point | None = None
        if self.motion:
            pivot = self.slots[self.motion].get("pivot")
        return pivot or self.shape.bounds.middle

    @cached_property
    def is_solid(self) -> bool:
        """Whether it stops a fighter from every side."""
        return "body" in self.slots and not self.slots["body"]["oneWay"]

    @property
    def vanishes(self) -> bool:
        """Whether it is a body that is gone while it is on."""
        return "body" in self.slots and self.slots["body"]["vanishes"]

    @cached_property
    def changes(self) -> bool:
        """Whether it is made to move or to go away."""
        return self.motion is not None or self.vanishes or "break" in self.slots

    @property
    def cycles(self) -> bool:
        """Whether it turns on and off by itself, or after a wait, even with steady power."""
        cycle = self.slots.get("cycle")
        if not cycle:
            return False
        return bool(cycle["on"] or cycle["off"] or cycle["delay"] or "drop" in self.slots)

    @property
    def only_a_hazard(self) -> bool:
        """Whether nothing is left of it with hazards off. Acid, say, is left as harmless water."""
        if "body" in self.slots or "climb" in self.slots:
            return False
        is_harmful_force = "force" in self.slots and self.slots["force"]["hazard"]
        return "hazard" in self.slots or is_harmful_force

    @cached_property
    def port_bindings(self) -> Mapping[str, PortBinding]:
        """The signal behind each of the block's ports, by the port's name."""
        bindings = {}
        if "schedule" in self.slots:
            for cue in named_ports(self.bound):
                bindings[cue.name] = PortBinding("schedule", cue.name, "out", cue.signal)
        for behaviour in self.bound.behaviours:
            if behaviour.name not in self.slots:
                continue
            for signal_name, port_name in behaviour.ports.items():
                port = self.bound.spec.ports[port_name]
                bindings[port_name] = PortBinding(behaviour.name, signal_name, port.direction, port.signal)
        return bindings

    def behaviour(self, name: str) -> BoundBehaviour:
        """Return one of its behaviours as it was compiled, with its formulas. Raises KeyError if it has none such."""
        behaviour = self.bound.behaviour(name)
        if behaviour is None:
            raise KeyError(name)
        return behaviour

    def shape_at(self, pose: Pose) -> Shape:
        return self.shape.posed(pose, self.pivot)

    def port(self, behaviour: str, signal: str) -> str | None:
        """Return the "block.port" that carries one of a behaviour's signals, if the block exposes it."""
        bound = self.bound.behaviour(behaviour)
        if bound is None or signal not in bound.ports:
            return None
        return f"{self.id}.{bound.ports[signal]}"
