"""Work on many documents that skips those which have not changed. Its results must be JSON values."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from studio_cli.batch.run import each_document, each_loaded
from studio_cli.folder.workspace import Loaded, Named, duplicates
from studio_cli.framework.context import Context


class Answer(NamedTuple):
    loaded: Loaded
    value: Any
    unchanged: bool


def each_source(
    ctx: Context, paths: Sequence[Path], doing: str, work: Callable[[Loaded], dict[str, Any]]
) -> tuple[list[dict[str, Any]], list[Finding]]:
    """For work that is no longer than building. Each answer gains its document's `file` and `item`."""
    answers, findings = each_document(ctx, paths, doing, partial(_of_source, doing.lower(), work))
    return answers, findings + duplicates(paths, [(each["item"], each["file"]) for each in answers])


def _of_source(name: str, work: Callable[[Loaded], dict[str, Any]], file: Named) -> dict[str, Any] | None:
    def answer(loaded: Loaded) -> dict[str, Any]:
        try:
            return {"file": str(file.path), "item": loaded.built.document.item, **work(loaded)}
        except Refusal as refusal:
            raise Refusal(*map(loaded.locate, refusal.findings)) from None

    if not file.from_folder:
        # Opening the cache takes about as long as the work on one document.
        return answer(loaded) if (loaded := file.load()) else None
    from studio_cli.batch.cache import Cache, as_written

    cache, data = Cache(file.workspace.ctx, name), file.read_bytes()
    cause = as_written(file.path, data, file.workspace.profile)
    known: dict[str, Any] | None = cache.get(file.path, cause)
    if known or not (loaded := file.load()):
        return known
    fresh = answer(loaded)
    # Assets and pinned documents can change while this file does not.
    if loaded.source == data and not (loaded.built.asset_files or loaded.built.document.deps):
        cache.put(file.path, cause, fresh)
    return fresh


def each_pack(
    ctx: Context, loaded: Sequence[Loaded], doing: str, work: Callable[[Loaded], Any], asked: object = None
) -> tuple[list[Answer], list[Finding]]:
    """For long work on what is built. Its result follows from the pack, the scenarios and `asked`: never a line."""
    from studio_cli.batch.cache import Cache, as_built

    cache = Cache(ctx, doing.lower())
    kept = {each.path: cache.get(each.path, (as_built(each), asked)) for each in loaded}
    changed = [each for each in loaded if kept[each.path] is None]
    fresh, findings = each_loaded(ctx, changed, doing, partial(_of_pack, doing.lower(), work, asked))
    values = kept | dict(fresh)
    answers = (Answer(each, values[each.path], kept[each.path] is not None) for each in loaded)
    return [each for each in answers if each.value is not None], findings


def _of_pack(
    name: str, work: Callable[[Loaded], Any], asked: object, ctx: Context, loaded: Loaded
) -> tuple[Path, Any]:
    from studio_cli.batch.cache import Cache, as_built

    value = work(loaded)
    Cache(ctx, name).put(loaded.path, (as_built(loaded), asked), value)
    return loaded.path, value
