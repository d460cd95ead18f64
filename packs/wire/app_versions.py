"""Reads an app's version, and ranges of versions. Versions compare as numbers, part by part: 2.10 is after 2.3."""

import re
from dataclasses import dataclass
from typing import Any, Self

from packs.wire.errors import BadAudience
from packs.wire.fields import MAX_INTEGER, Fields

# A version's parts, with no zeros at the end. Python then orders two versions correctly, and 2.3 equals 2.3.0.
Version = tuple[int, ...]

# Every JSON library reads an integer of this many digits exactly.
_MAX_DIGITS = 15
_MAX_RANGE_LENGTH = 200
_NUMBERS = re.compile(r"[vV]?([0-9]+(?:\.[0-9]+)*)")
_COMPARISON = re.compile(r"(>=|<=|==|=|>|<|)\s*(.*?)(\.[*x])?", re.DOTALL)
_EXAMPLES = 'Write it as ">=2.3", ">=2.3,<3", "==2.3.1" or "2.3.*".'


def read_app_version(text: str) -> Version | None:
    """Return the numbers that an app's version starts with, or None if it starts with none.

    What follows them is ignored, so `2.3.1f1` is 2.3.1, and `2.3.0-beta` is 2.3.
    """
    match = _NUMBERS.match(text)
    if match is None:
        return None
    parts = match[1].split(".")
    if max(map(len, parts)) > _MAX_DIGITS:
        return None
    return _without_final_zeros([int(part) for part in parts])


def _without_final_zeros(parts: list[int]) -> Version:
    length = len(parts)
    while length and parts[length - 1] == 0:
        length -= 1
    return tuple(parts[:length])


def _format_version(version: Version) -> str:
    """Return the version as text of at least two parts, such as `3.0`."""
    padding = (0,) * (2 - len(version))
    return ".".join(map(str, version + padding))


@dataclass(frozen=True, slots=True, kw_only=True)
class VersionRange:
    """The versions that meet every bound that is set."""

    at_least: Version | None = None
    above: Version | None = None
    at_most: Version | None = None
    below: Version | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read comparisons with commas between them, such as `>=2.3,<3`. All must hold.

        Raises BadAudience if the text is malformed, or if no version is in the range.
        """
        if len(text) > _MAX_RANGE_LENGTH:
            raise BadAudience(f"The app version range is over {_MAX_RANGE_LENGTH} characters. {_EXAMPLES}")
        bounds: dict[str, list[Version]] = {">=": [], ">": [], "<=": [], "<": []}
        for comparison in text.split(","):
            for operator, version in _parse_comparison(comparison.strip(), text):
                bounds[operator].append(version)
        version_range = cls(
            at_least=max(bounds[">="], default=None),
            above=max(bounds[">"], default=None),
            at_most=min(bounds["<="], default=None),
            below=min(bounds["<"], default=None),
        )
        if version_range._is_empty():
            raise BadAudience(
                f"Nobody can be in the app version range {text!r}: no version meets all of it. "
                "Versions compare as numbers, so 2.10 is after 2.3."
            )
        return version_range

    def _is_empty(self) -> bool:
        lowest = max(self.at_least or (), self.above or ())
        if self.below is not None and self.below <= lowest:
            return True
        if self.at_most is None:
            return False
        return self.at_most < lowest or self.at_most == self.above

    def __contains__(self, version: Version) -> bool:
        if self.at_least is not None and version < self.at_least:
            return False
        if self.above is not None and version <= self.above:
            return False
        if self.at_most is not None and version > self.at_most:
            return False
        return self.below is None or version < self.below

    def __str__(self) -> str:
        """Return the range in the form that `parse` reads."""
        if self.at_least is not None and self.at_least == self.at_most:
            return f"=={_format_version(self.at_least)}"
        comparisons = []
        bounds = {">=": self.at_least, ">": self.above, "<=": self.at_most, "<": self.below}
        for operator, version in bounds.items():
            if version is not None:
                comparisons.append(operator + _format_version(version))
        return ",".join(comparisons)

    def to_json(self) -> dict[str, Any]:
        fields = {}
        bounds = {"atLeast": self.at_least, "above": self.above, "atMost": self.at_most, "below": self.below}
        for key, version in bounds.items():
            if version is not None:
                fields[key] = list(version) or [0]
        return fields

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        """Read a range. Raises Malformed for an unknown key too, because it may narrow the range."""
        if not fields.raw.keys() <= {"atLeast", "above", "atMost", "below"}:
            fields.refuse("each name", "atLeast, above, atMost or below")
        return cls(
            at_least=_read_bound(fields, "atLeast"),
            above=_read_bound(fields, "above"),
            at_most=_read_bound(fields, "atMost"),
            below=_read_bound(fields, "below"),
        )


def _read_bound(fields: Fields, key: str) -> Version | None:
    if key not in fields.raw:
        return None
    parts = fields.raw[key]
    if not isinstance(parts, list):
        fields.refuse(key, "a list")
    for part in parts:
        if type(part) is not int or not 0 <= part <= MAX_INTEGER:
            fields.refuse(key, "a list of integers from 0")
    return _without_final_zeros(parts)


def _parse_comparison(comparison: str, whole_range: str) -> list[tuple[str, Version]]:
    """Return the bounds that one comparison sets, each with its operator."""
    match = _COMPARISON.fullmatch(comparison)
    assert match is not None  # Every part of the pattern is optional.
    operator, numbers, wildcard = match.groups()
    version = read_app_version(numbers)
    is_equality = operator in ("", "=", "==")
    if version is None or not _NUMBERS.fullmatch(numbers) or (wildcard and not is_equality):
        raise BadAudience(f"The app version range {whole_range!r} is malformed. {_EXAMPLES}")
    if wildcard:
        next_parts = [int(part) for part in numbers.lstrip("vV").split(".")]
        next_parts[-1] += 1
        return [(">=", version), ("<", tuple(next_parts))]
    if not operator:
        raise BadAudience(
            f'The app version range {whole_range!r} does not say how to compare. Write ">={numbers}" for that '
            f'version and later ones, "=={numbers}" for it alone, or "{numbers}.*" for it and its patches.'
        )
    if is_equality:
        return [(">=", version), ("<=", version)]
    return [(operator, version)]
