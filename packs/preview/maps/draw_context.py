"""One part of a map at one moment, as the functions that draw its style want it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from packs.preview.colours import Colour
from packs.preview.geometry import scene_point
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import wave
from packs.preview.scene import Point, Shape
from packs.runtime.maps.running_block import RunningBlock

IRON, STEEL, DANGER, CAUTION, GO = "#464d66", "#c3ccdc", "#ff3b47", "#ffc22e", "#4ce07a"
# Bounds the shapes of a repeated detail, such as a ladder's rungs, however long the part.
_MAX_REPEATS = 48


@dataclass(frozen=True, slots=True)
class Subject:
    """Its box is in metres, where the part is written: motion is applied to what is drawn afterwards."""

    actor: RunningBlock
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
        """Of a bar. Any other form is crossed from left to right."""
        shape = self.actor.static.slots["shape"]
        if shape["start"] and shape["end"]:
            return scene_point(shape["start"]), scene_point(shape["end"])
        return (self.x0, self.middle[1]), (self.x1, self.middle[1])

    @property
    def pulse(self) -> float:
        """From 0.5 to 1 and back: the beat of a warning."""
        return 0.75 + 0.25 * wave(self.seconds * 2.5)


Style = Callable[[Subject], Iterable[Shape]]


def divided(start: float, end: float, about: float) -> Iterator[tuple[float, float]]:
    """A stretch in equal parts of about a given length."""
    count = max(1, min(_MAX_REPEATS, round((end - start) / about)))
    return (
        (start + (end - start) * n / count, start + (end - start) * (n + 1) / count) for n in range(count)
    )
