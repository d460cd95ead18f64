"""Reads and writes the protocol's JSON. It is UTF-8, its numbers are integers, and unknown fields are ignored."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from packs.wire.errors import Malformed, UnknownFormat

FORMAT = 1
# The largest integer that every JSON library reads exactly.
MAX_INTEGER = 2**53 - 1
HASH = re.compile(r"[0-9a-f]{64}")
# JSON can escape NUL, which PostgreSQL cannot store, and half a character, which UTF-8 cannot hold.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

T = TypeVar("T")


def sha256(data: bytes) -> str:
    """Return the SHA-256 hash in lower-case hex."""
    return hashlib.sha256(data).hexdigest()


def encode(fields: Mapping[str, Any]) -> bytes:
    """Return the fields as a JSON file of the current format.

    Equal values give equal bytes, so publishing twice changes nothing.
    """
    return json.dumps({"format": FORMAT, **fields}, sort_keys=True, separators=(",", ":")).encode()


def decode(data: bytes, what: str) -> "Fields":
    """Parse a JSON file, and check that it has the current format. `what` names the file in errors."""
    fields = parse(data, what)
    file_format = fields.integer("format")
    if file_format != FORMAT:
        raise UnknownFormat(f"{what} has format {file_format}, and this version reads format {FORMAT}")
    return fields


def parse(data: bytes, what: str) -> "Fields":
    """Parse a JSON object that needs no `format` field. `what` names it in errors."""
    try:
        value = json.loads(data.decode(), parse_constant=_refuse_nan_and_infinity)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"{what} is not JSON: {error}") from None
    return Fields(value, what)


def _refuse_nan_and_infinity(text: str) -> NoReturn:
    raise ValueError(f"{text} is not a number")


class Fields:
    """A JSON object that checks each field when it is read. A missing or wrong field raises Malformed."""

    __slots__ = ("raw", "where")

    def __init__(self, value: object, where: str) -> None:
        """Wrap a parsed JSON value, which must be an object. `where` names it in errors."""
        if not isinstance(value, dict):
            raise Malformed(f"{where} must be a JSON object")
        self.raw: dict[str, Any] = value
        self.where = where

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __contains__(self, key: str) -> bool:
        """Return whether the field is present and not null."""
        return self.raw.get(key) is not None

    def integer(self, key: str, low: int = 0, high: int = MAX_INTEGER) -> int:
        """Read an integer from `low` to `high`, both included."""
        value = self.raw.get(key)
        if type(value) is not int or not low <= value <= high:
            self.refuse(key, f"an integer from {low} to {high}")
        return value

    def flag(self, key: str) -> bool:
        """Read a field that is true or false."""
        value = self.raw.get(key)
        if not isinstance(value, bool):
            self.refuse(key, "true or false")
        return value

    def text(self, key: str, pattern: re.Pattern[str] | None = None) -> str:
        """Read a string. If there is a `pattern`, the whole string must match it."""
        return self._check_text(key, self.raw.get(key), pattern)

    def optional_text(self, key: str, pattern: re.Pattern[str] | None = None) -> str | None:
        """Read a string as `text` does, or return None if the field is missing or null."""
        if key not in self:
            return None
        return self.text(key, pattern)

    def texts(self, key: str, pattern: re.Pattern[str] | None = None) -> tuple[str, ...]:
        """Read a list of strings. If there is a `pattern`, each string must match it."""
        return tuple(self._check_text(key, value, pattern) for value in self._read_list(key))

    def choice(self, key: str, choices: tuple[T, ...]) -> T:
        """Read a value that must be one of `choices`."""
        value = self.raw.get(key)
        if value not in choices:
            self.refuse(key, "one of " + ", ".join(map(str, choices)))
        return choices[choices.index(value)]

    def child(self, key: str) -> "Fields":
        """Read a nested object."""
        return Fields(self.raw.get(key), f"{self.where}: {key}")

    def children(self, key: str) -> list["Fields"]:
        """Read a list of nested objects."""
        return [Fields(value, f"{self.where}: {key}") for value in self._read_list(key)]

    def names(self, pattern: re.Pattern[str]) -> list[str]:
        """Return the object's keys, each of which must match `pattern`."""
        for name in self.raw:
            self._check_text("each name", name, pattern)
        return list(self.raw)

    def refuse(self, key: str, expected: str) -> NoReturn:
        """Raise Malformed with a message that says what the field must be."""
        raise Malformed(f"{self.where}: {key} must be {expected}")

    def _read_list(self, key: str) -> list[Any]:
        value = self.raw.get(key)
        if not isinstance(value, list):
            self.refuse(key, "a list")
        return value

    def _check_text(self, key: str, value: object, pattern: re.Pattern[str] | None) -> str:
        """Return `value` if it is a string that matches the pattern and can be stored."""
        if pattern is None:
            if not isinstance(value, str):
                self.refuse(key, "text")
        elif not isinstance(value, str) or not pattern.fullmatch(value):
            self.refuse(key, f"text that matches {pattern.pattern}")
        if not value.isprintable() and _UNSTORABLE.search(value):
            self.refuse(key, "text with no NUL and no lone surrogate")
        return value
