"""Works out the flight of thrown things, such as particles and severed limbs."""

from math import isqrt

from packs.animation.skeleton import scale_by
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.points import Point

# In mm a second squared.
GRAVITY = 9800


def flight_offset(speed_x: int, speed_y: int, gravity_share: int, ticks: int) -> Point:
    """Return how far a thing has moved, `ticks` after it was thrown at these speeds in mm a second."""
    fall = scale_by(GRAVITY, gravity_share) * ticks * ticks // (2 * TICKS_PER_SECOND**2)
    return speed_x * ticks // TICKS_PER_SECOND, speed_y * ticks // TICKS_PER_SECOND - fall


def ticks_to_fall(height: int, speed_y: int, gravity_share: int) -> int:
    """Return how long a thrown thing takes to drop `height` below its start. `gravity_share` is above zero."""
    gravity = max(scale_by(GRAVITY, gravity_share), 1)
    landing_speed = isqrt(speed_y * speed_y + 2 * gravity * max(height, 0))
    return (speed_y + landing_speed) * TICKS_PER_SECOND // gravity + 1
