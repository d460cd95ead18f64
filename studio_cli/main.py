"""The process: one JSON object on stdout, or its rendering for people, and the exit code."""

import io
import json
import os
import sys
import time
from collections.abc import Callable, Sequence

from studio_cli.framework import command_table
from studio_cli.framework.arguments import Invocation, parse
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = run(sys.argv[1:])
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again while it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 3
    sys.exit(code)


def run(words: Sequence[str]) -> int:
    started = time.perf_counter()
    invocation = parse(words)
    if invocation is None:
        return 0
    as_text = invocation.text or os.environ.get("STUDIO_FORMAT") == "text"
    result, ctx = _execute(invocation, as_text=as_text)
    if as_text and not result.silent:
        from studio_cli.framework.text_output import show

        show(result)
    elif not result.silent:
        ms = round((time.perf_counter() - started) * 1000)
        print(json.dumps(result.to_json(cmd=invocation.name, ms=ms), ensure_ascii=False), flush=True)
    for rest in ctx.afterwards:
        rest()
    return result.exit_code


def _execute(invocation: Invocation, *, as_text: bool) -> tuple[Result, Context]:
    if invocation.command is None:
        return Result(errors=invocation.errors, data=invocation.data, text=invocation.says), Context()
    if not (as_text and sys.stderr.isatty()):
        ctx = Context(progress=_progress_as_lines())
        return command_table.execute(invocation.command, ctx, invocation.arguments), ctx
    from studio_cli.framework.text_output import progress_bar

    with progress_bar() as progress:
        ctx = Context(progress=progress)
        return command_table.execute(invocation.command, ctx, invocation.arguments), ctx


def _progress_as_lines() -> Callable[[str, int, int], None]:
    """A line on stderr for each new thing being done. Work that is over by its first report gets none."""
    said = ""

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal said
        if doing != said and (said or done < total):
            print(said := doing, file=sys.stderr, flush=True)

    return progress
