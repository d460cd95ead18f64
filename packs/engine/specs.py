"""What a profile declares. One declaration drives validation, compilation, schemas and the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, get_args

from packs.base.units import LARGEST, parse_quantity
from packs.engine.kinds import Kind

AssetType = Literal["sound", "image", "font", "take"]
ASSET_TYPES: tuple[AssetType, ...] = get_args(AssetType)
Tier = Literal["low", "medium", "high"]
TIERS: tuple[Tier, ...] = ("low", "medium", "high")
GoreLevel = Literal["low", "medium", "extreme"]
GORE_LEVELS: tuple[GoreLevel, ...] = ("low", "medium", "extreme")

EASES = ("linear", "step", "in", "out", "inOut")
# For a text or a list whose declaration sets no `max`.
DEFAULT_MAX_LENGTH = 10_000

Effect = Literal["sim", "look"]
Signal = Literal["level", "pulse", "number"]
ParamType = Literal[
    "quantity",
    "integer",
    "bool",
    "enum",
    "text",
    "colour",
    "point",
    "list",
    "record",
    "union",
    "reference",
    "asset",
    "keyframes",
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Variant:
    """One case of a tagged union."""

    help: str
    params: Mapping[str, "Param"]
    relations: tuple[tuple[str, str, str], ...] = ()
    since: int = 1


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Param:
    """A parameter. `default`, `min`, `max` and `grid` are written as an author would write them."""

    name: str
    type: ParamType
    help: str = ""
    # A quantity's dimension: time, length, angle or plain, or a rate such as "length/s". Points are lengths.
    unit: str | None = None
    grid: Any = None
    # Bounds a number; counts a list's items, a text's characters or a track's keys.
    min: Any = None
    max: Any = None
    # Without a default a parameter is required, unless it is `optional`: left out, it is then None.
    default: Any = None
    optional: bool = False
    # Overrides the block's: a door's colour is `look`, though the door is `sim`.
    effect: Effect | None = None
    expr: bool = False
    inputs: tuple[str, ...] = ()
    since: int = 1
    values: tuple[str, ...] = ()
    # The `since` of an enum's later values, which a profile writes as {"name": "lava", "since": 2}.
    values_since: Mapping[str, int] = field(default_factory=dict)
    # A list's items, or the value of a track's keys.
    of: "Param | None" = None
    # A record's fields, or a keyframe's: `at`, `value` and `ease`.
    fields: Mapping[str, "Param"] = field(default_factory=dict)
    relations: tuple[tuple[str, str, str], ...] = ()
    tag: str = "kind"
    variants: Mapping[str, Variant] = field(default_factory=dict)
    # What a reference may name: "builtin:GROUP", "item:KIND", "block" or "block:TYPE", "node" or
    # "node:TYPE", "joint".
    # What an asset may be: some of `ASSET_TYPES`.
    to: tuple[str, ...] = ()
    # False for a parameter that only the game reads: neither the simulation nor a preview shows it.
    modelled: bool = True

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional


@lru_cache(maxsize=4096)
def bounds(param: Param) -> tuple[int, int]:
    """The lowest and highest stored value of a number or a point's coordinates, or count of items or characters."""

    def stored(bound: Any, otherwise: int) -> int:
        if bound is None:
            return otherwise
        return parse_quantity(str(bound), param.unit) if param.unit else int(bound)

    if param.type in ("quantity", "integer", "point"):
        return stored(param.min, -LARGEST), stored(param.max, LARGEST)
    return stored(param.min, 0), stored(param.max, DEFAULT_MAX_LENGTH)


@dataclass(frozen=True, slots=True, kw_only=True)
class Port:
    name: str
    direction: Literal["in", "out"]
    signal: Signal
    help: str = ""
    since: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Binding:
    """A block's use of one behaviour.

    A profile writes it `{"use": "body", "slots": {"x0": "x0", "oneWay": {"const": true}}}`: each slot takes
    a parameter's name or a constant. `ports` maps the behaviour's signals to the block's ports.
    """

    use: str
    params: Mapping[str, str]
    constants: Mapping[str, Any]
    ports: Mapping[str, str]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class BlockSpec:
    """A type of block, or of logic node.

    A block with modes names the parameter that chooses one in `tag`. Each of its `modes` is then a whole
    spec: the common parameters, the tag as an enum, and that mode's own parameters, ports and behaviours.
    """

    type: str
    kinds: tuple[Kind, ...]
    help: str
    example: Mapping[str, Any]
    # What the example refers to: `blocks`, `assets` (name to kind) and `deps` (items).
    example_with: Mapping[str, Any] = field(default_factory=dict)
    effect: Effect
    status: Literal["simulated", "drawn", "checked-only"]
    params: Mapping[str, Param]
    relations: tuple[tuple[str, str, str], ...] = ()
    ports: Mapping[str, Port] = field(default_factory=dict)
    behaviours: tuple[Binding, ...] = ()
    cost: Mapping[Tier, int] = field(default_factory=dict)
    # How many of this block a document has, at least and at most.
    min_count: int = 0
    max_count: int | None = None
    since: int = 1
    tag: str | None = None
    modes: Mapping[str, "BlockSpec"] = field(default_factory=dict)
