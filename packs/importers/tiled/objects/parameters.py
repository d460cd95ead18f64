"""Turns the properties of an object into the parameters of its block.

A value that does not fit its parameter is passed on as it is, so that the compiler says what is wrong with it.
"""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packs.base.units import usual_suffix
from packs.engine.specs import BlockSpec, Param
from packs.importers.tiled.blocks import BlockId, format_edges, format_point, format_points
from packs.importers.tiled.fields import resolve_link
from packs.importers.tiled.objects.placing import base_of, format_offsets, is_offset
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.properties import ObjectLink, Properties, flatten
from packs.importers.tiled.source import Element, OutlineKind

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_BOOL_BY_TEXT = {"true": True, "1": True, "false": False, "0": False}


class BadLink(Exception):
    """A property refers to an object that cannot serve. The message is written to follow the property's name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Surroundings:
    """What a property may refer to."""

    projection: Projection
    objects_by_id: Mapping[int, Element]
    block_ids: Mapping[Element, str]
    # Makes a file one of the document's assets, and returns the asset's name.
    add_asset: Callable[[Path], str]


@dataclass(slots=True)
class Parameters:
    """The parameters that an object's properties give, with what the author should be told of them."""

    values: dict[str, Any] = field(default_factory=dict)
    # The names of the properties that are no parameter.
    unknown: list[str] = field(default_factory=list)
    # The numbers that were given a unit, as "speed 2m/s".
    assumed_units: list[str] = field(default_factory=list)
    # The objects that the properties refer to.
    linked: list[Element] = field(default_factory=list)


def find_param(params: Mapping[str, Param], property_name: str) -> Param | None:
    """Return the parameter that a property names. Case, spaces, hyphens and underscores do not matter."""
    wanted = re.sub(r"[ _-]", "", property_name).lower().replace("color", "colour")
    for name, param in params.items():
        if name.lower() in (wanted, property_name.lower()):
            return param
    return None


def read_parameters(
    spec: BlockSpec, element: Element, properties: Properties, surroundings: Surroundings
) -> Parameters:
    """Return the parameters that these properties of an object give. Raises BadLink."""
    result = Parameters()
    for name, (value, folder) in properties.items():
        converter = _Converter(spec, element, surroundings, folder, result)
        converter.convert_fields(spec.params, {name: value}, result.values, prefix="")
    return result


@dataclass(frozen=True, slots=True)
class _Converter:
    """Converts one property of one object. File names in it start from `folder`."""

    spec: BlockSpec
    element: Element
    surroundings: Surroundings
    folder: Path
    result: Parameters

    def convert_fields(
        self, params: Mapping[str, Param], members: Mapping[str, Any], values: dict[str, Any], prefix: str
    ) -> None:
        """Put each member that names one of `params` into `values`, and note the others as unknown."""
        for name, value in members.items():
            param = find_param(params, name)
            if param is None and isinstance(value, dict) and value:
                # A class may gather parameters that belong together, such as a hazard's times.
                self.convert_fields(params, value, values, f"{prefix}{name}.")
            elif param is None:
                self.result.unknown += [full_name for full_name, _ in flatten(prefix + name, value)]
            elif value not in ("", []):
                try:
                    values[param.name] = self._convert(param, value, prefix + name)
                except BadLink as error:
                    raise BadLink(f'The property "{name}" {error}') from None

    def _convert(self, param: Param, value: Any, name: str) -> Any:
        """Return a value as a document writes it for this parameter. `name` is the property's."""
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")) and param.type != "text":
            with suppress(ValueError, RecursionError):
                return json.loads(value)
        if isinstance(value, dict) and value.keys() & {"expr", "use"}:
            return value
        if isinstance(value, ObjectLink) or (type(value) is int and _takes_object(param)):
            return self._follow_link(param, value)
        if param.type == "point":
            return self._convert_point(value, name)
        if param.type == "list" and param.of:
            return [self._convert(param.of, item, name) for item in _split_list(value, param.of)]
        if param.type == "record" and isinstance(value, dict):
            fields: dict[str, Any] = {}
            self.convert_fields(param.fields, value, fields, f"{name}.")
            return fields
        if param.type == "quantity":
            return self._add_unit(value, param.unit or "plain", name)
        if param.type == "asset" and isinstance(value, str):
            return self.surroundings.add_asset(resolve_link(self.folder, value))
        return _convert_scalar(param, value)

    def _convert_point(self, value: Any, name: str) -> Any:
        """Convert a class with x and y, a list of two, or text such as "2m, 3m"."""
        coordinates = value
        if isinstance(value, str):
            coordinates = [text.strip() for text in value.split(",")]
        elif isinstance(value, dict) and {key.lower() for key in value} <= {"x", "y"}:
            by_axis = {key.lower(): coordinate for key, coordinate in value.items()}
            # Tiled leaves out a member that has its default.
            coordinates = [by_axis.get("x", "0m"), by_axis.get("y", "0m")]
        if not isinstance(coordinates, list):
            return _as_json(value)
        return [self._add_unit(coordinate, "length", name) for coordinate in coordinates]

    def _add_unit(self, value: Any, unit: str, name: str) -> Any:
        """Give a bare number the unit's usual suffix, and note that for the author."""
        if isinstance(value, bool) or not _NUMBER.fullmatch(str(value)):
            return _as_json(value)
        number = str(value).strip().removesuffix(".0")
        suffix = usual_suffix(unit)
        if suffix and float(number) != 0:
            self.result.assumed_units.append(f"{name} {number}{suffix}")
        return number + suffix

    def _follow_link(self, param: Param, link: ObjectLink | int) -> Any:
        """Return what another object stands for: its block, its place, its points or its box."""
        object_id = link.id if isinstance(link, ObjectLink) else link
        target = self.surroundings.objects_by_id.get(object_id)
        if target is None:
            raise BadLink(f"refers to object {object_id}, which the map does not have")
        self.result.linked.append(target)
        projection = self.surroundings.projection
        if param.type == "reference":
            if target not in self.surroundings.block_ids:
                raise BadLink(f"refers to object {object_id}, whose class names no block")
            return BlockId(self.surroundings.block_ids[target])
        if param.type == "record" and "x0" in param.fields:
            return format_edges(projection.bounding_box(target))
        if param.type == "point":
            return self._point_at(param, target)
        if param.type != "list" or param.of is None:
            raise BadLink("refers to an object, but its parameter takes a value")
        if param.of.type != "point":
            return [self._follow_link(param.of, link)]
        if not is_offset(self.spec, param.name):
            return format_points(projection.points_of(target))
        if target.outline.kind is OutlineKind.POINT:
            return [self._point_at(param, target)]
        return format_offsets(projection.points_of(target))

    def _point_at(self, param: Param, target: Element) -> list[str]:
        """Return the point that an object marks: as an offset, as a centre, or as the place for a fighter's feet."""
        projection = self.surroundings.projection
        box = projection.bounding_box(target)
        if is_offset(self.spec, param.name):
            if target.outline.kind is OutlineKind.LINE:
                return format_offsets(projection.points_of(target))[-1]
            return format_offsets([projection.bounding_box(self.element).middle, box.middle])[0]
        if param.name == "to" and "at" in self.spec.params:
            return format_point(base_of(box))
        return format_point(box.middle)


def _takes_object(param: Param) -> bool:
    """Return whether a whole number for this parameter can only be an object's id, as in a JSON class's member."""
    if param.type == "list" and param.of:
        return _takes_object(param.of)
    return param.type in ("reference", "point")


def _split_list(value: Any, item_param: Param) -> list[Any]:
    """Return the items of a list, or of text that has one a line. Names and numbers may also have commas."""
    if isinstance(value, list):
        return [item for item in value if item != ""]
    if not isinstance(value, str):
        return [value]
    if item_param.type == "text":
        return value.splitlines()
    separator = r"[\n;]" if item_param.type == "point" else r"[\n;,]"
    return [item.strip() for item in re.split(separator, value) if item.strip()]


def _convert_scalar(param: Param, value: Any) -> Any:
    """Convert a value that has no parts. Before Tiled 0.16 every value was text."""
    text = str(value).strip()
    if param.type == "bool":
        return _BOOL_BY_TEXT.get(text.lower(), _as_json(value))
    if param.type == "integer" and isinstance(value, str) and re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return int(text)
    if param.type == "text" and type(value) in (int, float):
        return text
    if param.type == "enum":
        return next((name for name in param.values if name.lower() == text.lower()), _as_json(value))
    return _as_json(value)


def _as_json(value: Any) -> Any:
    """Return a property's value as plain JSON, with each object as its id."""
    if isinstance(value, ObjectLink):
        return value.id
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, dict):
        return {name: _as_json(member) for name, member in value.items()}
    return value
