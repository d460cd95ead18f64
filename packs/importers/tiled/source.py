"""A Tiled map with its tilesets and templates resolved: layers of outlines, in pixels with y down."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

Point = tuple[float, float]
Words = frozenset[str]


class Form(Enum):
    AREA = auto()
    LINE = auto()
    POINT = auto()


@dataclass(frozen=True, slots=True)
class Outline:
    form: Form
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Thing:
    """A placed tile or an object. `words` come from its name, class, image file and true properties."""

    name: str
    words: Words
    whole: Outline
    is_tile: bool = False
    # What the tileset's collision editor drew on its tile.
    collision: tuple[Outline, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Layer:
    name: str
    # Its own, and those of the groups that it is in.
    names: tuple[str, ...]
    words: Words
    is_tiles: bool
    things: tuple[Thing, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    tile_size: Point
    layers: tuple[Layer, ...]
    # As "#rrggbb".
    background: str | None
    # Sentences on what could not be read.
    unread: tuple[str, ...]


def words_in(names: Iterable[str]) -> Words:
    """Singular and in lower case, neighbours also joined: "OneWay Ledges" has "oneway" and "ledge"."""
    found: set[str] = set()
    for name in names:
        parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])]
        found.update(parts, (part.removesuffix("s") for part in parts), (a + b for a, b in pairwise(parts)))
    return frozenset(found)
