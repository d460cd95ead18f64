"""Reads the numbers, properties and names that Tiled's layers, objects and tiles have in common."""

from contextlib import suppress
from typing import Any

from packs.base.hints import quoted
from packs.importers.tiled.files import TiledJson
from packs.importers.tiled.source import Words, words_in

_MAX_NUMBER = 1e9


def to_number(value: Any) -> float:
    """Return the value as a finite number of a sensible size. Raises ValueError."""
    with suppress(TypeError, ValueError):
        number = float(value)
        if abs(number) < _MAX_NUMBER:
            return number
    raise ValueError(f"{quoted(value)} is not a usable number")


def read_number(fields: TiledJson, key: str, default: float = 0) -> float:
    """Return a field as `to_number` does, or the default if it is missing."""
    return to_number(fields.get(key, default))


def read_properties(fields: TiledJson) -> TiledJson:
    """Return the custom properties by name. Tiled writes them as a list, or in old versions as an object."""
    properties = fields.get("properties", [])
    if isinstance(properties, dict):
        return properties
    value_by_name = {}
    for entry in properties:
        value_by_name[entry["name"]] = entry.get("value")
    return value_by_name


def read_words(fields: TiledJson) -> Words:
    """Return the words in the name, the class, the names of true properties, and the values that name a type."""
    names = [fields.get("name", ""), fields.get("type", ""), fields.get("class", "")]
    for name, value in read_properties(fields).items():
        if value in (True, "true"):
            names.append(name)
        elif isinstance(value, str) and name.lower().endswith(("type", "kind")):
            names.append(value)
    return words_in(names)
