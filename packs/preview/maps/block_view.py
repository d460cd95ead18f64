"""What the functions that draw a block's style share: their argument, their colours and one helper."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from packs.preview.colours import Colour
from packs.preview.geometry import scene_point
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import wave
from packs.preview.scene import Point, Shape
from packs.runtime.maps.running_block import RunningBlock

IRON = "#464d66"
STEEL = "#c3ccdc"
DANGER = "#ff3b47"
CAUTION = "#ffc22e"
GO = "#4ce07a"

# The most times that a detail, such as a ladder's rung, is repeated, however long the block is.
_MAX_REPEATS = 48


@dataclass(frozen=True, slots=True)
class BlockView:
    """One block of a map at one moment, ready to be drawn.

    Its box is in metres, where the document puts the block. Motion is applied afterwards, to the shapes.
    """

    block: RunningBlock
    ground: Ground
    colour: Colour
    seconds: float
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def middle(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def ends(self) -> tuple[Point, Point]:
        """Return the two ends of a bar, or the middles of the left and right sides of any other form."""
        shape = self.block.static.slots["shape"]
        if shape["start"] and shape["end"]:
            return scene_point(shape["start"]), scene_point(shape["end"])
        return (self.x0, self.middle[1]), (self.x1, self.middle[1])

    @property
    def warning_strength(self) -> float:
        """Return how strongly a warning shows at this moment. It goes from 0.5 to 1 and back."""
        return 0.75 + 0.25 * wave(self.seconds * 2.5)

    def colour_by_state(self, *, on: Colour, off: Colour) -> Colour:
        """Return one colour while the block is on, and the other while it is off."""
        if self.block.on:
            return on
        return off


DrawStyle = Callable[[BlockView], Iterable[Shape]]


def split_evenly(start: float, end: float, about: float) -> Iterator[tuple[float, float]]:
    """Split a range into equal pieces of about a given length, and yield the start and end of each."""
    length = end - start
    count = max(1, min(_MAX_REPEATS, round(length / about)))
    for index in range(count):
        yield start + length * index / count, start + length * (index + 1) / count
