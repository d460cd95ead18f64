"""The showroom for skins and taunts: cards side by side, each a small stage with a caption."""

from collections.abc import Sequence
from dataclasses import dataclass

from packs.preview.colours import WHITE, Colour, fade, mix
from packs.preview.figures.effects import glow
from packs.preview.geometry import rounded
from packs.preview.scene import Camera, Gradient, Group, Polygon, Scene, Shape, Text, box

_WALL = Gradient(("#1b1e36", "#10111f"))
# In metres.
_GAP, _FLOOR, _HEADING = 0.12, 0.46, 0.62


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """It shows its stage from `left` to `right`."""

    caption: str
    left: float
    right: float
    shapes: tuple[Shape, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Showroom:
    title: str
    label: str
    accent: Colour
    # The height of the stages, and of a shelf over them whose origin is the middle of its lower edge.
    height: float
    shelf: float = 0
    # Whether there is a title and a shelf over the cards.
    headed: bool = True

    def scene(self, cards: Sequence[Card], aspect: float, on_shelf: Sequence[Shape] = ()) -> Scene:
        shapes: list[Shape] = []
        x = 0.0
        for card in cards:
            shapes.append(self._card(card, x))
            x += card.right - card.left + _GAP
        width = x - _GAP
        # A long title is set smaller, so that it keeps to its side of the shelf.
        room = (0.36 if self.shelf else 0.8) * width
        size = min(0.3, room / (0.55 * len(self.title) + 1))
        if self.headed:
            shapes += [
                Text(self.title.replace("\n", " "), (0.02, self.height + 0.47), size, WHITE, "left"),
                Text(self.label.upper(), (0.04, self.height + 0.18), 0.14, self.accent, "left"),
                Group(tuple(on_shelf), (width / 2, self.height)),
            ]
        camera = Camera.fitting(*self._edges(width), aspect=aspect)
        return Scene(camera=camera, background=_WALL, shapes=tuple(shapes))

    def aspect(self, widths: Sequence[float]) -> float:
        """Of a picture that cards of these widths fill."""
        left, bottom, right, top = self._edges(sum(widths) + _GAP * (len(widths) - 1))
        return (right - left) / (top - bottom)

    def _edges(self, width: float) -> tuple[float, float, float, float]:
        margin, heading = (0.2, max(self.shelf, _HEADING)) if self.headed else (0.04, 0)
        return -margin, -_FLOOR - margin, width + margin, self.height + heading + margin

    def _card(self, card: Card, x: float) -> Shape:
        outline = Polygon(rounded(card.left, -_FLOOR, card.right, self.height, 0.14), WHITE)
        middle = (card.left + card.right) / 2
        shapes = (
            box(
                card.left,
                0,
                card.right,
                self.height,
                Gradient(("#2c3358", mix("#4b5788", self.accent, 0.12))),
            ),
            glow((middle, 1), 1.5, fade(self.accent, 0.13)),
            box(card.left, -_FLOOR, card.right, 0, "#232842"),
            box(card.left, -0.1, card.right, 0, "#343b5e"),
            *card.shapes,
            Text(card.caption, (middle, -0.28), 0.17, "#c5cce6"),
        )
        return Group(shapes, (x - card.left, 0), clip=outline)
