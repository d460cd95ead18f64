"""Presents each command as an MCP tool: gives it a JSON Schema, and turns JSON arguments into its own."""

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
from studio_cli.framework.command_table import Command, Parameter
from studio_cli.framework.context import Context

# These never end, or need a registry's address, which is for whoever starts the server to give.
_HIDDEN_COMMANDS = ("mcp", "serve", "edit", "login", "promote")
# A model whose tool took an address could be talked into sending the token there.
_HIDDEN_PARAMETERS = ("registry", "token", "key")
_JSON_TYPES = {str: "string", Path: "string", int: "integer", float: "number", bool: "boolean"}
_MAX_MESSAGE_CHARACTERS = 300
# The arguments that every tool takes, besides those of its command.
NARROWING_SCHEMAS = {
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
    """A command, as an MCP client sees it."""

    command: Command

    @property
    def parameters(self) -> list[Parameter]:
        """Return the command's parameters that a client may set."""
        return [param for param in self.command.parameters if param.name not in _HIDDEN_PARAMETERS]

    @property
    def schema(self) -> dict[str, Any]:
        """Return the JSON Schema of the tool's arguments."""
        properties = {parameter.name: _parameter_schema(parameter) for parameter in self.parameters}
        return {
            "type": "object",
            "properties": properties | NARROWING_SCHEMAS,
            "required": [parameter.name for parameter in self.parameters if parameter.required],
            "additionalProperties": False,
        }

    def parse_arguments(self, ctx: Context, json_arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return the command's arguments from a client's. Raise a Refusal if one is wrong. Null means absent."""
        values = {name: value for name, value in json_arguments.items() if value is not None}
        given = [parameter for parameter in self.parameters if parameter.name in values]
        for parameter in given:
            values[parameter.name] = _correct_obvious_mistake(parameter, values[parameter.name])
        self._check_against_schema(values)
        return {param.name: _convert_value(ctx, param, values[param.name]) for param in given}

    def _check_against_schema(self, values: Mapping[str, Any]) -> None:
        """Raise a Refusal with a finding for each way in which the arguments break the tool's schema."""
        schema = self.schema
        hint = f"{self.command.name} takes: {', '.join(schema['properties'])}."
        findings = []
        for error in Draft202012Validator(schema).iter_errors(values):
            found = error.message[:_MAX_MESSAGE_CHARACTERS]
            findings.append(Finding(rule="usage", path=pointer(*error.path), found=found, hint=hint))
        if findings:
            raise Refusal(*findings)


@cache
def tools_by_name() -> Mapping[str, Tool]:
    """Return every tool. A tool has the name of its command's module, such as `request_live`."""
    tools = {}
    for name in command_table.names():
        if name not in _HIDDEN_COMMANDS:
            tools[command_table.module_name(name)] = Tool(command_table.load(name))
    return tools


def _parameter_schema(parameter: Parameter) -> dict[str, Any]:
    """Return the JSON Schema of one parameter's value."""
    schema: dict[str, Any] = {"type": _JSON_TYPES[parameter.type]}
    if parameter.type is int:
        schema["minimum"] = -MAX_INTEGER
        schema["maximum"] = MAX_INTEGER
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.is_list:
        min_items = 1 if parameter.required else 0
        schema = {"type": "array", "items": schema, "minItems": min_items}
    schema["description"] = parameter.help
    return schema


def _correct_obvious_mistake(parameter: Parameter, value: Any) -> Any:
    """Accept one value where a list is expected, and an object where its JSON text is expected."""
    if parameter.is_list and not isinstance(value, list):
        return [value]
    if parameter.type is str and isinstance(value, dict):
        return json.dumps(value)
    return value


def _convert_value(ctx: Context, parameter: Parameter, value: Any) -> Any:
    """Convert a JSON value to the parameter's type. Raise a Refusal for a path outside the content folder."""
    if isinstance(value, list):
        return [_convert_value(ctx, parameter, element) for element in value]
    if parameter.type is Path:
        return ctx.fenced(Path(value))
    return parameter.type(value)
