"""Ways round what the navigation graph looks through, such as a shut door or the sweep of a wheel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packs.analysis.navigation.graph import Graph, Spot
from packs.analysis.navigation.links import Link, LinkFinder
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.shortest_paths import ShortestPaths
from packs.runtime.maps.geometry import Box

# A surface, and which stretch of it between barriers, counted from the left.
_Stretch = tuple[Surface, int]
# How far from a barrier a take-off beside it keeps.
_CLEARANCE = 100
# It bounds the work that bots add to a map's own.
_MAX_STRETCHES = 200


class Takeoffs:
    """Finds the links from part of a surface, on demand. The graph has only one link between two surfaces."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._link_finder = LinkFinder(graph.surface_map)
        self._links: dict[tuple[Surface, int, int], list[Link]] = {}

    def beside(self, surface: Surface, box: Box) -> Iterator[Link]:
        """Yield the links from the ground to the left and the right of something that is on, over or under it."""
        if not surface.is_fixed_ground:
            return
        contact = self.graph.model.fighter.contact(box)
        left = (surface.x0, contact.x0 - _CLEARANCE)
        right = (contact.x1 + _CLEARANCE, surface.x1)
        for x0, x1 in (left, right):
            if surface.x0 <= x0 <= x1 <= surface.x1:
                yield from self._links_from(surface, x0, x1)

    def _links_from(self, surface: Surface, x0: int, x1: int) -> list[Link]:
        key = (surface, x0, x1)
        if key not in self._links and len(self._links) < _MAX_STRETCHES:
            links = self._link_finder.ways_from(replace(surface, x0=x0, x1=x1)).links
            self._links[key] = [replace(link, source=surface) for link in links]
        return self._links.get(key, [])


class Detours:
    """The quickest ways from one spot that keep to fixed ground, and out of some boxes."""

    def __init__(self, takeoffs: Takeoffs, start: Spot, barriers: Sequence[Box]) -> None:
        graph = takeoffs.graph
        self._fighter = graph.model.fighter
        self._barriers = barriers
        self._ways: dict[_Stretch, tuple[Link, ...]] = {}
        search: ShortestPaths[tuple[Spot, tuple[Link, ...]]] = ShortestPaths()
        if start[0] in graph.ways:
            search.add(0, self._stretch(*start), (start, ()))
        for ticks, ((surface, x), way) in search:
            stretch = self._stretch(surface, x)
            self._ways[stretch] = way
            links = list(graph.ways[surface].links)
            for box in barriers:
                links.extend(takeoffs.beside(surface, box))
            for link in links:
                if link.target in graph.ways and self._can_take(link, stretch):
                    arrival = ticks + graph.ticks_to_run(x, link.start) + link.ticks
                    end = (link.target, link.end)
                    search.add(arrival, self._stretch(*end), (end, (*way, link)))

    def to(self, goal: Spot) -> tuple[Link, ...] | None:
        """Return the links to a goal: none if it is a clear run away, and None if it is shut off."""
        surface, x = goal
        if not self._has_room(x, surface.y):
            return None
        return self._ways.get(self._stretch(surface, x))

    def _stretch(self, surface: Surface, x: int) -> _Stretch:
        """Return the stretch of a surface that an x is in."""
        barriers_to_the_left = 0
        for box in self._barriers:
            middle_x, _ = box.middle
            if middle_x < x and self._fighter.above_knees(middle_x, surface.y).overlaps(box):
                barriers_to_the_left += 1
        return surface, barriers_to_the_left

    def _can_take(self, link: Link, stretch: _Stretch) -> bool:
        """Return whether a link leaves this stretch, and keeps clear of the barriers on its way to fixed ground."""
        if not link.target.positions.is_fixed or link.target is link.source:
            return False
        if self._stretch(link.source, link.start) != stretch:
            return False
        return all(self._has_room(x, y) for _, x, y in link.path)

    def _has_room(self, x: int, y: int) -> bool:
        body = self._fighter.above_knees(x, y)
        return not any(body.overlaps(box) for box in self._barriers)
