"""A finding is the one shape in which Packhouse says what is wrong, in the CLI and the API alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """`found` is what was there, `allowed` what would be accepted, and `hint` what to do next.

    `rule` is a stable name, described in `rules/`. `path` is a JSON Pointer into `file`. Code that sees only
    compiled values sets the path alone, and whoever holds the source adds the file, line and column.
    """

    rule: str
    hint: str
    found: str | None = None
    allowed: str | None = None
    path: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _KEYS}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(**{key: value[key] for key in _KEYS if key in value})

    def __str__(self) -> str:
        return f"{self.found}. {self.hint}" if self.found else self.hint


_KEYS = ("file", "line", "column", "path", "rule", "found", "allowed", "hint")


class Problem(Exception):
    """An expected way to fail, carrying the findings that explain it."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return " ".join(map(str, self.findings))


class Refusal(Problem):
    """The input or request is wrong, and its sender can mend it."""


class Failure(Problem):
    """The tool could not do its work: the registry is out of reach, the disk is full."""


def pointer(*steps: str | int) -> str:
    """The JSON Pointer (RFC 6901) to a value."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` surely misspells, whatever its case. A word that is only like a name gets None."""
    from packs.base.typos import misspelt  # Only a mistake pays for the import.

    return misspelt(word, names)
