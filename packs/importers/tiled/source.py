"""Defines a Tiled map after its tilesets and templates are resolved: layers of outlines, in pixels, with y down."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from packs.importers.tiled.properties import Properties
from packs.importers.tiled.vocabulary import Marks, Words
from packs.model.tile_sheet import Sheet

# An x and a y, or a width and a height, in Tiled's pixels.
Pixels = tuple[float, float]
# Is given the path of a file that the map names. It raises Refusal, or returns the path to read.
PathCheck = Callable[[Path], Path]


class OutlineKind(Enum):
    AREA = auto()
    LINE = auto()
    POINT = auto()


class LayerKind(Enum):
    TILES = auto()
    OBJECTS = auto()
    IMAGE = auto()


@dataclass(frozen=True, slots=True)
class Outline:
    """A closed area, an open line, or a single point."""

    kind: OutlineKind
    points: tuple[Pixels, ...]


class ImageLink(NamedTuple):
    """An image that the map names, or holds. It has not been opened."""

    file: Path
    # The image as base64, if it is inside `file`.
    embedded: str
    # The colour that is drawn as transparent, in hex. It may be empty.
    transparent: str


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Sprite:
    """The picture of a tile: either one of a sheet's tiles, or a part of an image of its own."""

    tileset_name: str
    # The same for the tiles of one tileset, and for no others. Names may repeat.
    tileset_number: int
    id: int
    image: ImageLink
    sheet: Sheet | None
    # Left, top, width and height. A width or height of 0 reaches to the image's edge.
    part: tuple[int, int, int, int]
    # Whether it keeps its proportions when it is drawn at another size.
    keeps_proportions: bool
    # The frames of its animation, each with its milliseconds.
    frames: "tuple[tuple[Sprite, int], ...]" = ()


class Flips(NamedTuple):
    """How a placed tile is mirrored. The diagonal flip, which swaps x and y, is done first."""

    x: bool = False
    y: bool = False
    diagonal: bool = False


_NO_FLIPS = Flips()


@dataclass(frozen=True, slots=True, kw_only=True)
class ObjectFacts:
    """What an object has, and a cell of a tile layer has not."""

    # Tiled's id, which is 0 in files from before 0.11.
    id: int
    own_name: str
    properties: Properties
    # Where Tiled says that it is, and its size before it is turned. The rotation is in degrees, clockwise.
    position: Pixels
    size: Pixels
    rotation: float
    # What a text object says.
    text: str
    is_visible: bool
    opacity: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Element:
    """A tile or an object that is placed on a layer."""

    name: str
    class_name: str
    # These come from its name, its class, its image file and its properties.
    marks: Marks
    # A tile's outline has four corners, clockwise from its top left.
    outline: Outline
    is_tile: bool = False
    # What was drawn on its tile in the tileset's collision editor.
    collision: tuple[Outline, ...] = ()
    sprite: Sprite | None = None
    flips: Flips = _NO_FLIPS
    object: ObjectFacts | None = None

    @property
    def words(self) -> Words:
        return self.marks.words

    @property
    def bottom_left(self) -> Pixels:
        """Return a tile's bottom left corner."""
        return self.outline.points[3]

    @property
    def is_text(self) -> bool:
        return self.object is not None and bool(self.object.text)


@dataclass(frozen=True, slots=True, kw_only=True)
class LayerStyle:
    """How Tiled draws a layer, with the effects of the groups that it is in."""

    offset: Pixels = (0, 0)
    is_visible: bool = True
    opacity: float = 1
    # Red, green, blue and alpha, each from 0 to 1.
    tint: tuple[float, ...] = (1, 1, 1, 1)
    # How fast it scrolls, across and down. The map itself scrolls at 1.
    parallax: tuple[float, float] = (1, 1)
    blend_mode: str = "normal"


@dataclass(frozen=True, slots=True, kw_only=True)
class Layer:
    """A layer of tiles, a layer of objects, or an image layer."""

    # Tiled's id, which is 0 in files from before 1.2.
    id: int
    name: str
    # The names of the groups that it is in, and then its own name.
    names: tuple[str, ...]
    kind: LayerKind
    marks: Marks
    style: LayerStyle
    elements: tuple[Element, ...]
    # Whether objects that are lower on the screen are drawn later.
    is_drawn_top_down: bool
    # An image layer's image, and whether it repeats across and down.
    image: ImageLink | None
    repeats: tuple[bool, bool]

    @property
    def words(self) -> Words:
        return self.marks.words

    @property
    def is_tile_layer(self) -> bool:
        return self.kind is LayerKind.TILES


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """The Tiled map that is being imported."""

    file: Path
    tile_size: Pixels
    # How many columns and rows it has.
    size: tuple[int, int]
    # The order in which cells are drawn, such as "right-down".
    render_order: str
    parallax_origin: Pixels
    layers: tuple[Layer, ...]
    # The background colour, as "#rrggbb".
    background: str | None
    # Sentences that tell the author what could not be read.
    left_out: tuple[str, ...]
    check_path: PathCheck
