"""The ways to leave one surface."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from packs.analysis.intervals import Span, within, without
from packs.analysis.navigation.jumps import Flight, Path, Takeoff
from packs.analysis.navigation.mover_timetable import Timetable
from packs.analysis.navigation.surfaces import Surface, Terrain
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

Move = Literal["walk", "jump", "drop", "climb", "swim", "float", "ride", "bounce", "portal", "zip"]
# What a ride is reckoned to take for each stop, waiting included.
_RIDE_TICKS = 45
# How far the top of a turning part may move between two stops and still carry a fighter.
_SWAY = 2000
# How far a fall is followed when one from just above covers the rest of it, in heights of a jump.
_OWN_FALL = 4


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    source: Surface
    target: Surface
    move: Move
    path: Path

    @property
    def start(self) -> int:
        return self.path[0][1]

    @property
    def end(self) -> int:
        return self.path[-1][1]

    @property
    def ticks(self) -> int:
        return self.path[-1][0]


@dataclass(frozen=True, slots=True)
class Ways:
    """`touches` holds what a fighter on the surface, or in the air from it, can touch."""

    links: tuple[Link, ...]
    touches: tuple[StaticBlock, ...]
    leaves_frame: bool


class Linker:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.fighter = terrain, terrain.fighter
        self.timetable = Timetable(terrain.model)
        self._passages: dict[Surface, list[Surface]] = {}
        for source, target in terrain.passages:
            self._passages.setdefault(source, []).append(target)

    def ways_from(self, source: Surface) -> Ways:
        flight = Flight(self.terrain)
        links: dict[Surface, Link] = {}
        for link in (
            *self._through(source),
            *self._rides(source),
            *self._walks(source),
            *self._flights(source, flight),
        ):
            target = link.target
            another_stop = target.travel is source.travel and target.stop != source.stop
            if target is source or target in links or (another_stop and link.move != "ride"):
                continue
            if self.timetable.meet(source, target, link.ticks):
                links[target] = link
        standing = (block for box, block in self.terrain.touchable.within(source.box) if box.y0 < source.y)
        touches = dict.fromkeys(standing) | flight.touched
        return Ways(tuple(links.values()), tuple(touches), flight.leaves_frame)

    def _through(self, source: Surface) -> Iterator[Link]:
        slots = source.block.slots
        for target in self._passages.get(source, ()):
            move: Move = "climb" if "climb" in slots else "zip" if slots["teleport"]["speed"] else "portal"
            speed = slots["climb" if move == "climb" else "teleport"]["speed"]
            start = (source.x0 + source.x1) // 2, source.y
            yield Link(source, target, move, _straight(start, (target.x0, target.y), speed))

    def _rides(self, source: Surface) -> Iterator[Link]:
        travel = source.travel
        for stop in travel.next_stops[source.stop] if source.footing == "ground" else ():
            now, then = travel.stops[source.stop], travel.stops[stop]
            dx, y, sway = then.dx - now.dx, source.y + then.dy - now.dy, _SWAY * (now.angle != then.angle)
            for target in self.terrain.footholds.within(
                Box(source.x0 + dx, y - sway, source.x1 + dx, y + sway)
            ):
                if target.travel is travel and target.stop == stop:
                    x = (max(source.x0, target.x0 - dx) + min(source.x1, target.x1 - dx)) // 2
                    swept = Box(
                        min(x, x + dx), min(source.y, target.y), max(x, x + dx), max(source.y, target.y)
                    )
                    if all(each.block is travel.block for each in self.terrain.in_the_way(swept)):
                        yield Link(
                            source, target, "ride", ((0, x, source.y), (_RIDE_TICKS, x + dx, target.y))
                        )

    def _walks(self, source: Surface) -> Iterator[Link]:
        if "launch" in source.block.slots:
            return
        step = self.fighter.step
        for target in self.terrain.footholds.within(
            Box(source.x0, source.y - step, source.x1, source.y + step)
        ):
            if target.y <= source.y or "steep" not in (source.footing, target.footing):
                x = (max(source.x0, target.x0) + min(source.x1, target.x1)) // 2
                yield Link(source, target, "walk", ((0, x, source.y), (0, x, target.y)))

    def _flights(self, source: Surface, flight: Flight) -> Iterator[Link]:
        lowest = source.y - _OWN_FALL * self.fighter.jump_height
        outdone = self._is_outdone(source, lowest)
        for move, takeoff in self._takeoffs(source):
            for target, path in flight.landings(replace(takeoff, lowest=lowest) if outdone else takeoff):
                yield _by_hand(source, target, path) or Link(source, target, move, path)

    def _is_outdone(self, source: Surface, lowest: int) -> bool:
        """Whether a jump from the next rung or stop up gets to all below `lowest` that one from here does.

        It does where nothing begins or ends in between, so a tall ladder costs one long fall, not one a rung.
        """
        travel, terrain, jump = source.travel, self.terrain, self.fighter.jump_height
        if source.firm or lowest < terrain.model.frame.y0 or "teleport" in source.block.slots:
            return False
        near = Box(source.x0, lowest, source.x1, source.y).grown(_OWN_FALL * jump)
        edges = [y for each in terrain.obstacles.within(near) for y in (each.y0, each.y1)]
        edges += (y for each in terrain.forces.within(near) for y in (each.bounds.y0, each.bounds.y1))
        return not any(lowest <= y <= source.y + 2 * jump for y in edges) and any(
            above.travel is travel
            and above.jump >= source.jump
            and above.x0 <= source.x0 <= source.x1 <= above.x1
            and (above.footing == "hold" or above.stop in travel.next_stops[source.stop])
            for above in terrain.footholds.within(Box(source.x0, source.y + 1, source.x1, source.y + jump))
        )

    def _takeoffs(self, source: Surface) -> Iterator[tuple[Move, Takeoff]]:
        slots, whole = source.block.slots, [(source.x0, source.x1)]
        if "launch" in slots:
            yield "bounce", Takeoff(whole, source.y, slots["launch"]["height"], slots["launch"]["pushX"])
            return
        crumbles = "break" in slots and slots["break"]["after"] is not None
        yield "drop", Takeoff(whole, source.y, through=source.block if crumbles else None)
        if source.jump:
            yield from (("jump", takeoff) for takeoff in self._jumps(source, whole))

    def _jumps(self, source: Surface, usual: list[Span]) -> Iterator[Takeoff]:
        for travel in self.terrain.forces.within(source.box):
            field, gravity = travel.forms[0].bounds, travel.block.slots["force"]["gravity"]
            spans = within([(source.x0, source.x1)], field.x0, field.x1)
            if gravity < PLAIN_ONE:
                yield Takeoff(
                    spans, source.y, _rise_in(field.y1 - source.y, gravity, source.jump), inside=field
                )
            elif gravity > PLAIN_ONE and travel.steady:
                yield Takeoff(spans, source.y, _rise_in(field.y1 - source.y, gravity, source.jump))
                usual = without(usual, [(field.x0 - 1, field.x1 + 1)])
        if usual:
            yield from (Takeoff(usual, source.y, rise) for rise in (source.jump, *self._hops(source)))

    def _hops(self, source: Surface) -> list[int]:
        """A lower jump gets further than a full one only by keeping under a hazard."""
        if self.fighter.shortest_jump >= source.jump:
            return []
        near = self.terrain.obstacles.within(source.box.grown(source.jump))
        rises = {each.y0 - source.y for each in near if each.deadly}
        return sorted(rise for rise in rises if self.fighter.shortest_jump <= rise < source.jump)


def _rise_in(depth: int, gravity: int, usual: int) -> int:
    """How high a jump goes that begins under so much of a field."""
    used = depth * gravity // PLAIN_ONE
    return usual * PLAIN_ONE // max(gravity, 1) if used >= usual else depth + usual - used


def _by_hand(source: Surface, target: Surface, path: Path) -> Link | None:
    """A flight that goes straight up or down inside something that can be held is made as a climb."""
    x = path[0][1]
    for hold in (source, target):
        if hold.footing != "hold" or "teleport" in hold.block.slots or any(point[1] != x for point in path):
            continue
        slots, bounds = hold.block.slots, hold.travel.forms[-1].bounds
        if all(clamp(y, bounds.y0, bounds.y1) == y for y in (source.y, target.y)):
            if "climb" in slots:
                move: Move = "swim" if slots["climb"]["swim"] else "climb"
                return Link(
                    source, target, move, _straight((x, source.y), (x, target.y), slots["climb"]["speed"])
                )
            if target.y > source.y:
                return Link(
                    source, target, "float", _straight((x, source.y), (x, target.y), slots["force"]["pushY"])
                )
    return None


def _straight(start: Point, end: Point, speed: int | None) -> Path:
    ticks = distance(start, end) * TICKS_PER_SECOND // speed if speed else 0
    return (0, *start), (max(ticks, 1), *end)
