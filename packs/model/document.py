"""The compiled document: integers only, defaults left out, and blocks in the order of the source.

A value is an int (a quantity in stored units, or an integer), a bool, a str (an enum, a text, a reference,
an asset's name, or a colour as lower-case `#rrggbbaa`), a tuple (a point, a list, or keyframes, each a
mapping of `at`, `value` and `ease`), a mapping (a record, or a union with its tag), a `Formula` or `ByGore`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.engine.kinds import Kind
from packs.engine.specs import GoreLevel


@dataclass(frozen=True, slots=True)
class ByGore:
    """A `look` value that differs between gore levels. All three are present."""

    levels: Mapping[GoreLevel, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """A block, or a logic node. `gore` limits a `look` block to some levels; empty means all."""

    id: str
    type: str
    p: Mapping[str, Any]
    gore: tuple[GoreLevel, ...] = ()


@dataclass(frozen=True, slots=True)
class Endpoint:
    owner: str
    port: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.port}"


@dataclass(frozen=True, slots=True)
class Wire:
    source: Endpoint
    target: Endpoint


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    kind: Kind
    id: str
    title: str
    blocks: tuple[Block, ...]
    nodes: tuple[Block, ...] = ()
    wires: tuple[Wire, ...] = ()
    # Item to pack hash.
    deps: Mapping[str, str] = field(default_factory=dict)

    @property
    def item(self) -> str:
        return f"{self.kind}/{self.id}"
