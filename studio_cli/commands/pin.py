"""Pin another item's pack in a document's `deps`, so that its blocks can refer to it.

The pack is that of the item's document in the content folder. Without one, it is the newest that the registry
offers on test, or else on internal. ITEM@CHANNEL asks the registry even so.
"""

import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.source import Source
from packs.base.wording import listed, meant, quoted
from packs.build.pins import cycle, open_pins
from packs.documents.editing import Editor
from packs.documents.listings import ITEM
from packs.documents.tree import Tree
from studio_cli.client import connect
from studio_cli.context import Context
from studio_cli.edits import read_editable, require_editable
from studio_cli.folders import item_of
from studio_cli.history import rewrite
from studio_cli.result import Result
from studio_cli.workspace import Workspace, in_file, name_files, workspace_of


class _Pin(NamedTuple):
    file: str
    item: str
    hash: str
    before: str | None


def run(
    ctx: Context,
    doc: Annotated[Path, "The document, or a folder with --update."],
    item: Annotated[
        list[str] | None,
        "What to pin, such as film/last-word or film/last-word@live. With --update, more documents or folders.",
    ] = None,
    *,
    update: Annotated[bool, "Move every pin to its item's current pack."] = False,
) -> Result:
    words = item or []
    if update and all(ctx.fenced(Path(word)).exists() for word in words):
        pins = _update(ctx, [doc, *map(Path, words)])
    elif words:
        pins = _pin(workspace_of(ctx, doc), doc, dict(map(_item_and_channel, words)))
    else:
        hint = "Run `studio pin DOC ITEM` to add a pin, or `studio pin --update DOC` to move them all."
        raise Refusal(Finding(rule="usage", found="No item is named", hint=hint))
    moved = [pin for pin in pins if pin.hash != pin.before]
    return Result(
        data={"pins": [pin._asdict() for pin in pins]},
        outputs=list(dict.fromkeys(pin.file for pin in moved)),
        text="\n".join(f"{pin.file}: pinned {pin.item} at {pin.hash}" for pin in moved)
        or "Every pin is current.",
    )


def _item_and_channel(word: str) -> tuple[str, str]:
    item, _, channel = word.partition("@")
    if not re.fullmatch(ITEM, item) or channel not in ("", "internal", "test", "live"):
        hint = "Write the kind and the id, such as film/last-word, and optionally @live, @test or @internal."
        raise Refusal(Finding(rule="usage", found=f"{quoted(word)} is not an item", hint=hint))
    return item, channel


def _update(ctx: Context, paths: list[Path]) -> list[_Pin]:
    """Moving a pin changes its document's own pack, so those that are pinned go first."""
    sources = {file: read[1] for file in name_files(ctx, paths) if (read := file.read())}
    for file, source in sources.items():
        require_editable(file.path, source)
    pinned = {item_of(source.root.value): _deps_of(source) for source in sources.values()}
    try:
        order = {item: index for index, item in enumerate(TopologicalSorter(pinned).static_order())}
    except CycleError as error:
        other, item = error.args[1][:2]
        raise Refusal(cycle(item, other)) from None
    pins = []
    for file in sorted(sources, key=lambda file: order[item_of(sources[file].root.value)]):
        # A workspace remembers what it has built, and the files have changed since.
        workspace = Workspace(ctx, file.workspace.settings)
        if deps := _deps_of(sources[file]):
            pins += _pin(workspace, file.path, dict.fromkeys(deps, ""))
    return pins


def _pin(workspace: Workspace, doc: Path, channels: Mapping[str, str]) -> list[_Pin]:
    """`channels` holds the items to pin, each with the channel to take it from, or "" for its current pack."""
    before, source = read_editable(workspace, doc)
    own, old = item_of(source.root.value), _deps_of(source)
    try:
        if own in channels:
            raise Refusal(cycle(own, own))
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
