"""Chooses where fighters start. A platform game has one hero and an arena needs two, so a spawn is often added."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.runtime.points import Point, distance

# How far a spawn is kept from the end of its surface.
_EDGE_MARGIN_MM = 750
# How far into the ground a marker may have been drawn.
_MAX_MARKER_DEPTH_MM = 600
# If the map has no marker, the first spawn goes on one of this many of the widest surfaces.
_WIDEST_SURFACES_TRIED = 8

# Returns the navigation graph of the map when it has these spawns.
GraphBuilder = Callable[[Sequence[Point]], Graph]


class Spawns(NamedTuple):
    """The spawns of a draft."""

    points: list[Point]
    # How many of the points come from the map's markers.
    marked_count: int
    # The firm ground that fighters can reach from the marked spawns, or from the first spawn if none is marked.
    reachable_ground: list[Surface]


def place_spawns(markers: Sequence[Point], build_graph: GraphBuilder) -> Spawns:
    """Put the markers down on the ground, drop those that overlap, and add spawns if there are too few."""
    # Any spawn will do for this graph, because only its surfaces and its fighter are used.
    bare_graph = build_graph([(0, 0)])
    roomy_surfaces = _keep_roomy(bare_graph.surfaces, bare_graph)
    if not roomy_surfaces:
        return Spawns(list(markers) or [(0, 0)], len(markers), [])

    points: list[Point] = []
    for marker in markers:
        spot = _put_on_ground(marker, roomy_surfaces)
        if _is_free(spot, points, bare_graph):
            points.append(spot)
    marked_count = len(points)
    if not points:
        points.append(_find_best_connected_spot(_without_roof(roomy_surfaces), build_graph))

    graph = build_graph(points)
    _add_missing_spawns(points, graph, roomy_surfaces)
    reachable_ground = [surface for surface in graph.reachable if surface.is_fixed_ground]
    return Spawns(points, marked_count, reachable_ground)


def _add_missing_spawns(points: list[Point], graph: Graph, roomy_surfaces: Sequence[Surface]) -> None:
    """Add to `points` until the map has enough spawns, or has no room for more.

    A new spawn goes as far from the others as it can, on ground that leads to them. If that ground has no room,
    it goes on the nearest other ground, so that the gate says what separates the two.
    """

    def distance_to_nearest_spawn(spot: Point) -> int:
        return min(distance(spot, point) for point in points)

    connected_spots = _end_spots(_keep_roomy(graph.leading_to(graph.starts.values()), graph))
    all_spots = _end_spots(roomy_surfaces)
    while len(points) < graph.model.limits["fewestSpawns"]:
        free_spots = [spot for spot in connected_spots if _is_free(spot, points, graph)]
        if free_spots:
            points.append(max(free_spots, key=distance_to_nearest_spawn))
            continue
        free_spots = [spot for spot in all_spots if _is_free(spot, points, graph)]
        if not free_spots:
            return
        points.append(min(free_spots, key=distance_to_nearest_spawn))


def _is_free(spot: Point, spawns: Iterable[Point], graph: Graph) -> bool:
    """Return whether a fighter at the spot would overlap no fighter at one of the spawns."""
    fighter = graph.model.fighter
    body = fighter.box(*spot)
    return not any(body.overlaps(fighter.box(*spawn)) for spawn in spawns)


def _without_roof(surfaces: Sequence[Surface]) -> Sequence[Surface]:
    """Leave out the highest surfaces if one of them covers all the lower ones, as a roof does."""
    top_y = max(surface.y for surface in surfaces)
    lower = [surface for surface in surfaces if surface.y < top_y]
    if not lower:
        return surfaces
    left = min(surface.x0 for surface in lower)
    right = max(surface.x1 for surface in lower)
    for surface in surfaces:
        if surface.y == top_y and surface.x0 <= left and right <= surface.x1:
            return lower
    return surfaces


def _find_best_connected_spot(surfaces: Sequence[Surface], build_graph: GraphBuilder) -> Point:
    """Return a spot on the wide surface from which a fighter can visit the most ground and come back.

    Width alone would mislead, because the widest ground may be an island, or the bottom of a pit.
    """
    widest = nlargest(_WIDEST_SURFACES_TRIED, surfaces, key=lambda surface: surface.x1 - surface.x0)
    graph = build_graph([_left_spot(surface) for surface in widest])

    def round_trip_ground_length(start: Surface) -> int:
        length = 0
        for surface in graph.reached_from([start]).keys() & graph.leading_to([start]).keys():
            if surface.is_fixed_ground:
                left, right = surface.underfoot
                length += right - left
        return length

    return _left_spot(max(graph.starts.values(), key=round_trip_ground_length))


def _keep_roomy(surfaces: Iterable[Surface], graph: Graph) -> list[Surface]:
    """Return the surfaces that are firm, and at least as wide as two fighters."""
    min_width = 4 * graph.model.fighter.half_width
    return [
        surface for surface in surfaces if surface.is_fixed_ground and surface.x1 - surface.x0 >= min_width
    ]


def _spawn_range(surface: Surface) -> tuple[int, int]:
    """Return the lowest and the highest x at which a spawn may stand on a surface."""
    margin = min(_EDGE_MARGIN_MM, (surface.x1 - surface.x0) // 2)
    return surface.x0 + margin, surface.x1 - margin


def _left_spot(surface: Surface) -> Point:
    """Return the leftmost place for a spawn on a surface."""
    left, _ = _spawn_range(surface)
    return left, surface.y


def _end_spots(surfaces: Iterable[Surface]) -> list[Point]:
    """Return the leftmost and the rightmost place for a spawn on each surface."""
    spots = []
    for surface in surfaces:
        left, right = _spawn_range(surface)
        spots.append((left, surface.y))
        spots.append((right, surface.y))
    return spots


def _put_on_ground(marker: Point, surfaces: Sequence[Surface]) -> Point:
    """Return the spot on the highest surface under the marker. If none is under it, return the nearest spot."""
    x, y = marker
    under = []
    for surface in surfaces:
        if surface.x0 <= x <= surface.x1 and surface.y <= y + _MAX_MARKER_DEPTH_MM:
            under.append(surface)
    if under:
        return _spot_nearest_to_x(max(under, key=lambda surface: surface.y), x)
    spots = [_spot_nearest_to_x(surface, x) for surface in surfaces]
    return min(spots, key=lambda spot: distance(spot, marker))


def _spot_nearest_to_x(surface: Surface, x: int) -> Point:
    left, right = _spawn_range(surface)
    return clamp(x, left, right), surface.y
