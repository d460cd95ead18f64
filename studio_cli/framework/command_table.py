"""The table of commands, read from the modules in `commands/`. Only the command that runs is imported.

A command's module has a function like this one:

    def run(ctx: Context, docs: Annotated[list[Path], "Documents or folders."], *,
            out: Annotated[Path | None, "Where to write."] = None) -> Result: ...

Parameters before the `*` are arguments, and those after it are flags. A parameter's type is str, int, float, bool,
Path or a Literal: alone, in a list, or with None. `phone_sync.py` is `phone sync`, and `request_live.py` is
`request-live`. A command returns a result or raises a `Problem`. It never prints or exits.

If a flag that is no list is repeated, its last value counts. `OnlyOnce`, after the help, refuses that instead.
"""

import importlib
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from packs.base.findings import Finding
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result, result_for_error

# The first words of two-word commands, each with its help.
GROUPS = {
    "export": "Write a document's table for another tool.",
    "import": "Make a draft or a table from another tool's file.",
    "phone": "Run the reference phone.",
    "profile": "Check, export or fetch an engine profile.",
    "strings": "Exchange texts with translators, as gettext PO files.",
}


# These are named tuples, because defining a dataclass slows the start of every command.
class OnlyOnce(NamedTuple):
    """Marks a flag that may not be given two values, since dropping one would change who gets what."""

    advice: str


class Parameter(NamedTuple):
    """One argument or flag of a command."""

    name: str
    help: str
    # For a list, the type of its elements.
    type: type
    choices: tuple[str, ...]
    is_list: bool
    positional: bool
    required: bool
    default: Any
    only_once: OnlyOnce | None

    @property
    def flag(self) -> str:
        """Return the name as it is written on a command line, such as `--on-demand`."""
        return "--" + self.name.rstrip("_").replace("_", "-")


class Command(NamedTuple):
    """A command, as its module declares it."""

    name: str
    help: str
    parameters: tuple[Parameter, ...]
    run: Callable[..., Result]


def names() -> list[str]:
    """Return the names of all commands, sorted, without importing any."""
    command_names = []
    for file in (Path(__file__).parents[1] / "commands").glob("[a-z]*.py"):
        words = file.stem.split("_")
        separator = " " if words[0] in GROUPS else "-"
        command_names.append(separator.join(words))
    return sorted(command_names)


def module_name(command_name: str) -> str:
    """Return the name of a command's module: `phone_sync` for `phone sync`."""
    return command_name.replace(" ", "_").replace("-", "_")


def load(name: str) -> Command:
    """Import a command's module, and read its help and its parameters."""
    module = importlib.import_module(f"studio_cli.commands.{module_name(name)}")
    _context, *declared = inspect.signature(module.run, eval_str=True).parameters.values()
    return Command(
        name=name,
        help=inspect.cleandoc(module.__doc__ or ""),
        parameters=tuple(map(_read_parameter, declared)),
        run=module.run,
    )


def _read_parameter(declared: inspect.Parameter) -> Parameter:
    """Describe one parameter of a command's `run`, from its annotation and its default."""
    value_type, help_text, *marks = get_args(declared.annotation)
    if get_origin(value_type) in (Union, UnionType):
        (value_type,) = set(get_args(value_type)) - {NoneType}
    is_list = get_origin(value_type) is list
    if is_list:
        (value_type,) = get_args(value_type)
    choices: tuple[str, ...] = ()
    if get_origin(value_type) is Literal:
        choices = get_args(value_type)
        value_type = str
    required = declared.default is inspect.Parameter.empty
    return Parameter(
        name=declared.name,
        help=help_text,
        type=value_type,
        choices=choices,
        is_list=is_list,
        positional=declared.kind is not inspect.Parameter.KEYWORD_ONLY,
        required=required,
        default=None if required else declared.default,
        only_once=marks[0] if marks else None,
    )


def execute(command: Command, ctx: Context, arguments: Mapping[str, Any]) -> Result:
    """Run a command and return its result. An exception, or Ctrl-C, becomes a result too."""
    try:
        return command.run(ctx, **arguments)
    except KeyboardInterrupt:
        finding = Finding(rule="interrupted", found="The command was stopped", hint="Run it again.")
        return Result(errors=[finding], tool_failed=True)
    except Exception as error:
        return result_for_error(error)
