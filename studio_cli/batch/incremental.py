"""Runs work on many documents, and takes the result from the cache for those that have not changed.

The results must be JSON values. The cache is imported only where it is used, so that `validate` starts quickly.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from studio_cli.batch.run import find_duplicate_items, run_on_documents, run_on_files
from studio_cli.folder.workspace import InputFile, LoadedDocument
from studio_cli.framework.context import Context

# Work that describes one document as a JSON object.
Describe = Callable[[LoadedDocument], dict[str, Any]]


class DocumentResult(NamedTuple):
    """The result of work on one document."""

    loaded: LoadedDocument
    value: Any
    # Whether the value came from the cache.
    unchanged: bool


def describe_documents(
    ctx: Context, paths: Sequence[Path], activity: str, describe: Describe
) -> tuple[list[dict[str, Any]], list[Finding]]:
    """Build and describe each document at `paths`. Return the descriptions and the errors.

    Each description gains its document's `file` and `item`. This suits work that takes no longer than building:
    the cache goes by the file's text, so an unchanged document is not even built.
    """
    work = partial(_describe_with_cache, activity.lower(), describe)
    descriptions, errors = run_on_files(ctx, paths, activity, work)
    items_and_files = [(description["item"], description["file"]) for description in descriptions]
    return descriptions, errors + find_duplicate_items(paths, items_and_files)


def _describe_with_cache(cache_name: str, describe: Describe, file: InputFile) -> dict[str, Any] | None:
    """Describe one file, from the cache if possible. Return None if it is not a document."""
    if not file.from_folder:
        # Opening the cache takes about as long as the work on one document.
        document = file.load()
        if document is None:
            return None
        return _describe(describe, document)
    from studio_cli.batch.cache import Cache, source_inputs

    cache = Cache(file.workspace.ctx, cache_name)
    data = file.read_bytes()
    inputs = source_inputs(file.path, data, file.workspace.profile)
    cached: dict[str, Any] | None = cache.get(file.path, inputs)
    if cached:
        return cached
    document = file.load()
    if document is None:
        return None
    description = _describe(describe, document)
    # Assets and pinned documents can change while this file does not.
    needs_other_files = document.built.asset_files or document.built.document.deps
    if document.source == data and not needs_other_files:
        cache.put(file.path, inputs, description)
    return description


def _describe(describe: Describe, document: LoadedDocument) -> dict[str, Any]:
    """Call `describe` and add the file and the item. If it refuses, give each finding its file and line."""
    try:
        return {"file": str(document.path), "item": document.built.document.item, **describe(document)}
    except Refusal as refusal:
        raise Refusal(*map(document.locate, refusal.findings)) from None


def run_on_changed_packs(
    ctx: Context,
    documents: Sequence[LoadedDocument],
    activity: str,
    work: Callable[[LoadedDocument], Any],
    asked: object = None,
) -> tuple[list[DocumentResult], list[Finding]]:
    """Run long work on each built document whose pack has changed. Return all the answers, and the errors.

    `asked` holds the options that affect the work. The result must depend only on the pack, the scenarios and
    `asked`, so it must not hold a line number.
    """
    from studio_cli.batch.cache import Cache, pack_inputs

    cache_name = activity.lower()
    cache = Cache(ctx, cache_name)
    cached = {}
    for document in documents:
        cached[document.path] = cache.get(document.path, (pack_inputs(document), asked))
    changed = [document for document in documents if cached[document.path] is None]
    results, errors = run_on_documents(
        ctx, changed, activity, partial(_run_and_cache, cache_name, work, asked)
    )
    fresh = dict(results)

    answers = []
    for document in documents:
        if cached[document.path] is not None:
            answers.append(DocumentResult(document, cached[document.path], unchanged=True))
        elif fresh.get(document.path) is not None:
            answers.append(DocumentResult(document, fresh[document.path], unchanged=False))
    return answers, errors


def _run_and_cache(
    cache_name: str,
    work: Callable[[LoadedDocument], Any],
    options: object,
    ctx: Context,
    document: LoadedDocument,
) -> tuple[Path, Any]:
    """Run the work on one document and cache its result. Return the document's path with the result."""
    from studio_cli.batch.cache import Cache, pack_inputs

    value = work(document)
    Cache(ctx, cache_name).put(document.path, (pack_inputs(document), options), value)
    return document.path, value
