"""A command as a tool: its JSON Schema, and from JSON arguments to its own."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from packs.base.findings import Finding, Refusal, pointer
from packs.wire.fields import MAX_INTEGER
from studio_cli.framework import command_table
from studio_cli.framework.context import Context

# These never end, or are the business of whoever starts the server.
_NOT_TOOLS = ("mcp", "serve", "login")
# A tool that took an address could be talked into sending the token there.
_NOT_ARGUMENTS = ("registry", "token", "key")
_JSON_TYPES = {str: "string", Path: "string", int: "integer", float: "number", bool: "boolean"}
_NARROWING = {
    "select": {
        "type": "string",
        "description": "Return only this part of `data`: a JSON Pointer, such as /blocks/0.",
    },
    "offset": {
        "type": "integer",
        "minimum": 0,
        "description": "Skip this many entries of the selected part.",
    },
    "limit": {"type": "integer", "minimum": 1, "description": "Return at most this many entries of it."},
}


@dataclass(frozen=True, slots=True)
class Tool:
    command: command_table.Command

    @property
    def parameters(self) -> list[command_table.Parameter]:
        return [each for each in self.command.parameters if each.name not in _NOT_ARGUMENTS]

    @property
    def schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {each.name: _schema(each) for each in self.parameters} | _NARROWING,
            "required": [each.name for each in self.parameters if each.required],
            "additionalProperties": False,
        }

    def arguments(self, ctx: Context, given: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in given.items() if value is not None}
        given |= {
            each.name: _as_declared(each, given[each.name]) for each in self.parameters if each.name in given
        }
        hint = f"{self.command.name} takes: {', '.join(self.schema['properties'])}."
        if findings := [
            Finding(rule="usage", path=pointer(*error.path), found=error.message[:300], hint=hint)
            for error in Draft202012Validator(self.schema).iter_errors(given)
        ]:
            raise Refusal(*findings)
        return {
            each.name: _value(ctx, each, given[each.name]) for each in self.parameters if each.name in given
        }


@cache
def tools() -> Mapping[str, Tool]:
    names = (name for name in command_table.names() if name not in _NOT_TOOLS)
    return {name.replace(" ", "_").replace("-", "_"): Tool(command_table.load(name)) for name in names}


def _schema(parameter: command_table.Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _JSON_TYPES[parameter.type]}
    if parameter.type is int:
        schema |= {"minimum": -MAX_INTEGER, "maximum": MAX_INTEGER}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.many:
        schema = {"type": "array", "items": schema, "minItems": int(parameter.required)}
    return schema | {"description": parameter.help}


def _as_declared(parameter: command_table.Parameter, value: Any) -> Any:
    """Mend the two slips whose meaning is plain: one value for a list, and an object for its JSON text."""
    if parameter.many and not isinstance(value, list):
        return [value]
    return json.dumps(value) if parameter.type is str and isinstance(value, dict) else value


def _value(ctx: Context, parameter: command_table.Parameter, value: Any) -> Any:
    if isinstance(value, list):
        return [_value(ctx, parameter, each) for each in value]
    return ctx.fenced(Path(value)) if parameter.type is Path else parameter.type(value)
