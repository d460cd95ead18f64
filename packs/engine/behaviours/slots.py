"""The types that declare a behaviour and its slots, and shorthands for the common types of slot."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.engine.specs import ParamType, Signal


@dataclass(frozen=True, slots=True)
class Slot:
    """A value that a behaviour needs. A block fills it from one of its parameters, or with a constant."""

    type: ParamType
    unit: str | None = None
    # A compiled value. It is used if the block binds nothing to the slot, or the bound parameter is left out.
    default: Any = None
    required: bool = False
    # The enum values that the behaviour knows. A block may give no other value, unless the slot is `cosmetic`.
    values: tuple[str, ...] = ()
    # True if any enum value will do, at any depth: the gate reads none, and previews draw a stand-in for a new one.
    cosmetic: bool = False


@dataclass(frozen=True, slots=True)
class Behaviour:
    """Something that the gate, the simulation or a preview knows how to do, and that blocks can bind."""

    name: str
    help: str
    slots: Mapping[str, Slot]
    inputs: Mapping[str, Signal] = field(default_factory=dict)
    outputs: Mapping[str, Signal] = field(default_factory=dict)


def time(default: int | None = None, *, required: bool = False) -> Slot:
    """Return a slot for a time. `default` is in ticks."""
    return Slot("quantity", "time", default, required)


def length(default: int | None = None, *, required: bool = False) -> Slot:
    """Return a slot for a length. `default` is in millimetres."""
    return Slot("quantity", "length", default, required)


def speed(default: int | None = None) -> Slot:
    """Return a slot for a speed. `default` is in millimetres a second."""
    return Slot("quantity", "length/s", default)


def angle(default: int | None = None) -> Slot:
    """Return a slot for an angle. `default` is in 65,536ths of a turn."""
    return Slot("quantity", "angle", default)


def plain(default: int | None = None, *, required: bool = False) -> Slot:
    """Return a slot for a number with no unit. In `default`, `PLAIN_ONE` stands for 1."""
    return Slot("quantity", "plain", default, required)


def flag(default: bool = False) -> Slot:
    """Return a slot for true or false."""
    return Slot("bool", default=default)


def choice(*values: str, default: str | None = None, required: bool = False, cosmetic: bool = False) -> Slot:
    """Return a slot for one of these enum values."""
    return Slot("enum", default=default, required=required, values=values, cosmetic=cosmetic)
