"""Reads custom properties, in each form that Tiled writes or once wrote.

| Since | Form |
|---|---|
| the start | Text alone. In JSON, an object of names and values |
| 0.16, 0.17 | The types int, float, bool, color and file. In JSON, a second object called `propertytypes` |
| 1.2 | In JSON, a list of `{name, type, value}` |
| 1.4 | A reference to an object |
| 1.8 | Enums, and classes with members. Their names and defaults are in the project's file |
| 1.12 | Lists |
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from packs.base.hints import quoted
from packs.importers.tiled.files import TiledJson

_ALPHA_FIRST_COLOUR = re.compile(r"#([0-9a-fA-F]{2})([0-9a-fA-F]{6})")
# Classes hold classes. This bounds the work for a project whose classes multiply.
_MAX_DEFAULTS_READ = 100_000


@dataclass(frozen=True, slots=True)
class ObjectLink:
    """A property's value that refers to an object of the map."""

    id: int


class Property(NamedTuple):
    """A property's value, and the folder that a file name in it starts from.

    The value is a bool, a number, text, an `ObjectLink`, a list of values, or a dict of a class's members.
    A colour is text as a document writes it. Empty text stands for a colour, a file or an object that is not set.
    """

    value: Any
    folder: Path


# By name. Inherited properties come before a thing's own.
Properties = Mapping[str, Property]


def inherit(*levels: Properties) -> Properties:
    """Merge the properties of things that inherit from each other, such as a tile and then its object."""
    merged: dict[str, Property] = {}
    for level in levels:
        for name, own in level.items():
            merged.pop(name, None)
            merged[name] = own
    return merged


def flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield a property's name and value, or for a class those of each member, as "physics.solid"."""
    if not isinstance(value, dict) or not value:
        yield name, value
        return
    for member_name, member in value.items():
        yield from flatten(f"{name}.{member_name}", member)


def read_class(fields: TiledJson) -> str:
    """Return the class of an object or a tile. Tiled 1.9 writes it as `class`, and other versions as `type`."""
    return str(fields.get("class") or fields.get("type") or "")


def alpha_last(colour: str) -> str:
    """Turn Tiled's "#aarrggbb" into "#rrggbbaa". Return any other text as it is."""
    match = _ALPHA_FIRST_COLOUR.fullmatch(colour)
    if match is None:
        return colour
    alpha, red_green_blue = match.groups()
    if alpha.lower() == "ff":
        return f"#{red_green_blue}"
    return f"#{red_green_blue}{alpha}"


class PropertyReader:
    """Reads properties with the help of a Tiled project's custom types. `project` is empty if there is none."""

    def __init__(self, project: TiledJson, project_folder: Path) -> None:
        self._project_folder = project_folder
        self._types = {custom["name"]: custom for custom in project.get("propertyTypes", [])}
        self._defaults_by_class: dict[str, Properties] = {}
        self._defaults_read = 0

    def read(self, fields: TiledJson, folder: Path) -> Properties:
        """Return the properties that are set on a thing whose file is in this folder."""
        properties = {}
        for entry in _list_entries(fields):
            properties[str(entry["name"])] = Property(self._read_value(entry), folder)
        return properties

    def defaults(self, class_name: str) -> Properties:
        """Return the members of a class, as the project defines them. A map holds only those that were changed."""
        if class_name not in self._defaults_by_class:
            members = self._types.get(class_name, {}).get("members", [])
            self._defaults_by_class[class_name] = self.read({"properties": members}, self._project_folder)
        return self._defaults_by_class[class_name]

    def _read_value(self, entry: TiledJson) -> Any:
        """Return the value of a property, of a class's member, or of a list's item."""
        value = entry.get("value", "")
        custom = self._types.get(entry.get("propertytype") or entry.get("propertyType"), {})
        if custom.get("type") == "enum" and custom.get("storageType") == "int":
            return _name_enum_value(custom, int(value))
        if entry.get("type") == "class" or isinstance(value, dict):
            return self._read_members(entry, custom)
        if entry.get("type") == "list" or isinstance(value, list):
            return [self._read_value(_as_typed_item(item)) for item in value or []]
        try:
            return _read_scalar(entry.get("type", "string"), value)
        except ValueError:
            name = quoted(entry.get("name", ""))
            raise ValueError(f"the {entry['type']} property {name} holds {quoted(value)}") from None

    def _read_members(self, entry: TiledJson, custom: TiledJson) -> dict[str, Any]:
        """Return a class-typed value. XML gives each member's type, and JSON leaves that to the project."""
        declared = {member["name"]: member for member in custom.get("members", [])}
        self._defaults_read += len(declared)
        if self._defaults_read > _MAX_DEFAULTS_READ:
            raise ValueError(f"its properties have over {_MAX_DEFAULTS_READ:,} members")
        members = dict(declared)
        for name, value in (entry.get("value") or {}).items():
            # With no declaration, text that looks like one of Tiled's colours is taken for one.
            members[name] = {**declared.get(name, {"type": "color"}), "value": value}
        for member in _list_entries(entry):
            members[member["name"]] = member
        return {str(name): self._read_value(member) for name, member in members.items()}


def _list_entries(fields: TiledJson) -> list[TiledJson]:
    """Return a thing's properties as a list of `{name, type, value}`, whichever form they have."""
    properties = fields.get("properties") or []
    if not isinstance(properties, dict):
        return list(properties)
    types = fields.get("propertytypes") or {}
    entries = []
    for name, value in properties.items():
        entries.append({"name": name, "type": types.get(name, "string"), "value": value})
    return entries


def _as_typed_item(item: Any) -> TiledJson:
    """Return a list's item as `{type, value}`. Tiled writes it so, and other programs write the bare value."""
    if isinstance(item, dict) and item.keys() & {"value", "properties"}:
        return item
    return {"value": item}


def _read_scalar(type_name: str, value: Any) -> Any:
    """Return a value that has no parts. One from XML is still text. Raises ValueError."""
    if value is None or value == "":
        return ""
    if type_name == "object":
        if int(value) == 0:
            return ""
        return ObjectLink(int(value))
    if not isinstance(value, str):
        return value
    if type_name == "bool":
        return value.strip().lower() in ("true", "1")
    if type_name == "int":
        return int(value)
    if type_name == "float":
        return float(value)
    if type_name == "color":
        return alpha_last(value)
    return value


def _name_enum_value(enum: TiledJson, number: int) -> str | int:
    """Return an enum's value as Tiled would store it as text. A number that names nothing is returned as it is."""
    names: list[str] = enum["values"]
    if enum.get("valuesAsFlags"):
        return ",".join(name for bit, name in enumerate(names) if number >> bit & 1)
    if 0 <= number < len(names):
        return names[number]
    return number
