"""A document's own tests. They are never packed: they reach the gate as values beside the pack."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Expectation:
    """`value` stays as written ("90deg", "0.5", true): its unit is known only once `get` has been read."""

    tick: int
    get: str
    comparison: Literal["equals", "above", "below"]
    value: str | bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Scenario:
    name: str
    commands: str
    expect: tuple[Expectation, ...]
