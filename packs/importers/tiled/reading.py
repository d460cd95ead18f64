"""Reads a Tiled map, with the tilesets and templates that it names, into a `Source`. No image is opened."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.importers.tiled.cells import count_cells, read_filled_cells
from packs.importers.tiled.fields import read_number, read_properties, read_words, to_number
from packs.importers.tiled.files import TiledJson, broken_file_error, read_file, too_large_error
from packs.importers.tiled.source import Element, Layer, Pixels, Source, Words, words_in
from packs.importers.tiled.tilesets import NumberedTileset, Tileset, find_tile, place_cell, place_object

_MAX_CELLS = 4_000_000
_MAX_CORNERS = 800_000
_MAX_LINKED_FILES = 256
# How much of the file's own text, or of Python's error, a message may quote.
_MAX_ORIENTATION_LENGTH = 40
_MAX_ERROR_LENGTH = 200
# Tiled writes "#rrggbb" or "#aarrggbb".
_COLOUR = re.compile(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})")
# The errors that come from using a value that is not in the shape that Tiled gives it.
_WRONG_SHAPE_ERRORS = (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError)


def read_source(file: Path, check_path: Callable[[Path], Path]) -> Source:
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

    def __init__(self, file: Path, check_path: Callable[[Path], Path]) -> None:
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
        self._tilesets = self._read_tilesets(self._map.get("tilesets", []), file)

    def read(self) -> Source:
        layers = self._read_layers(self._map, group_names=(), group_words=frozenset(), group_offset=(0, 0))
        return Source(
            tile_size=self._grid,
            layers=tuple(layers),
            background=_read_background_colour(self._map),
            left_out=tuple(self._left_out),
        )

    def _read_layers(
        self, group: TiledJson, group_names: tuple[str, ...], group_words: Words, group_offset: Pixels
    ) -> list[Layer]:
        """Return the layers in a group or in the map, at any depth. Each inherits its groups' words and offsets."""
        layers = []
        for layer in group["layers"]:
            name = str(layer.get("name", ""))
            names = (*group_names, name)
            layer_type = layer["type"]
            x = group_offset[0] + read_number(layer, "offsetx")
            y = group_offset[1] + read_number(layer, "offsety")
            words = group_words | _read_layer_words(layer)
            if layer_type == "group":
                layers.extend(self._read_layers(layer, names, words, (x, y)))
            elif layer_type == "imagelayer":
                self._left_out.append(f'The image layer "{name}".')
            else:
                layers.append(self._read_layer(layer, names, words, (x, y)))
        return layers

    def _read_layer(self, layer: TiledJson, names: tuple[str, ...], words: Words, offset: Pixels) -> Layer:
        """Read a tile layer or an object layer."""
        name = names[-1]
        is_tile_layer = layer["type"] == "tilelayer"
        try:
            if is_tile_layer:
                elements = self._collect_within_limit(self._read_cells(layer, name, offset))
            else:
                elements = self._collect_within_limit(self._read_objects(layer, offset))
        except _WRONG_SHAPE_ERRORS as error:
            found = f'The layer "{name}" is damaged: {_describe_wrong_shape(error)}'
            raise broken_file_error(self._file, found) from None
        return Layer(name=name, names=names, words=words, is_tile_layer=is_tile_layer, elements=elements)

    def _read_cells(self, layer: TiledJson, name: str, offset: Pixels) -> Iterator[Element]:
        """Yield an element for each filled cell of a tile layer."""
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
        """Yield an element for each object of an object layer, except for text."""
        for tiled_object in layer.get("objects", []):
            tilesets = self._tilesets
            if "template" in tiled_object:
                tiled_object, tilesets = self._apply_template(tiled_object)
            if tiled_object.get("text"):
                continue
            moved_object = dict(tiled_object)
            moved_object["x"] = read_number(tiled_object, "x") + offset[0]
            moved_object["y"] = read_number(tiled_object, "y") + offset[1]
            tile = None
            if "gid" in tiled_object:
                tile = find_tile(int(tiled_object["gid"]), tilesets)
            yield place_object(moved_object, tile)

    def _apply_template(self, tiled_object: TiledJson) -> tuple[TiledJson, list[NumberedTileset]]:
        """Return the object with its template's settings filled in, and the tilesets that its gid refers to."""
        file = _resolve_link(self._file, tiled_object["template"])
        template = self._read_linked_file(file, "template", "its objects have only their own settings")
        tilesets = self._tilesets
        if "gid" not in tiled_object and "tileset" in template:
            tilesets = self._read_tilesets([template["tileset"]], file)
        defaults = template.get("object", {})
        merged = {**defaults, **tiled_object}
        merged["properties"] = read_properties(defaults) | read_properties(tiled_object)
        return merged, tilesets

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
        tilesets.append(NumberedTileset(0, Tileset({}, self._grid)))
        return tilesets

    def _read_tileset(self, entry: TiledJson, listed_in: Path) -> Tileset:
        """Read a tileset that is either embedded in the entry, or in a file that the entry names."""
        if "source" not in entry:
            return Tileset(entry, self._grid)
        file = _resolve_link(listed_in, entry["source"])
        if file not in self._linked_tilesets:
            tileset_json = self._read_linked_file(file, "tileset", "its tiles are plain squares")
            self._linked_tilesets[file] = Tileset(tileset_json, self._grid)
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
    return f"#{match[1]}"


def _read_layer_words(layer: TiledJson) -> Words:
    """Return a layer's own words. They include "parallax" if it scrolls at its own speed."""
    # A layer's "type" is Tiled's kind of layer, and not a name that the author chose.
    words = read_words({**layer, "type": ""})
    if read_number(layer, "parallaxx", default=1) != 1:
        words |= words_in(["parallax"])
    return words


def _resolve_link(linking_file: Path, relative_path: str) -> Path:
    """Return the full path of a file that another file names. The name may have Windows backslashes."""
    return (linking_file.parent / relative_path.replace("\\", "/")).resolve()
