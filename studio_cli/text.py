"""A result for people: findings as a compiler shows them, then the command's own words."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from studio_cli.result import Result


def show(result: Result) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for finding in (*result.errors, *result.warnings):
        console.print(str(finding))
    console.print(result.text or json.dumps(dict(result.data), indent=2, ensure_ascii=False))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, visible=True
        )
