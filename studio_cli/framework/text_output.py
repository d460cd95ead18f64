"""A result for people: findings as a compiler shows them, then the command's own words."""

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
from studio_cli.folder.document_paths import read_bounded
from studio_cli.framework.result import Result

# Control characters could move the cursor or retitle the window, and direction marks could reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,:\[\]{}]+|.')
# How much of a long line is shown on each side of the caret.
_AROUND = 70


def show(result: Result) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    lines_of = cache(_lines_of)
    for label, colour, findings in (("error", "red", result.errors), ("warning", "yellow", result.warnings)):
        for finding in findings:
            console.print(_render(finding, label, colour, lines_of))
    if result.text:
        console.print(harmless(result.text))
    elif result.data and not result.errors:
        console.print(harmless(json.dumps(dict(result.data), indent=2, ensure_ascii=False)))
    counts = (("error", len(result.errors)), ("warning", len(result.warnings)))
    if summary := ", ".join(counted(count, noun) for noun, count in counts if count):
        console.print(summary, style="bold")


def harmless(text: str) -> str:
    """With each character that a terminal would obey written as an escape. Line breaks and tabs stay."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)
        yield lambda doing, done, total: bar.update(
            task, description=harmless(doing), completed=done, total=total, visible=True
        )


def _render(finding: Finding, label: str, colour: str, lines_of: Callable[[str], list[str]]) -> Text:
    margin = " " * len(str(finding.line or " "))
    text = Text.assemble(
        (f"{label}[{finding.rule}]", f"bold {colour}"), (f": {_one_line(finding.found or '')}\n", "bold")
    )
    place = ":".join(str(each) for each in (finding.file, finding.line, finding.column) if each)
    if place or finding.path:
        where = "  ".join(filter(None, (place, finding.path)))
        text.append(f"{margin}--> ", "blue").append(f"{_one_line(where)}\n")
    lines = lines_of(finding.file) if finding.file and finding.line else []
    if finding.line and finding.line <= len(lines):
        before, marked, after = _excerpt(lines[finding.line - 1], (finding.column or 1) - 1)
        text.append(f"{finding.line} | ", "blue").append(f"{before}{marked}{after}\n")
        text.append(f"{margin} | ", "blue").append(" " * cell_len(before))
        text.append("^" * max(cell_len(marked), 1) + "\n", f"bold {colour}")
    for name, words in (("allowed", finding.allowed), ("hint", finding.hint)):
        if words:
            text.append(f"{margin} = ", "blue").append(f"{name}: ", "bold").append(f"{_one_line(words)}\n")
    return text


def _excerpt(line: str, at: int) -> tuple[str, str, str]:
    """What comes before the place, the token that is there, and what follows it."""
    token = _TOKEN.match(line[: at + _AROUND], at)
    end = token.end() if token else at
    before = ("…" if at > _AROUND else "") + line[max(at - _AROUND, 0) : at]
    after = line[end : end + _AROUND] + ("…" if len(line) > end + _AROUND else "")
    return _one_line(before), _one_line(line[at:end]), _one_line(after)


def _one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n").replace("\t", "    ")


def _lines_of(file: str) -> list[str]:
    try:
        data = read_bounded(Path(file)) if Path(file).is_file() else b""
    except (OSError, ValueError):
        return []
    try:
        return split_lines(decode(data)[0]) if data else []
    except Refusal:
        return split_lines(data.decode(errors="replace"))
