"""The same work on each of many documents. A mistake in one does not stop the others."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from packs.base.findings import Finding, Refusal
from studio_cli.context import Context
from studio_cli.table import file_error
from studio_cli.workspace import Named, name_files

T = TypeVar("T")


def each_document(
    ctx: Context, paths: Sequence[Path], doing: str, work: Callable[[Named], T | None]
) -> tuple[list[T], list[Finding]]:
    """`work` answers None for a file that is not a document."""
    files = name_files(ctx, paths)
    results: list[T] = []
    findings: dict[Finding, None] = {}
    for done, file in enumerate(files, 1):
        result, mistakes = _attempt(work, file)
        results += [] if result is None else [result]
        findings |= dict.fromkeys(mistakes)  # A mistake in the profile comes up once for every document.
        ctx.progress(doing, done, len(files))
    if not (results or findings):
        hint = "Name a document, or a folder that holds some. `studio new KIND ID` makes one."
        raise Refusal(
            Finding(rule="no-documents", file=str(paths[0]), found="There is no document here", hint=hint)
        )
    return results, list(findings)


def _attempt(work: Callable[[Named], T | None], file: Named) -> tuple[T | None, Sequence[Finding]]:
    try:
        return work(file), ()
    except Refusal as refusal:
        return None, refusal.findings
    except OSError as error:
        result = file_error(error)
        if result.tool_failed:
            raise
        return None, result.errors
