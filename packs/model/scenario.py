"""The tests that a document carries. They are never packed: the gate is given them beside the pack."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Expectation:
    """A check that, at one tick, the value named by `get` is equal to, above or below `value`."""

    tick: int
    get: str
    comparison: Literal["equals", "above", "below"]
    # This stays as written ("90deg", "0.5", true), because its unit is known only once `get` has been read.
    value: str | bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Scenario:
    """One test: a script of commands to run, and what is expected while it runs."""

    name: str
    commands: str
    expect: tuple[Expectation, ...]
