"""Where fighters start. A platform game has one hero and an arena needs two, so one is often made up."""

from collections.abc import Callable, Sequence

from packs.base.fixed import clamp
from packs.sim.maps.navigation import Graph
from packs.sim.maps.terrain import Surface
from packs.sim.plane import Point, distance

# How far from the end of its ground a spawn is put, and how far into the ground a marker may have been drawn.
_INSET, _SUNK = 750, 600


def placed(markers: Sequence[Point], explore: Callable[[Sequence[Point]], Graph]) -> list[Point]:
    """The markers, put down on the ground, and more if they are too few.

    `explore` gives the navigation graph of the map with these spawns.
    """
    surfaces = [surface for surface in explore([(0, 0)]).surfaces if surface.firm]
    roomy = [surface for surface in surfaces if surface.x1 - surface.x0 >= 2 * _INSET]
    if not roomy:
        return list(markers) or [(0, 0)]
    spawns = list(dict.fromkeys(_put_down(marker, roomy) for marker in markers))
    spawns = spawns or [_ends(max(roomy, key=lambda surface: surface.x1 - surface.x0))[0]]
    graph = explore(spawns)
    connected = graph.leading_to(graph.starts.values())
    spots = [
        spot
        for surface in connected
        if surface.firm and surface.x1 - surface.x0 >= 2 * _INSET
        for spot in _ends(surface)
    ]
    while spots and len(spawns) < graph.layout.limits["fewestSpawns"]:
        spawns.append(max(spots, key=lambda spot: min(distance(spot, spawn) for spawn in spawns)))
    return spawns


def _ends(surface: Surface) -> tuple[Point, Point]:
    return (surface.x0 + _INSET, surface.y), (surface.x1 - _INSET, surface.y)


def _put_down(marker: Point, surfaces: Sequence[Surface]) -> Point:
    x, y = marker
    under = [surface for surface in surfaces if surface.x0 <= x <= surface.x1 and surface.y <= y + _SUNK]
    choices = [max(under, key=lambda surface: surface.y)] if under else surfaces
    spots = ((clamp(x, each.x0 + _INSET, each.x1 - _INSET), each.y) for each in choices)
    return min(spots, key=lambda spot: distance(spot, marker))
