"""Converts quantities between the text that an author writes ("1.5m") and stored integers, without floats.

A unit is `time`, `length`, `angle` or `plain`, followed by one `/s` for a rate and two for an acceleration.
"""

import re
from functools import cache
from typing import NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.fixed import to_nearest
from packs.base.hints import quoted

TICKS_PER_SECOND = 60
TURN = 65536
PLAIN_ONE = 10000
# Engines keep quantities in 32 bits.
LARGEST = 2**31 - 1


class Scale(NamedTuple):
    """The size of a suffix such as "ms": `written` of them equal `stored` stored units."""

    stored: int
    written: int


# The first suffix of each dimension is the one that Packhouse writes.
_SCALES: dict[str, dict[str, Scale]] = {
    "time": {"s": Scale(TICKS_PER_SECOND, 1), "ms": Scale(TICKS_PER_SECOND, 1000), "t": Scale(1, 1)},
    "length": {"m": Scale(1000, 1), "cm": Scale(10, 1), "mm": Scale(1, 1)},
    "angle": {"deg": Scale(TURN, 360), "turn": Scale(TURN, 1), "°": Scale(TURN, 360)},
    "plain": {"": Scale(PLAIN_ONE, 1), "%": Scale(PLAIN_ONE, 100)},
}
# The ways to write the end of a suffix, by the number of `/s` in the unit. Packhouse writes the first.
_RATE_ENDINGS = (("",), ("/s",), ("/s2", "/s²", "/s^2", "/s/s"))
UNITS = (
    "time",
    "time/s",
    "time/s/s",
    "length",
    "length/s",
    "length/s/s",
    "angle",
    "angle/s",
    "angle/s/s",
    "plain",
    "plain/s",
    "plain/s/s",
)

_QUANTITY = re.compile(
    r"\s*(?P<sign>[-+−]?)(?P<whole>[0-9]*)(?:\.(?P<decimals>[0-9]*))?"
    r"(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?\s*(?P<suffix>.*)",
    re.DOTALL,
)
_MAX_TEXT_LENGTH = 400


@cache
def suffixes(unit: str) -> dict[str, Scale]:
    """Return every suffix that the unit can be written with, and its size. The usual suffix is first."""
    dimension, *rates = unit.split("/")
    scales = {}
    for ending in _RATE_ENDINGS[len(rates)]:
        for suffix, scale in _SCALES[dimension].items():
            scales[suffix + ending] = scale
    return scales


def parse_quantity(text: str, unit: str) -> int:
    """Return a quantity such as "1.5m" in stored units, rounded to the nearest.

    Raises a Refusal if the text is not a quantity in this unit, is too large, or is a time shorter than one tick.
    """
    numerator, denominator = exact_quantity(text, unit)
    if unit == "time" and 0 < abs(numerator) < denominator:
        raise _refusal(
            rule="under-one-tick",
            found=f"{quoted(text)} is less than one tick",
            hint='Write "1t", which is 1/60 s and the shortest time, or "0s".',
            allowed="0s, or at least 1t",
        )
    value = to_nearest(numerator, denominator)
    if abs(value) > LARGEST:
        raise _refusal(
            rule="out-of-range",
            found=f"{quoted(text)} is too large",
            hint="Write a smaller value.",
            allowed=f"up to {format_quantity(LARGEST, unit)}",
        )
    return value


def exact_quantity(text: str, unit: str) -> tuple[int, int]:
    """Return a quantity in stored units before rounding, as a numerator and a denominator.

    Raises a Refusal if the text is not a quantity in this unit.
    """
    match = _match_quantity(text, unit)
    sign, whole, decimals, exponent, suffix = match.groups("")

    scales = suffixes(unit)
    scale = scales.get(suffix)
    if scale is None:
        suffix_without_spaces = "".join(suffix.split())
        scale = scales.get(suffix_without_spaces)
    if scale is None:
        number = text[: match.start("suffix")].strip()
        raise _wrong_suffix_refusal(text, number, suffix.strip(), unit)

    numerator = int(whole + decimals) * scale.stored
    denominator = scale.written
    if sign in ("-", "−"):
        numerator = -numerator
    power_of_ten = int(exponent or 0) - len(decimals)
    if power_of_ten >= 0:
        numerator *= 10**power_of_ten
    else:
        denominator *= 10**-power_of_ten
    return numerator, denominator


def format_quantity(value: int, unit: str) -> str:
    """Return the shortest text, with the unit's usual suffix, that parses back to `value`."""
    if unit == "time" and value % 3 != 0:
        return f"{value}t"  # In seconds, this would be a recurring decimal.

    suffix = usual_suffix(unit)
    scale = suffixes(unit)[suffix]
    places = 0
    while True:
        written = scale.written * 10**places
        digits = to_nearest(value * written, scale.stored)
        parsed_back = to_nearest(digits * scale.stored, written)
        if parsed_back == value:
            return _format_decimal(digits, places) + suffix
        places += 1


def format_seconds(ticks: int) -> str:
    """Return a time for a reader who does not think in ticks: "4.47s". It still parses back to the same tick."""
    hundredths = to_nearest(ticks * 100, TICKS_PER_SECOND)
    return _format_decimal(hundredths, 2).rstrip("0").rstrip(".") + "s"


def example_json(unit: str) -> str:
    """Return an example of a value in this unit, as JSON text."""
    if unit == "plain":
        return "0.35"
    if unit.startswith("angle"):
        return f'"90{usual_suffix(unit)}"'
    return f'"1.5{usual_suffix(unit)}"'


def describe_unit(unit: str) -> str:
    """Return a phrase that says how to write the unit, such as "a length in m, cm or mm"."""
    if unit == "plain":
        return 'a plain number such as 0.35 or "35%"'

    dimension, *rates = unit.split("/")
    if len(rates) == 2:
        noun = "an acceleration"
    elif len(rates) == 1:
        noun = "a rate"
    elif dimension == "angle":
        noun = "an angle"
    else:
        noun = f"a {dimension}"

    ending = _RATE_ENDINGS[len(rates)][0]
    names = []
    for suffix in _SCALES[dimension]:
        if suffix != "°":
            names.append(suffix + ending)
    return f"{noun} in {', '.join(names[:-1])} or {names[-1]}"


def usual_suffix(unit: str) -> str:
    """Return the suffix that Packhouse writes for a unit, such as "m/s". A plain number has none."""
    return next(iter(suffixes(unit)))


def _format_decimal(digits: int, places: int) -> str:
    """Write `digits` with a decimal point before the last `places` of them: -15 and 2 give "-0.15"."""
    whole, decimals = divmod(abs(digits), 10**places)
    text = str(whole)
    if places:
        text += "." + str(decimals).zfill(places)
    if digits < 0:
        text = "-" + text
    return text


def _match_quantity(text: str, unit: str) -> re.Match[str]:
    """Split a quantity into its number and suffix. Raises a Refusal if it does not begin with a number."""
    if len(text) <= _MAX_TEXT_LENGTH:
        match = _QUANTITY.fullmatch(text)
        if match and (match["whole"] or match["decimals"]):
            return match
    raise _refusal(
        rule="bad-quantity",
        found=f"{quoted(text)} is not a number",
        hint=f"Write a number with its unit, such as {example_json(unit)}.",
        allowed=describe_unit(unit),
    )


def _wrong_suffix_refusal(text: str, number: str, suffix: str, unit: str) -> Refusal:
    """Explain why what follows the number is wrong: it is a decimal comma, or a missing or unknown unit."""
    allowed = describe_unit(unit)
    with_usual_suffix = quoted(number + usual_suffix(unit))

    if re.match(r",[0-9]", suffix):
        hint = f"Write decimals with a point: {quoted(text.replace(',', '.'))}."
        if re.match(r",[0-9]{3}(?![0-9])", suffix):
            hint = f"Write {quoted(text.replace(',', ''))} if the comma groups thousands. {hint}"
        found = f"{quoted(text)} has a comma in its number"
        return _refusal(rule="decimal-comma", found=found, hint=hint, allowed=allowed)

    if not suffix:
        hint = f"Add the unit, in quotes: {with_usual_suffix}."
        return _refusal(rule="missing-unit", found=f"{number} has no unit", hint=hint, allowed=allowed)

    if suffix.lower() in suffixes(unit):
        hint = f"Units are lower case: write {quoted(number + suffix.lower())}."
    elif unit == "plain":
        hint = f"Write {allowed}."
    else:
        hint = f"Write {allowed}, such as {with_usual_suffix}."
    found = f"{quoted(text)} is in {quoted(suffix)}"
    return _refusal(rule="wrong-unit", found=found, hint=hint, allowed=allowed)


def _refusal(*, rule: str, found: str, hint: str, allowed: str) -> Refusal:
    return Refusal(Finding(rule=rule, found=found, hint=hint, allowed=allowed))
