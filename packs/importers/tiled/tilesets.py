"""Reads Tiled's tilesets, and places their tiles on the map.

Tiled names a placed tile by a global id, or "gid". Its low bits number the tile across all of the map's
tilesets, and its top bits say how the tile is flipped. A point in a tile is given as (u, v), each from 0 to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from packs.importers.tiled.fields import read_flag, read_number, resolve_link, to_number
from packs.importers.tiled.files import TiledJson
from packs.importers.tiled.outlines import (
    UNIT_SQUARE,
    Transform,
    read_object_outline,
    read_placement,
    transform_outline,
)
from packs.importers.tiled.properties import Properties, PropertyReader, inherit, read_class
from packs.importers.tiled.source import (
    Element,
    Flips,
    ImageLink,
    ObjectFacts,
    Outline,
    Pixels,
    Sprite,
)
from packs.importers.tiled.vocabulary import Marks, read_marks
from packs.model.tile_sheet import Sheet

_FLIP_X = 1 << 31
_FLIP_Y = 1 << 30
_FLIP_DIAGONAL = 1 << 29
_TILE_NUMBER_MASK = (1 << 28) - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Tile:
    """A tile as its tileset defines it."""

    name: str
    class_name: str
    # Its tileset's and its own, without the defaults of its class.
    properties: Properties
    marks: Marks
    size: Pixels
    offset: Pixels
    # The point of the tile, as (u, v), that is put at a tile object's position.
    anchor: tuple[float, float]
    # The collision shapes, as (u, v).
    collision: tuple[Outline, ...]
    sprite: Sprite | None


class Tileset:
    """The tiles of one tileset, which is written in `file`. `grid` is the size of the map's cells."""

    def __init__(self, tileset_json: TiledJson, file: Path, grid: Pixels, reader: PropertyReader) -> None:
        self._json = tileset_json
        self._file = file
        self._grid = grid
        self._reader = reader
        self.name = str(tileset_json.get("name", ""))
        class_defaults = reader.defaults(str(tileset_json.get("class", "")))
        self._properties = inherit(class_defaults, reader.read(tileset_json, file.parent))
        self._image = read_image_link(tileset_json, file)
        self._json_by_id = _index_tiles(tileset_json)
        self._tile_by_id: dict[int, Tile] = {}
        # The properties of terrains, and of the collision shapes of the tiles that are in use.
        self.unread_properties: dict[str, None] = {}
        for terrain in _list_terrains(tileset_json):
            self._note_unread_properties(terrain)

    def tile(self, tile_id: int) -> Tile:
        """Return the tile with this id. A tile that the tileset says nothing about is a plain rectangle."""
        if tile_id not in self._tile_by_id:
            self._tile_by_id[tile_id] = self._read_tile(tile_id)
        return self._tile_by_id[tile_id]

    def _read_tile(self, tile_id: int) -> Tile:
        tile_json = self._json_by_id.get(tile_id, {})
        width = self._read_side(tile_json, "width") or self._grid[0]
        height = self._read_side(tile_json, "height") or self._grid[1]
        size = (width, height)
        if self._json.get("tilerendersize") == "grid":
            size = self._grid
        name = PureWindowsPath(tile_json.get("image", "")).stem
        class_name = read_class(tile_json)
        collision_layer = tile_json.get("objectgroup", {})
        for shape in collision_layer.get("objects", []):
            self._note_unread_properties(shape)
        properties = inherit(
            self._properties,
            # Before Tiled 1.1, the collision editor had properties of its own.
            self._reader.read(collision_layer, self._file.parent),
            self._reader.read(tile_json, self._file.parent),
        )
        offset = self._json.get("tileoffset", {})
        return Tile(
            name=name,
            class_name=class_name,
            properties=properties,
            marks=read_marks([name, class_name], inherit(self._reader.defaults(class_name), properties)),
            size=size,
            offset=(read_number(offset, "x"), read_number(offset, "y")),
            anchor=_anchor_point(self._json.get("objectalignment", "unspecified")),
            collision=_read_collision(tile_json, width, height),
            sprite=self._read_animated_sprite(tile_id),
        )

    def _read_side(self, tile_json: TiledJson, side: str) -> float:
        """Return the "width" or "height" of a tile's part of its image, or of that image, or of any tile here."""
        own_side = read_number(tile_json, side) or to_number(tile_json.get(f"image{side}") or 0)
        return own_side or read_number(self._json, f"tile{side}")

    def _read_animated_sprite(self, tile_id: int) -> Sprite | None:
        sprite = self._read_sprite(tile_id)
        if sprite is None:
            return None
        frames = []
        for frame in self._json_by_id.get(tile_id, {}).get("animation", []):
            frame_sprite = self._read_sprite(int(frame["tileid"]))
            if frame_sprite is not None:
                frames.append((frame_sprite, int(read_number(frame, "duration"))))
        return replace(sprite, frames=tuple(frames))

    def _read_sprite(self, tile_id: int) -> Sprite | None:
        """Return where a tile's picture is, or None if the tileset names no image for it."""
        tile_json = self._json_by_id.get(tile_id, {})
        image = read_image_link(tile_json, self._file)
        sheet = None
        if image is None:
            image = self._image
            sheet = Sheet(*_read_whole(self._json, "tilewidth", "tileheight", "margin", "spacing"))
        if image is None:
            return None
        left, top, width, height = _read_whole(tile_json, "x", "y", "width", "height")
        return Sprite(
            tileset_name=self.name,
            tileset_number=id(self),
            id=tile_id,
            image=image,
            sheet=sheet,
            part=(left, top, width, height),
            keeps_proportions=self._json.get("fillmode") == "preserve-aspect-fit",
        )

    def _note_unread_properties(self, fields: TiledJson) -> None:
        self.unread_properties |= dict.fromkeys(self._reader.read(fields, self._file.parent))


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


def read_image_link(fields: TiledJson, file: Path) -> ImageLink | None:
    """Return the image of a tileset, a tile or an image layer that is written in `file`, if it has one."""
    transparent = str(fields.get("transparentcolor", "")).removeprefix("#")
    if fields.get("image"):
        return ImageLink(resolve_link(file.parent, fields["image"]), "", transparent)
    if fields.get("imagedata"):
        return ImageLink(file, str(fields["imagedata"]), transparent)
    return None


def place_cell(tile: Tile, gid: int, bottom_left: Pixels) -> Element:
    """Return the element that a tile makes in a cell of a tile layer."""
    width, height = tile.size
    if gid & _FLIP_DIAGONAL:
        height, width = tile.size
    left = bottom_left[0] + tile.offset[0]
    top = bottom_left[1] + tile.offset[1] - height

    def tile_to_map(u: float, v: float) -> Pixels:
        return left + u * width, top + v * height

    return _place_tile(tile, gid, tile_to_map)


def place_object(
    tiled_object: TiledJson, own_properties: Properties, tile: Tile | None, reader: PropertyReader
) -> Element:
    """Return the element that an object makes. `tile` is the tile that the object shows, if it shows one."""
    own_name = str(tiled_object.get("name") or "")
    class_name = read_class(tiled_object)
    name = own_name or class_name
    names = [own_name]
    size = (read_number(tiled_object, "width"), read_number(tiled_object, "height"))
    if tile is not None:
        name = name or tile.name
        names.append(tile.name)
        class_name = class_name or tile.class_name
        own_properties = inherit(tile.properties, own_properties)
        size = (size[0] or tile.size[0], size[1] or tile.size[1])
    properties = inherit(reader.defaults(class_name), own_properties)
    marks = read_marks([*names, class_name], properties)
    facts = ObjectFacts(
        id=int(tiled_object.get("id", 0)),
        own_name=own_name,
        properties=properties,
        position=(read_number(tiled_object, "x"), read_number(tiled_object, "y")),
        size=size,
        rotation=read_number(tiled_object, "rotation"),
        text=_read_text(tiled_object),
        is_visible=read_flag(tiled_object, "visible", default=True),
        opacity=read_number(tiled_object, "opacity", default=1),
    )
    if tile is None:
        outline = read_object_outline(tiled_object)
        return Element(name=name, class_name=class_name, marks=marks, outline=outline, object=facts)
    place = read_placement(tiled_object)

    def tile_to_map(u: float, v: float) -> Pixels:
        x = (u - tile.anchor[0]) * size[0] + tile.offset[0] * size[0] / tile.size[0]
        y = (v - tile.anchor[1]) * size[1] + tile.offset[1] * size[1] / tile.size[1]
        return place(x, y)

    placed = _place_tile(tile, int(tiled_object["gid"]), tile_to_map)
    return replace(placed, name=name, class_name=class_name, marks=marks, object=facts)


def _place_tile(tile: Tile, gid: int, tile_to_map: Transform) -> Element:
    """Return the element for a tile, with its collision shapes flipped as the gid says."""
    flips = Flips(bool(gid & _FLIP_X), bool(gid & _FLIP_Y), bool(gid & _FLIP_DIAGONAL))

    def flip_and_place(u: float, v: float) -> Pixels:
        if flips.diagonal:
            u, v = v, u
        if flips.x:
            u = 1 - u
        if flips.y:
            v = 1 - v
        return tile_to_map(u, v)

    return Element(
        name=tile.name,
        class_name=tile.class_name,
        marks=tile.marks,
        outline=transform_outline(UNIT_SQUARE, tile_to_map),
        is_tile=True,
        collision=tuple(transform_outline(outline, flip_and_place) for outline in tile.collision),
        sprite=tile.sprite,
        flips=flips,
    )


def _read_text(tiled_object: TiledJson) -> str:
    text = tiled_object.get("text") or {}
    if isinstance(text, dict):
        return str(text.get("text", ""))
    return str(text)


def _index_tiles(tileset_json: TiledJson) -> dict[int, TiledJson]:
    """Return what a tileset says about each of its tiles, by id."""
    tiles = tileset_json.get("tiles", [])
    if not isinstance(tiles, dict):
        json_by_id = {int(tile_json["id"]): tile_json for tile_json in tiles}
    else:
        # Before Tiled 1.2, JSON had an object of tiles, and two more for their properties and those types.
        json_by_id = {int(tile_id): tile_json for tile_id, tile_json in tiles.items()}
    types_by_id = tileset_json.get("tilepropertytypes") or {}
    for tile_id, properties in (tileset_json.get("tileproperties") or {}).items():
        old_fields = {"properties": properties, "propertytypes": types_by_id.get(tile_id)}
        json_by_id[int(tile_id)] = json_by_id.get(int(tile_id), {}) | old_fields
    return json_by_id


def _list_terrains(tileset_json: TiledJson) -> list[TiledJson]:
    """Return the terrains, Wang sets and Wang colours with which Tiled's brushes paint."""
    terrains = list(tileset_json.get("terrains", []))
    for wang_set in tileset_json.get("wangsets", []):
        terrains += [wang_set, *wang_set.get("colors", [])]
    return terrains


def _read_whole(fields: TiledJson, *keys: str) -> list[int]:
    """Return the whole numbers under some keys. A missing one is 0."""
    return [int(read_number(fields, key)) for key in keys]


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
