"""Lays out the showroom for skins and taunts: cards side by side, each a small stage with a caption."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from packs.preview.colours import WHITE, Colour, fade, mix
from packs.preview.figures.effects import glow
from packs.preview.geometry import rounded_box_outline
from packs.preview.scene import Bounds, Camera, Gradient, Group, Polygon, Scene, Shape, Text, box

_WALL = Gradient(("#1b1e36", "#10111f"))
# In metres.
_CARD_GAP = 0.12
_FLOOR_DEPTH = 0.46
_HEADING_HEIGHT = 0.62
_MAX_TITLE_SIZE = 0.3
# About how wide a letter is, as a share of its size.
_LETTER_WIDTH = 0.55


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """One small stage. It shows its shapes from the x of `left` to that of `right`."""

    caption: str
    left: float
    right: float
    shapes: tuple[Shape, ...]

    @property
    def width(self) -> float:
        return self.right - self.left

    def mirrored(self) -> "Card":
        """Return the card with left and right swapped."""
        return replace(self, left=-self.right, right=-self.left, shapes=(Group(self.shapes, mirrored=True),))


@dataclass(frozen=True, slots=True, kw_only=True)
class Showroom:
    """A row of cards. Above them is a heading: the title, a label, and a shelf for extra things to show."""

    title: Text
    label: str
    accent: Colour
    stage_height: float
    shelf_height: float = 0
    has_heading: bool = True

    def scene(self, cards: Sequence[Card], aspect: float, on_shelf: Sequence[Shape] = ()) -> Scene:
        """Return the scene of these cards. The origin of the shapes `on_shelf` is the middle of its lower edge."""
        shapes: list[Shape] = []
        x = 0.0
        for card in cards:
            shapes.append(self._card_shape(card, x))
            x += card.width + _CARD_GAP
        row_width = x - _CARD_GAP
        if self.has_heading:
            shapes += self._heading_shapes(row_width, on_shelf)
        camera = Camera.fitting(*self._picture_bounds(row_width), aspect=aspect)
        return Scene(camera=camera, background=_WALL, shapes=tuple(shapes))

    def aspect(self, card_widths: Sequence[float]) -> float:
        """Return the width over the height of a picture that cards of these widths would just fill."""
        row_width = sum(card_widths) + _CARD_GAP * (len(card_widths) - 1)
        left, bottom, right, top = self._picture_bounds(row_width)
        return (right - left) / (top - bottom)

    def _picture_bounds(self, row_width: float) -> Bounds:
        """Return the left, bottom, right and top of what the picture must show."""
        margin = 0.04
        heading_height = 0.0
        if self.has_heading:
            margin = 0.2
            heading_height = max(self.shelf_height, _HEADING_HEIGHT)
        top = self.stage_height + heading_height + margin
        return -margin, -_FLOOR_DEPTH - margin, row_width + margin, top

    def _heading_shapes(self, row_width: float, on_shelf: Sequence[Shape]) -> list[Shape]:
        # A long title is set smaller, so that it keeps to its side of the shelf.
        title_width = 0.8 * row_width
        if self.shelf_height:
            title_width = 0.36 * row_width
        title_size = min(_MAX_TITLE_SIZE, title_width / (_LETTER_WIDTH * len(self.title.text) + 1))
        return [
            replace(self.title, at=(0.02, self.stage_height + 0.47), size=title_size),
            Text(self.label.upper(), (0.04, self.stage_height + 0.18), 0.14, self.accent, "left"),
            Group(tuple(on_shelf), (row_width / 2, self.stage_height)),
        ]

    def _card_shape(self, card: Card, x: float) -> Shape:
        """Return a card with its wall, floor and caption, moved so that its left edge is at `x`."""
        middle = (card.left + card.right) / 2
        wall_fill = Gradient(("#2c3358", mix("#4b5788", self.accent, 0.12)))
        wall = box(card.left, 0, card.right, self.stage_height, wall_fill)
        spotlight = glow((middle, 1), 1.5, fade(self.accent, 0.13))
        floor = box(card.left, -_FLOOR_DEPTH, card.right, 0, "#232842")
        floor_edge = box(card.left, -0.1, card.right, 0, "#343b5e")
        caption = Text(card.caption, (middle, -0.28), 0.17, "#c5cce6")
        outline = Polygon(
            rounded_box_outline(card.left, -_FLOOR_DEPTH, card.right, self.stage_height, 0.14), WHITE
        )
        shapes = (wall, spotlight, floor, floor_edge, *card.shapes, caption)
        return Group(shapes, (x - card.left, 0), clip=outline)
