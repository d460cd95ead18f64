"""Quantities: from the decimal text that an author writes to stored integers, never through a float.

A unit is `time`, `length`, `angle` or `plain`, followed by one `/s` for a rate and two for an acceleration.
"""

import re
from functools import cache
from itertools import count

from packs.base.findings import Finding, Refusal
from packs.base.fixed import to_nearest
from packs.base.hints import quoted

TICKS_PER_SECOND = 60
TURN = 65536
PLAIN_ONE = 10000
# Engines keep quantities in 32 bits.
LARGEST = 2**31 - 1

# How many stored units each written one is, as a fraction. The first is the one that we write.
_SUFFIXES: dict[str, dict[str, tuple[int, int]]] = {
    "time": {"s": (TICKS_PER_SECOND, 1), "ms": (TICKS_PER_SECOND, 1000), "t": (1, 1)},
    "length": {"m": (1000, 1), "cm": (10, 1), "mm": (1, 1)},
    "angle": {"deg": (TURN, 360), "turn": (TURN, 1), "°": (TURN, 360)},
    "plain": {"": (PLAIN_ONE, 1), "%": (PLAIN_ONE, 100)},
}
_PER_SECOND = (("",), ("/s",), ("/s2", "/s²", "/s^2", "/s/s"))
UNITS = tuple(base + "/s" * order for base in _SUFFIXES for order in range(len(_PER_SECOND)))

_QUANTITY = re.compile(r"\s*([-+−]?)([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,3}))?\s*(.*)", re.DOTALL)
_MAX_LENGTH = 400


@cache
def suffixes(unit: str) -> dict[str, tuple[int, int]]:
    """Every way to write the unit, with its worth in stored units as a fraction."""
    base, *rates = unit.split("/")
    return {name + per: worth for per in _PER_SECOND[len(rates)] for name, worth in _SUFFIXES[base].items()}


def parse_quantity(text: str, unit: str) -> int:
    numerator, denominator = exact_quantity(text, unit)
    if unit == "time" and 0 < abs(numerator) < denominator:
        raise _refusal(
            "under-one-tick",
            f"{quoted(text)} is less than one tick",
            'Write "1t", which is 1/60 s and the shortest time, or "0s".',
            "0s, or at least 1t",
        )
    value = to_nearest(numerator, denominator)
    if abs(value) > LARGEST:
        largest = format_quantity(LARGEST, unit)
        raise _refusal(
            "out-of-range", f"{quoted(text)} is too large", "Write a smaller value.", f"up to {largest}"
        )
    return value


def exact_quantity(text: str, unit: str) -> tuple[int, int]:
    """The quantity in stored units as a fraction, before it is rounded."""
    match = _QUANTITY.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if match is None or not (match[2] or match[3]):
        hint = f"Write a number with its unit, such as {example(unit)}."
        raise _refusal("bad-quantity", f"{quoted(text)} is not a number", hint, describe_unit(unit))
    sign, whole, decimals, exponent, suffix = match.groups("")
    worth = suffixes(unit).get(suffix) or suffixes(unit).get("".join(suffix.split()))
    if worth is None:
        raise _wrong_suffix(text, text[: match.start(5)].strip(), suffix.strip(), unit)
    digits = int(whole + decimals) * (1 if sign in "+" else -1)
    power = int(exponent or 0) - len(decimals)
    return digits * worth[0] * 10 ** max(power, 0), worth[1] * 10 ** max(-power, 0)


def format_quantity(value: int, unit: str) -> str:
    """The shortest text in the usual unit that parses back to `value`."""
    if unit == "time" and value % 3:
        return f"{value}t"  # Seconds would be a recurring decimal.
    suffix, (stored, written) = next(iter(suffixes(unit).items()))
    for places in count():
        digits = to_nearest(value * written * 10**places, stored)
        if to_nearest(digits * stored, written * 10**places) == value:
            break
    whole, decimals = divmod(abs(digits), 10**places)
    return f"{'-' if digits < 0 else ''}{whole}{f'.{decimals:0{places}}' if places else ''}{suffix}"


def example(unit: str) -> str:
    """A value in this unit, as JSON."""
    return "0.35" if unit == "plain" else f'"{90 if "angle" in unit else 1.5}{next(iter(suffixes(unit)))}"'


def describe_unit(unit: str) -> str:
    if unit == "plain":
        return 'a plain number such as 0.35 or "35%"'
    base, *rates = unit.split("/")
    names = [name + _PER_SECOND[len(rates)][0] for name in _SUFFIXES[base] if name != "°"]
    noun = (f"an {base}" if base == "angle" else f"a {base}", "a rate", "an acceleration")[len(rates)]
    return f"{noun} in {', '.join(names[:-1])} or {names[-1]}"


def _wrong_suffix(text: str, number: str, suffix: str, unit: str) -> Refusal:
    allowed, usual = describe_unit(unit), next(iter(suffixes(unit)))
    if re.match(r",[0-9]", suffix):
        hint = f"Write decimals with a point: {quoted(text.replace(',', '.'))}."
        if re.match(r",[0-9]{3}(?![0-9])", suffix):
            hint = f"Write {quoted(text.replace(',', ''))} if the comma groups thousands. {hint}"
        return _refusal("decimal-comma", f"{quoted(text)} has a comma in its number", hint, allowed)
    if not suffix:
        hint = f"Add the unit, in quotes: {quoted(number + usual)}."
        return _refusal("missing-unit", f"{number} has no unit", hint, allowed)
    if suffix.lower() in suffixes(unit):
        hint = f"Units are lower case: write {quoted(number + suffix.lower())}."
    else:
        hint = f"Write {allowed}" + ("." if unit == "plain" else f", such as {quoted(number + usual)}.")
    return _refusal("wrong-unit", f"{quoted(text)} is in {quoted(suffix)}", hint, allowed)


def _refusal(rule: str, found: str, hint: str, allowed: str) -> Refusal:
    return Refusal(Finding(rule=rule, found=found, hint=hint, allowed=allowed))
