"""Tiles and objects, from how Tiled writes them to outlines on the map."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from packs.base.hints import quoted
from packs.importers.tiled.files import Raw
from packs.importers.tiled.source import Form, Outline, Point, Thing, Words, words_in

# The top bits of a tile number say how it is flipped.
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
_UNIT_SQUARE = (0, 0), (1, 0), (1, 1), (0, 1)
_ELLIPSE_CORNERS = 16
_FARTHEST_PIXEL = 1e9


@dataclass(frozen=True, slots=True, kw_only=True)
class Tile:
    name: str = ""
    words: Words = frozenset()
    size: Point
    offset: Point = (0, 0)
    # The point of the tile, from 0 to 1 each way, that a tile object's position names.
    anchor: Point = (0, 1)
    # From 0 to 1 each way.
    collision: tuple[Outline, ...] = ()


class Tileset:
    def __init__(self, raw: Raw, grid: Point) -> None:
        self._raw, self._grid = raw, grid
        listed = raw.get("tiles", [])
        # Before Tiled 1.2 the tiles were an object, keyed by id.
        pairs = listed.items() if isinstance(listed, dict) else ((tile["id"], tile) for tile in listed)
        self._tiles = {int(index): self._tile(tile) for index, tile in pairs}
        self._plain = self._tile({})

    def __getitem__(self, index: int) -> Tile:
        return self._tiles.get(index, self._plain)

    def _tile(self, raw: Raw) -> Tile:
        width = number(raw.get("imagewidth") or self._raw.get("tilewidth", 0)) or self._grid[0]
        height = number(raw.get("imageheight") or self._raw.get("tileheight", 0)) or self._grid[1]
        shapes = (object_outline(each) for each in raw.get("objectgroup", {}).get("objects", []))
        name = PureWindowsPath(raw.get("image", "")).stem
        offset, side = self._raw.get("tileoffset", {}), self._raw.get("objectalignment", "unspecified")
        return Tile(
            name=name,
            words=words_of(raw) | words_in([name]),
            size=self._grid if self._raw.get("tilerendersize") == "grid" else (width, height),
            offset=(number(offset.get("x", 0)), number(offset.get("y", 0))),
            anchor=_anchor("bottomleft" if side == "unspecified" else side),
            collision=tuple(moved(shape, lambda x, y: (x / width, y / height)) for shape in shapes),
        )


def number(value: Any) -> float:
    with suppress(TypeError, ValueError):
        if abs(result := float(value)) < _FARTHEST_PIXEL:
            return result
    raise ValueError(f"{quoted(value)} is not a usable number")


def words_of(raw: Raw) -> Words:
    """Of a layer, object or tile: its name and class, its true properties, and those that name a type."""
    names = [raw.get(key, "") for key in ("name", "type", "class")]
    for name, value in properties_of(raw).items():
        if value in (True, "true"):
            names.append(name)
        elif isinstance(value, str) and name.lower().endswith(("type", "kind")):
            names.append(value)
    return words_in(names)


def properties_of(raw: Raw) -> Raw:
    listed = raw.get("properties", [])
    return listed if isinstance(listed, dict) else {each["name"]: each.get("value") for each in listed}


def tile_numbered(gid: int, tilesets: Sequence[tuple[int, Tileset]]) -> Tile:
    """`tilesets` pairs each with its first tile number, highest first, and ends with one for 0."""
    return next(tiles[(gid & _NUMBER) - first] for first, tiles in tilesets if first <= gid & _NUMBER)


def cell_thing(tile: Tile, gid: int, bottom_left: Point) -> Thing:
    width, height = reversed(tile.size) if gid & _FLIP_DIAGONAL else tile.size
    left, top = bottom_left[0] + tile.offset[0], bottom_left[1] + tile.offset[1] - height
    return _tile_thing(tile, gid, lambda u, v: (left + u * width, top + v * height), tile.name, tile.words)


def object_thing(raw: Raw, tile: Tile | None) -> Thing:
    name = str(raw.get("name") or raw.get("type") or raw.get("class") or "")
    if tile is None:
        return Thing(name=name, words=words_of(raw), whole=object_outline(raw))
    width, height = number(raw.get("width", 0)) or tile.size[0], number(raw.get("height", 0)) or tile.size[1]
    place = _placing(raw)

    def onto_map(u: float, v: float) -> Point:
        return place(
            (u - tile.anchor[0]) * width + tile.offset[0], (v - tile.anchor[1]) * height + tile.offset[1]
        )

    return _tile_thing(tile, int(raw["gid"]), onto_map, name or tile.name, words_of(raw) | tile.words)


def object_outline(raw: Raw) -> Outline:
    width, height = number(raw.get("width", 0)), number(raw.get("height", 0))
    if corners := raw.get("polygon") or raw.get("polyline"):
        points = tuple((number(corner["x"]), number(corner["y"])) for corner in corners)
        outline = Outline(Form.AREA if raw.get("polygon") else Form.LINE, points)
    elif not (width and height):
        outline = (
            Outline(Form.LINE, ((0, 0), (width, height)))
            if width or height
            else Outline(Form.POINT, ((0, 0),))
        )
    elif raw.get("ellipse"):
        angles = (math.tau * corner / _ELLIPSE_CORNERS for corner in range(_ELLIPSE_CORNERS))
        points = tuple((width * (1 + math.cos(a)) / 2, height * (1 + math.sin(a)) / 2) for a in angles)
        outline = Outline(Form.AREA, points)
    else:
        outline = Outline(Form.AREA, tuple((u * width, v * height) for u, v in _UNIT_SQUARE))
    return moved(outline, _placing(raw))


def moved(outline: Outline, move: Callable[[float, float], Point]) -> Outline:
    return Outline(outline.form, tuple(move(x, y) for x, y in outline.points))


def _placing(raw: Raw) -> Callable[[float, float], Point]:
    left = number(raw.get("x", 0))
    top = number(raw.get("y", 0))
    angle = math.radians(number(raw.get("rotation", 0)))
    cos, sin = math.cos(angle), math.sin(angle)
    return lambda x, y: (left + x * cos - y * sin, top + x * sin + y * cos)


def _tile_thing(
    tile: Tile, gid: int, onto_map: Callable[[float, float], Point], name: str, words: Words
) -> Thing:
    def flipped(u: float, v: float) -> Point:
        u, v = (v, u) if gid & _FLIP_DIAGONAL else (u, v)
        return onto_map(1 - u if gid & _FLIP_X else u, 1 - v if gid & _FLIP_Y else v)

    collision = tuple(moved(outline, flipped) for outline in tile.collision)
    return Thing(
        name=name,
        words=words,
        whole=moved(Outline(Form.AREA, _UNIT_SQUARE), onto_map),
        is_tile=True,
        collision=collision,
    )


def _anchor(side: str) -> Point:
    across = 0 if side.endswith("left") else 1 if side.endswith("right") else 0.5
    return across, 0 if side.startswith("top") else 1 if side.startswith("bottom") else 0.5
