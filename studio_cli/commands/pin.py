"""Pin another item's pack in a document's `deps`, so that its blocks can refer to it.

The pack is that of the item's document in the content folder. Without one, it is the newest that the registry
offers on test, or else on internal. ITEM@CHANNEL asks the registry even so.
"""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed, meant, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.assets_and_deps import ITEM
from packs.documents.edit.text_edits import Editor
from packs.packing.pins import cycle, open_pins
from studio_cli.batch.run import each_document
from studio_cli.editing.edits import read_editable, require_editable
from studio_cli.editing.history import rewrite
from studio_cli.folder.document_paths import item_of
from studio_cli.folder.workspace import Docs, Named, Workspace, in_file
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import connect


class _Pin(NamedTuple):
    file: str
    item: str
    hash: str
    before: str | None


class _Job(NamedTuple):
    file: Named
    item: str
    deps: tuple[str, ...]
    # The items to pin, each with the channel to take it from, or "" for its current pack.
    channels: Mapping[str, str]


def run(
    ctx: Context,
    docs: Docs,
    items: Annotated[
        list[str] | None,
        "What to pin, such as film/last-word or film/last-word@live. More documents may come first.",
    ] = None,
    *,
    update: Annotated[bool, "Move pins to their items' current packs: all, or those of ITEMS."] = False,
) -> Result:
    more = [word for word in items or () if _is_path(word)]
    channels = dict(_item_and_channel(word) for word in items or () if word not in more)
    if not (channels or update):
        hint = "Run `studio pin DOC ITEM` to add a pin, or `studio pin --update DOC` to move them all."
        raise Refusal(Finding(rule="usage", found="No item is named", hint=hint))
    paths = [*docs, *(ctx.fenced(Path(word)) for word in more)]
    jobs, errors = each_document(ctx, paths, "Reading", partial(_job, channels, update), here=True)
    if update and not errors:
        errors += (_pinned_nowhere(item) for item in channels if not any(item in job.deps for job in jobs))
    pins: list[_Pin] = []
    for job in _pinned_first(jobs):
        try:
            # A workspace remembers what it has built, and the files have changed since.
            pins += _pin(Workspace(ctx, job.file.workspace.settings), job.file.path, job.channels)
        except Refusal as refusal:
            errors += refusal.findings
    moved = [pin for pin in pins if pin.hash != pin.before]
    lines = [f"{pin.file}: pinned {pin.item} at {pin.hash}" for pin in moved]
    return Result(
        data={"pins": [pin._asdict() for pin in pins]},
        errors=list(dict.fromkeys(errors)),
        outputs=list(dict.fromkeys(pin.file for pin in moved)),
        text="\n".join(lines) or ("" if errors else "Every pin is current."),
    )


def _pinned_nowhere(item: str) -> Finding:
    hint = "Check its spelling, or leave out --update to add the pin."
    return Finding(rule="not-pinned", found=f"None of these documents pins {item}", hint=hint)


def _is_path(word: str) -> bool:
    if re.fullmatch(ITEM, word):
        # A folder of this name is more likely to hold the item's assets than to be meant.
        return Path(word).is_file()
    return Path(word).exists() or word.endswith((".json", ".jsonc"))


def _item_and_channel(word: str) -> tuple[str, str]:
    item, _, channel = word.partition("@")
    if not re.fullmatch(ITEM, item) or channel not in ("", "internal", "test", "live"):
        hint = "Write the kind and the id, such as film/last-word, and optionally @live, @test or @internal."
        raise Refusal(Finding(rule="usage", found=f"{quoted(word)} is not an item", hint=hint))
    return item, channel


def _job(channels: Mapping[str, str], update: bool, file: Named) -> _Job | None:
    read = file.read()
    if read is None:
        return None
    require_editable(file.path, read[1])
    item, deps = item_of(read[1].root.value), _deps_of(read[1])
    if update:
        channels = {each: channels.get(each, "") for each in deps if each in channels or not channels}
    elif file.from_folder:
        channels = {each: channel for each, channel in channels.items() if each != item}
    return _Job(file, item, tuple(deps), channels)


def _pinned_first(jobs: Sequence[_Job]) -> list[_Job]:
    """Moving a pin changes its document's own pack, so those that are pinned go first."""
    graph = {job.item: (*job.deps, *job.channels) for job in jobs}
    try:
        order = {item: index for index, item in enumerate(TopologicalSorter(graph).static_order())}
    except CycleError as error:
        other, item = error.args[1][:2]
        file = next(job.file.path for job in jobs if job.item == item)
        raise in_file(file, Refusal(cycle(item, other))) from None
    return sorted((job for job in jobs if job.channels), key=lambda job: order[job.item])


def _pin(workspace: Workspace, doc: Path, channels: Mapping[str, str]) -> list[_Pin]:
    before, source = read_editable(workspace, doc)
    own, old = item_of(source.root.value), _deps_of(source)
    try:
        hashes = {item: _current(workspace, item, channel) for item, channel in channels.items()}
        if mistakes := open_pins(own, hashes, workspace.profile, workspace)[1]:
            raise Refusal(*map(source.locate, mistakes))
    except Refusal as refusal:
        raise in_file(doc, refusal) from None
    editor = Editor(source)
    if hashes and not old and editor.root.member("deps"):
        editor.put(editor.root, ["deps"], Tree.holding({}))
    for item, hash in hashes.items():
        editor.put(editor.root, ["deps", item], Tree.holding(hash))
    if (after := editor.to_bytes()) != before:
        rewrite(doc, before, after)
    return [_Pin(str(doc), item, hash, old.get(item)) for item, hash in hashes.items()]


def _current(workspace: Workspace, item: str, channel: str) -> str:
    local = [] if channel else workspace.pinned.gather(item)
    if len(local) > 1:
        found = f"More than one file is {item}: {listed(str(path) for path, _ in local)}"
        raise Refusal(
            Finding(rule="duplicate-item", found=found, hint="Give all but one of them another id.")
        )
    for _, outcome in local:
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome.hash
    registry = connect(workspace.ctx, workspace.settings) if channel else workspace.pinned.registry
    for each in [channel] if channel else ["test", "internal"]:
        if registry and (hash := registry.offered(item, each)):
            return hash
    guess = None if channel else meant(item, workspace.pinned.documents)
    hint = f"Put its document in {workspace.settings.root}, or publish it and log in to that registry."
    found = (
        f"{channel} offers no {item}" if channel else f"{item} is neither in the content folder nor published"
    )
    raise Refusal(
        Finding(rule="missing-pack", found=found, hint=f"Did you mean {guess}? {hint}" if guess else hint)
    )


def _deps_of(source: Source) -> dict[str, str]:
    deps = source.root.value.get("deps")
    return {item: str(hash) for item, hash in deps.items()} if isinstance(deps, dict) else {}
