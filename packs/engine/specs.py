"""The types that hold a profile's declarations of blocks, parameters and ports.

Validation, compilation, the JSON Schemas and the block reference are all driven by these.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, get_args

from packs.base.units import LARGEST, parse_quantity
from packs.engine.kinds import Kind

AssetType = Literal["sound", "image", "font", "take"]
ASSET_TYPES: tuple[AssetType, ...] = get_args(AssetType)
Tier = Literal["low", "medium", "high"]
TIERS: tuple[Tier, ...] = get_args(Tier)
GoreLevel = Literal["low", "medium", "extreme"]
GORE_LEVELS: tuple[GoreLevel, ...] = get_args(GoreLevel)

EASES = ("linear", "step", "in", "out", "inOut")
# The longest that a text or a list may be, if its declaration sets no `max`.
DEFAULT_MAX_LENGTH = 10_000

# A `sim` block or parameter changes play. A `look` one changes only what is seen or heard.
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
# A comparison that must hold between two parameters, such as ("x0", "<", "x1").
Relation = tuple[str, str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Variant:
    """One case of a tagged union."""

    help: str
    params: Mapping[str, "Param"]
    relations: tuple[Relation, ...] = ()
    since: int = 1


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Param:
    """A parameter's declaration. `default`, `min`, `max` and `grid` are as an author writes them, such as "1.5m"."""

    name: str
    type: ParamType
    help: str = ""
    # A quantity's dimension: time, length, angle or plain, or a rate such as "length/s". Points are lengths.
    unit: str | None = None
    grid: Any = None
    # The range of a number, or of the count of a list's items, a text's characters or a track's keys.
    min: Any = None
    max: Any = None
    # A parameter without a default is required, unless it is `optional`. An optional one is None when left out.
    default: Any = None
    optional: bool = False
    # Overrides the block's effect: a door's colour is `look`, though the door is `sim`.
    effect: Effect | None = None
    # Whether the value may be a formula.
    expr: bool = False
    # The inputs that such a formula may use. Empty means no restriction.
    inputs: tuple[str, ...] = ()
    # The engine API that introduced the parameter.
    since: int = 1
    values: tuple[str, ...] = ()
    # The `since` of an enum's later values, which a profile writes as {"name": "lava", "since": 2}.
    values_since: Mapping[str, int] = field(default_factory=dict)
    # The declaration of a list's items, or of the value in each key of a track.
    of: "Param | None" = None
    # A record's fields, or a keyframe's: `at`, `value` and `ease`.
    fields: Mapping[str, "Param"] = field(default_factory=dict)
    relations: tuple[Relation, ...] = ()
    # The field that chooses one of a union's `variants`.
    tag: str = "kind"
    variants: Mapping[str, Variant] = field(default_factory=dict)
    # What a reference may name: "builtin:GROUP", "item:KIND", "block" or "block:TYPE", "node" or
    # "node:TYPE", "joint".
    # What an asset may be: some of `ASSET_TYPES`.
    to: tuple[str, ...] = ()
    # False for a parameter that only the game reads: neither the simulation nor a preview shows it.
    modelled: bool = True
    # Another parameter of the block, without which this one does nothing. Only `lint` reads it.
    only_with: str | None = None

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    def fields_of(self, value: Mapping[str, Any]) -> Mapping[str, "Param"]:
        """Return the fields of a record or a keyframe, or those of the variant that a union's value chooses."""
        if self.type == "union":
            return self.variants[value[self.tag]].params
        return self.fields


@lru_cache(maxsize=4096)
def bounds(param: Param) -> tuple[int, int]:
    """Return the lowest and the highest value that a parameter allows.

    For a number or a point these are in stored units. For any other type they count items or characters.
    """
    if param.type in ("quantity", "integer", "point"):
        low = -LARGEST
        high = LARGEST
    else:
        low = 0
        high = DEFAULT_MAX_LENGTH
    if param.min is not None:
        low = to_stored_units(param, param.min)
    if param.max is not None:
        high = to_stored_units(param, param.max)
    return low, high


def to_stored_units(param: Param, written: Any) -> int:
    """Convert a number as an author writes it for this parameter, such as "1.5m", to stored units."""
    if param.unit:
        return parse_quantity(str(written), param.unit)
    return int(written)


@dataclass(frozen=True, slots=True, kw_only=True)
class Port:
    """An input or output of a block or node, which a wire can connect to."""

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
    """The declaration of a type of block or logic node.

    If the block has modes, `tag` names the parameter that chooses one. Each of its `modes` is then a complete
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
    relations: tuple[Relation, ...] = ()
    ports: Mapping[str, Port] = field(default_factory=dict)
    behaviours: tuple[Binding, ...] = ()
    cost: Mapping[Tier, int] = field(default_factory=dict)
    # How many of this block a document has, at least and at most.
    min_count: int = 0
    max_count: int | None = None
    since: int = 1
    tag: str | None = None
    modes: Mapping[str, "BlockSpec"] = field(default_factory=dict)

    @property
    def behaviour_names(self) -> set[str]:
        """Return the behaviours that this type binds, in any of its modes."""
        names = {binding.use for binding in self.behaviours}
        for mode in self.modes.values():
            names |= mode.behaviour_names
        return names
