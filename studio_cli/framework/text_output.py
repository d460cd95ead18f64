"""The `--text` output: findings as a compiler shows them, then the command's own words."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from packs.base.encoding import decode, split_lines
from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.plain_text import escape_controls, one_line
from studio_cli.folder.document_paths import read_bounded
from studio_cli.framework.context import ProgressCallback
from studio_cli.framework.result import Result

# What the carets underline: a JSON string, a bare word, or else one character.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,:\[\]{}]+|.')
# How many characters of a long line are shown on each side of the carets.
_CONTEXT_WIDTH = 70


def print_for_people(result: Result) -> None:
    """Print the findings, then the result's text (or its data, if it has no text), then a count of findings."""
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    read_lines = cache(_read_lines)
    for finding in result.errors:
        console.print(_render_finding(finding, "error", "red", read_lines))
    for finding in result.warnings:
        console.print(_render_finding(finding, "warning", "yellow", read_lines))

    if result.text:
        console.print(escape_controls(result.text))
    elif result.data and not result.errors:
        console.print(escape_controls(json.dumps(dict(result.data), indent=2, ensure_ascii=False)))

    counts = []
    if result.errors:
        counts.append(counted(len(result.errors), "error"))
    if result.warnings:
        counts.append(counted(len(result.warnings), "warning"))
    if counts:
        console.print(", ".join(counts), style="bold")


@contextmanager
def progress_bar() -> Iterator[ProgressCallback]:
    """Yield a callback that draws a progress bar on stderr. The bar is erased at the end."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)

        def update_bar(activity: str, done: int, total: int) -> None:
            description = one_line(activity)
            bar.update(task, description=description, completed=done, total=total, visible=True)

        yield update_bar


def _render_finding(
    finding: Finding, label: str, colour: str, read_lines: Callable[[str], list[str]]
) -> Text:
    """Lay out one finding: its heading, its place, the line of source with carets, and its hint."""
    margin = " " * len(str(finding.line or " "))
    text = Text()
    text.append(f"{label}[{finding.rule}]", f"bold {colour}")
    text.append(f": {one_line(finding.found or '')}\n", "bold")

    place = _describe_place(finding)
    if place:
        text.append(f"{margin}--> ", "blue")
        text.append(f"{one_line(place)}\n")

    if finding.file and finding.line:
        lines = read_lines(finding.file)
        if finding.line <= len(lines):
            column = finding.column or 1
            before, token, after = _split_around_token(lines[finding.line - 1], column - 1)
            text.append(f"{finding.line} | ", "blue")
            text.append(f"{before}{token}{after}\n")
            text.append(f"{margin} | ", "blue")
            text.append(" " * cell_len(before))
            text.append("^" * max(cell_len(token), 1) + "\n", f"bold {colour}")

    for name, note in (("allowed", finding.allowed), ("hint", finding.hint)):
        if note:
            text.append(f"{margin} = ", "blue")
            text.append(f"{name}: ", "bold")
            text.append(f"{one_line(note)}\n")
    return text


def _describe_place(finding: Finding) -> str:
    """Return as much of `file:line:column  /json/pointer` as the finding has."""
    position = filter(None, (finding.file, finding.line, finding.column))
    place_in_file = ":".join(map(str, position))
    return "  ".join(filter(None, (place_in_file, finding.path)))


def _split_around_token(line: str, start: int) -> tuple[str, str, str]:
    """Return the text before index `start`, the token that begins there, and the text after it.

    A long line is cut on each side.
    """
    token = _TOKEN.match(line[: start + _CONTEXT_WIDTH], start)
    end = token.end() if token else start
    before = line[max(start - _CONTEXT_WIDTH, 0) : start]
    if start > _CONTEXT_WIDTH:
        before = "…" + before
    after = line[end : end + _CONTEXT_WIDTH]
    if len(line) > end + _CONTEXT_WIDTH:
        after += "…"
    return one_line(before), one_line(line[start:end]), one_line(after)


def _read_lines(file: str) -> list[str]:
    """Return a file's lines, even if its encoding is broken. Return no lines if it cannot be read."""
    try:
        if not Path(file).is_file():
            return []
        data = read_bounded(Path(file))
    except (OSError, ValueError):
        return []
    if not data:
        return []
    try:
        text, _encoding = decode(data)
    except Refusal:
        text = data.decode(errors="replace")
    return split_lines(text)
