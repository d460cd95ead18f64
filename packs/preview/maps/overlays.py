"""Draws what the gate knows over the map: where a fighter can go, and which blocks fail."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from packs.analysis.navigation.graph import Graph
from packs.preview.colours import WHITE, Colour, fade
from packs.preview.geometry import heading, polar, rounded_box_outline, scene_point
from packs.preview.lettering import text_size
from packs.preview.maps.block_view import DANGER, GO
from packs.preview.maps.measures import metres
from packs.preview.scene import Capsule, Point, Polygon, Shape, Stroke, Text, box, circle
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.world import World

_MOVE_COLOURS = {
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
_LEGEND_TEXT_SIZE = 0.026
_LEGEND_COLOUR = "#0a0c18"
_MAX_LINKS = 1500
_MAX_MARKS = 100


def draw_navigation(graph: Graph, line_width: float) -> Iterator[Shape]:
    """Draw the frame, the moves and the surfaces. `line_width` is that of a thin line, in metres."""
    frame = tuple(map(scene_point, graph.model.frame.outline))
    yield Stroke(frame, line_width, fade(WHITE, 0.5), closed=True)
    yield from _draw_links(graph, line_width)
    yield from _draw_surfaces(graph, line_width)


def _draw_links(graph: Graph, line_width: float) -> Iterator[Shape]:
    """Draw the moves that a fighter can make: between two blocks, one of each kind in each direction."""
    links = {}
    for link in graph.links:
        if link.move in _MOVE_COLOURS and link.source in graph.reachable:
            goes_right = link.path[-1][1] > link.path[0][1]
            links[link.source.block, link.target.block, link.move, goes_right] = link
    for link in list(links.values())[:_MAX_LINKS]:
        path = [scene_point((x, y)) for _, x, y in link.path]
        without_repeats = tuple(point for point, _ in groupby(path))
        yield from _draw_arrow(without_repeats, line_width, _MOVE_COLOURS[link.move])


def _draw_arrow(points: tuple[Point, ...], line_width: float, colour: Colour) -> Iterator[Shape]:
    """Draw a line through points, with an arrowhead at the last."""
    yield Stroke(points, line_width, colour)
    if len(points) < 2:
        return
    tip = points[-1]
    backwards = heading(tip, points[-2])
    left = polar(6 * line_width, backwards - 0.07, tip)
    right = polar(6 * line_width, backwards + 0.07, tip)
    yield Polygon((tip, left, right), colour)


def _draw_surfaces(graph: Graph, line_width: float) -> Iterator[Shape]:
    """Draw each surface that can be stood on: green if a fighter can reach it, and red if not."""
    for surface in graph.surfaces:
        if surface.footing != "ground":
            continue
        colour = DANGER
        if surface in graph.reachable:
            colour = GO
        if not surface.is_fixed_ground:
            # A block that moves has a surface at each of several stops.
            colour = fade(colour, 0.5)
        start = scene_point((surface.x0, surface.y))
        end = scene_point((surface.x1, surface.y))
        yield Capsule(start, end, 1.3 * line_width, colour)


class Legend(NamedTuple):
    """A strip along the bottom of the screen, and its height as a share of the screen's."""

    shapes: tuple[Shape, ...]
    height: float


def draw_legend(graph: Graph, aspect: float) -> Legend:
    """Draw the strip that names the colours in use. It has as many lines as the screen's width needs."""
    moves_used = {link.move for link in graph.links}
    colours = {"reachable": GO, "out of reach": DANGER}
    for move, colour in _MOVE_COLOURS.items():
        if move in moves_used:
            colours[move] = colour
    # A tall, narrow picture gets smaller words, so that the longest still fits.
    size = _LEGEND_TEXT_SIZE * min(aspect, 1)
    margin = size
    entries = []
    line = 0
    x = margin
    for name, colour in colours.items():
        text_width, _ = text_size(name, size)
        if x > margin and x + text_width + margin > aspect:
            line += 1
            x = margin
        entries.append((name, colour, x - aspect / 2, line))
        x += text_width + 1.75 * size

    line_height = 1.5 * size
    height = (line + 1) * line_height + 0.6 * size
    top = height - 0.5
    shapes: list[Shape] = [box(-aspect / 2, -0.5, aspect / 2, top, _LEGEND_COLOUR)]
    for name, colour, x, line in entries:
        y = top - 0.3 * size - (line + 0.5) * line_height
        shapes.append(circle((x, y), 0.3 * size, colour))
        shapes.append(Text(name, (x + size / 2, y), size, WHITE, "left"))
    return Legend(tuple(shapes), height)


def draw_failures(world: World, paths: Sequence[str], line_width: float) -> Iterator[Shape]:
    """Draw a red box and a name on each spawn or block that one of the JSON Pointers leads into."""
    boxes = _find_failing_boxes(world, paths)
    for name, bounds in list(boxes.items())[:_MAX_MARKS]:
        x0, y0, x1, y1 = map(metres, bounds.grown(150))
        outline = rounded_box_outline(x0, y0, x1, y1, 0.15)
        yield Polygon(outline, fade(DANGER, 0.22))
        yield Stroke(outline, 1.6 * line_width, DANGER, closed=True)
        yield Text(name, ((x0 + x1) / 2, y1 + 9 * line_width), 11 * line_width, WHITE, outline="#b3101c")


def _find_failing_boxes(world: World, paths: Sequence[str]) -> dict[str, Box]:
    """Return the box of each spawn or block that one of the JSON Pointers leads into, by name."""
    definition = world.definition
    blocks_by_path = {block.static.bound.path: block for block in world.blocks if block.shape}
    boxes: dict[str, Box] = {}
    for path in paths:
        # A block's own path has two steps, such as /blocks/3.
        block_path = "/".join(path.split("/")[:3])
        if block_path in blocks_by_path:
            block = blocks_by_path[block_path]
            boxes[block.id] = block.shape.bounds
        elif block_path.count("/") == 2:
            for spawn in definition.spawns:
                if f"{spawn.path}/".startswith(f"{path}/"):
                    boxes[spawn.name] = definition.fighter.box(spawn.x, spawn.y)
    return boxes
