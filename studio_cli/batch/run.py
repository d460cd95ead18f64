"""Runs the same work on each of many documents. A mistake in one does not stop the others.

Work starts in this process, and moves to worker processes if it proves long. So the work and its results must pickle.
"""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar

from packs.base.findings import Finding, Refusal
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import InputFile, LoadedDocument, Workspace, find_input_files
from studio_cli.framework.context import Context
from studio_cli.framework.result import result_for_error

T = TypeVar("T")
Job = TypeVar("Job")
# What came of one job: its result if it has one, and its errors.
Outcome = tuple[T | None, Sequence[Finding]]

# Starting workers takes a few tenths of a second, so they are started only for work that has proved longer.
SECONDS_BEFORE_WORKERS = 0.5
_CHUNKS_PER_WORKER = 4
# Windows allows no more in one pool.
_MAX_WORKERS = 61


def load_documents(ctx: Context, paths: Sequence[Path]) -> tuple[list[LoadedDocument], list[Finding]]:
    """Build the documents at `paths`. Return those that build, dependencies first, and the others' errors."""
    documents, errors = run_on_files(ctx, paths, "Reading", InputFile.load, use_workers=False)
    # A pack needs more packs than anything that it pins does.
    documents.sort(key=_count_packs_needed)
    items_and_files = [(document.built.document.item, str(document.path)) for document in documents]
    return documents, errors + find_duplicate_items(paths, items_and_files)


def _count_packs_needed(document: LoadedDocument) -> int:
    """Count the document's own pack and all that it pins, directly or not."""
    if not document.built.document.deps:
        return 1
    return len(document.content.closure())


def find_duplicate_items(paths: Sequence[Path], items_and_files: Sequence[tuple[str, str]]) -> list[Finding]:
    """Return a finding for each file from a folder that holds the same item as an earlier one.

    A file that `paths` names directly is left out, because it may be a draft.
    """
    first_file_of: dict[str, str] = {}
    findings = []
    for item, file in items_and_files:
        if Path(file) in paths:
            continue
        first_file = first_file_of.setdefault(item, file)
        if first_file != file:
            found = f"{first_file} is {item} too"
            hint = "Give one of the two another id, or move it out of the folder."
            findings.append(Finding(rule="duplicate-item", file=file, path="/id", found=found, hint=hint))
    return findings


def drop_rule_in_folders(rule: str, errors: Sequence[Finding], paths: Sequence[Path]) -> list[Finding]:
    """Return the errors, but those of this rule only for files that `paths` names directly."""
    return [error for error in errors if error.rule != rule or Path(error.file or "") in paths]


def run_on_files(
    ctx: Context,
    paths: Sequence[Path],
    activity: str,
    work: Callable[[InputFile], T | None],
    *,
    use_workers: bool = True,
) -> tuple[list[T], list[Finding]]:
    """Run `work` on each file in `paths` or under its folders. Return the results and the errors.

    `work` returns None for a file that is not a document. `activity` is the label for progress. Raises a Refusal
    if there is no document at all.
    """
    files = find_input_files(ctx, paths)
    try_file = partial(_try_file, work)
    outcomes: Iterator[Outcome[T]]
    if use_workers:
        outcomes = _run_jobs(files, try_file, partial(_run_files_in_workers, ctx, work))
    else:
        outcomes = map(try_file, files)
    results, errors = _collect(ctx, activity, outcomes, len(files))
    if not results and not errors:
        hint = "Name a document, or a folder that holds some. `studio new KIND ID` makes one."
        raise Refusal(
            Finding(rule="no-documents", file=str(paths[0]), found="There is no document here", hint=hint)
        )
    # A mistake in the profile comes up once for every document.
    unique_errors = list(dict.fromkeys(errors))
    return results, unique_errors


def run_on_documents(
    ctx: Context,
    documents: Sequence[LoadedDocument],
    activity: str,
    work: Callable[[Context, LoadedDocument], T],
) -> tuple[list[T], list[Finding]]:
    """Run `work` on each built document. Return the results, and the errors with their files and lines."""

    def run_in_workers(remaining: Sequence[LoadedDocument], worker_count: int) -> Iterator[Outcome[T]]:
        worker_ctx = Context(env=dict(ctx.env), fence=ctx.fence)
        return _map_in_processes(worker_count, _try_document, repeat(worker_ctx), repeat(work), remaining)

    outcomes = _run_jobs(documents, partial(_try_document, ctx, work), run_in_workers)
    ctx.progress(activity, 0, len(documents))
    return _collect(ctx, activity, outcomes, len(documents))


def _collect(
    ctx: Context, activity: str, outcomes: Iterable[Outcome[T]], total: int
) -> tuple[list[T], list[Finding]]:
    """Split outcomes into results and errors, and report progress as each arrives."""
    results: list[T] = []
    errors: list[Finding] = []
    for done, (result, findings) in enumerate(outcomes, 1):
        if result is not None:
            results.append(result)
        errors += findings
        ctx.progress(activity, done, total)
    return results, errors


def _try_file(work: Callable[[InputFile], T | None], file: InputFile) -> Outcome[T]:
    """Run the work on one file. A Refusal or a wrong path becomes its errors; a fault of the machine is raised."""
    try:
        return work(file), ()
    except Refusal as refusal:
        return None, refusal.findings
    except OSError as error:
        result = result_for_error(error)
        if result.tool_failed:
            raise
        return None, result.errors


def _try_document(
    ctx: Context, work: Callable[[Context, LoadedDocument], T], document: LoadedDocument
) -> Outcome[T]:
    """Run the work on one built document. A Refusal becomes its errors, each with its file and line."""
    try:
        return work(ctx, document), ()
    except Refusal as refusal:
        return None, [document.locate(finding) for finding in refusal.findings]


def _run_jobs(
    jobs: Sequence[Job],
    run_here: Callable[[Job], Outcome[T]],
    run_in_workers: Callable[[Sequence[Job], int], Iterator[Outcome[T]]],
) -> Iterator[Outcome[T]]:
    """Yield each job's outcome in order. Run the jobs here until it pays to hand the rest to workers."""
    started = time.monotonic()
    for done, job in enumerate(jobs):
        remaining = len(jobs) - done
        if _is_long_work(time.monotonic() - started, done, remaining):
            worker_count = min(count_usable_cores(), remaining, _MAX_WORKERS)
            if worker_count > 1:
                yield from run_in_workers(jobs[done:], worker_count)
                return
        yield run_here(job)


def _is_long_work(seconds_spent: float, done: int, remaining: int) -> bool:
    """Return whether the jobs so far took long, and the remaining ones seem likely to take long too."""
    if done == 0:
        return False
    seconds_left = seconds_spent / done * remaining
    return min(seconds_spent, seconds_left) > SECONDS_BEFORE_WORKERS


def count_usable_cores() -> int:
    """Count the cores that this process may use. In a container they can be few of the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _run_files_in_workers(
    ctx: Context, work: Callable[[InputFile], T | None], files: Sequence[InputFile], worker_count: int
) -> Iterator[Outcome[T]]:
    """Share the files among worker processes in chunks, and yield each file's outcome in order."""
    # A workspace stays in its own process, so a worker gets the settings to make another from.
    jobs = [(file.path, file.workspace.settings, file.from_folder) for file in files]
    chunk_size = math.ceil(len(jobs) / (worker_count * _CHUNKS_PER_WORKER))
    chunks = [jobs[start : start + chunk_size] for start in range(0, len(jobs), chunk_size)]
    run_chunk = partial(_run_chunk, work, dict(ctx.env), ctx.fence)
    for outcomes in _map_in_processes(worker_count, run_chunk, chunks):
        yield from outcomes


def _run_chunk(
    work: Callable[[InputFile], T | None],
    env: Mapping[str, str],
    fence: Path | None,
    jobs: Sequence[tuple[Path, Settings, bool]],
) -> list[Outcome[T]]:
    """Run the work on a chunk of files, inside a worker process."""
    workspaces: dict[Settings, Workspace] = {}
    outcomes = []
    for path, settings, from_folder in jobs:
        if settings not in workspaces:
            workspaces[settings] = Workspace(Context(env=env, fence=fence), settings)
        outcomes.append(_try_file(work, InputFile(path, workspaces[settings], from_folder)))
    return outcomes


def _map_in_processes(worker_count: int, work: Callable[..., T], *arguments: Iterable[Any]) -> Iterator[T]:
    """Do what `map` does, in the same order, on several processes."""
    # These imports are slow, and most commands never get here.
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Not fork: the progress bar and the MCP server have threads, and a fork would copy their locks while held.
    pool = ProcessPoolExecutor(worker_count, mp_context=get_context("spawn"))
    try:
        yield from pool.map(work, *arguments)
    finally:
        pool.shutdown(cancel_futures=True)
