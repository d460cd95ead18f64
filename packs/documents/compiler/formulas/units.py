"""The units inside a formula: what a number's suffix means, and how dimensions combine."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from packs.base.units import suffixes
from packs.model.formula import STORED_PER_ONE

# A suffix's dimension, and its size in metres, seconds or turns.
SUFFIXES = {
    suffix: (unit, Fraction(*stored) / STORED_PER_ONE[unit])
    for unit in ("length", "time", "angle", "plain")
    for suffix, stored in suffixes(unit).items()
}


@dataclass(frozen=True, slots=True)
class Dimension:
    """Powers of length, angle and time."""

    length: int = 0
    angle: int = 0
    time: int = 0

    @classmethod
    def of(cls, unit: str) -> Self:
        """From a unit as a profile names it: "length", "angle/s", "plain", "count"."""
        base, *per = unit.split("/")
        return cls(int(base == "length"), int(base == "angle"), int(base == "time") - len(per))

    def __mul__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length + other.length, self.angle + other.angle, self.time + other.time)

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length - other.length, self.angle - other.angle, self.time - other.time)

    def one(self) -> str:
        """One of this dimension, as a formula would write it: "1m/s", "1m * 1m / 1s"."""
        powers = (("m", self.length), ("turn", self.angle), ("s", self.time))
        above = " * ".join(f"1{symbol}" for symbol, power in powers for _ in range(power)) or "1"
        below = "".join(f" / 1{symbol}" for symbol, power in powers for _ in range(-power))
        return above + below.replace(" / 1s", "/s", 1) if below.startswith(" / 1s") else above + below

    def __str__(self) -> str:
        return _NAMES.get(self) or f"a quantity like {self.one()}"


PLAIN = Dimension()
_NAMES = {
    PLAIN: "a plain number",
    Dimension(length=1): "a length",
    Dimension(angle=1): "an angle",
    Dimension(time=1): "a time",
    Dimension(length=1, time=-1): "a speed",
    Dimension(angle=1, time=-1): "a rate of turn",
}
