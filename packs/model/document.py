"""The compiled document. Its numbers are integers, its defaults are left out, and its blocks keep their order.

A parameter's value is one of these:

- an int: an integer, or a quantity in stored units;
- a bool;
- a str: an enum value, a text, a reference, an asset's name, or a colour as lower-case `#rrggbbaa`;
- a tuple: a point, a list, or keyframes, each of which is a mapping of `at`, `value` and `ease`;
- a mapping: a record, or a union with its tag;
- a `Formula` or a `ByGore`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.engine.kinds import Kind
from packs.engine.specs import GoreLevel


@dataclass(frozen=True, slots=True)
class ByGore:
    """A `look` value that differs between gore levels. All three levels are present."""

    levels: Mapping[GoreLevel, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """A compiled block or logic node."""

    id: str
    type: str
    # The values of its parameters, by name.
    p: Mapping[str, Any]
    # The gore levels that a `look` block is limited to. Empty means all levels.
    gore: tuple[GoreLevel, ...] = ()


@dataclass(frozen=True, slots=True)
class Endpoint:
    """One end of a wire: the id of a block or node, and the name of one of its ports."""

    owner: str
    port: str

    def __str__(self) -> str:
        return f"{self.owner}.{self.port}"


@dataclass(frozen=True, slots=True)
class Wire:
    """A connection from an output port to an input port."""

    source: Endpoint
    target: Endpoint


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A compiled document of any kind."""

    kind: Kind
    id: str
    title: str
    blocks: tuple[Block, ...]
    nodes: tuple[Block, ...] = ()
    wires: tuple[Wire, ...] = ()
    # The hash of each pinned pack, by item.
    deps: Mapping[str, str] = field(default_factory=dict)
    # Labels for the shop, sorted.
    tags: tuple[str, ...] = ()

    @property
    def item(self) -> str:
        """Return the document's item name, such as `map/tiny-arena`."""
        return f"{self.kind}/{self.id}"
