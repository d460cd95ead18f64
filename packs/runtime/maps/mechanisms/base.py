"""A mechanism is one behaviour of one block, running. The mechanisms of a block talk through its `Status`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.base.rng import Stream
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import REST, Pose
from packs.runtime.maps.static_block import StaticBlock


@dataclass(slots=True)
class Status:
    """The state that all the mechanisms of one block share."""

    pose: Pose = REST
    powered: bool = True
    # Powered, and past any rest and warning.
    on: bool = True
    warning: bool = False
    # 1, or -1 while it is reversed.
    direction: int = 1
    # False while it is broken, phased out or spent.
    present: bool = True
    # A drop sets this to end the block's time on.
    spent: bool = False
    # What fighters have done to it since its last step: the x of each touch, a press by hand, blows.
    touches: list[int] = field(default_factory=list)
    pressed: bool = False
    damage: int = 0


@dataclass(frozen=True, slots=True)
class MechanismContext:
    """The map, the block and the match in which a mechanism runs."""

    definition: MapDefinition
    block: StaticBlock
    status: Status
    seed: int

    def random_stream(self) -> Stream:
        """Return the block's own stream of random numbers for this match."""
        return Stream.named(self.seed, self.definition.content.item, self.block.id)


class Mechanism:
    """The base of all mechanisms.

    On its own, it serves a behaviour that only has pulses for fighters to raise, such as a hazard's `hit`.
    """

    # The name of each word of `state`.
    state_names: tuple[str, ...] = ()

    def __init__(self, context: MechanismContext, slots: Mapping[str, Any]) -> None:
        self.status = context.status
        # The world writes each formula's value here, so read a slot on every step.
        self.slots = slots
        # Only the inputs that something drives.
        self.inputs: dict[str, int] = {}
        self.outputs: dict[str, int] = {}
        self.prepare(context)

    def prepare(self, context: MechanismContext) -> None:
        """Set up the mechanism's own state."""

    def start(self) -> None:
        """Take the state of tick 0. This happens before the logic's first pass, and again after it."""

    def step(self) -> None:
        """Run for one tick."""
        self.outputs.clear()

    def state(self) -> tuple[int, ...]:
        """Return all that it carries into the next tick, beside its inputs, its outputs and its block's status."""
        return ()

    def summary(self) -> tuple[int, ...]:
        """Return its part of `World.summary`."""
        return self.state()
