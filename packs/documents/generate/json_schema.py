"""A JSON Schema (draft 2020-12) for one kind of document, for editors and other tools.

It holds shapes, names and units. Bounds in units, relations, references and wiring are the compiler's alone.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from packs.base.units import suffixes
from packs.documents.compiler.assets_and_deps import DOCUMENT_ID, HASH, ITEM
from packs.documents.compiler.blocks import ID
from packs.documents.compiler.document import FORMAT, TITLE
from packs.documents.compiler.scenarios import COMPARISONS
from packs.documents.compiler.values import changes_play
from packs.engine.kinds import Kind
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, BlockSpec, Effect, Param

Schema = dict[str, Any]

_NUMBER = r"\s*[-+−]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?\s*"
_STRING: Schema = {"type": "string"}


def document_schema(kind: Kind, profile: Profile) -> Schema:
    builder = _Builder(profile)
    files = _object(dict.fromkeys(profile.platforms, _STRING)) | {"minProperties": 1}
    wire = _list(_matching(r"[^.]+\..+"), 2, 2)
    properties = {
        "$schema": _STRING,
        "format": {"const": FORMAT},
        "kind": {"const": kind},
        "id": _matching(DOCUMENT_ID),
        "title": builder.plain(TITLE, "sim") | {"description": TITLE.help},
        "deps": {"type": "object", "propertyNames": _matching(ITEM), "additionalProperties": _matching(HASH)},
        "assets": {"type": "object", "additionalProperties": {"anyOf": [_STRING, files]}},
        "blocks": _list(
            builder.any_of(profile.blocks.values(), kind), None, profile.limit("blocksPerDocument")
        ),
        "logic": _object(
            {"nodes": _list(builder.any_of(profile.nodes.values(), kind)), "wires": _list(wire)}
        ),
        "tests": _list(builder.scenario(), None, profile.limit("scenariosPerDocument")),
        "studio": {"description": "Notes and editor state. Never compiled."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A {kind} for {profile.name}, api {profile.api}",
        **_object(properties, ("format", "kind", "id", "title", "blocks")),
        "$defs": builder.definitions,
    }


class _Builder:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.definitions: dict[str, Schema] = {}
        self._names: dict[str, str] = {}

    def shared(self, name: str, schema: Schema) -> Schema:
        """A reference to the schema, which is defined once however often it is used."""
        key = json.dumps(schema)
        if key not in self._names:
            name = re.sub(r"[^A-Za-z0-9.-]+", "-", name)
            self._names[key] = f"{name}-{len(self.definitions)}" if name in self.definitions else name
            self.definitions[self._names[key]] = schema
        return {"$ref": f"#/$defs/{self._names[key]}"}

    def any_of(self, specs: Iterable[BlockSpec], kind: Kind) -> Schema | bool:
        cases = {spec.type: self.shared(spec.type, self.block(spec)) for spec in specs if kind in spec.kinds}
        levels = _list({"enum": list(GORE_LEVELS)}, 1)
        keys = {"id": _matching(ID), "type": {"enum": list(cases)}, "gore": levels, "p": {"type": "object"}}
        return _object(keys, ("id", "type")) | {"allOf": _cases("type", cases)} if cases else False

    def block(self, spec: BlockSpec) -> Schema:
        if spec.tag:
            modes = {name: self.fields(mode.params, spec.effect) for name, mode in spec.modes.items()}
            p = _tagged(spec.params[spec.tag], modes)
        else:
            p = self.fields(spec.params, spec.effect)
        default_mode = spec.modes.get(spec.params[spec.tag].default, spec) if spec.tag else spec
        return {
            "type": "object",
            "description": spec.help,
            "properties": {
                "p": p | {"examples": [spec.example]},
                **({"gore": False} if spec.effect == "sim" else {}),
            },
            "required": ["p"] if any(param.required for param in default_mode.params.values()) else [],
        }

    def fields(self, params: Mapping[str, Param], effect: Effect) -> Schema:
        properties = {name: self.named(param, param.effect or effect) for name, param in params.items()}
        return _object(properties, [name for name, param in params.items() if param.required])

    def named(self, param: Param, effect: Effect) -> Schema:
        schema = self.value(param, effect)
        if effect == "look" and not changes_play(param):
            one = schema if "$ref" in schema else self.shared(param.name, schema)
            by_gore = _object({"gore": _object(dict.fromkeys(GORE_LEVELS, one), GORE_LEVELS)}, ["gore"])
            schema = self.shared(f"{param.name}-by-gore", {"anyOf": [one, by_gore]})
        default = {} if param.default is None else {"default": param.default}
        return schema | {"description": f"{param.help} It takes {describe(param)}.".strip(), **default}

    def value(self, param: Param, effect: Effect) -> Schema:
        schema = self.plain(param, effect)
        if param.expr:
            formula = _object({"expr": _STRING, "else": schema}, ("expr", "else"))
            return self.shared(f"{param.name}-or-formula", {"anyOf": [schema, formula]})
        is_points = param.type == "list" and param.of is not None and param.of.type == "point"
        if is_points or param.type in ("colour", "text"):
            placing = (
                {"at": _list(self.quantity("length"), 2, 2), "scale": self.quantity("plain")}
                if is_points
                else {}
            )
            return self.shared(
                f"{param.name}-or-shared", {"anyOf": [schema, _object({"use": _STRING, **placing}, ["use"])]}
            )
        return schema

    def plain(self, param: Param, effect: Effect) -> Schema:
        match param.type:
            case "quantity":
                return self.quantity(param.unit or "plain")
            case "point":
                return self.shared("point", _list(self.quantity(param.unit or "length"), 2, 2))
            case "list":
                assert param.of is not None
                return _list(self.value(param.of, param.of.effect or effect), param.min, param.max)
            case "record":
                return self.fields(param.fields, effect)
            case "keyframes":
                return _list(self.fields(param.fields, effect), param.min or 1, param.max)
            case "union":
                cases = {
                    name: self.fields(variant.params, effect) for name, variant in param.variants.items()
                }
                return _tagged(next(iter(param.variants.values())).params[param.tag], cases)
            case "reference":
                return self.shared(param.to[0], self.reference(param))
            case _:
                return _scalar(param)

    def quantity(self, unit: str) -> Schema:
        written = "|".join(name.replace("^", r"\^").replace("/", r"\s*/\s*") for name in suffixes(unit))
        schema = _matching(rf"{_NUMBER}({written})\s*")
        return self.shared(unit, {"anyOf": [{"type": "number"}, schema]} if unit == "plain" else schema)

    def reference(self, param: Param) -> Schema:
        choices: list[Schema] = []
        for sort, _, which in (target.partition(":") for target in param.to):
            if sort == "builtin":
                choices.append({"enum": [f"builtin:{name}" for name in self.profile.builtins[which]]})
            elif sort == "joint":
                choices.append({"enum": self.profile.joints})
            else:
                choices.append(_matching(f"{which}/{DOCUMENT_ID}" if sort == "item" else ID))
        return {"anyOf": choices}

    def scenario(self) -> Schema:
        value = {"anyOf": [_STRING, {"type": "number"}, {"type": "boolean"}]}
        keys = {"at": self.quantity("time"), "get": _STRING, **dict.fromkeys(COMPARISONS, value)}
        expectation = _object(keys, ("at", "get")) | {"minProperties": 3, "maxProperties": 3}
        return _object({"name": _STRING, "commands": _STRING, "expect": _list(expectation)}, ["name"])


def _scalar(param: Param) -> Schema:
    match param.type:
        case "integer":
            return _given(
                {"type": "integer", "minimum": param.min, "maximum": param.max, "multipleOf": param.grid}
            )
        case "text":
            return _given({"type": "string", "minLength": param.min, "maxLength": param.max})
        case "bool":
            return {"type": "boolean"}
        case "enum":
            return {"enum": list(param.values)}
        case "colour":
            return _matching("#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
        case _:
            return _STRING


def _tagged(tag: Param, cases: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": {tag.name: {"enum": list(cases)}},
        "required": [tag.name] if tag.required else [],
        "allOf": _cases(tag.name, cases, tag.default),
    }


def _cases(key: str, cases: Mapping[str, Schema], default: str | None = None) -> list[Schema]:
    """With `if`, an editor reports the mistakes of the chosen case alone. With `oneOf` it lists every case's."""
    return [
        {
            "if": {"properties": {key: {"const": name}}, "required": [] if name == default else [key]},
            "then": schema,
        }
        for name, schema in cases.items()
    ]


def _object(properties: Mapping[str, Any], required: Iterable[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _list(items: Schema | bool, fewest: int | None = None, most: int | None = None) -> Schema:
    return _given({"type": "array", "items": items, "minItems": fewest, "maxItems": most})


def _matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _given(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if value is not None}
