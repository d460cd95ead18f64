"""Everywhere that a part can be over a match, as a row of stops."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.step_budget import Budget
from packs.base.trig import HALF_TURN, TURN
from packs.runtime.maps.geometry import REST, Box, Pose, bounds_of
from packs.runtime.maps.mechanisms.movers import drop_distance, slide_end, waypoints
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

_STRIDE = 1500
_STOPS_A_TURN = 12
_FINE_STEPS = 16
# An updraft weaker than this only slows a fall.
_LIFTING = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class MoverPositions:
    """`rides` holds (from, to) for stops that follow each other. One that is not `constant` comes and goes."""

    block: StaticBlock
    prospect: PossibleStates
    stops: Sequence[Pose]
    rides: Sequence[tuple[int, int]]
    constant: bool

    @property
    def fixed(self) -> bool:
        return self.constant and len(self.stops) == 1

    @property
    def steady(self) -> bool:
        """Whether it is on from start to end."""
        return not (self.prospect.unpowered or self.block.cycles)

    @cached_property
    def next_stops(self) -> Sequence[Sequence[int]]:
        """`rides`, by the stop that each leaves."""
        found: list[list[int]] = [[] for _ in self.stops]
        for start, end in self.rides:
            found[start].append(end)
        return found

    @property
    def lifts(self) -> bool:
        force = self.block.slots.get("force")
        return bool(force and force["pushY"] >= _LIFTING and self.prospect.powered)

    @cached_property
    def wind(self) -> int:
        """The sideways push of a force that never drops."""
        return int(self.block.slots["force"]["pushX"]) if self.steady else 0

    @cached_property
    def forms(self) -> list[Shape]:
        return [self.block.shape_at(pose) for pose in self.stops]

    @cached_property
    def core(self) -> Shape:
        """The space that it never leaves."""
        if not self.constant or not self.stops:
            return Shape()
        if self.fixed or self.block.motion == "rise":
            return self.forms[0]
        x0s, y0s, x1s, y1s = zip(*(form.bounds for form in self.forms), strict=True)
        box = Box(max(x0s), max(y0s), min(x1s), min(y1s))
        boxes = all(form.outlines == (form.bounds.outline,) for form in self.forms)
        return Shape((box.outline,)) if boxes and box.x0 < box.x1 and box.y0 < box.y1 else Shape()

    @cached_property
    def bounds(self) -> Box:
        """Of all its stops."""
        return bounds_of(form.bounds.outline for form in self.forms)

    @cached_property
    def reach(self) -> Box:
        """Something that turns bulges out of its bounds between stops."""
        bounds, turns = self.bounds, self.block.motion == "tilt" or any(pose.angle for pose in self.stops)
        return bounds.grown(max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0) // 2 * turns)

    def sweeps(self, box: Box, budget: Budget) -> bool:
        """Whether it ever overlaps a box, at a stop or on the way between two."""
        if not self.reach.overlaps(box):
            return False
        budget.spend(len(self.rides) * _FINE_STEPS * 20)
        stops = self.stops
        poses = (
            _part_way(stops[start], _turned_near(stops[end], stops[start]), n, _FINE_STEPS)
            for start, end in self.rides
            for n in range(1, _FINE_STEPS)
        )
        return any(self.block.shape_at(pose).overlaps(box) for pose in chain(stops, poses))

    def nearest(self, pose: Pose) -> int:
        """The stop that a pose is closest to."""

        def gap(stop: int) -> int:
            dx, dy, angle, rise = self.stops[stop]
            turned = (pose.angle - angle + HALF_TURN) % TURN - HALF_TURN
            return abs(pose.dx - dx) + abs(pose.dy - dy) + abs(turned) + abs(pose.rise - rise)

        return min(range(len(self.stops)), key=gap) if len(self.stops) > 1 else 0


def travel_of(block: StaticBlock, prospect: PossibleStates, model: MapModel) -> MoverPositions:
    stops, both_ways = _stops(block, prospect, model)
    model.budget.spend(len(stops) * 20)
    rides = list(pairwise(range(len(stops))))
    if not both_ways and len(stops) > 1 and _same_place(stops[0], stops[-1]):
        stops, rides = stops[:-1], [(start, to % (len(stops) - 1)) for start, to in rides]
    backwards = [(to, start) for start, to in rides]
    if both_ways or prospect.backwards:
        rides = rides + backwards if both_ways or prospect.forwards else backwards
    smashes = "break" in block.slots and (block.slots["break"]["health"] or prospect.told_to_break)
    fades = block.vanishes and prospect.powered
    constant = not (smashes or fades or block.motion == "drop")
    return MoverPositions(block=block, prospect=prospect, stops=stops, rides=rides, constant=constant)


def _stops(block: StaticBlock, prospect: PossibleStates, model: MapModel) -> tuple[list[Pose], bool]:
    """The stops in order, and whether it also passes them backwards without being reversed."""
    motion = block.motion
    if motion in (None, "tilt"):
        return [REST], False
    slots = block.slots[motion]
    if not prospect.powered:
        return [RunningBlock(block, model.definition).pose if motion in ("spin", "swing") else REST], False
    if motion == "path":
        corners = [Pose(*point) for point in waypoints(slots)]
        if slots["repeat"] == "once" and not prospect.forwards:
            return [REST], False
        if (
            slots["repeat"] == "once"
            and not (prospect.unpowered or prospect.backwards)
            and "body" in block.slots
        ):
            # It sets off as the match opens, so only where it ends up can be relied on.
            return corners[-1:], False
        corners += [REST] if slots["repeat"] == "loop" and corners[-1] != REST else []
        return _filled(corners), slots["repeat"] == "back-and-forth"
    if motion == "spin":
        whole = TURN * ((slots["speed"] > 0) - (slots["speed"] < 0))
        return _filled([Pose(), Pose(angle=whole)] if whole else [Pose(angle=slots["angle"])]), False
    if motion == "swing":
        return _filled([Pose(angle=-slots["arc"]), REST, Pose(angle=slots["arc"])]), True
    if motion == "slide":
        comes_back = prospect.unpowered or block.cycles
        return _filled([REST, slide_end(block)] if comes_back else [slide_end(block)]), True
    if motion == "rise":
        return [REST, Pose(rise=max(slots["to"] - block.shape.bounds.y1, 0))], True
    return _filled([REST, Pose(dy=-drop_distance(block, model.definition))]), False


def _filled(corners: Sequence[Pose]) -> list[Pose]:
    """With stops put in between, so that none is far from the next."""
    stops = [corners[0]]
    for start, end in pairwise(corners):
        count = max(
            -(-distance(start[:2], end[:2]) // _STRIDE),
            -(-abs(end.angle - start.angle) * _STOPS_A_TURN // TURN),
        )
        stops += (_part_way(start, end, n, count) for n in range(1, count + 1))
    return stops


def _part_way(start: Pose, end: Pose, part: int, whole: int) -> Pose:
    return Pose(*(a + (b - a) * part // whole for a, b in zip(start, end, strict=True)))


def _turned_near(pose: Pose, other: Pose) -> Pose:
    """The same pose, with its angle within half a turn of the other's."""
    return pose._replace(angle=other.angle + (pose.angle - other.angle + HALF_TURN) % TURN - HALF_TURN)


def _same_place(a: Pose, b: Pose) -> bool:
    return a[:2] == b[:2] and (a.angle - b.angle) % TURN == 0
