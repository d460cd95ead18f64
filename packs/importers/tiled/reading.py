"""Reads a Tiled map, with the tilesets and templates that it names, into a `Source`. No image is opened."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.importers.tiled.cells import count_cells, has_cells, read_filled_cells
from packs.importers.tiled.fields import read_flag, read_number, resolve_link, to_number
from packs.importers.tiled.files import TiledJson, broken_file_error, read_file, too_large_error
from packs.importers.tiled.properties import Properties, PropertyReader, inherit, read_class
from packs.importers.tiled.source import Element, Layer, LayerKind, LayerStyle, PathCheck, Pixels, Source
from packs.importers.tiled.tilesets import (
    NumberedTileset,
    Tileset,
    find_tile,
    place_cell,
    place_object,
    read_image_link,
)
from packs.importers.tiled.vocabulary import read_marks

_MAX_CELLS = 4_000_000
_MAX_CORNERS = 800_000
_MAX_LINKED_FILES = 256
# How much of the file's own text, or of Python's error, a message may quote.
_MAX_ORIENTATION_LENGTH = 40
_MAX_ERROR_LENGTH = 200
# Tiled writes "#rrggbb" or "#aarrggbb".
_COLOUR = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})")
_LAYER_KINDS = {"tilelayer": LayerKind.TILES, "objectgroup": LayerKind.OBJECTS, "imagelayer": LayerKind.IMAGE}
# The errors that come from using a value that is not in the shape that Tiled gives it.
_WRONG_SHAPE_ERRORS = (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError)


class _Inherited(NamedTuple):
    """What a layer has, together with what it gets from the groups that it is in."""

    names: tuple[str, ...]
    classes: tuple[str, ...]
    properties: Properties
    style: LayerStyle


def read_source(file: Path, check_path: PathCheck) -> Source:
    """Read a Tiled map. Raises Refusal.

    `check_path` is given the path of each file that the map names. It refuses it, or returns the path to read.
    """
    try:
        return _MapReader(file, check_path).read()
    except _WRONG_SHAPE_ERRORS as error:
        found = f"This is not a map as Tiled writes one: {_describe_wrong_shape(error)}"
        raise broken_file_error(file, found) from None


def _describe_wrong_shape(error: Exception) -> str:
    """Return, in words for an author, what is wrong with the value that caused a Python error."""
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    if isinstance(error, AttributeError | TypeError):
        return "a value is null, or of the wrong type"
    return str(error)[:_MAX_ERROR_LENGTH]


class _MapReader:
    """Reads one map, and stops as soon as the map passes a limit on cells, corners or linked files."""

    def __init__(self, file: Path, check_path: PathCheck) -> None:
        self._file = file
        self._check_path = check_path
        self._map = read_file(file)
        _check_is_side_on_map(file, self._map)
        self._grid = (to_number(self._map["tilewidth"]), to_number(self._map["tileheight"]))
        if min(self._grid) < 1:
            raise ValueError("its tiles have no size")
        self._linked_files: dict[Path, TiledJson] = {}
        self._linked_tilesets: dict[Path, Tileset] = {}
        self._left_out: list[str] = []
        self._cell_count = 0
        self._corner_count = 0
        self._properties = _open_project(file, check_path)
        self._tilesets = self._read_tilesets(self._map.get("tilesets", []), file)

    def read(self) -> Source:
        layers = self._read_layers(self._map, _Inherited((), (), {}, LayerStyle()))
        self._note_unread_properties("the map", self._read_own_properties(self._map))
        tilesets = [numbered.tileset for numbered in self._tilesets] + list(self._linked_tilesets.values())
        for tileset in dict.fromkeys(tilesets):
            owner = f'the terrains and collision shapes of "{tileset.name}"'
            self._note_unread_properties(owner, tileset.unread_properties)
        return Source(
            file=self._file,
            tile_size=self._grid,
            size=(int(read_number(self._map, "width")), int(read_number(self._map, "height"))),
            render_order=str(self._map.get("renderorder", "right-down")),
            parallax_origin=(
                read_number(self._map, "parallaxoriginx"),
                read_number(self._map, "parallaxoriginy"),
            ),
            layers=tuple(layers),
            background=_read_background_colour(self._map),
            left_out=tuple(self._left_out),
            check_path=self._check_path,
        )

    def _read_own_properties(self, fields: TiledJson) -> Properties:
        """Return the properties of the map or of a layer. Its "type" is Tiled's word, and not its class."""
        defaults = self._properties.defaults(str(fields.get("class", "")))
        return inherit(defaults, self._properties.read(fields, self._file.parent))

    def _note_unread_properties(self, owner: str, names: Collection[str]) -> None:
        if names:
            self._left_out.append(f"The properties of {owner}: {', '.join(names)}.")

    def _read_layers(self, group: TiledJson, from_group: _Inherited) -> list[Layer]:
        """Return the layers in a group or in the map, at any depth, from the back to the front."""
        layers = []
        for layer in group["layers"]:
            name = str(layer.get("name") or "")
            inherited = _Inherited(
                names=(*from_group.names, name),
                classes=(*from_group.classes, str(layer.get("class", ""))),
                properties=inherit(from_group.properties, self._read_own_properties(layer)),
                style=_read_style(layer, from_group.style),
            )
            if layer["type"] != "group":
                layers.append(self._read_layer(layer, inherited))
            elif layer.get("layers"):
                layers.extend(self._read_layers(layer, inherited))
            else:
                self._note_unread_properties(f'the empty group "{name}"', inherited.properties)
        return layers

    def _read_layer(self, layer: TiledJson, inherited: _Inherited) -> Layer:
        """Read a layer that is not a group."""
        name = inherited.names[-1]
        kind = _LAYER_KINDS.get(layer["type"], LayerKind.OBJECTS)
        if layer["type"] not in _LAYER_KINDS:
            self._left_out.append(
                f'Any tiles or image of "{name}": no layer has the type {quoted(layer["type"])}.'
            )
        offset = inherited.style.offset
        try:
            if kind is LayerKind.TILES:
                elements = self._collect_within_limit(self._read_cells(layer, name, offset))
            else:
                elements = self._collect_within_limit(self._read_objects(layer, offset))
        except _WRONG_SHAPE_ERRORS as error:
            found = f'The layer "{name}" is damaged: {_describe_wrong_shape(error)}'
            raise broken_file_error(self._file, found) from None
        names = [*inherited.names, *inherited.classes]
        if inherited.style.parallax[0] != 1:
            names.append("parallax")
        return Layer(
            id=int(layer.get("id", 0)),
            name=name,
            names=inherited.names,
            kind=kind,
            marks=read_marks(names, inherited.properties),
            style=inherited.style,
            elements=elements,
            is_drawn_top_down=layer.get("draworder", "topdown") == "topdown",
            image=read_image_link(layer, self._file),
            repeats=(read_flag(layer, "repeatx"), read_flag(layer, "repeaty")),
        )

    def _read_cells(self, layer: TiledJson, name: str, offset: Pixels) -> Iterator[Element]:
        """Yield an element for each filled cell of a tile layer."""
        if read_flag(self._map, "infinite") and not has_cells(layer):
            # Tiled writes no chunk for an empty layer, whatever size it declares.
            return
        self._cell_count += count_cells(layer)
        if self._cell_count > _MAX_CELLS:
            raise too_large_error(self._file, f"The map's layers have over {_MAX_CELLS:,} cells")
        cell_width, cell_height = self._grid
        try:
            for column, row, gid in read_filled_cells(layer):
                left = to_number(offset[0] + column * cell_width)
                bottom = to_number(offset[1] + (row + 1) * cell_height)
                yield place_cell(find_tile(gid, self._tilesets), gid, (left, bottom))
        except ValueError as error:
            raise broken_file_error(self._file, f'The layer "{name}" {error}') from None

    def _read_objects(self, layer: TiledJson, offset: Pixels) -> Iterator[Element]:
        """Yield an element for each object of an object layer."""
        for tiled_object in layer.get("objects", []):
            tilesets = self._tilesets
            properties = self._properties.read(tiled_object, self._file.parent)
            if "template" in tiled_object:
                tiled_object, template_properties, tilesets = self._apply_template(tiled_object)
                properties = inherit(template_properties, properties)
            moved_object = dict(tiled_object)
            moved_object["x"] = read_number(tiled_object, "x") + offset[0]
            moved_object["y"] = read_number(tiled_object, "y") + offset[1]
            tile = None
            if "gid" in tiled_object:
                tile = find_tile(int(tiled_object["gid"]), tilesets)
            yield place_object(moved_object, properties, tile, self._properties)

    def _apply_template(self, tiled_object: TiledJson) -> tuple[TiledJson, Properties, list[NumberedTileset]]:
        """Return the object with its template's settings, the template's properties, and its gid's tilesets."""
        file = resolve_link(self._file.parent, tiled_object["template"])
        template = self._read_linked_file(file, "template", "its objects have only their own settings")
        tilesets = self._tilesets
        if "gid" not in tiled_object and "tileset" in template:
            tilesets = self._read_tilesets([template["tileset"]], file)
        defaults = template.get("object", {})
        merged = {**defaults, **tiled_object}
        merged["id"] = tiled_object.get("id", 0)
        merged["class"] = read_class(tiled_object) or read_class(defaults)
        return merged, self._properties.read(defaults, file.parent), tilesets

    def _collect_within_limit(self, elements: Iterable[Element]) -> tuple[Element, ...]:
        """Return the elements, but raise Refusal as soon as the map has too many corners."""
        collected = []
        for element in elements:
            self._corner_count += len(element.outline.points)
            for outline in element.collision:
                self._corner_count += len(outline.points)
            if self._corner_count > _MAX_CORNERS:
                found = f"The map's tiles and objects have over {_MAX_CORNERS:,} corners"
                raise too_large_error(self._file, found)
            collected.append(element)
        return tuple(collected)

    def _read_tilesets(self, entries: list[TiledJson], listed_in: Path) -> list[NumberedTileset]:
        """Read the tilesets that a map or a template lists, in the order that `find_tile` needs."""
        if len(entries) > _MAX_LINKED_FILES:
            raise too_large_error(self._file, f"The map has over {_MAX_LINKED_FILES} tilesets")
        tilesets = []
        for entry in entries:
            first_gid = int(entry.get("firstgid", 1))
            tilesets.append(NumberedTileset(first_gid, self._read_tileset(entry, listed_in)))
        tilesets.sort(key=lambda tileset: tileset.first_gid, reverse=True)
        # This empty tileset gives a plain tile for a gid that is in no tileset.
        tilesets.append(NumberedTileset(0, Tileset({}, listed_in, self._grid, self._properties)))
        return tilesets

    def _read_tileset(self, entry: TiledJson, listed_in: Path) -> Tileset:
        """Read a tileset that is either embedded in the entry, or in a file that the entry names."""
        if "source" not in entry:
            return Tileset(entry, listed_in, self._grid, self._properties)
        file = resolve_link(listed_in.parent, entry["source"])
        if file not in self._linked_tilesets:
            tileset_json = self._read_linked_file(file, "tileset", "its tiles are plain squares")
            self._linked_tilesets[file] = Tileset(tileset_json, file, self._grid, self._properties)
        return self._linked_tilesets[file]

    def _read_linked_file(self, file: Path, what: str, effect_if_missing: str) -> TiledJson:
        """Read a tileset or a template, once. A missing file is read as empty, and the author is told.

        Maps are often passed around without these files, and the ground can still be imported.
        """
        if file in self._linked_files:
            return self._linked_files[file]
        if len(self._linked_files) == _MAX_LINKED_FILES:
            found = f"The map names over {_MAX_LINKED_FILES} tilesets and templates"
            raise too_large_error(self._file, found)
        checked_file = self._check_path(file)
        if checked_file.is_file():
            self._linked_files[file] = read_file(checked_file)
        else:
            self._linked_files[file] = {}
            self._left_out.append(f'The {what} "{file.name}" is missing, so {effect_if_missing}.')
        return self._linked_files[file]


def _check_is_side_on_map(file: Path, tiled_map: TiledJson) -> None:
    """Raise Refusal unless the file is a map, and its grid is orthogonal."""
    if "layers" not in tiled_map:
        hint = "Name a Tiled map, not a tileset or template."
        raise broken_file_error(file, "The file has no layers", hint=hint)
    orientation = tiled_map.get("orientation", "orthogonal")
    if orientation != "orthogonal":
        found = f"The map is {str(orientation)[:_MAX_ORIENTATION_LENGTH]}"
        hint = "The game is seen from the side. Draw the map on an orthogonal grid."
        raise Refusal(Finding(rule="tiled-not-side-on", file=str(file), found=found, hint=hint))


def _read_background_colour(tiled_map: TiledJson) -> str | None:
    """Return the map's background colour as "#rrggbb", if it has one."""
    match = _COLOUR.fullmatch(tiled_map.get("backgroundcolor", "").lower())
    if match is None:
        return None
    return f"#{match[2]}"


def _open_project(map_file: Path, check_path: PathCheck) -> PropertyReader:
    """Return a reader that knows the custom types of the nearest Tiled project, in the map's folder or above."""
    for folder in map_file.resolve().parents:
        for file in sorted(folder.glob("*.tiled-project")):
            try:
                checked_file = check_path(file)
            except Refusal:
                # The map does not name this file, so one that may not be read is no mistake.
                continue
            return PropertyReader(read_file(checked_file), folder)
    return PropertyReader({}, map_file.parent)


def _read_style(layer: TiledJson, group: LayerStyle) -> LayerStyle:
    """Return how a layer is drawn, inside a group that has this style."""
    x = read_number(layer, "offsetx")
    y = read_number(layer, "offsety")
    if layer["type"] == "imagelayer":
        # Before Tiled 0.15, an image layer had a position in place of an offset.
        x = x or read_number(layer, "x")
        y = y or read_number(layer, "y")
    tint = group.tint
    colour = _COLOUR.fullmatch(layer.get("tintcolor", "").lower())
    if colour:
        channels = bytes.fromhex(colour[2] + (colour[1] or "ff"))
        tint = tuple(share * channel / 255 for share, channel in zip(tint, channels, strict=True))
    return LayerStyle(
        offset=(group.offset[0] + x, group.offset[1] + y),
        is_visible=group.is_visible and read_flag(layer, "visible", default=True),
        opacity=group.opacity * read_number(layer, "opacity", default=1),
        tint=tint,
        parallax=(
            group.parallax[0] * read_number(layer, "parallaxx", default=1),
            group.parallax[1] * read_number(layer, "parallaxy", default=1),
        ),
        blend_mode=str(layer.get("mode", group.blend_mode)),
    )
