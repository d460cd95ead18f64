"""The command table as a click program. click parses, prints help and completes, but it runs no command."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from packs.base.findings import Finding, nearest
from packs.wire.fields import MAX_INTEGER
from studio_cli.framework import command_table
from studio_cli.framework.command_table import Command, OnlyOnce, Parameter
from studio_cli.framework.invocation import COMPLETION_VARIABLE, Invocation
from studio_cli.framework.result import Result

_HELP = """Write, check and publish game content.

Every command prints one JSON object; add --text for people. Exit codes: 0 ok, 1 errors, 2 warnings only,
3 tool failure. `studio explain RULE` describes the rule of any finding.
"""
# click's `nargs` for an argument that takes any number of values.
_ANY_NUMBER = -1


def parse_with_click(words: Sequence[str]) -> Invocation | None:
    """Parse a command line. Return None if click answered it, with help or with completions."""
    as_text = "--text" in words
    other_words = [word for word in words if word != "--text"]
    if other_words == ["--version"]:
        return Invocation(name="--version", as_text=as_text, answer=_version_result())
    program = _Group("", _HELP)
    try:
        parsed = program.main(
            list(words), prog_name="studio", complete_var=COMPLETION_VARIABLE, standalone_mode=False
        )
    except click.UsageError as error:
        return _explain_usage_error(error, words, as_text=as_text)
    if not isinstance(parsed, tuple):
        return None
    command, arguments = parsed
    return Invocation(name=command.name, as_text=as_text, command=command, arguments=arguments)


def _version_result() -> Result:
    from importlib.metadata import version

    number = version("packhouse")
    return Result(data={"version": number}, text=f"studio {number}")


class _Group(click.Group):
    """The commands whose names start with `prefix`, such as "phone ". Each is imported only when needed."""

    def __init__(self, prefix: str, help_text: str) -> None:
        super().__init__(name=prefix.strip() or "studio", help=help_text, no_args_is_help=False)
        self.prefix = prefix
        self.params.append(_text_flag())

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the words that may follow this group's prefix."""
        next_words = set()
        for name in command_table.names():
            if name.startswith(self.prefix):
                next_words.add(name.removeprefix(self.prefix).split()[0])
        return sorted(next_words)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Return the command or group of this name. For an unknown name, raise a UsageError with advice."""
        known = self.list_commands(ctx)
        if cmd_name in known:
            name = self.prefix + cmd_name
            if name in command_table.GROUPS:
                return _Group(name + " ", command_table.GROUPS[name])
            return _to_click_command(command_table.load(name))
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        suggestion = nearest(cmd_name, known)
        if suggestion:
            advice = f"Did you mean {suggestion!r}?"
        else:
            advice = f"The commands are: {', '.join(known)}."
        raise click.UsageError(f"No such command {cmd_name!r}. {advice}", ctx)


class _JsonSafeInteger(click.types.IntParamType):
    """An integer that every reader of JSON sees exactly, since a flag such as --seed returns in the result."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        """Parse the integer, and refuse it if it is out of range."""
        number = super().convert(value, param, ctx)
        return click.IntRange(-MAX_INTEGER, MAX_INTEGER).convert(number, param, ctx)


def _text_flag() -> click.Option:
    """Return the `--text` option, which every group and command accepts."""
    return click.Option(["--text"], is_flag=True, expose_value=False, help="Write for people, not as JSON.")


def _to_click_command(command: Command) -> click.Command:
    """Return a click command that, instead of running `command`, returns it with its parsed arguments."""
    # A command line cannot show where one list ends and the next begins. So only the last list takes
    # several words, and each list before it takes one.
    positional_lists = [param.name for param in command.parameters if param.positional and param.is_list]
    one_word_lists = positional_lists[:-1]

    click_parameters = []
    for parameter in command.parameters:
        if parameter.name in one_word_lists:
            parameter = parameter._replace(is_list=False)
        click_parameters.append(_to_click_parameter(parameter))
    click_parameters.append(_text_flag())

    def collect_arguments(**values: Any) -> tuple[Command, dict[str, Any]]:
        arguments = {}
        for name, value in values.items():
            if value is None or value == ():
                continue
            if name in one_word_lists:
                value = [value]
            elif isinstance(value, tuple):
                value = list(value)
            arguments[name] = value
        return command, arguments

    return click.Command(
        command.name.split()[-1],
        help=_help_with_arguments(command),
        short_help=command.help.split("\n")[0],
        params=click_parameters,
        callback=collect_arguments,
    )


def _help_with_arguments(command: Command) -> str:
    """Return the command's help and a line for each argument. click itself describes only the flags."""
    lines = []
    for parameter in command.parameters:
        if parameter.positional:
            lines.append(f"{parameter.name.upper()}: {parameter.help}")
    if not lines:
        return command.help
    # `\b` tells click not to wrap the paragraph that follows.
    return command.help + "\n\n\b\n" + "\n".join(lines)


def _to_click_parameter(parameter: Parameter) -> click.Parameter:
    click_type = _to_click_type(parameter)
    if parameter.positional:
        nargs = _ANY_NUMBER if parameter.is_list else 1
        return click.Argument([parameter.name], type=click_type, required=parameter.required, nargs=nargs)
    names = [parameter.flag, parameter.name]
    if click_type is bool:
        return click.Option(names, is_flag=True, help=parameter.help)
    help_text = parameter.help
    if parameter.default is not None:
        help_text += f"  [default: {parameter.default}]"
    callback = None
    if parameter.only_once:
        callback = partial(_take_only_value, parameter.only_once)
    return click.Option(
        names,
        type=click_type,
        required=parameter.required,
        multiple=parameter.is_list or callback is not None,
        callback=callback,
        help=help_text,
    )


def _take_only_value(mark: OnlyOnce, ctx: click.Context, flag: click.Parameter, values: Sequence[Any]) -> Any:
    """Return a flag's value, or None if it was not given. Raise a UsageError if it has different values."""
    if not values:
        return None
    if len(set(values)) > 1:
        raise click.UsageError(f"{flag.opts[0]} was given more than once. {mark.advice}", ctx)
    return values[0]


def _to_click_type(parameter: Parameter) -> Any:
    if parameter.choices:
        return click.Choice(parameter.choices)
    if parameter.type is int:
        return _JsonSafeInteger()
    if parameter.type is Path:
        return click.Path(path_type=Path, readable=False)
    return parameter.type


def _explain_usage_error(error: click.UsageError, words: Sequence[str], *, as_text: bool) -> Invocation:
    """Return an invocation whose answer is click's error, as a `usage` finding."""
    without_flags = " ".join(word for word in words if not word.startswith("-"))
    name = _find_command_name(without_flags)
    some_arguments_given = without_flags.strip() != name
    if some_arguments_given:
        _blame_last_argument(error)
    usage = None
    if error.ctx:
        _label, *usage_words = error.ctx.get_usage().split()
        usage = " ".join(usage_words)
    help_command = " ".join(["studio", *name.split(), "--help"])
    finding = Finding(
        rule="usage",
        found=" ".join(error.format_message().split()).rstrip("."),
        allowed=usage,
        hint=f"Run `{help_command}` to see what it takes.",
    )
    return Invocation(name=name, as_text=as_text, answer=Result(errors=[finding]))


def _find_command_name(command_line: str) -> str:
    """Return the name of the command or group that the line starts with, or "" if there is none."""
    for name in (*command_table.names(), *command_table.GROUPS):
        if f"{command_line} ".startswith(f"{name} "):
            return name
    return ""


def _blame_last_argument(error: click.UsageError) -> None:
    """If the error says that a list of arguments is missing, make it name the last argument instead.

    click fills arguments from the last one backwards, but a user who gave too few has left out the last.
    """
    if not isinstance(error, click.MissingParameter):
        return
    if error.ctx and error.param and error.param.nargs == _ANY_NUMBER:
        arguments = [param for param in error.ctx.command.params if isinstance(param, click.Argument)]
        error.param = arguments[-1]
