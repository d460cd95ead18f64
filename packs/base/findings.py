"""Findings, and the exceptions that carry them. The CLI and the API report every problem as a finding."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

_JSON_KEYS = ("file", "line", "column", "path", "rule", "found", "allowed", "hint")


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One thing that is wrong, where it is, and how to fix it.

    Code that sees only compiled values sets `path` alone. The code that holds the source then adds the file, line
    and column.
    """

    # A stable name, which is described in `rules/`.
    rule: str
    # What to do next.
    hint: str
    # What was there.
    found: str | None = None
    # What would be accepted.
    allowed: str | None = None
    # A JSON Pointer into `file`.
    path: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _JSON_KEYS}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        fields = {key: value[key] for key in _JSON_KEYS if key in value}
        return cls(**fields)

    def __str__(self) -> str:
        if self.found:
            return f"{self.found}. {self.hint}"
        return self.hint


class Problem(Exception):
    """An expected error. It carries the findings that explain it."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return " ".join(map(str, self.findings))


class Refusal(Problem):
    """The input or request is wrong, and its sender can fix it."""


class Failure(Problem):
    """The tool could not do its work, for example because the registry is unreachable or the disk is full."""


def pointer(*steps: str | int) -> str:
    """Return the JSON Pointer (RFC 6901) that follows these keys and indexes."""
    path = ""
    for step in steps:
        path += "/" + str(step).replace("~", "~0").replace("/", "~1")
    return path


def nearest(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` is clearly a typo of, ignoring case. Return None if it is only similar."""
    # Imported here so that a document with no mistakes does not wait for rapidfuzz to load.
    from packs.base.typos import correct_typo

    return correct_typo(word, names)
