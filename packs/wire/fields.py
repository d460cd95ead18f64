"""JSON as the protocol writes and reads it: UTF-8, integers only, and unknown fields ignored."""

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
    return hashlib.sha256(data).hexdigest()


def encode(fields: Mapping[str, Any]) -> bytes:
    """A file of the current format. Equal values give equal bytes, so publishing twice changes nothing."""
    return json.dumps({"format": FORMAT, **fields}, sort_keys=True, separators=(",", ":")).encode()


def decode(data: bytes, what: str) -> "Fields":
    """A file of the current format. `what` names it in errors."""
    fields = parse(data, what)
    if (found := fields.integer("format")) != FORMAT:
        raise UnknownFormat(f"{what} has format {found}, and this version reads format {FORMAT}")
    return fields


def parse(data: bytes, what: str) -> "Fields":
    try:
        return Fields(json.loads(data.decode(), parse_constant=_no_constant), what)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"{what} is not JSON: {error}") from None


def _no_constant(text: str) -> NoReturn:
    raise ValueError(f"{text} is not a number")


class Fields:
    """A JSON object whose members are checked as they are taken."""

    __slots__ = ("raw", "where")

    def __init__(self, value: object, where: str) -> None:
        if not isinstance(value, dict):
            raise Malformed(f"{where} must be a JSON object")
        self.raw: dict[str, Any] = value
        self.where = where

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __contains__(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def integer(self, key: str, low: int = 0, high: int = MAX_INTEGER) -> int:
        value = self.raw.get(key)
        if type(value) is not int or not low <= value <= high:
            self.refuse(key, f"an integer from {low} to {high}")
        return value

    def flag(self, key: str) -> bool:
        return self._typed(key, bool, "true or false")

    def text(self, key: str, pattern: re.Pattern[str] | None = None) -> str:
        return self._text(key, self.raw.get(key), pattern)

    def texts(self, key: str, pattern: re.Pattern[str] | None = None) -> tuple[str, ...]:
        return tuple(self._text(key, value, pattern) for value in self._typed(key, list, "a list"))

    def choice(self, key: str, choices: tuple[T, ...]) -> T:
        if self.raw.get(key) not in choices:
            self.refuse(key, "one of " + ", ".join(map(str, choices)))
        return choices[choices.index(self.raw[key])]

    def child(self, key: str) -> "Fields":
        return Fields(self.raw.get(key), f"{self.where}: {key}")

    def children(self, key: str) -> list["Fields"]:
        return [Fields(value, f"{self.where}: {key}") for value in self._typed(key, list, "a list")]

    def names(self, pattern: re.Pattern[str]) -> list[str]:
        return [self._text("each name", name, pattern) for name in self.raw]

    def refuse(self, key: str, expected: str) -> NoReturn:
        raise Malformed(f"{self.where}: {key} must be {expected}")

    def _typed(self, key: str, kind: type[T], expected: str) -> T:
        value = self.raw.get(key)
        if not isinstance(value, kind):
            self.refuse(key, expected)
        return value

    def _text(self, key: str, value: object, pattern: re.Pattern[str] | None) -> str:
        if not isinstance(value, str) or (pattern and not pattern.fullmatch(value)):
            self.refuse(key, f"text that matches {pattern.pattern}" if pattern else "text")
        if not value.isprintable() and _UNSTORABLE.search(value):
            self.refuse(key, "text with no NUL and no lone surrogate")
        return value
