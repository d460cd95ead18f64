"""Knows the words that authors use for ground, hazards and spawns, and finds them in names and properties."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from packs.importers.tiled.properties import Properties, flatten

# The lower-case words in something's names and properties, from which its role is guessed.
Words = frozenset[str]

KILL = frozenset({"kill", "killzone", "death", "deadly", "lethal", "fatal", "hazard"})
SPIKES = frozenset({"spike"})
LAVA = frozenset({"lava"})
WATER = frozenset({"water"})
LADDER = frozenset({"ladder", "climbable"})
COLLISION = frozenset({"collision", "collider", "collide", "collidable", "solid"})
SOLID = COLLISION | {"static"}
GROUND = frozenset(
    {"ground", "terrain", "platform", "floor", "wall", "level", "world", "main", "oneway", "ledge"}
)
ONE_WAY = frozenset({"oneway", "jumpthrough", "jumpthru", "passthrough", "semisolid", "floating"})
SLOPE = frozenset({"hill", "slope", "ramp"})
SPAWN = frozenset({"spawn", "spawnpoint", "respawn", "player", "hero", "start"})
# "enemie" is what `words_in` makes of "enemies".
NOT_A_FIGHTER = frozenset(
    {"enemy", "enemie", "monster", "mob", "npc", "boss", "item", "coin", "weapon", "pickup"}
    | {"potion", "health", "ammo", "powerup", "gem", "key", "loot", "chest", "treasure"}
)
SCENERY = frozenset({"background", "back", "bg", "parallax", "decor", "decoration", "deco", "shading"})
MOVING = frozenset({"moving", "dynamic"})

# The words that mean something as a property. Each also has the words that it rules out when it is false.
_RULED_OUT_BY_WORD = {
    **{word: frozenset({word}) for word in {"static", "ground", "platform", "floor", "wall", "ledge"}},
    **{word: group for group in (SPIKES, LAVA, WATER, LADDER, ONE_WAY, SLOPE, MOVING) for word in group},
    **dict.fromkeys(SPAWN, SPAWN),
    **dict.fromkeys(SCENERY, SCENERY),
    **dict.fromkeys(COLLISION, SOLID),
    **dict.fromkeys(KILL, KILL | SPIKES | LAVA),
}
_NEGATIONS = {"no", "not", "non"}
# These add nothing to a property's name, as in "isSolid".
_FILLERS = {"is", "has", "can", "tile"}
# A property whose name ends so holds words, as in bodyType=static.
_ENDINGS_OF_LABELS = ("type", "kind", "tag", "tags", "flags")
_TRUTH_BY_TEXT = {"true": True, "yes": True, "false": False, "no": False, "none": False}
# A word in a name such as "OneWay_ledges" or "HUDLayer".
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MAX_NAME_LENGTH = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Marks:
    """What a thing's names and properties say about it."""

    words: Words
    # The words that a false property, or a name such as "NoCollision", rules out.
    ruled_out: Words
    # The names of the properties that say nothing that the importer knows.
    unknown: tuple[str, ...]
    # The names of the true properties that count for one word in them, such as "ge_collide".
    partly_known: tuple[str, ...]
    has_properties: bool


def words_in(names: Iterable[str]) -> Words:
    """Return the words in the names, in lower case, with their singulars and with neighbouring words joined.

    For example, the words of "OneWay Ledges" include "oneway" and "ledge".
    """
    all_words = set()
    for name in names:
        words = _split(name)
        for word in words:
            all_words.add(word)
            all_words.add(word.removesuffix("s"))
        for word, next_word in pairwise(words):
            all_words.add(word + next_word)
    return frozenset(all_words)


def read_marks(names: Iterable[str], properties: Properties) -> Marks:
    """Return what the names and properties say. A property overrules a name, and a later one an earlier one."""
    reader = _MarkReader()
    for name in names:
        reader.read_name(name)
    for property_name, (whole_value, _) in properties.items():
        for name, value in flatten(property_name, whole_value):
            if not reader.read_property(name, value):
                reader.unknown.append(name)
    return Marks(
        words=frozenset(reader.words),
        ruled_out=frozenset(reader.ruled_out),
        unknown=tuple(reader.unknown),
        partly_known=tuple(reader.partly_known),
        has_properties=bool(properties),
    )


class _MarkReader:
    """Collects the marks of one thing."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self.ruled_out: set[str] = set()
        self.unknown: list[str] = []
        self.partly_known: list[str] = []

    def read_name(self, name: str) -> None:
        self._add(words_in([name]))
        for word, next_word in pairwise(_split(name)):
            if word in _NEGATIONS:
                self._rule_out(next_word.removesuffix("s"))

    def read_property(self, full_name: str, value: Any) -> bool:
        """Take in what a property says. Return whether all of it was understood."""
        name = full_name.rpartition(".")[2]
        word, is_negated = _find_meaning(name)
        truth = _read_truth(value, word)
        if truth is None:
            is_label = word is not None or name.lower().endswith(_ENDINGS_OF_LABELS)
            return is_label and self._read_labels(value)
        if word is not None:
            if truth == is_negated:
                self._rule_out(word)
            else:
                self._add({word})
            return True
        if not truth:
            return False
        self.read_name(name)
        if words_in([name]).isdisjoint(_RULED_OUT_BY_WORD):
            return False
        self.partly_known.append(full_name)
        return True

    def _read_labels(self, value: Any) -> bool:
        """Take in a value such as "static", "solid,lava" or a list of words. Return whether each is known."""
        labels = value
        if isinstance(value, str):
            labels = value.split(",")
        if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
            return False
        for label in labels:
            self.read_name(label)
        return all(_find_meaning(label)[0] for label in labels)

    def _add(self, words: Iterable[str]) -> None:
        for word in words:
            self.words.add(word)
            self.ruled_out -= _RULED_OUT_BY_WORD.get(word, frozenset())

    def _rule_out(self, word: str) -> None:
        ruled_out = _RULED_OUT_BY_WORD.get(word, frozenset())
        self.words -= ruled_out
        self.ruled_out |= ruled_out


def _split(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name[:_MAX_NAME_LENGTH])]


def _find_meaning(name: str) -> tuple[str | None, bool]:
    """Return the known word that a whole name stands for, or None, and whether the name negates it."""
    words = [word for word in _split(name) if word not in _FILLERS]
    is_negated = bool(words) and words[0] in _NEGATIONS
    if is_negated:
        words = words[1:]
    word = "".join(words).removesuffix("s")
    if word not in _RULED_OUT_BY_WORD:
        return None, False
    return word, is_negated


def _read_truth(value: Any, word: str | None) -> bool | None:
    """Return a value as true or false, or None if it is neither. `word` is what its property's name means."""
    if isinstance(value, bool):
        return value
    text = str(value).strip().lower()
    # In player=0 or floor=1, the number says which one.
    if text in ("0", "1", "0.0", "1.0") and word not in SPAWN | GROUND - ONE_WAY:
        return text.startswith("1")
    return _TRUTH_BY_TEXT.get(text)
