"""Where fighters start. A platform game has one hero and an arena needs two, so one is often made up."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.runtime.points import Point, distance

# How far from the end of its ground a spawn is put, and how far into the ground a marker may have been drawn.
_INSET, _SUNK = 750, 600
# With no marker, the first spawn goes on one of this many of the widest surfaces.
_TRIED = 8

# The navigation graph of the map with these spawns.
Explore = Callable[[Sequence[Point]], Graph]


class Spawns(NamedTuple):
    points: list[Point]
    # How many of them the map marks.
    marked: int
    # The ground that fighters can get to from those.
    ground: list[Surface]


def placed(markers: Sequence[Point], explore: Explore) -> Spawns:
    """The markers, put down on the ground and never inside each other, and more if they are too few."""
    bare = explore([(0, 0)])
    body = bare.model.fighter.box
    roomy = [each for each in bare.surfaces if _is_roomy(each, bare)]
    if not roomy:
        return Spawns(list(markers) or [(0, 0)], len(markers), [])
    points: list[Point] = []

    def is_free(spot: Point) -> bool:
        return not any(body(*spot).overlaps(body(*other)) for other in points)

    for marker in markers:
        points += filter(is_free, [_put_down(marker, roomy)])
    marked = len(points)
    points += [] if marked else [_best_connected(_off_the_roof(roomy), explore)]
    graph = explore(points)
    connected = _ends(each for each in graph.leading_to(graph.starts.values()) if _is_roomy(each, graph))
    # Where no connected ground has room, the gate says what parts the nearest other ground from it.
    for spots, choose in ((connected, max), (_ends(roomy), min)):
        while len(points) < graph.model.limits["fewestSpawns"] and (free := list(filter(is_free, spots))):
            points.append(choose(free, key=lambda spot: min(distance(spot, other) for other in points)))
    return Spawns(points, marked, [each for each in graph.reachable if each.firm])


def _off_the_roof(surfaces: Sequence[Surface]) -> Sequence[Surface]:
    """The highest ground is a roof if it covers all the rest."""
    top = max(each.y for each in surfaces)
    lower = [each for each in surfaces if each.y < top]
    lids = (each for each in surfaces if each.y == top)
    covered = any(all(lid.x0 <= each.x0 and each.x1 <= lid.x1 for each in lower) for lid in lids)
    return lower if lower and covered else surfaces


def _best_connected(roomy: Sequence[Surface], explore: Explore) -> Point:
    """The widest ground may be an island, or the bottom of a pit."""
    graph = explore(_ends(nlargest(_TRIED, roomy, key=lambda each: each.x1 - each.x0))[::2])

    def round_trips(start: Surface) -> int:
        return _length(graph.reached_from([start]).keys() & graph.leading_to([start]).keys())

    return _ends([max(graph.starts.values(), key=round_trips)])[0]


def _is_roomy(surface: Surface, graph: Graph) -> bool:
    return surface.firm and surface.x1 - surface.x0 >= 4 * graph.model.fighter.half_width


def _length(surfaces: Iterable[Surface]) -> int:
    return sum(each.underfoot[1] - each.underfoot[0] for each in surfaces if each.firm)


def _room(surface: Surface) -> tuple[int, int]:
    inset = min(_INSET, (surface.x1 - surface.x0) // 2)
    return surface.x0 + inset, surface.x1 - inset


def _ends(surfaces: Iterable[Surface]) -> list[Point]:
    return [(x, each.y) for each in surfaces for x in _room(each)]


def _put_down(marker: Point, surfaces: Sequence[Surface]) -> Point:
    x, y = marker
    under = [surface for surface in surfaces if surface.x0 <= x <= surface.x1 and surface.y <= y + _SUNK]
    choices = [max(under, key=lambda surface: surface.y)] if under else surfaces
    spots = ((clamp(x, *_room(each)), each.y) for each in choices)
    return min(spots, key=lambda spot: distance(spot, marker))
