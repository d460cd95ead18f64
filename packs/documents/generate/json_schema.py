"""Builds a JSON Schema (draft 2020-12) for one kind of document, for editors and other tools.

The schema checks shapes, names and units. Only the compiler checks bounds that have units, relations,
references and wiring.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from packs.base.units import suffixes
from packs.documents.compiler.assets_and_deps import BUNDLED_FILE_KEYS, HASH_PATTERN, PINNABLE_ITEM_PATTERN
from packs.documents.compiler.blocks import BLOCK_ID_PATTERN
from packs.documents.compiler.document import FORMAT, TITLE
from packs.documents.compiler.scenarios import COMPARISONS
from packs.documents.compiler.tags import MAX_TAGS, TAG_PATTERN, TAGS_HELP
from packs.documents.compiler.values import changes_play, union_tag
from packs.engine.kinds import Kind
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, BlockSpec, Effect, Param
from packs.names import DOCUMENT_ID_PATTERN

Schema = dict[str, Any]

_NUMBER_PATTERN = r"\s*[-+−]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?\s*"
_COLOUR_PATTERN = "#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"
_ENDPOINT_PATTERN = r"[^.]+\..+"
_STRING: Schema = {"type": "string"}


def _platform_file(profile: Profile) -> Schema:
    """Return the schema of an asset's file on one platform: a path or, if the profile allows it, a bundle."""
    if profile.bundles is None:
        return _STRING
    bundled = _object_of(dict.fromkeys(BUNDLED_FILE_KEYS, _STRING)) | {"required": list(BUNDLED_FILE_KEYS)}
    return {"anyOf": [_STRING, bundled]}


def document_schema(kind: Kind, profile: Profile) -> Schema:
    """Return the schema of a document of this kind."""
    builder = _SchemaBuilder(profile)
    title = builder.literal_value(TITLE, "sim") | {"description": TITLE.help}
    block = builder.any_block(profile.blocks.values(), kind)
    node = builder.any_block(profile.nodes.values(), kind)
    scenario = builder.scenario()
    wire = _pair_of(_string_matching(_ENDPOINT_PATTERN))
    files_by_platform = _object_of(dict.fromkeys(profile.platforms, _platform_file(profile)))
    files_by_platform["minProperties"] = 1
    properties = {
        "$schema": _STRING,
        "format": {"const": FORMAT},
        "kind": {"const": kind},
        "id": _string_matching(DOCUMENT_ID_PATTERN),
        "title": title,
        "tags": _list_of(_string_matching(TAG_PATTERN), max_items=MAX_TAGS) | {"description": TAGS_HELP},
        "deps": {
            "type": "object",
            "propertyNames": _string_matching(PINNABLE_ITEM_PATTERN),
            "additionalProperties": _string_matching(HASH_PATTERN),
        },
        "assets": {"type": "object", "additionalProperties": {"anyOf": [_STRING, files_by_platform]}},
        "blocks": _list_of(block, max_items=profile.limit("blocksPerDocument")),
        "logic": _object_of({"nodes": _list_of(node), "wires": _list_of(wire)}),
        "tests": _list_of(scenario, max_items=profile.limit("scenariosPerDocument")),
        "studio": {"description": "Notes and editor state. Never compiled."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A {kind} for {profile.name}, api {profile.api}",
        **_object_of(properties, required=("format", "kind", "id", "title", "blocks")),
        "$defs": builder.definitions,
    }


class _SchemaBuilder:
    """Builds the schemas of a document's parts, and collects those that go in `$defs`."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.definitions: dict[str, Schema] = {}
        self._names_by_json: dict[str, str] = {}

    def any_block(self, specs: Iterable[BlockSpec], kind: Kind) -> Schema | bool:
        """Return the schema of a block of any of these types that fits the kind, or False if none fits."""
        schemas_by_type = {}
        for spec in specs:
            if kind in spec.kinds:
                schemas_by_type[spec.type] = self._define(spec.type, self._block(spec))
        if not schemas_by_type:
            return False
        properties = {
            "id": _string_matching(BLOCK_ID_PATTERN),
            "type": {"enum": list(schemas_by_type)},
            "gore": _list_of({"enum": list(GORE_LEVELS)}, min_items=1),
            "p": {"type": "object"},
        }
        schema = _object_of(properties, required=("id", "type"))
        schema["allOf"] = _if_then_cases("type", schemas_by_type)
        return schema

    def scenario(self) -> Schema:
        """Return the schema of one item of a document's `tests`."""
        properties = {"at": self._quantity("time"), "get": _STRING}
        for comparison in COMPARISONS:
            properties[comparison] = {"anyOf": [_STRING, {"type": "number"}, {"type": "boolean"}]}
        # An expectation has `at`, `get` and exactly one comparison.
        expectation = _object_of(properties, required=("at", "get"))
        expectation |= {"minProperties": 3, "maxProperties": 3}
        return _object_of(
            {"name": _STRING, "commands": _STRING, "expect": _list_of(expectation)}, required=["name"]
        )

    def literal_value(self, param: Param, effect: Effect) -> Schema:
        """Return the schema of a parameter's value when it is written out, with no formula or `use`."""
        match param.type:
            case "quantity":
                return self._quantity(param.unit or "plain")
            case "point":
                return self._define("point", _pair_of(self._quantity(param.unit or "length")))
            case "list":
                assert param.of is not None
                return _list_of(self._value(param.of, param.of.effect or effect), param.min, param.max)
            case "record":
                return self._fields(param.fields, effect)
            case "keyframes":
                return _list_of(self._fields(param.fields, effect), param.min or 1, param.max)
            case "union":
                cases = {name: self._fields(case.params, effect) for name, case in param.variants.items()}
                return _tagged_object(union_tag(param), cases)
            case "reference":
                return self._define(param.to[0], self._reference(param))
            case _:
                return _scalar_schema(param)

    def _define(self, name: str, schema: Schema) -> Schema:
        """Put a schema in `$defs` and return a reference to it. Equal schemas are defined only once."""
        schema_json = json.dumps(schema)
        if schema_json not in self._names_by_json:
            name = re.sub(r"[^A-Za-z0-9.-]+", "-", name)
            if name in self.definitions:
                name = f"{name}-{len(self.definitions)}"
            self._names_by_json[schema_json] = name
            self.definitions[name] = schema
        return {"$ref": f"#/$defs/{self._names_by_json[schema_json]}"}

    def _block(self, spec: BlockSpec) -> Schema:
        """Return the schema of one type of block."""
        if spec.tag:
            tag = spec.params[spec.tag]
            modes = {name: self._fields(mode.params, spec.effect) for name, mode in spec.modes.items()}
            params_schema = _tagged_object(tag, modes)
            default_mode = spec.modes.get(tag.default, spec)
        else:
            params_schema = self._fields(spec.params, spec.effect)
            default_mode = spec
        properties: dict[str, Any] = {"p": params_schema | {"examples": [spec.example]}}
        if spec.effect == "sim":
            properties["gore"] = False
        required = []
        if any(param.required for param in default_mode.params.values()):
            required.append("p")
        return {"type": "object", "description": spec.help, "properties": properties, "required": required}

    def _fields(self, params: Mapping[str, Param], effect: Effect) -> Schema:
        """Return the schema of an object of named parameters."""
        properties = {name: self._field(param, param.effect or effect) for name, param in params.items()}
        required = [name for name, param in params.items() if param.required]
        return _object_of(properties, required)

    def _field(self, param: Param, effect: Effect) -> Schema:
        """Return the schema of a named parameter, with its help, its default and any values by gore level."""
        schema = self._value(param, effect)
        if effect == "look" and not changes_play(param):
            if "$ref" not in schema:
                schema = self._define(param.name, schema)
            levels = _object_of(dict.fromkeys(GORE_LEVELS, schema), required=GORE_LEVELS)
            by_gore = _object_of({"gore": levels}, required=["gore"])
            schema = self._define(f"{param.name}-by-gore", {"anyOf": [schema, by_gore]})
        annotations = {"description": f"{param.help} It takes {describe(param)}.".strip()}
        if param.default is not None:
            annotations["default"] = param.default
        return schema | annotations

    def _value(self, param: Param, effect: Effect) -> Schema:
        """Return the schema of a parameter's value, allowing a formula or a `use` where it takes one."""
        literal = self.literal_value(param, effect)
        if param.expr:
            formula = _object_of({"expr": _STRING, "else": literal}, required=("expr", "else"))
            return self._define(f"{param.name}-or-formula", {"anyOf": [literal, formula]})
        is_list_of_points = param.type == "list" and param.of is not None and param.of.type == "point"
        if not is_list_of_points and param.type not in ("colour", "text"):
            return literal
        use_properties = {"use": _STRING}
        if is_list_of_points:
            use_properties["at"] = _pair_of(self._quantity("length"))
            use_properties["scale"] = self._quantity("plain")
        use = _object_of(use_properties, required=["use"])
        return self._define(f"{param.name}-or-shared", {"anyOf": [literal, use]})

    def _quantity(self, unit: str) -> Schema:
        """Return the schema of a number followed by one of the unit's suffixes."""
        patterns = [suffix.replace("^", r"\^").replace("/", r"\s*/\s*") for suffix in suffixes(unit)]
        schema = _string_matching(rf"{_NUMBER_PATTERN}({'|'.join(patterns)})\s*")
        if unit == "plain":
            schema = {"anyOf": [{"type": "number"}, schema]}
        return self._define(unit, schema)

    def _reference(self, param: Param) -> Schema:
        """Return the schema of the names that a reference may hold."""
        choices: list[Schema] = []
        for target in param.to:
            category, _, subtype = target.partition(":")
            if category == "builtin":
                choices.append({"enum": [f"builtin:{name}" for name in self._profile.builtins[subtype]]})
            elif category == "joint":
                choices.append({"enum": self._profile.joints})
            elif category == "item":
                choices.append(_string_matching(f"{subtype}/{DOCUMENT_ID_PATTERN}"))
            else:
                choices.append(_string_matching(BLOCK_ID_PATTERN))
        return {"anyOf": choices}


def _scalar_schema(param: Param) -> Schema:
    """Return the schema of an integer, text, truth value, enum, colour or asset name."""
    match param.type:
        case "integer":
            return _without_none(
                {"type": "integer", "minimum": param.min, "maximum": param.max, "multipleOf": param.grid}
            )
        case "text":
            return _without_none({"type": "string", "minLength": param.min, "maxLength": param.max})
        case "bool":
            return {"type": "boolean"}
        case "enum":
            return {"enum": list(param.values)}
        case "colour":
            return _string_matching(_COLOUR_PATTERN)
        case _:
            return _STRING


def _tagged_object(tag: Param, cases: Mapping[str, Schema]) -> Schema:
    """Return the schema of an object whose `tag` key chooses which of the cases it must match."""
    required = []
    if tag.required:
        required.append(tag.name)
    return {
        "type": "object",
        "properties": {tag.name: {"enum": list(cases)}},
        "required": required,
        "allOf": _if_then_cases(tag.name, cases, tag.default),
    }


def _if_then_cases(key: str, cases: Mapping[str, Schema], default: str | None = None) -> list[Schema]:
    """Return an `if` and `then` for each case, which applies when the object's `key` names that case.

    With `if`, an editor reports the mistakes of the chosen case alone. With `oneOf` it lists every case's.
    """
    schemas = []
    for name, schema in cases.items():
        # The default case also applies when the key is left out.
        required = [] if name == default else [key]
        condition = {"properties": {key: {"const": name}}, "required": required}
        schemas.append({"if": condition, "then": schema})
    return schemas


def _object_of(properties: Mapping[str, Any], required: Iterable[str] = ()) -> Schema:
    """Return the schema of an object that has these keys and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _list_of(items: Schema | bool, min_items: int | None = None, max_items: int | None = None) -> Schema:
    """Return the schema of a list whose items all match `items`."""
    return _without_none({"type": "array", "items": items, "minItems": min_items, "maxItems": max_items})


def _pair_of(items: Schema) -> Schema:
    """Return the schema of a list of exactly two items."""
    return _list_of(items, min_items=2, max_items=2)


def _string_matching(pattern: str) -> Schema:
    """Return the schema of a string that matches the pattern as a whole."""
    return {"type": "string", "pattern": f"^{pattern}$"}


def _without_none(schema: Schema) -> Schema:
    """Return the schema without the keywords whose value is None."""
    return {key: value for key, value in schema.items() if value is not None}
