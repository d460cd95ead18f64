"""Reads Tiled's tilesets, and places their tiles on the map.

Tiled names a placed tile by a global id, or "gid". Its low bits number the tile across all of the map's
tilesets, and its top bits say how the tile is flipped. A point in a tile is given as (u, v), each from 0 to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import NamedTuple

from packs.importers.tiled.fields import read_number, read_words, to_number
from packs.importers.tiled.files import TiledJson
from packs.importers.tiled.outlines import (
    UNIT_SQUARE,
    Transform,
    read_object_outline,
    read_placement,
    transform_outline,
)
from packs.importers.tiled.source import Element, Outline, Pixels, Words, words_in

_FLIP_X = 1 << 31
_FLIP_Y = 1 << 30
_FLIP_DIAGONAL = 1 << 29
_TILE_NUMBER_MASK = (1 << 28) - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Tile:
    """A tile as its tileset defines it."""

    name: str
    words: Words
    size: Pixels
    offset: Pixels
    # The point of the tile, as (u, v), that is put at a tile object's position.
    anchor: tuple[float, float]
    # The collision shapes, as (u, v).
    collision: tuple[Outline, ...]


class Tileset:
    """The tiles of one tileset. `grid` is the size of the map's cells."""

    def __init__(self, tileset_json: TiledJson, grid: Pixels) -> None:
        self._json = tileset_json
        self._grid = grid
        self._tile_by_id: dict[int, Tile] = {}
        tiles = tileset_json.get("tiles", [])
        if isinstance(tiles, dict):
            # Before Tiled 1.2 the tiles were an object, keyed by id.
            for tile_id, tile_json in tiles.items():
                self._add_tile(tile_id, tile_json)
        else:
            for tile_json in tiles:
                self._add_tile(tile_json["id"], tile_json)
        self._plain_tile = self._read_tile({})

    def tile(self, tile_id: int) -> Tile:
        """Return the tile with this id. A tile that the tileset says nothing about is a plain rectangle."""
        return self._tile_by_id.get(tile_id, self._plain_tile)

    def _add_tile(self, tile_id: int | str, tile_json: TiledJson) -> None:
        id_number = int(tile_id)
        self._tile_by_id[id_number] = self._read_tile(tile_json)

    def _read_tile(self, tile_json: TiledJson) -> Tile:
        # A tile has the size of its own image, or else that of the tileset's tiles, or else that of the grid.
        width = to_number(tile_json.get("imagewidth") or self._json.get("tilewidth", 0)) or self._grid[0]
        height = to_number(tile_json.get("imageheight") or self._json.get("tileheight", 0)) or self._grid[1]
        size = (width, height)
        if self._json.get("tilerendersize") == "grid":
            size = self._grid
        name = PureWindowsPath(tile_json.get("image", "")).stem
        offset = self._json.get("tileoffset", {})
        return Tile(
            name=name,
            words=read_words(tile_json) | words_in([name]),
            size=size,
            offset=(read_number(offset, "x"), read_number(offset, "y")),
            anchor=_anchor_point(self._json.get("objectalignment", "unspecified")),
            collision=_read_collision(tile_json, width, height),
        )


class NumberedTileset(NamedTuple):
    """A tileset, with the gid that a map gives to its first tile."""

    first_gid: int
    tileset: Tileset


def find_tile(gid: int, tilesets: Sequence[NumberedTileset]) -> Tile:
    """Return the tile that a gid names. `tilesets` has the highest first gid first, and ends with one for 0."""
    tile_number = gid & _TILE_NUMBER_MASK
    for first_gid, tileset in tilesets:
        if first_gid <= tile_number:
            return tileset.tile(tile_number - first_gid)
    raise ValueError(f"no tileset holds tile {tile_number}")


def place_cell(tile: Tile, gid: int, bottom_left: Pixels) -> Element:
    """Return the element that a tile makes in a cell of a tile layer."""
    width, height = tile.size
    if gid & _FLIP_DIAGONAL:
        height, width = tile.size
    left = bottom_left[0] + tile.offset[0]
    top = bottom_left[1] + tile.offset[1] - height

    def tile_to_map(u: float, v: float) -> Pixels:
        return left + u * width, top + v * height

    return _place_tile(tile, gid, tile_to_map, tile.name, tile.words)


def place_object(tiled_object: TiledJson, tile: Tile | None) -> Element:
    """Return the element that an object makes. `tile` is the tile that the object shows, if it shows one."""
    name = str(tiled_object.get("name") or tiled_object.get("type") or tiled_object.get("class") or "")
    if tile is None:
        return Element(name=name, words=read_words(tiled_object), outline=read_object_outline(tiled_object))
    width = read_number(tiled_object, "width") or tile.size[0]
    height = read_number(tiled_object, "height") or tile.size[1]
    place = read_placement(tiled_object)

    def tile_to_map(u: float, v: float) -> Pixels:
        x = (u - tile.anchor[0]) * width + tile.offset[0]
        y = (v - tile.anchor[1]) * height + tile.offset[1]
        return place(x, y)

    words = read_words(tiled_object) | tile.words
    return _place_tile(tile, int(tiled_object["gid"]), tile_to_map, name or tile.name, words)


def _place_tile(tile: Tile, gid: int, tile_to_map: Transform, name: str, words: Words) -> Element:
    """Return the element for a tile, with its collision shapes flipped as the gid says."""

    def flip_and_place(u: float, v: float) -> Pixels:
        if gid & _FLIP_DIAGONAL:
            u, v = v, u
        if gid & _FLIP_X:
            u = 1 - u
        if gid & _FLIP_Y:
            v = 1 - v
        return tile_to_map(u, v)

    return Element(
        name=name,
        words=words,
        outline=transform_outline(UNIT_SQUARE, tile_to_map),
        is_tile=True,
        collision=tuple(transform_outline(outline, flip_and_place) for outline in tile.collision),
    )


def _read_collision(tile_json: TiledJson, width: float, height: float) -> tuple[Outline, ...]:
    """Return the collision shapes of a tile of this size, as (u, v)."""
    outlines = []
    for tiled_object in tile_json.get("objectgroup", {}).get("objects", []):
        in_pixels = read_object_outline(tiled_object)
        outlines.append(transform_outline(in_pixels, lambda x, y: (x / width, y / height)))
    return tuple(outlines)


def _anchor_point(alignment: str) -> tuple[float, float]:
    """Return the (u, v) that one of Tiled's object alignments, such as "topleft", stands for."""
    if alignment == "unspecified":
        alignment = "bottomleft"
    u = 0.5
    if alignment.endswith("left"):
        u = 0
    elif alignment.endswith("right"):
        u = 1
    v = 0.5
    if alignment.startswith("top"):
        v = 0
    elif alignment.startswith("bottom"):
        v = 1
    return u, v
