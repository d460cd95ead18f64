"""All that one fighter carries from a tick to the next."""

from dataclasses import dataclass
from enum import IntEnum

from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.running_block import RunningBlock

# What `killed_by` gives for a fighter who left the frame.
LEFT_THE_FRAME = "frame"


class Mode(IntEnum):
    """What bears a fighter."""

    # It has not entered the match yet, and nothing can touch it.
    WAITING = 0
    GROUND = 1
    AIR = 2
    CLIMB = 3
    SWIM = 4
    ZIPLINE = 5
    DEAD = 6


@dataclass(slots=True, kw_only=True, eq=False)
class FighterState:
    """A fighter in a match. Its position is the point between its feet, in millimetres."""

    spawn: Spawn
    x: int
    y: int
    # 1 for right, -1 for left.
    facing: int
    # In sixtieths, since damage is given by the second.
    health: int
    mode: Mode = Mode.WAITING
    # What it stands on, climbs, swims in or hangs from. In the air, the bumper, portal or zipline that it
    # has just left, for one tick.
    support: RunningBlock | None = None
    # The buttons held on this tick, and on the one before.
    buttons: int = 0
    previous_buttons: int = 0

    # Its own speed to the right, in millimetres a second, and the sixtieths of a millimetre still to be moved.
    run_speed: int = 0
    x_remainder: int = 0
    # Its speed upwards and the part of a millimetre still to be moved, in the units of `jump.FINE_PER_MM`.
    rise_speed: int = 0
    y_remainder: int = 0
    # A bumper's push to the right, in millimetres a second. It lasts until the fighter lands.
    drift: int = 0
    # -1 or 1 while it slides down a slope that is too steep to stand on.
    sliding: int = 0

    # For how many more ticks a press of jump is remembered.
    jump_wanted: int = 0
    # The ticks since it walked off an edge, while a late jump is still allowed. 0 otherwise.
    ticks_past_edge: int = 0
    # The height at which a jump began, while letting go of the button can still cut it short.
    jumped_from: int | None = None
    # The heights of its feet under and over the floor that it is climbing through.
    hatch: tuple[int, int] | None = None
    # How far along a zipline it is, in sixtieths of a millimetre.
    cable_travelled: int = 0

    # The switch or portal that this press of a button has worked already.
    used: RunningBlock | None = None
    ticks_to_next_blow: int = 0
    ticks_to_respawn: int = 0
    deaths: int = 0
    # The block that last killed it. It is None after a fall out of the frame.
    killer: RunningBlock | None = None

    @property
    def killed_by(self) -> str:
        """The id of the block that last killed it, or "frame". It is empty before the first death."""
        if self.killer:
            return self.killer.id
        return LEFT_THE_FRAME if self.deaths else ""

    @property
    def alive(self) -> bool:
        return self.mode != Mode.DEAD

    def numbers(self) -> tuple[int, ...]:
        """Return the numbers that go into a match's digest."""
        return self.x, self.y, int(self.mode), self.health, self.run_speed, self.rise_speed, self.deaths
