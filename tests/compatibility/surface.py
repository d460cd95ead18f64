"""Everything that a program may rely on, as sorted lines. A later release must still have every line."""

import inspect
import re
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path

from django.core.management import BaseCommand, get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator

import packs.phone
from packs.base.rules import all_rules
from studio_cli.framework import command_table

ROOT = Path(__file__).parents[2]


def surface():
    return sorted(
        {*_studio(), *_packhouse(), *_python(), *_variables(), *(f"rule {name}" for name in all_rules())}
    )


def _studio():
    for command in map(command_table.load, command_table.names()):
        yield f"studio {command.name} needs {[each.name for each in command.parameters if each.required]}"
        for place, each in enumerate(command.parameters):
            # MCP clients know a parameter by its name.
            spelt = f"studio {command.name} {place if each.positional else each.flag} {each.name}"
            yield from (f"{spelt} = {value}" for value in each.choices or [each.type.__name__])


def _packhouse():
    def flags(name, parser):
        for action in parser._actions:
            yield from (
                f"{name} {flag}" for flag in action.option_strings or [action.dest] if flag not in djangos
            )
            for step, inner in action.choices.items() if isinstance(action.choices, dict) else ():
                yield from flags(f"{name} {step}", inner)

    djangos = {
        flag for action in BaseCommand().create_parser("", "")._actions for flag in action.option_strings
    }
    for name, app in get_commands().items():
        if app in ("registry", "dashboard"):
            yield from flags(
                f"packhouse {name}", load_command_class(app, name).create_parser("packhouse", name)
            )


def _python():
    def parameters(name, function):
        found = inspect.signature(function).parameters.values()
        yield f"{name} needs {[each.name for each in found if each.default is each.empty]}"
        for place, each in enumerate(found):
            yield f"{name} takes {each.name}" + ("" if each.kind is each.KEYWORD_ONLY else f" at {place}")

    for name in packs.phone.__all__:
        thing, name = getattr(packs.phone, name), f"packs.phone.{name}"
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif issubclass(thing, Enum):
            yield from (f"{name}.{member.name} = {member.value}" for member in thing)
        else:
            yield from (f"{name}.{field.name}" for field in (fields(thing) if is_dataclass(thing) else ()))
            # The others are made by the library, so how they are made is its own business.
            if thing.__name__ in ("Config", "Device", "Limits", "Member", "Phone"):
                yield from parameters(name, thing)
            for member in (member for member in vars(thing) if not member.startswith("_")):
                yield f"{name}.{member}"
                if inspect.isroutine(getattr(thing, member)):
                    yield from parameters(f"{name}.{member}", getattr(thing, member))


def _variables():
    return re.findall(r"PACKHOUSE_\w+(?==)", (ROOT / "deploy/packhouse.env.example").read_text())


def openapi():
    return SchemaGenerator().get_schema(public=True)


def promises_in(schema):
    """What an OpenAPI schema lets a client rely on, in the same form."""

    def shape(at, value, *, sent):
        if "$ref" in value:
            value = schema["components"]["schemas"][value["$ref"].rpartition("/")[2]]
        yield f"{at} is {value.get('type')}" + ("" if sent or not value.get("nullable") else " or null")
        yield from (f"{at} may be {each}" for each in value.get("enum", ()))
        if sent:
            yield f"{at} needs {value.get('required', [])}"
        for name, inner in value.get("properties", {}).items():
            yield from shape(f"{at}.{name}", inner, sent=sent)
        for inner in filter(
            None, [*value.get("allOf", ()), value.get("items"), value.get("additionalProperties")]
        ):
            yield from shape(f"{at}[]", inner, sent=sent)

    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            at = f"{method} {path}"
            yield from (f"{at} takes {each['name']}" for each in operation.get("parameters", ()))
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from shape(f"{at} sent {kind}", body["schema"], sent=True)
            for status, answer in operation["responses"].items():
                yield f"{at} answers {status}"
                for kind, body in answer.get("content", {}).items():
                    yield from shape(f"{at} {status} {kind}", body["schema"], sent=False)
