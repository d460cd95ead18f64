"""Everywhere that a block can be during a match.

A block's motion is cut into a list of stops. A stop is one pose, and no stop is far from the next. A block that never
moves has one stop.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.rounding import ceil_div
from packs.analysis.step_budget import Budget
from packs.base.fixed import sign
from packs.base.trig import HALF_TURN, TURN
from packs.runtime.fighters.forces import LIFTING_SPEED
from packs.runtime.maps.geometry import REST, Box, Pose, bounds_of
from packs.runtime.maps.mechanisms.movers import drop_distance, slide_end, waypoints
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

_MAX_DISTANCE_BETWEEN_STOPS = 1500
_STOPS_PER_TURN = 12
# How many poses stand for the way from one stop to the next, in a test for overlap.
_POSES_PER_RIDE = 16
_STEPS_PER_POSE = 20


class Ride(NamedTuple):
    """A block's move from one stop straight to another. Each is an index into its stops."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True, eq=False)
class MoverPositions:
    """The stops that one block can be at, and the rides between them."""

    block: StaticBlock
    states: PossibleStates
    stops: Sequence[Pose]
    rides: Sequence[Ride]
    # False for a block that can break, phase out or drop away.
    is_always_present: bool

    @property
    def is_fixed(self) -> bool:
        """Whether the block is in one place for the whole match."""
        return self.is_always_present and len(self.stops) == 1

    @property
    def is_always_on(self) -> bool:
        """Whether the block is on from the start of the match to its end."""
        return not (self.states.can_be_off or self.block.cycles)

    @property
    def is_updraft(self) -> bool:
        """Whether the block is a force that can lift a fighter."""
        if "force" not in self.block.slots:
            return False
        return self.block.slots["force"]["pushY"] >= LIFTING_SPEED and self.states.can_be_on

    @cached_property
    def steady_wind(self) -> int:
        """The sideways push of a force, or 0 if the force is not always on."""
        if not self.is_always_on:
            return 0
        return int(self.block.slots["force"]["pushX"])

    @cached_property
    def next_stops(self) -> Sequence[Sequence[int]]:
        """For each stop, the stops that the block can go to next."""
        next_stops: list[list[int]] = [[] for _ in self.stops]
        for start, end in self.rides:
            next_stops[start].append(end)
        return next_stops

    @cached_property
    def shapes(self) -> list[Shape]:
        """The block's shape at each stop."""
        return [self.block.shape_at(pose) for pose in self.stops]

    @cached_property
    def always_covered(self) -> Shape:
        """The space that the block never leaves. Of a block that moves, it is known only for an upright box."""
        if not self.is_always_present or not self.stops:
            return Shape()
        if self.is_fixed or self.block.motion == "rise":
            return self.shapes[0]
        common = self.shapes[0].bounds
        for shape in self.shapes:
            box = shape.bounds
            if shape.outlines != (box.outline,):
                return Shape()
            common = Box(
                max(common.x0, box.x0), max(common.y0, box.y0), min(common.x1, box.x1), min(common.y1, box.y1)
            )
        if common.width <= 0 or common.height <= 0:
            return Shape()
        return Shape((common.outline,))

    @cached_property
    def bounds(self) -> Box:
        """The box that holds the block at all of its stops."""
        return bounds_of(shape.bounds.outline for shape in self.shapes)

    @cached_property
    def swept_bounds(self) -> Box:
        """The box that holds the block between its stops too. A block that turns sticks out of `bounds` there."""
        turns = self.block.motion == "tilt" or any(pose.angle for pose in self.stops)
        if not turns:
            return self.bounds
        return self.bounds.grown(max(self.bounds.width, self.bounds.height) // 2)

    def ever_overlaps(self, box: Box, budget: Budget) -> bool:
        """Return whether the block ever overlaps a box, at a stop or on the way between two."""
        if not self.swept_bounds.overlaps(box):
            return False
        budget.spend(len(self.rides) * _POSES_PER_RIDE * _STEPS_PER_POSE)
        return any(self.block.shape_at(pose).overlaps(box) for pose in self._poses_on_the_way())

    def nearest_stop(self, pose: Pose) -> int:
        """Return the index of the stop that is closest to a pose."""
        if len(self.stops) <= 1:
            return 0

        def difference(stop: int) -> int:
            dx, dy, angle, rise = self.stops[stop]
            turn = _shortest_turn(angle, pose.angle)
            return abs(pose.dx - dx) + abs(pose.dy - dy) + abs(turn) + abs(pose.rise - rise)

        return min(range(len(self.stops)), key=difference)

    def _poses_on_the_way(self) -> Iterator[Pose]:
        """Yield every stop, and then poses close together along every ride."""
        yield from self.stops
        for ride in self.rides:
            start = self.stops[ride.start]
            end = self.stops[ride.end]
            end = end._replace(angle=start.angle + _shortest_turn(start.angle, end.angle))
            for step in range(1, _POSES_PER_RIDE):
                yield _pose_between(start, end, step, _POSES_PER_RIDE)


class _Track(NamedTuple):
    """A block's stops, in the order in which it passes them."""

    stops: list[Pose]
    # Whether it also passes them backwards, without being reversed by a signal.
    goes_back_and_forth: bool = False


def find_positions(block: StaticBlock, states: PossibleStates, model: MapModel) -> MoverPositions:
    """Return everywhere that a block can be, given the states that it can be in."""
    stops, goes_back_and_forth = _find_track(block, states, model)
    model.budget.spend(len(stops) * _STEPS_PER_POSE)

    forwards = [Ride(start, end) for start, end in pairwise(range(len(stops)))]
    is_loop = not goes_back_and_forth and len(stops) > 1 and _is_same_place(stops[0], stops[-1])
    if is_loop:
        # The last stop is the first one again.
        stops = stops[:-1]
        forwards[-1] = Ride(forwards[-1].start, 0)
    backwards = [Ride(end, start) for start, end in forwards]

    if goes_back_and_forth or states.can_go_both_ways:
        rides = forwards + backwards
    elif states.can_go_backwards:
        rides = backwards
    else:
        rides = forwards
    is_always_present = not _can_go_away(block, states)
    return MoverPositions(
        block=block, states=states, stops=stops, rides=rides, is_always_present=is_always_present
    )


def _can_go_away(block: StaticBlock, states: PossibleStates) -> bool:
    """Return whether a block can be broken, can phase out, or drops away."""
    if "break" in block.slots and (block.slots["break"]["health"] or states.can_break_by_signal):
        return True
    if block.vanishes and states.can_be_on:
        return True
    return block.motion == "drop"


def _find_track(block: StaticBlock, states: PossibleStates, model: MapModel) -> _Track:
    """Return the stops that a block's motion takes it through."""
    motion = block.motion
    if motion in (None, "tilt"):
        return _Track([REST])
    if not states.can_be_on:
        if motion in ("spin", "swing"):
            starting_pose = RunningBlock(block, model.definition).pose
            return _Track([starting_pose])
        return _Track([REST])

    slots = block.slots[motion]
    if motion == "path":
        return _path_track(block, states)
    if motion == "spin":
        if not slots["speed"]:
            return _Track([Pose(angle=slots["angle"])])
        whole_turn = Pose(angle=TURN * sign(slots["speed"]))
        return _Track(_stops_along([REST, whole_turn]))
    if motion == "swing":
        corners = [Pose(angle=-slots["arc"]), REST, Pose(angle=slots["arc"])]
        return _Track(_stops_along(corners), goes_back_and_forth=True)
    if motion == "slide":
        corners = [slide_end(block)]
        if states.can_be_off or block.cycles:
            corners.insert(0, REST)
        return _Track(_stops_along(corners), goes_back_and_forth=True)
    if motion == "rise":
        full_rise = max(slots["to"] - block.shape.bounds.y1, 0)
        return _Track([REST, Pose(rise=full_rise)], goes_back_and_forth=True)
    dropped = Pose(dy=-drop_distance(block, model.definition))
    return _Track(_stops_along([REST, dropped]))


def _path_track(block: StaticBlock, states: PossibleStates) -> _Track:
    """Return the stops of a block that follows a path and can have power."""
    slots = block.slots["path"]
    corners = [Pose(*point) for point in waypoints(slots)]
    if slots["repeat"] == "once":
        if not states.can_go_forwards:
            return _Track([REST])
        if "body" in block.slots and not (states.can_be_off or states.can_go_backwards):
            # It sets off as the match opens, so only the place where it ends can be relied on.
            return _Track(corners[-1:])
    if slots["repeat"] == "loop" and corners[-1] != REST:
        corners.append(REST)
    return _Track(_stops_along(corners), goes_back_and_forth=slots["repeat"] == "back-and-forth")


def _stops_along(corners: Sequence[Pose]) -> list[Pose]:
    """Return the corners with stops put in between, so that no stop is far from the next."""
    stops = [corners[0]]
    for start, end in pairwise(corners):
        length = distance((start.dx, start.dy), (end.dx, end.dy))
        count_for_length = ceil_div(length, _MAX_DISTANCE_BETWEEN_STOPS)
        count_for_turn = ceil_div(abs(end.angle - start.angle) * _STOPS_PER_TURN, TURN)
        count = max(count_for_length, count_for_turn)
        for step in range(1, count + 1):
            stops.append(_pose_between(start, end, step, count))
    return stops


def _pose_between(start: Pose, end: Pose, step: int, steps: int) -> Pose:
    """Return the pose that is `step` of `steps` of the way from one pose to another."""
    return Pose(
        dx=start.dx + (end.dx - start.dx) * step // steps,
        dy=start.dy + (end.dy - start.dy) * step // steps,
        angle=start.angle + (end.angle - start.angle) * step // steps,
        rise=start.rise + (end.rise - start.rise) * step // steps,
    )


def _shortest_turn(start_angle: int, end_angle: int) -> int:
    """Return the turn from one angle to another, which is at most half a turn either way."""
    return (end_angle - start_angle + HALF_TURN) % TURN - HALF_TURN


def _is_same_place(a: Pose, b: Pose) -> bool:
    """Return whether two poses have the same offset and point the same way."""
    return a.dx == b.dx and a.dy == b.dy and (a.angle - b.angle) % TURN == 0
