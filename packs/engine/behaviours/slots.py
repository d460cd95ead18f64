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


@dataclass(frozen=True, slots=True)
class Behaviour:
    name: str
    help: str
    slots: Mapping[str, Slot]
    inputs: Mapping[str, Signal] = field(default_factory=dict)
    outputs: Mapping[str, Signal] = field(default_factory=dict)
