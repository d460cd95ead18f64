"""Ways round what the navigation graph looks through, such as a shut door or the sweep of a wheel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from packs.analysis.navigation.graph import Graph, Spot
from packs.analysis.navigation.links import Link, LinkFinder
from packs.analysis.navigation.surfaces import Surface
from packs.runtime.maps.geometry import Box

# A surface, and which stretch of it between barriers, from the left.
_Stretch = tuple[Surface, int]
_BERTH = 100
# It bounds the work that bots add to a map's own.
_MAX_PARTS = 200


class Takeoffs:
    """The graph has one link from a surface to another. These are the links from parts of one, found on demand."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self._linker = graph, LinkFinder(graph.surface_map)
        self._found: dict[tuple[Surface, int, int], list[Link]] = {}

    def beside(self, surface: Surface, box: Box) -> Iterator[Link]:
        """From the ground to the left and the right of something that stands on it, or over or under it."""
        clear = self.graph.model.fighter.contact(box)
        for x0, x1 in ((surface.x0, clear.x0 - _BERTH), (clear.x1 + _BERTH, surface.x1)):
            if surface.is_fixed_ground and surface.x0 <= x0 <= x1 <= surface.x1:
                yield from self._from(surface, x0, x1)

    def _from(self, surface: Surface, x0: int, x1: int) -> list[Link]:
        key = surface, x0, x1
        if key not in self._found and len(self._found) < _MAX_PARTS:
            links = self._linker.ways_from(replace(surface, x0=x0, x1=x1)).links
            self._found[key] = [replace(link, source=surface) for link in links]
        return self._found.get(key, [])


class Detours:
    """The quickest ways from one spot that keep to fixed ground, and out of some boxes."""

    def __init__(self, takeoffs: Takeoffs, start: Spot, barriers: Sequence[Box]) -> None:
        graph = takeoffs.graph
        self._fighter, self._barriers = graph.model.fighter, barriers
        self._ways: dict[_Stretch, tuple[Link, ...]] = {}
        order = count(1)
        queue: list[tuple[int, int, Spot, tuple[Link, ...]]] = [(0, 0, start, ())]
        while queue:
            ticks, _, (surface, x), way = heappop(queue)
            stretch = self._stretch(surface, x)
            if stretch in self._ways or surface not in graph.ways:
                continue
            self._ways[stretch] = way
            others = (link for box in barriers for link in takeoffs.beside(surface, box))
            for link in (*graph.ways[surface].links, *others):
                if self._stretch(surface, link.start) == stretch and self._is_clear(link):
                    arrival = ticks + graph.ticks_to_run(x, link.start) + link.ticks
                    heappush(queue, (arrival, next(order), (link.target, link.end), (*way, link)))

    def to(self, goal: Spot) -> tuple[Link, ...] | None:
        """No links if it is a clear run away, and None if it is shut off."""
        surface, x = goal
        return self._ways.get(self._stretch(surface, x)) if self._has_room(x, surface.y) else None

    def _stretch(self, surface: Surface, x: int) -> _Stretch:
        passed = (box for box in self._barriers if box.middle[0] < x)
        return surface, sum(
            self._fighter.above_knees(box.middle[0], surface.y).overlaps(box) for box in passed
        )

    def _is_clear(self, link: Link) -> bool:
        if not link.target.positions.is_fixed or link.target is link.source:
            return False
        return all(self._has_room(x, y) for _, x, y in link.path)

    def _has_room(self, x: int, y: int) -> bool:
        body = self._fighter.above_knees(x, y)
        return not any(body.overlaps(box) for box in self._barriers)
