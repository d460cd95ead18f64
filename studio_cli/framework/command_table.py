"""The command table, read from the modules in `commands/`. Only the command that runs is imported.

    def run(ctx: Context, docs: Annotated[list[Path], "Documents or folders."], *,
            out: Annotated[Path | None, "Where to write."] = None) -> Result: ...

Parameters before the `*` are arguments and those after it are flags. Their types are str, int, float, bool,
Path or a Literal, alone, in a list or with None. `phone_sync.py` is `phone sync`, and `request_live.py` is
`request-live`. A command returns a result or raises a `Problem`; it never prints or exits.
"""

import errno
import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from packs.base.findings import Failure, Finding, Problem
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

GROUPS = {
    "import": "Make a draft from another tool's file.",
    "phone": "Run the reference phone.",
    "profile": "Check or fetch an engine profile.",
}
# Errors of the path that the user gave, as opposed to errors of the machine.
_WRONG_PATH = {
    errno.EISDIR: "Name a file here, not a folder.",
    errno.ENOTDIR: "A file stands where this path needs a folder. Give another path.",
    errno.EEXIST: "A file stands where this path needs a folder. Give another path.",
    errno.ENAMETOOLONG: "Give a shorter path.",
    errno.ELOOP: "Its links lead in a circle. Give the real path.",
    errno.EACCES: "Give a path that you may use for this.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    name: str
    help: str
    type: type
    choices: tuple[str, ...]
    many: bool
    positional: bool
    required: bool
    default: Any

    @property
    def flag(self) -> str:
        return "--" + self.name.rstrip("_").replace("_", "-")


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    name: str
    help: str
    parameters: tuple[Parameter, ...]
    run: Callable[..., Result]


def names() -> list[str]:
    stems = (file.stem for file in (Path(__file__).parents[1] / "commands").glob("[a-z]*.py"))
    return sorted(stem.replace("_", " " if stem.split("_")[0] in GROUPS else "-") for stem in stems)


def load(name: str) -> Command:
    module = importlib.import_module("studio_cli.commands." + name.replace(" ", "_").replace("-", "_"))
    _context, *declared = inspect.signature(module.run, eval_str=True).parameters.values()
    return Command(
        name=name,
        help=inspect.cleandoc(module.__doc__ or ""),
        parameters=tuple(map(_parameter, declared)),
        run=module.run,
    )


def _parameter(declared: inspect.Parameter) -> Parameter:
    kind, help = get_args(declared.annotation)
    if get_origin(kind) in (Union, UnionType):
        (kind,) = (member for member in get_args(kind) if member is not NoneType)
    many = get_origin(kind) is list
    if many:
        (kind,) = get_args(kind)
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    required = declared.default is inspect.Parameter.empty
    return Parameter(
        name=declared.name,
        help=help,
        type=str if choices else kind,
        choices=choices,
        many=many,
        positional=declared.kind is not inspect.Parameter.KEYWORD_ONLY,
        required=required,
        default=None if required else declared.default,
    )


def execute(command: Command, ctx: Context, arguments: Mapping[str, Any]) -> Result:
    """Run a command so that whatever happens is a result."""
    try:
        return command.run(ctx, **arguments)
    except KeyboardInterrupt:
        stopped = Finding(rule="interrupted", found="The command was stopped", hint="Run it again.")
        return Result(errors=[stopped], tool_failed=True)
    except Exception as error:
        return failed(error)


def failed(error: Exception) -> Result:
    if isinstance(error, Problem):
        return Result(errors=error.findings, tool_failed=isinstance(error, Failure))
    if isinstance(error, OSError):
        return file_error(error)
    sys.excepthook(type(error), error, error.__traceback__)
    bug = Finding(
        rule="internal-error",
        found=f"{type(error).__name__}: {error}",
        hint="This is a fault in Packhouse. Report it with the traceback on stderr and the input.",
    )
    return Result(errors=[bug], tool_failed=True)


def file_error(error: OSError) -> Result:
    file = None if error.filename is None else str(error.filename)
    if error.errno == errno.ENOENT:
        hint = "Check the path's spelling. A relative path starts at the current folder."
        return Result(
            errors=[Finding(rule="file-not-found", file=file, found=f"{file} does not exist", hint=hint)]
        )
    wrong_path = error.errno in _WRONG_PATH
    hint = _WRONG_PATH.get(error.errno or 0, "Check the disk's free space, and try again.")
    found = f"{file}: {error.strerror}" if file else str(error)
    return Result(
        errors=[Finding(rule="file-access", file=file, found=found, hint=hint)], tool_failed=not wrong_path
    )
