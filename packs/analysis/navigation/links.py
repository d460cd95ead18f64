"""The ways to leave one surface."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from packs.analysis.block_facts import crumbles
from packs.analysis.intervals import clip, subtract
from packs.analysis.navigation.jump_search import JumpSearch, Path, Takeoff
from packs.analysis.navigation.jumps import jump_height_in_field
from packs.analysis.navigation.mover_timetable import Timetable
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.analysis.navigation.surfaces import Surface
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

Move = Literal["walk", "jump", "drop", "climb", "swim", "float", "ride", "bounce", "portal", "zip"]
# The time that a ride from one stop to the next is taken to need, waiting included.
_RIDE_TICKS = 45
# How far up or down the top of a turning block may move between two stops and still carry a fighter.
_MAX_HEIGHT_CHANGE_IN_TURN = 2000
# How far a fall is followed when a fall from just above covers the rest of it, in heights of a jump.
_SHORT_FALL_JUMPS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """One move that takes a fighter from a surface to another."""

    source: Surface
    target: Surface
    move: Move
    path: Path

    @property
    def start(self) -> int:
        """The x at which it leaves the source."""
        return self.path[0][1]

    @property
    def end(self) -> int:
        """The x at which it arrives on the target."""
        return self.path[-1][1]

    @property
    def ticks(self) -> int:
        """How long it takes."""
        return self.path[-1][0]


@dataclass(frozen=True, slots=True)
class Ways:
    """All that a fighter can do from one surface."""

    links: tuple[Link, ...]
    # The blocks that it can touch, on the surface or in the air from it.
    touches: tuple[StaticBlock, ...]
    # Whether it can jump or fall out of the frame.
    leaves_frame: bool


class LinkFinder:
    """Finds the links that leave any surface of a map."""

    def __init__(self, surface_map: SurfaceMap) -> None:
        self.surface_map = surface_map
        self._fighter = surface_map.fighter
        self._timetable = Timetable(surface_map.model)

    def ways_from(self, source: Surface) -> Ways:
        """Return all that a fighter can do from a surface. Only the first link found to each target is kept."""
        search = JumpSearch(self.surface_map)
        candidates = [
            *self._passage_links(source),
            *self._ride_links(source),
            *self._walk_links(source),
            *self._air_links(source, search),
        ]
        links: dict[Surface, Link] = {}
        for link in candidates:
            if link.target not in links and self._is_usable(link):
                links[link.target] = link

        touches: dict[StaticBlock, None] = {}
        for zone in self.surface_map.touch_zones.within(source.box):
            if zone.box.y0 < source.y:
                touches[zone.block] = None
        touches.update(search.touched)
        return Ways(tuple(links.values()), tuple(touches), search.leaves_frame)

    def _is_usable(self, link: Link) -> bool:
        """Return whether a link leads to another surface, and one that can be in place when the fighter arrives."""
        source = link.source
        target = link.target
        if target is source:
            return False
        is_other_stop_of_same_block = target.positions is source.positions and target.stop != source.stop
        if is_other_stop_of_same_block and link.move != "ride":
            return False
        return self._timetable.can_meet(source, target, link.ticks)

    def _passage_links(self, source: Surface) -> Iterator[Link]:
        """Yield the links through a hatch or a portal, or along a zipline."""
        slots = source.block.slots
        for target in self.surface_map.passages.get(source, ()):
            move: Move
            if "climb" in slots:
                move = "climb"
                speed = slots["climb"]["speed"]
            elif slots["teleport"]["speed"]:
                move = "zip"
                speed = slots["teleport"]["speed"]
            else:
                move = "portal"
                speed = None
            start = ((source.x0 + source.x1) // 2, source.y)
            yield Link(source, target, move, _straight_path(start, (target.x0, target.y), speed))

    def _ride_links(self, source: Surface) -> Iterator[Link]:
        """Yield the links on which a block carries a fighter to its next stop."""
        if source.footing != "ground":
            return
        for stop in source.positions.next_stops[source.stop]:
            yield from self._ride_links_to_stop(source, stop)

    def _ride_links_to_stop(self, source: Surface, stop: int) -> Iterator[Link]:
        """Yield a ride to each surface that is under the fighter at a stop, if no other block is in the way."""
        positions = source.positions
        pose = positions.stops[source.stop]
        next_pose = positions.stops[stop]
        dx = next_pose.dx - pose.dx
        arrival = source.box.moved(dx, next_pose.dy - pose.dy)
        if next_pose.angle != pose.angle:
            arrival = arrival._replace(
                y0=arrival.y0 - _MAX_HEIGHT_CHANGE_IN_TURN, y1=arrival.y1 + _MAX_HEIGHT_CHANGE_IN_TURN
            )
        for target in self.surface_map.surface_index.within(arrival):
            if target.positions is not positions or target.stop != stop:
                continue
            start_x = source.middle_of_overlap(target.x0 - dx, target.x1 - dx)
            end_x = start_x + dx
            left, right = sorted((start_x, end_x))
            bottom, top = sorted((source.y, target.y))
            in_the_way = self.surface_map.obstacles_in(Box(left, bottom, right, top))
            if all(obstacle.block is positions.block for obstacle in in_the_way):
                path = ((0, start_x, source.y), (_RIDE_TICKS, end_x, target.y))
                yield Link(source, target, "ride", path)

    def _walk_links(self, source: Surface) -> Iterator[Link]:
        """Yield the links to surfaces that touch this one, at most a kerb higher or lower."""
        if "launch" in source.block.slots:
            return
        kerb = self._fighter.step
        within_a_kerb = Box(source.x0, source.y - kerb, source.x1, source.y + kerb)
        for target in self.surface_map.surface_index.within(within_a_kerb):
            is_steep = "steep" in (source.footing, target.footing)
            if is_steep and target.y > source.y:
                continue
            x = source.middle_of_overlap(target.x0, target.x1)
            yield Link(source, target, "walk", ((0, x, source.y), (0, x, target.y)))

    def _air_links(self, source: Surface, search: JumpSearch) -> Iterator[Link]:
        """Yield the links that a drop, a jump or a bounce from a surface makes."""
        lowest_y = source.y - _SHORT_FALL_JUMPS * self._fighter.jump_height
        is_fall_cut_short = self._is_fall_covered_from_above(source, lowest_y)
        for move, takeoff in self._takeoffs(source):
            if is_fall_cut_short:
                takeoff = replace(takeoff, lowest_y=lowest_y)
            for target, path in search.landings(takeoff):
                yield _as_climb(source, target, path) or Link(source, target, move, path)

    def _is_fall_covered_from_above(self, source: Surface, lowest_y: int) -> bool:
        """Return whether a jump from the next rung or stop up gets to all below `lowest_y` that one from here does.

        It does if no obstacle or force begins or ends in between. So a tall ladder costs one long fall, and not one
        for each rung.
        """
        if source.is_fixed_ground or "teleport" in source.block.slots:
            return False
        if lowest_y < self.surface_map.model.frame.y0:
            return False
        jump_height = self._fighter.jump_height
        nearby = Box(source.x0, lowest_y, source.x1, source.y).grown(_SHORT_FALL_JUMPS * jump_height)
        highest_y = source.y + 2 * jump_height
        if any(lowest_y <= y <= highest_y for y in self._heights_of_edges(nearby)):
            return False
        just_above = Box(source.x0, source.y + 1, source.x1, source.y + jump_height)
        surfaces_above = self.surface_map.surface_index.within(just_above)
        return any(_is_next_rung_or_stop(source, above) for above in surfaces_above)

    def _heights_of_edges(self, box: Box) -> list[int]:
        """Return the bottom and the top of each obstacle and each force in a box."""
        heights: list[int] = []
        for obstacle in self.surface_map.obstacles.within(box):
            heights += (obstacle.y0, obstacle.y1)
        for force in self.surface_map.forces.within(box):
            heights += (force.bounds.y0, force.bounds.y1)
        return heights

    def _takeoffs(self, source: Surface) -> Iterator[tuple[Move, Takeoff]]:
        """Yield each way to get into the air from a surface, with the name of its move."""
        slots = source.block.slots
        whole_surface = [(source.x0, source.x1)]
        if "launch" in slots:
            launch = slots["launch"]
            yield "bounce", Takeoff(whole_surface, source.y, launch["height"], push_x=launch["pushX"])
            return
        crumbling_block = None
        if crumbles(source.block):
            crumbling_block = source.block
        yield "drop", Takeoff(whole_surface, source.y, drops_through=crumbling_block)
        if source.jump_height:
            for takeoff in self._jump_takeoffs(source):
                yield "jump", takeoff

    def _jump_takeoffs(self, source: Surface) -> Iterator[Takeoff]:
        """Yield a jump in each gravity field on a surface, and then the jumps in the usual gravity."""
        whole_surface = [(source.x0, source.x1)]
        in_usual_gravity = whole_surface
        for force in self.surface_map.forces.within(source.box):
            field = force.shapes[0].bounds
            gravity = force.block.slots["force"]["gravity"]
            in_field = clip(whole_surface, field.x0, field.x1)
            height = jump_height_in_field(source.jump_height, gravity, depth=field.y1 - source.y)
            if gravity < PLAIN_ONE:
                yield Takeoff(in_field, source.y, height, stays_inside=field)
            elif gravity > PLAIN_ONE and force.is_always_on:
                yield Takeoff(in_field, source.y, height)
                in_usual_gravity = subtract(in_usual_gravity, [(field.x0 - 1, field.x1 + 1)])
        if in_usual_gravity:
            for height in (source.jump_height, *self._low_jump_heights(source)):
                yield Takeoff(in_usual_gravity, source.y, height)

    def _low_jump_heights(self, source: Surface) -> list[int]:
        """Return the heights of the jumps that keep just under a hazard.

        That is the only way in which a low jump gets further than a full one.
        """
        shortest_jump = self._fighter.shortest_jump
        if shortest_jump >= source.jump_height:
            return []
        heights = set()
        for obstacle in self.surface_map.obstacles.within(source.box.grown(source.jump_height)):
            height = obstacle.y0 - source.y
            if obstacle.is_deadly and shortest_jump <= height < source.jump_height:
                heights.add(height)
        return sorted(heights)


def _is_next_rung_or_stop(source: Surface, above: Surface) -> bool:
    """Return whether `above` is the same block's next rung or stop, and is as wide and as good to jump from."""
    if above.positions is not source.positions or above.jump_height < source.jump_height:
        return False
    if not above.x0 <= source.x0 <= source.x1 <= above.x1:
        return False
    return above.footing == "hold" or above.stop in source.positions.next_stops[source.stop]


def _as_climb(source: Surface, target: Surface, path: Path) -> Link | None:
    """Return a climb, a swim or a float in place of a jump that goes straight up or down inside something to hold.

    Return None for any other jump.
    """
    _, x, _ = path[0]
    for held in (source, target):
        if held.footing != "hold" or "teleport" in held.block.slots:
            continue
        if any(path_x != x for _, path_x, _ in path):
            return None
        bounds = held.positions.shapes[-1].bounds
        if not (bounds.y0 <= source.y <= bounds.y1 and bounds.y0 <= target.y <= bounds.y1):
            continue
        slots = held.block.slots
        move: Move
        if "climb" in slots:
            move = "climb"
            if slots["climb"]["swim"]:
                move = "swim"
            speed = slots["climb"]["speed"]
        elif target.y > source.y:
            move = "float"
            speed = slots["force"]["pushY"]
        else:
            continue
        return Link(source, target, move, _straight_path((x, source.y), (x, target.y), speed))
    return None


def _straight_path(start: Point, end: Point, speed: int | None) -> Path:
    """Return the path along a straight line. It takes at least one tick, and exactly one if there is no speed."""
    ticks = 1
    if speed:
        ticks = max(distance(start, end) * TICKS_PER_SECOND // speed, 1)
    return (0, *start), (ticks, *end)
