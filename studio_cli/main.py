"""The entry point: run one command, print its result as JSON or for people, and exit with its code."""

import gc
import io
import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from packs.base.plain_text import escape_controls, one_line
from studio_cli.framework import command_table
from studio_cli.framework.context import Context, ProgressCallback
from studio_cli.framework.invocation import COMPLETION_VARIABLE, Invocation
from studio_cli.framework.result import TOOL_FAILURE, Result


def main() -> None:
    """Run the command line of this process, and exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        exit_code = run(sys.argv[1:])
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        exit_code = TOOL_FAILURE
    # Skip the search for garbage that Python makes at exit. It is a noticeable part of a quick `validate`.
    gc.freeze()
    sys.exit(exit_code)


def run(words: Sequence[str]) -> int:
    """Run the command that `words` ask for, print its result, and return the exit code."""
    started = time.perf_counter()
    invocation = _parse(words)
    if invocation is None:
        return 0
    as_text = invocation.as_text or os.environ.get("STUDIO_FORMAT") == "text"
    result, ctx = _execute(invocation, as_text=as_text)
    if not result.silent:
        _print_result(result, invocation.name, started, as_text=as_text)
    for remaining_work in ctx.after_output:
        remaining_work()
    return result.exit_code


def _parse(words: Sequence[str]) -> Invocation | None:
    """Parse a command line. Return None if it is already answered, as `--help` and shell completion are."""
    if _is_validate_without_flags(words):
        # Agents run this after every edit, and importing click takes longer than validating does.
        docs = [Path(word) for word in words[1:]]
        command = command_table.load("validate")
        return Invocation(name="validate", as_text=False, command=command, arguments={"docs": docs})
    from studio_cli.framework.click_adapter import parse_with_click

    return parse_with_click(words)


def _is_validate_without_flags(words: Sequence[str]) -> bool:
    if COMPLETION_VARIABLE in os.environ:
        return False
    if any(word.startswith("-") for word in words):
        return False
    return len(words) > 1 and words[0] == "validate"


def _execute(invocation: Invocation, *, as_text: bool) -> tuple[Result, Context]:
    """Run the command with a suitable progress display. Return its result, and the context that it ran in."""
    if invocation.command is None:
        return invocation.answer, Context()
    if as_text and sys.stderr.isatty():
        from studio_cli.framework.text_output import progress_bar

        with progress_bar() as progress:
            ctx = Context(progress=progress)
            return command_table.execute(invocation.command, ctx, invocation.arguments), ctx
    ctx = Context(progress=_make_progress_printer())
    return command_table.execute(invocation.command, ctx, invocation.arguments), ctx


def _print_result(result: Result, command_name: str, started: float, *, as_text: bool) -> None:
    """Print the result for people, or as one JSON object that includes the time since `started`."""
    if as_text:
        from studio_cli.framework.text_output import print_for_people

        print_for_people(result)
        return
    milliseconds = round((time.perf_counter() - started) * 1000)
    text = json.dumps(result.to_json(cmd=command_name, ms=milliseconds), ensure_ascii=False)
    print(escape_controls(text), flush=True)


def _make_progress_printer() -> ProgressCallback:
    """Return a progress callback that prints a line on stderr for each new activity.

    Work that is already complete at its first report prints nothing.
    """
    last_printed = ""

    def print_progress(activity: str, done: int, total: int) -> None:
        nonlocal last_printed
        if activity == last_printed:
            return
        if last_printed or done < total:
            print(one_line(activity), file=sys.stderr, flush=True)
            last_printed = activity

    return print_progress
