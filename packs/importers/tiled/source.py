"""Defines a Tiled map after its tilesets and templates are resolved: layers of outlines, in pixels, with y down."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

# An x and a y, or a width and a height, in Tiled's pixels.
Pixels = tuple[float, float]
# The lower-case words in something's names and properties, from which its role is guessed.
Words = frozenset[str]

# A word in a name such as "OneWay_ledges" or "HUDLayer".
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MAX_NAME_LENGTH = 200


class OutlineKind(Enum):
    AREA = auto()
    LINE = auto()
    POINT = auto()


@dataclass(frozen=True, slots=True)
class Outline:
    """A closed area, an open line, or a single point."""

    kind: OutlineKind
    points: tuple[Pixels, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Element:
    """A tile or an object that is placed on a layer."""

    name: str
    # These come from its name, its class, its image file and its true properties.
    words: Words
    outline: Outline
    is_tile: bool = False
    # What was drawn on its tile in the tileset's collision editor.
    collision: tuple[Outline, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Layer:
    """A tile layer or an object layer."""

    name: str
    # The names of the groups that it is in, and then its own name.
    names: tuple[str, ...]
    words: Words
    is_tile_layer: bool
    elements: tuple[Element, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """The Tiled map that is being imported."""

    tile_size: Pixels
    layers: tuple[Layer, ...]
    # The background colour, as "#rrggbb".
    background: str | None
    # Sentences that tell the author what could not be read.
    left_out: tuple[str, ...]


def words_in(names: Iterable[str]) -> Words:
    """Return the words in the names, in lower case, with their singulars and with neighbouring words joined.

    For example, the words of "OneWay Ledges" include "oneway" and "ledge".
    """
    all_words = set()
    for name in names:
        words = [word.lower() for word in _WORD.findall(name[:_MAX_NAME_LENGTH])]
        for word in words:
            all_words.add(word)
            all_words.add(word.removesuffix("s"))
        for word, next_word in pairwise(words):
            all_words.add(word + next_word)
    return frozenset(all_words)
