"""The same work on each of many documents. A mistake in one does not stop the others."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import TypeVar

from packs.base.findings import Finding, Refusal
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import Loaded, Named, Workspace, name_files
from studio_cli.framework.command_table import file_error
from studio_cli.framework.context import Context

T = TypeVar("T")
Job = TypeVar("Job")
Outcome = tuple[T | None, Sequence[Finding]]

# Starting workers takes a few tenths of a second, so they are started only for work that has proved longer.
PATIENCE_SECONDS = 0.5
_CHUNKS_A_WORKER = 4


def each_document(
    ctx: Context, paths: Sequence[Path], doing: str, work: Callable[[Named], T | None], *, here: bool = False
) -> tuple[list[T], list[Finding]]:
    """`work` answers None for a file that is not a document.

    Unless it must run `here`, long work moves to other processes, so `work` and its results must pickle.
    """
    files = name_files(ctx, paths)
    results: list[T] = []
    findings: dict[Finding, None] = {}
    attempt = partial(_attempt, work)
    outcomes = map(attempt, files) if here else _outcomes(files, attempt, partial(_in_workers, ctx, work))
    for done, (result, mistakes) in enumerate(outcomes, 1):
        results += [] if result is None else [result]
        findings |= dict.fromkeys(mistakes)  # A mistake in the profile comes up once for every document.
        ctx.progress(doing, done, len(files))
    if not (results or findings):
        hint = "Name a document, or a folder that holds some. `studio new KIND ID` makes one."
        raise Refusal(
            Finding(rule="no-documents", file=str(paths[0]), found="There is no document here", hint=hint)
        )
    return results, list(findings)


def each_loaded(
    ctx: Context, loaded: Sequence[Loaded], doing: str, work: Callable[[Context, Loaded], T]
) -> tuple[list[T], list[Finding]]:
    """The same for documents that are built already. A refusal's findings get their file and line."""

    def in_workers(rest: Sequence[Loaded], workers: int) -> Iterator[Outcome[T]]:
        from studio_cli.batch.workers import in_processes

        quiet = Context(env=dict(ctx.env), fence=ctx.fence)
        return in_processes(workers, _attempt_loaded, repeat(quiet), repeat(work), rest)

    outcomes = _outcomes(loaded, partial(_attempt_loaded, ctx, work), in_workers)
    results: list[T] = []
    findings: list[Finding] = []
    ctx.progress(doing, 0, len(loaded))
    for done, (result, mistakes) in enumerate(outcomes, 1):
        results += [] if result is None else [result]
        findings += mistakes
        ctx.progress(doing, done, len(loaded))
    return results, findings


def _attempt_loaded(ctx: Context, work: Callable[[Context, Loaded], T], loaded: Loaded) -> Outcome[T]:
    try:
        return work(ctx, loaded), ()
    except Refusal as refusal:
        return None, [loaded.locate(finding) for finding in refusal.findings]


def _outcomes(
    jobs: Sequence[Job],
    attempt: Callable[[Job], Outcome[T]],
    in_workers: Callable[[Sequence[Job], int], Iterator[Outcome[T]]],
) -> Iterator[Outcome[T]]:
    """In this process, until the work has proved long and as much again seems to be left."""
    started = time.monotonic()
    for done, job in enumerate(jobs):
        spent, left = time.monotonic() - started, len(jobs) - done
        if (
            done
            and min(spent, spent / done * left) > PATIENCE_SECONDS
            and (workers := min(cores(), left)) > 1
        ):
            yield from in_workers(jobs[done:], workers)
            return
        yield attempt(job)


def cores() -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_workers(
    ctx: Context, work: Callable[[Named], T | None], files: Sequence[Named], workers: int
) -> Iterator[Outcome[T]]:
    from studio_cli.batch.workers import in_processes

    jobs = [(file.path, file.workspace.settings, file.from_folder) for file in files]
    size = -(-len(jobs) // (workers * _CHUNKS_A_WORKER))
    chunks = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    for outcomes in in_processes(
        workers, _work_on, chunks, repeat(work), repeat(dict(ctx.env)), repeat(ctx.fence)
    ):
        yield from outcomes


def _work_on(
    jobs: Sequence[tuple[Path, Settings, bool]],
    work: Callable[[Named], T | None],
    env: Mapping[str, str],
    fence: Path | None,
) -> list[Outcome[T]]:
    workspaces = {settings: Workspace(Context(env=env, fence=fence), settings) for _, settings, _ in jobs}
    return [
        _attempt(work, Named(path, workspaces[settings], from_folder)) for path, settings, from_folder in jobs
    ]


def _attempt(work: Callable[[Named], T | None], file: Named) -> Outcome[T]:
    try:
        return work(file), ()
    except Refusal as refusal:
        return None, refusal.findings
    except OSError as error:
        result = file_error(error)
        if result.tool_failed:
            raise
        return None, result.errors
