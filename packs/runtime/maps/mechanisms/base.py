"""A mechanism is one behaviour of one part, running. The mechanisms of a part talk through its `Status`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.runtime.maps.definition import Layout
from packs.runtime.maps.geometry import REST, Pose
from packs.runtime.maps.static_block import StaticBlock


@dataclass(slots=True)
class Status:
    pose: Pose = REST
    powered: bool = True
    # Powered, and past any rest and warning.
    on: bool = True
    warning: bool = False
    # 1, or -1 while it is reversed.
    direction: int = 1
    # False while it is broken, phased out or spent.
    present: bool = True
    # A drop sets this to end the part's time on.
    spent: bool = False
    # What fighters have done to it since its last step: where they touch it, a press by hand, blows.
    touches: list[int] = field(default_factory=list)
    pressed: bool = False
    damage: int = 0


@dataclass(frozen=True, slots=True)
class MechanismContext:
    """Where a mechanism runs."""

    layout: Layout
    fixture: StaticBlock
    status: Status
    seed: int


class Mechanism:
    """On its own, it serves a behaviour that only has pulses for fighters to raise, such as `hit`."""

    def __init__(self, mount: MechanismContext, slots: Mapping[str, Any]) -> None:
        self.status = mount.status
        # The world writes each formula's value here, so read a slot on every step.
        self.slots = slots
        # Only the inputs that something drives.
        self.inputs: dict[str, int] = {}
        self.outputs: dict[str, int] = {}
        self.prepare(mount)

    def prepare(self, mount: MechanismContext) -> None:
        """Set up the mechanism's own state."""

    def start(self) -> None:
        """Take the state of tick 0. This happens before the logic's first pass, and again after it."""

    def step(self) -> None:
        self.outputs.clear()

    def state(self) -> tuple[int, ...]:
        """All that it carries into the next tick, for the digest."""
        return ()
