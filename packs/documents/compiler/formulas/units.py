"""Defines the units inside a formula: what a number's suffix means, and how dimensions combine."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from packs.base.units import suffixes
from packs.model.formula import STORED_PER_ONE


def _build_suffix_table() -> dict[str, tuple[str, Fraction]]:
    """Return, for each suffix, the unit that it belongs to and its size in metres, seconds or turns."""
    table = {}
    for unit in ("length", "time", "angle", "plain"):
        for suffix, (numerator, denominator) in suffixes(unit).items():
            size = Fraction(numerator, denominator) / STORED_PER_ONE[unit]
            table[suffix] = (unit, size)
    return table


SUFFIXES = _build_suffix_table()


@dataclass(frozen=True, slots=True)
class Dimension:
    """What a value measures, as powers of length, angle and time. A speed has length 1 and time -1."""

    length: int = 0
    angle: int = 0
    time: int = 0

    @classmethod
    def from_unit(cls, unit: str) -> Self:
        """Return the dimension of a unit as a profile names it: "length", "angle/s", "plain" or "count"."""
        base = unit.partition("/")[0]
        powers = {"length": 0, "angle": 0, "time": 0}
        if base in powers:
            powers[base] = 1
        powers["time"] -= unit.count("/")
        return cls(**powers)

    def __mul__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length + other.length, self.angle + other.angle, self.time + other.time)

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length - other.length, self.angle - other.angle, self.time - other.time)

    def example(self) -> str:
        """Return the amount 1 in this dimension, as a formula would write it: "1m/s", "1m * 1m/s"."""
        factors = []
        divisors = []
        for symbol, power in (("1m", self.length), ("1turn", self.angle), ("1s", self.time)):
            if power > 0:
                factors += [symbol] * power
            else:
                divisors += [symbol] * -power
        text = " * ".join(factors) or "1"
        if divisors and divisors[0] == "1s":
            text += "/s"
            del divisors[0]
        return " / ".join([text, *divisors])

    def __str__(self) -> str:
        return _NAMES.get(self) or f"a quantity like {self.example()}"


PLAIN = Dimension()
_NAMES = {
    PLAIN: "a plain number",
    Dimension(length=1): "a length",
    Dimension(angle=1): "an angle",
    Dimension(time=1): "a time",
    Dimension(length=1, time=-1): "a speed",
    Dimension(angle=1, time=-1): "a rate of turn",
}
