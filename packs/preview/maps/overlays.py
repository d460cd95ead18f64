"""What the gate knows, drawn over the map: where a fighter can go, and which blocks fail."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from packs.analysis.navigation.graph import Graph
from packs.preview.colours import BLACK, WHITE, fade
from packs.preview.geometry import heading, polar, rounded, scene_point
from packs.preview.lettering import text_size
from packs.preview.maps.draw_context import DANGER, GO
from packs.preview.maps.measures import metres
from packs.preview.scene import Capsule, Polygon, Shape, Stroke, Text, box, circle
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.world import World

_MOVES = {
    "jump": "#ffe14d",
    "drop": "#6fc8ff",
    "climb": "#ff9440",
    "swim": "#3ff0e8",
    "float": "#b9a8ff",
    "ride": "#ffffff",
    "bounce": "#ff5fb0",
    "portal": "#c77dff",
    "zip": "#b6ff6e",
}
_MAX_LINKS, _MAX_MARKS = 1500, 100


def navigation(graph: Graph, line: float) -> Iterator[Shape]:
    """`line` is the width of a thin line, in metres. One link of each move is drawn between two parts."""
    yield Stroke(tuple(map(scene_point, graph.model.frame.outline)), line, fade(WHITE, 0.5), closed=True)
    links = {
        (link.source.block, link.target.block, link.move, link.path[-1][1] > link.path[0][1]): link
        for link in graph.links
        if link.move in _MOVES and link.source in graph.reachable
    }
    for link in list(links.values())[:_MAX_LINKS]:
        points = tuple(point for point, _ in groupby(scene_point((x, y)) for _, x, y in link.path))
        colour = _MOVES[link.move]
        yield Stroke(points, line, colour)
        if len(points) > 1:
            back = heading(points[-1], points[-2])
            yield Polygon(
                (points[-1], *(polar(6 * line, back + side, points[-1]) for side in (-0.07, 0.07))), colour
            )
    for surface in graph.surfaces:
        if surface.footing == "ground":
            ends = scene_point((surface.x0, surface.y)), scene_point((surface.x1, surface.y))
            colour = GO if surface in graph.reachable else DANGER
            # What moves has a surface at each of several stops.
            yield Capsule(*ends, 1.3 * line, colour if surface.is_fixed_ground else fade(colour, 0.5))


def legend(graph: Graph, aspect: float) -> Iterator[Shape]:
    used = {link.move for link in graph.links}
    entries = {"reachable": GO, "out of reach": DANGER} | {
        move: _MOVES[move] for move in _MOVES if move in used
    }
    size, x = 0.026, 0.03 - aspect / 2
    yield box(-aspect / 2, -0.5, aspect / 2, -0.445, fade(BLACK, 0.7))
    for name, colour in entries.items():
        yield circle((x, -0.472), 0.008, colour)
        yield Text(name, (x + 0.012, -0.472), size, WHITE, "left")
        x += text_size(name, size)[0] + 0.045


def failures(world: World, paths: Sequence[str], line: float) -> Iterator[Shape]:
    """A box and a name on each spawn or part that a JSON Pointer leads into."""
    model = world.definition
    spawns = {spawn.path: (spawn.name, model.fighter.box(spawn.x, spawn.y)) for spawn in model.spawns}
    parts = {actor.static.bound.path: (actor.id, actor.shape.bounds) for actor in world.blocks if actor.shape}
    marks: dict[str, Box] = {}
    for path in paths:
        block = "/".join(path.split("/")[:3])
        if block in parts:
            marks.update([parts[block]])
        elif block.count("/") == 2:
            marks.update(mark for at, mark in spawns.items() if f"{at}/".startswith(f"{path}/"))
    for name, bounds in list(marks.items())[:_MAX_MARKS]:
        x0, y0, x1, y1 = map(metres, bounds.grown(150))
        yield Polygon(rounded(x0, y0, x1, y1, 0.15), fade(DANGER, 0.22))
        yield Stroke(rounded(x0, y0, x1, y1, 0.15), 1.6 * line, DANGER, closed=True)
        yield Text(name, ((x0 + x1) / 2, y1 + 9 * line), 11 * line, WHITE, outline="#b3101c")
