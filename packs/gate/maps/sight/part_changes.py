"""How a part of a map changes, as far as the eye can tell: where it rests, and whether it is quick or switched."""

from packs.analysis.block_facts import crumbles
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.slot_ranges import slot_range
from packs.base.fixed import to_nearest
from packs.base.trig import HALF_TURN, TURN
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.points import distance

LENGTH_ROUNDING = 250
ANGLE_ROUNDING = TURN // 64
# A block that moves more slowly than this, in millimetres or in angle a second, cannot make the picture flash.
_QUICK_SPEED = 6000
_QUICK_TURNING = HALF_TURN
# A circle is about this many radii round.
_RADII_PER_TURN = 6


def rounded(value: int, rounding: int) -> int:
    """Return the multiple of `rounding` that is nearest to a value."""
    return to_nearest(value, rounding) * rounding


def rounded_pose(pose: Pose) -> Pose:
    return Pose(
        dx=rounded(pose.dx, LENGTH_ROUNDING),
        dy=rounded(pose.dy, LENGTH_ROUNDING),
        angle=rounded(pose.angle, ANGLE_ROUNDING) % TURN,
        rise=rounded(pose.rise, LENGTH_ROUNDING),
    )


def pose_in_frame(positions: MoverPositions, frame: Box) -> Pose:
    """Return the stop at which most of a block's box is inside the frame."""

    def area_in_frame(stop: int) -> int:
        bounds = positions.shapes[stop].bounds
        width = min(bounds.x1, frame.x1) - max(bounds.x0, frame.x0)
        height = min(bounds.y1, frame.y1) - max(bounds.y0, frame.y0)
        return max(width, 0) * max(height, 0)

    return positions.stops[max(range(len(positions.stops)), key=area_in_frame)]


def is_switched(positions: MoverPositions) -> bool:
    """Return whether a block can come and go, or can be drawn both on and off."""
    block = positions.block
    if crumbles(block) or not positions.is_always_present:
        return True
    # Power changes no more than a lamp on a solid, and nothing on a liquid. Players do not see zones.
    if "body" in block.slots or block.motion == "rise" or "sensor" in block.slots:
        return False
    return not positions.is_always_on or "teleport" in block.slots


def moves_quickly(positions: MoverPositions, model: MapModel, reach: int = 0) -> bool:
    """Return whether a block can move quickly enough to make the picture flash.

    `reach` is how far from its pivot it carries art, which a slow turn moves quickly if it is far enough out.
    """
    quick_turning = min(_QUICK_TURNING, _QUICK_SPEED * TURN // (_RADII_PER_TURN * max(reach, 1)))
    block = positions.block
    motion = block.motion
    if motion is None or motion == "tilt" or not positions.states.can_be_on:
        return False
    if motion == "swing":
        shortest_period, _ = slot_range(block.bound, "swing", "period", model)
        _, widest_arc = slot_range(block.bound, "swing", "arc", model)
        turning = _RADII_PER_TURN * widest_arc * TICKS_PER_SECOND // max(shortest_period, 1)
        return shortest_period <= TICKS_PER_SECOND or (reach > 0 and turning >= quick_turning)
    if motion == "slide":
        shortest_time, _ = slot_range(block.bound, "slide", "time", model)
        shortest_time = max(min(shortest_time, block.slots["slide"]["back"] or shortest_time), 1)
        end = slide_end(block)
        speed = distance((0, 0), (end.dx, end.dy)) * TICKS_PER_SECOND // shortest_time
        turning = abs(end.angle) * TICKS_PER_SECOND // shortest_time
        return speed >= _QUICK_SPEED or turning >= quick_turning
    lowest, highest = slot_range(block.bound, motion, "speed", model)
    if motion == "spin":
        return max(-lowest, highest) >= quick_turning
    return highest >= _QUICK_SPEED
