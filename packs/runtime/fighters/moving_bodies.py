"""What moving bodies do to a fighter: they carry it, lift it, push it aside, or crush it."""

from collections.abc import Iterator

from packs.base.fixed import sign
from packs.runtime.fighters.buttons import DOWN
from packs.runtime.fighters.collisions import Space
from packs.runtime.fighters.motion import Motion, come_to_rest, let_go
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.fighters.surroundings import Piece
from packs.runtime.maps.geometry import carried
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.points import Point

# Millimetres allowed for the rounding of turned shapes.
_ROUNDING = 4
# The directions in which a fighter can be pushed, in order of preference.
_WAYS_OUT = ((0, 1), (-1, 0), (1, 0), (0, -1))


class MovingBodies:
    """Applies the last step of the map's bodies to a fighter, before the fighter itself moves."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._fighter = motion.fighter

    def apply(self, state: FighterState) -> RunningBlock | None:
        """Carry and push a fighter. Return the block that crushes it, if one leaves it no room."""
        if state.mode == Mode.GROUND:
            self._ride(state)
        box = self._fighter.box(state.x, state.y)
        if not self._motion.surroundings.near(*box).changing:
            return None
        space = self._motion.space_for(state, 0, 0)
        if state.hatch:
            return _moving_solid_at(state, space)
        crusher = self.push_clear(state, space)
        if crusher is None and state.mode == Mode.AIR:
            self._lift_on_ledges(state, space)
        return crusher

    def push_clear(self, state: FighterState, space: Space) -> RunningBlock | None:
        """Move a fighter out of the solids that overlap it, by the shortest way.

        It is moved no further than they have just moved, plus its own width, and never into another solid. If there
        is no such way, return the block that holds it.
        """
        overlapped = space.solids_at(state.x, state.y)
        if not overlapped:
            return None
        limit = 2 * self._fighter.half_width
        for piece in overlapped:
            dx, dy = _last_step_at(piece.block, (state.x, state.y))
            limit = max(limit, 2 * self._fighter.half_width + abs(dx) + abs(dy))
        pushers = {piece.block for piece in overlapped}
        wide_space = self._motion.space_for(state, limit, limit)
        ways = list(self._ways_out(state, wide_space, pushers, limit))
        if not ways:
            return overlapped[0].block
        dx, dy = min(ways, key=lambda way: abs(way[0]) + abs(way[1]))
        state.x += dx
        state.y += dy
        if dy < 0 and state.rise_speed > 0:
            let_go(state)
        return None

    def _ride(self, state: FighterState) -> None:
        """Move a fighter with the ground that it stands on, as far as other solids let it."""
        ground = state.support
        if ground is None or not ground.static.changes:
            return
        self._motion.surroundings.look_at(ground)
        if not ground.present:
            let_go(state)
            return
        dx, dy = _last_step_at(ground, (state.x, state.y))
        if not dx and not dy:
            return
        space = self._motion.space_for(state, dx, dy)
        space.solids = [piece for piece in space.solids if piece.block is not ground]
        if dy > 0:
            self._motion.move_up(state, space, dy)
        elif dy < 0:
            space.ledges = [piece for piece in space.ledges if piece.block is not ground]
            self._motion.move_down(state, space, -dy, with_ledges=True)
        if space.is_free(state.x, state.y):
            self._motion.move_across(state, space, dx, kerb=self._fighter.step)

    def _ways_out(
        self, state: FighterState, space: Space, pushers: set[RunningBlock], limit: int
    ) -> Iterator[Point]:
        """Yield each straight move that frees the fighter, and that crosses nothing but the pushers."""
        for way_x, way_y in _WAYS_OUT:
            length = 0
            while length <= limit:
                x = state.x + way_x * length
                y = state.y + way_y * length
                pieces = space.solids_at(x, y)
                if not pieces:
                    yield way_x * length, way_y * length
                    break
                if any(piece.block not in pushers for piece in pieces):
                    break
                depth = max(self._depth_in(piece, x, y, way_x, way_y) for piece in pieces)
                length += min(depth, self._fighter.half_width)

    def _depth_in(self, piece: Piece, x: int, y: int, way_x: int, way_y: int) -> int:
        """Return how far a fighter must go in one direction to be clear of a piece that it overlaps."""
        left = x - self._fighter.half_width
        right = x + self._fighter.half_width
        if way_y > 0:
            return piece.top_under(left, right) - y
        if way_y < 0:
            return y + self._fighter.height - piece.bottom_over(left, right)
        if way_x > 0:
            depth = piece.x1 - left
        else:
            depth = right - piece.x0
        # A slanted face may be cleared sooner, so look again after a short way.
        is_slanted = piece.slab.top0 != piece.slab.top1 or piece.slab.bottom0 != piece.slab.bottom1
        if is_slanted:
            return min(depth, self._fighter.half_width // 8 + 1)
        return depth

    def _lift_on_ledges(self, state: FighterState, space: Space) -> None:
        """Put a falling fighter on a one-way platform that has just risen past its feet."""
        if state.buttons & DOWN or state.rise_speed > 0:
            return
        for piece in space.ledges:
            if not piece.block.static.motion or not space.is_over(piece, state.x):
                continue
            dx, dy = _last_step_at(piece.block, (state.x, state.y))
            top = space.top_of(piece, state.x)
            slope = abs(sign(piece.slab.top1 - piece.slab.top0))
            risen = dy + slope * self._motion.slope_rise(dx) + _ROUNDING
            if 0 < top - state.y <= risen and space.is_free(state.x, top):
                state.y = top
                come_to_rest(state, Mode.GROUND, piece.block)
                return


def _moving_solid_at(state: FighterState, space: Space) -> RunningBlock | None:
    """Return a moving solid that overlaps a fighter. Inside a hatch, there is no room to be pushed aside."""
    for piece in space.solids_at(state.x, state.y):
        if piece.block.static.motion:
            return piece.block
    return None


def _last_step_at(block: RunningBlock, point: Point) -> Point:
    """Return how far the part of a block that was at a point has moved in the block's last step."""
    if block.previous_pose == block.pose:
        return 0, 0
    x, y = carried(point, block.previous_pose, block.pose, block.static.pivot)
    return x - point[0], y - point[1]
