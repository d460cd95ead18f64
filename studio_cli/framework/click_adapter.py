"""The command table as a click program. click parses, helps and completes; it runs nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from packs.base.findings import Finding, nearest
from packs.wire.fields import MAX_INTEGER
from studio_cli.framework import command_table
from studio_cli.framework.arguments import COMPLETION_VARIABLE, Invocation

_HELP = """Write, check and publish game content.

Every command prints one JSON object; add --text for people. Exit codes: 0 ok, 1 errors, 2 warnings only,
3 tool failure. `studio explain RULE` describes the rule of any finding.
"""


class _Group(click.Group):
    def __init__(self, prefix: str, help: str) -> None:
        super().__init__(name=prefix.strip() or "studio", help=help, no_args_is_help=False)
        self.prefix = prefix
        self.params.append(_text_flag())

    def list_commands(self, ctx: click.Context) -> list[str]:
        rests = (
            name.removeprefix(self.prefix) for name in command_table.names() if name.startswith(self.prefix)
        )
        return sorted({rest.split()[0] for rest in rests})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = self.list_commands(ctx)
        if cmd_name in known:
            name = self.prefix + cmd_name
            return (
                _Group(name + " ", command_table.GROUPS[name])
                if name in command_table.GROUPS
                else _command(command_table.load(name))
            )
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        meant = nearest(cmd_name, known)
        advice = f"Did you mean {meant!r}?" if meant else f"The commands are: {', '.join(known)}."
        raise click.UsageError(f"No such command {cmd_name!r}. {advice}", ctx)


class _Integer(click.types.IntParamType):
    """A flag such as --seed comes back in the result, where every reader of JSON must see the same number."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return click.IntRange(-MAX_INTEGER, MAX_INTEGER).convert(
            super().convert(value, param, ctx), param, ctx
        )


def _text_flag() -> click.Option:
    return click.Option(["--text"], is_flag=True, expose_value=False, help="Write for people, not as JSON.")


def _command(command: command_table.Command) -> click.Command:
    # Nothing on a command line shows where one list ends and the next begins, so the last takes the rest.
    single = [each for each in command.parameters if each.positional and each.many][:-1]
    parameters = [replace(each, many=False) if each in single else each for each in command.parameters]

    def chosen(**values: Any) -> tuple[command_table.Command, dict[str, Any]]:
        given = {name: value for name, value in values.items() if value is not None and value != ()}
        given |= {each.name: (given[each.name],) for each in single}
        return command, {
            name: list(value) if isinstance(value, tuple) else value for name, value in given.items()
        }

    arguments = "\n".join(
        f"{each.name.upper()}: {each.help}" for each in command.parameters if each.positional
    )
    return click.Command(
        command.name.split()[-1],
        help=command.help + (f"\n\n\b\n{arguments}" if arguments else ""),
        short_help=command.help.split("\n")[0],
        params=[*map(_parameter, parameters), _text_flag()],
        callback=chosen,
    )


def _parameter(parameter: command_table.Parameter) -> click.Parameter:
    kind: Any = parameter.type
    if parameter.choices:
        kind = click.Choice(parameter.choices)
    elif kind is int:
        kind = _Integer()
    elif kind is Path:
        kind = click.Path(path_type=Path, readable=False)
    if parameter.positional:
        return click.Argument(
            [parameter.name], type=kind, required=parameter.required, nargs=-1 if parameter.many else 1
        )
    names = [parameter.flag, parameter.name]
    if kind is bool:
        return click.Option(names, is_flag=True, help=parameter.help)
    default = "" if parameter.default is None else f"  [default: {parameter.default}]"
    return click.Option(
        names, type=kind, required=parameter.required, multiple=parameter.many, help=parameter.help + default
    )


def parse_with_click(words: Sequence[str]) -> Invocation | None:
    text = "--text" in words
    if [word for word in words if word != "--text"] == ["--version"]:
        from importlib.metadata import version

        number = version("packhouse")
        return Invocation(name="--version", text=text, data={"version": number}, says=f"studio {number}")
    try:
        chosen = _Group("", _HELP).main(
            list(words), prog_name="studio", complete_var=COMPLETION_VARIABLE, standalone_mode=False
        )
    except click.UsageError as error:
        return _wrong_usage(error, words, text=text)
    if not isinstance(chosen, tuple):
        return None
    command, arguments = chosen
    return Invocation(name=command.name, text=text, command=command, arguments=arguments)


def _wrong_usage(error: click.UsageError, words: Sequence[str], *, text: bool) -> Invocation:
    spoken = " ".join(word for word in words if not word.startswith("-")) + " "
    known = (
        name for name in (*command_table.names(), *command_table.GROUPS) if spoken.startswith(name + " ")
    )
    name = next(known, "")
    if isinstance(error, click.MissingParameter) and error.ctx and error.param and error.param.nargs == -1:
        # click fills the arguments from the last, but someone who gave too few has left that one out.
        arguments = [each for each in error.ctx.command.params if isinstance(each, click.Argument)]
        error.param = arguments[-1] if spoken.strip() != name else error.param
    finding = Finding(
        rule="usage",
        found=" ".join(error.format_message().split()).rstrip("."),
        allowed=" ".join(error.ctx.get_usage().split()[1:]) if error.ctx else None,
        hint=f"Run `{' '.join(['studio', *name.split(), '--help'])}` to see what it takes.",
    )
    return Invocation(name=name, text=text, errors=[finding])
