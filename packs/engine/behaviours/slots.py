"""A behaviour is something that the gate, the simulation or a preview knows how to do, with typed slots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.engine.specs import ParamType, Signal


@dataclass(frozen=True, slots=True)
class Slot:
    """`default` is a compiled value, used where a block binds nothing or its parameter is left out."""

    type: ParamType
    unit: str | None = None
    default: Any = None
    required: bool = False
    # The values of an enum that its behaviour knows. A block may give it no other, unless it is `cosmetic`.
    values: tuple[str, ...] = ()
    # The gate reads no enum in it, at any depth, and a preview has a stand-in for a value that it does not know.
    cosmetic: bool = False


@dataclass(frozen=True, slots=True)
class Behaviour:
    name: str
    help: str
    slots: Mapping[str, Slot]
    inputs: Mapping[str, Signal] = field(default_factory=dict)
    outputs: Mapping[str, Signal] = field(default_factory=dict)


def time(default: int | None = None, *, required: bool = False) -> Slot:
    return Slot("quantity", "time", default, required)


def length(default: int | None = None, *, required: bool = False) -> Slot:
    return Slot("quantity", "length", default, required)


def speed(default: int | None = None) -> Slot:
    return Slot("quantity", "length/s", default)


def angle(default: int | None = None) -> Slot:
    return Slot("quantity", "angle", default)


def plain(default: int | None = None, *, required: bool = False) -> Slot:
    return Slot("quantity", "plain", default, required)


def flag(default: bool = False) -> Slot:
    return Slot("bool", default=default)


def choice(*values: str, default: str | None = None, required: bool = False, cosmetic: bool = False) -> Slot:
    return Slot("enum", default=default, required=required, values=values, cosmetic=cosmetic)
