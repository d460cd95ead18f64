"""From a Tiled file, and the tilesets and templates that it names, to a `Source`. No image is opened."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.importers.tiled.cells import cell_count, filled_cells
from packs.importers.tiled.files import Raw, broken, read_file, too_large
from packs.importers.tiled.source import Layer, Point, Source, Thing, Words, words_in
from packs.importers.tiled.tilesets import (
    Tileset,
    cell_thing,
    number,
    object_thing,
    properties_of,
    tile_numbered,
    words_of,
)

MAX_CELLS, MAX_CORNERS, MAX_LINKED_FILES = 4_000_000, 800_000, 256
# What using plain values raises when they are not in the shape that Tiled gives them.
_WRONG_SHAPE = (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError)


def read_source(file: Path, allowed: Callable[[Path], Path]) -> Source:
    """`allowed` is given the path of each file that the map names, and refuses it or gives the one to read."""
    try:
        return _Reader(file, allowed).read()
    except _WRONG_SHAPE as error:
        raise broken(file, f"This is not a map as Tiled writes one: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    if isinstance(error, AttributeError | TypeError):
        return "a value is null, or of the wrong type"
    return str(error)[:200]


class _Reader:
    def __init__(self, file: Path, allowed: Callable[[Path], Path]) -> None:
        self._file, self._allowed, self._raw = file, allowed, read_file(file)
        if "layers" not in self._raw:
            raise broken(file, "The file has no layers", hint="Name a Tiled map, not a tileset or template.")
        if (orientation := self._raw.get("orientation", "orthogonal")) != "orthogonal":
            hint = "The game is seen from the side. Draw the map on an orthogonal grid."
            found = f"The map is {str(orientation)[:40]}"
            raise Refusal(Finding(rule="tiled-not-side-on", file=str(file), found=found, hint=hint))
        self._grid = number(self._raw["tilewidth"]), number(self._raw["tileheight"])
        if min(self._grid) < 1:
            raise ValueError("its tiles have no size")
        self._linked: dict[Path, Raw] = {}
        self._linked_tilesets: dict[Path, Tileset] = {}
        self._unread: list[str] = []
        self._cells = self._corners = 0
        self._tilesets = self._numbered(self._raw.get("tilesets", []), file)

    def read(self) -> Source:
        layers = tuple(self._layers(self._raw, (), frozenset(), (0, 0)))
        colour = re.fullmatch(
            r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", self._raw.get("backgroundcolor", "").lower()
        )
        background = f"#{colour[1]}" if colour else None
        return Source(tile_size=self._grid, layers=layers, background=background, unread=tuple(self._unread))

    def _layers(self, parent: Raw, names: tuple[str, ...], words: Words, offset: Point) -> Iterator[Layer]:
        for raw in parent["layers"]:
            name, kind = str(raw.get("name", "")), raw["type"]
            shift = offset[0] + number(raw.get("offsetx", 0)), offset[1] + number(raw.get("offsety", 0))
            own = words | words_of({**raw, "type": ""})
            if number(raw.get("parallaxx", 1)) != 1:
                own |= words_in(["parallax"])
            if kind == "group":
                yield from self._layers(raw, (*names, name), own, shift)
            elif kind == "imagelayer":
                self._unread.append(f'The image layer "{name}".')
            else:
                is_tiles = kind == "tilelayer"
                found = self._tiles(raw, name, shift) if is_tiles else self._objects(raw, shift)
                try:
                    things = tuple(map(self._counted, found))
                except _WRONG_SHAPE as error:
                    raise broken(self._file, f'The layer "{name}" is damaged: {_cause(error)}') from None
                yield Layer(name=name, names=(*names, name), words=own, is_tiles=is_tiles, things=things)

    def _tiles(self, raw: Raw, name: str, offset: Point) -> Iterator[Thing]:
        self._cells += cell_count(raw)
        if self._cells > MAX_CELLS:
            raise too_large(self._file, f"The map's layers have over {MAX_CELLS:,} cells")
        try:
            for column, row, gid in filled_cells(raw):
                corner = (
                    number(offset[0] + column * self._grid[0]),
                    number(offset[1] + (row + 1) * self._grid[1]),
                )
                yield cell_thing(tile_numbered(gid, self._tilesets), gid, corner)
        except ValueError as error:
            raise broken(self._file, f'The layer "{name}" {error}') from None

    def _objects(self, layer: Raw, offset: Point) -> Iterator[Thing]:
        for raw in layer.get("objects", []):
            tilesets = self._tilesets
            if "template" in raw:
                file = _beside(self._file, raw["template"])
                template = self._linked_file(file, "template", "its objects have only their own settings")
                if "gid" not in raw and "tileset" in template:
                    tilesets = self._numbered([template["tileset"]], file)
                base = template.get("object", {})
                raw = {**base, **raw, "properties": properties_of(base) | properties_of(raw)}
            if not raw.get("text"):
                placed = {
                    **raw,
                    "x": number(raw.get("x", 0)) + offset[0],
                    "y": number(raw.get("y", 0)) + offset[1],
                }
                yield object_thing(placed, tile_numbered(int(raw["gid"]), tilesets) if "gid" in raw else None)

    def _counted(self, thing: Thing) -> Thing:
        self._corners += sum(len(outline.points) for outline in (thing.whole, *thing.collision))
        if self._corners > MAX_CORNERS:
            raise too_large(self._file, f"The map's tiles and objects have over {MAX_CORNERS:,} corners")
        return thing

    def _numbered(self, listed: list[Raw], owner: Path) -> list[tuple[int, Tileset]]:
        if len(listed) > MAX_LINKED_FILES:
            raise too_large(self._file, f"The map has over {MAX_LINKED_FILES} tilesets")
        tilesets = [(int(raw.get("firstgid", 1)), self._tileset(raw, owner)) for raw in listed]
        return [*sorted(tilesets, key=lambda pair: -pair[0]), (0, Tileset({}, self._grid))]

    def _tileset(self, raw: Raw, owner: Path) -> Tileset:
        if "source" not in raw:
            return Tileset(raw, self._grid)
        file = _beside(owner, raw["source"])
        if file not in self._linked_tilesets:
            linked = self._linked_file(file, "tileset", "its tiles are plain squares")
            self._linked_tilesets[file] = Tileset(linked, self._grid)
        return self._linked_tilesets[file]

    def _linked_file(self, file: Path, what: str, consequence: str) -> Raw:
        """Maps are often passed around without these, and the ground can still be had."""
        if file not in self._linked:
            if len(self._linked) == MAX_LINKED_FILES:
                raise too_large(self._file, f"The map names over {MAX_LINKED_FILES} tilesets and templates")
            if (allowed := self._allowed(file)).is_file():
                self._linked[file] = read_file(allowed)
            else:
                self._linked[file] = {}
                self._unread.append(f'The {what} "{file.name}" is missing, so {consequence}.')
        return self._linked[file]


def _beside(owner: Path, relative: str) -> Path:
    return (owner.parent / relative.replace("\\", "/")).resolve()
