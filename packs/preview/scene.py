"""Defines a scene and its shapes, which are what the painter draws.

Lengths are in metres with y up, angles are in turns anticlockwise, and shapes are listed back to front.
"""

from dataclasses import dataclass
from typing import Literal, Self

from packs.model.tile_rows import Rows
from packs.model.tile_sheet import PixelBox, Sheet
from packs.preview.colours import Colour

Point = tuple[float, float]
# The least x, the least y, the greatest x and the greatest y.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Gradient:
    """Evenly spaced colours across a shape's bounds: from the top, from the left or from the centre."""

    colours: tuple[Colour, ...]
    direction: Literal["down", "right", "out"] = "down"


Paint = Colour | Gradient


@dataclass(frozen=True, slots=True)
class Polygon:
    """The area inside a ring of points."""

    points: tuple[Point, ...]
    fill: Paint


@dataclass(frozen=True, slots=True)
class Capsule:
    """A line with round ends. It tapers if `end_radius` is given."""

    start: Point
    end: Point
    radius: float
    fill: Paint
    end_radius: float | None = None


@dataclass(frozen=True, slots=True)
class Ellipse:
    """An ellipse. `radii` are along x and y, before it is turned by `angle`."""

    centre: Point
    radii: Point
    fill: Paint
    angle: float = 0


@dataclass(frozen=True, slots=True)
class Stroke:
    """A line through points, with round joins and ends. It does not darken where it crosses itself."""

    points: tuple[Point, ...]
    width: float
    fill: Paint
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    """One or more lines of text.

    `size` is the height of an em, and `at` is halfway up the text. `font` is the bytes of a TTF or OTF file.
    `language` is the tag of a translation, which decides its direction and some letters' forms.
    """

    text: str
    at: Point
    size: float
    fill: Colour
    align: Literal["left", "centre", "right"] = "centre"
    angle: float = 0
    outline: Colour | None = None
    font: bytes | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Sprite:
    """An image, stretched to `size`. `data` is a PNG or JPEG file, whose colours are multiplied by `tint`."""

    data: bytes
    centre: Point
    size: Point
    angle: float = 0
    tint: Colour | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Pattern:
    """A box that is filled with copies of one piece of an image. A stretched piece is one copy as large as the box.

    `source` is the piece, in the pixels of the file `data`. Each copy has `size`, and one has its top left corner at
    `origin`. `bounds` is the box: x0, y0, x1, y1. A `pixelated` image is enlarged without smoothing.
    """

    data: bytes
    source: PixelBox
    bounds: Bounds
    origin: Point
    size: Point
    tint: Colour | None = None
    pixelated: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class TileLayer:
    """A grid of tiles from the image `data`. `at` is its bottom left corner, and `rows` begin at the top.

    Each of `swaps` is an animated tile, and the tile that shows in its place now. A tile that the sheet lacks is empty.
    """

    data: bytes
    sheet: Sheet
    at: Point
    cell_size: Point
    rows: Rows
    swaps: tuple[tuple[int, int], ...] = ()
    tint: Colour | None = None
    pixelated: bool = False

    @property
    def bounds(self) -> Bounds:
        """The box of the whole grid: x0, y0, x1, y1."""
        x, y = self.at
        columns = max(map(len, self.rows), default=0)
        return x, y, x + columns * self.cell_size[0], y + len(self.rows) * self.cell_size[1]


@dataclass(frozen=True, slots=True)
class Group:
    """Shapes that are mirrored left to right, scaled, turned and then moved to `at`.

    `opacity` fades them as one, and `clip`, in the shapes' own coordinates, hides what lies outside it.
    `block` is the id of the block that the shapes show. It changes no pixel: the editor picks blocks by it.
    """

    shapes: tuple["Shape", ...]
    at: Point = (0, 0)
    angle: float = 0
    scale: float = 1
    mirrored: bool = False
    opacity: float = 1
    clip: "Outlined | None" = None
    block: str | None = None


Outlined = Polygon | Capsule | Ellipse | Stroke
Shape = Outlined | Text | Sprite | Pattern | TileLayer | Group


@dataclass(frozen=True, slots=True)
class Camera:
    """The view of the world. It shows `height` metres, and the picture's shape decides how wide it sees."""

    centre: Point
    height: float
    angle: float = 0

    @classmethod
    def fitting(cls, x0: float, y0: float, x1: float, y1: float, *, aspect: float) -> Self:
        """Return the closest camera that shows all of this box, in a picture of this aspect."""
        centre = ((x0 + x1) / 2, (y0 + y1) / 2)
        height = max(y1 - y0, (x1 - x0) / aspect)
        return cls(centre, height)


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    """A colour correction. It applies to the world, and not to the overlay."""

    saturation: float = 1
    contrast: float = 1
    brightness: float = 1
    vignette: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    """Everything in one picture: the world's `shapes` as the camera sees them, and an `overlay` on top.

    The overlay is in screen space. (0, 0) is the centre, y runs from -0.5 to 0.5, and x from -aspect / 2 to
    aspect / 2.
    """

    camera: Camera
    background: Paint
    shapes: tuple[Shape, ...]
    overlay: tuple[Shape, ...] = ()
    grade: Grade = Grade()


def corners(x0: float, y0: float, x1: float, y1: float) -> tuple[Point, ...]:
    """Return the four corners of a box, in order around it."""
    return (x0, y0), (x1, y0), (x1, y1), (x0, y1)


def box(x0: float, y0: float, x1: float, y1: float, fill: Paint) -> Polygon:
    """Return a filled rectangle with these opposite corners."""
    return Polygon(corners(x0, y0, x1, y1), fill)


def circle(centre: Point, radius: float, fill: Paint) -> Ellipse:
    """Return a filled circle."""
    return Ellipse(centre, (radius, radius), fill)


def of_block(block_id: str, *shapes: Shape) -> Group:
    """Return shapes as a group that names the block which they show."""
    return Group(shapes, block=block_id)
