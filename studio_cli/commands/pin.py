"""Pin another item's pack in a document's `deps`, so that its blocks can refer to it.

The pack is that of the item's document in the content folder. Without one, it is the newest that the registry
offers on test, or else on internal. ITEM@CHANNEL asks the registry even so.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import guess_intended_name, listed, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import Source
from packs.base.plain_text import join_lines
from packs.documents.edit.text_edits import Editor
from packs.engine.kinds import KINDS
from packs.names import ITEM
from packs.packing.pins import open_pins, pin_cycle_finding
from packs.wire.channels import CHANNELS
from studio_cli.batch.run import run_on_files
from studio_cli.editing.edits import read_editable, require_editable
from studio_cli.editing.history import rewrite_document
from studio_cli.folder.document_paths import JSON_SUFFIXES, item_of
from studio_cli.folder.workspace import Docs, InputFile, Workspace, blame_file
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import connect

# The items to pin, each with the channel to take it from, or None for its current pack.
_WantedPins = Mapping[str, str | None]


class _Pin(NamedTuple):
    """One pin in one document, as the result lists it."""

    file: str
    item: str
    hash: str
    # The hash that was pinned before this command, if any.
    before: str | None


class _Job(NamedTuple):
    """One document, with the pins to set in it."""

    file: InputFile
    item: str
    already_pinned: tuple[str, ...]
    wanted: _WantedPins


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
    """Add or move pins in each document, and list them."""
    more_docs, wanted = _split_documents_from_items(items or [])
    if not wanted and not update:
        hint = "Run `studio pin DOC ITEM` to add a pin, or `studio pin --update DOC` to move them all."
        raise Refusal(Finding(rule="usage", found="No item is named", hint=hint))
    paths = [*docs, *map(ctx.fenced, more_docs)]
    jobs, errors = run_on_files(ctx, paths, "Reading", partial(_plan_job, wanted, update), use_workers=False)
    if update and not errors:
        errors += _find_items_pinned_nowhere(wanted, jobs)

    pins: list[_Pin] = []
    for job in _order_dependencies_first(jobs):
        # A new workspace for each: a workspace remembers what it has built, and earlier jobs have changed files.
        workspace = Workspace(ctx, job.file.workspace.settings)
        try:
            pins += _write_pins(workspace, job.file.path, job.wanted)
        except Refusal as refusal:
            errors += refusal.findings

    moved = [pin for pin in pins if pin.hash != pin.before]
    text = join_lines(f"{pin.file}: pinned {pin.item} at {pin.hash}" for pin in moved)
    if not moved and not errors:
        text = "Every pin is current."
    return Result(
        data={"pins": [pin._asdict() for pin in pins]},
        errors=list(dict.fromkeys(errors)),
        outputs=list(dict.fromkeys(pin.file for pin in moved)),
        text=text,
    )


def _split_documents_from_items(words: Sequence[str]) -> tuple[list[Path], _WantedPins]:
    """Sort the words after the first document into more documents and items to pin. Refuse any other word."""
    paths = []
    wanted = {}
    for word in words:
        if _is_path(word):
            paths.append(Path(word))
            continue
        item, _, channel = word.partition("@")
        if not _is_item_of_known_kind(item) or (channel and channel not in CHANNELS):
            hint = (
                "Write the kind and the id, such as film/last-word, and optionally @live, @test or @internal."
            )
            raise Refusal(Finding(rule="usage", found=f"{quoted(word)} is not an item", hint=hint))
        wanted[item] = channel or None
    return paths, wanted


def _is_item_of_known_kind(word: str) -> bool:
    kind = word.partition("/")[0]
    return kind in KINDS and bool(ITEM.fullmatch(word))


def _is_path(word: str) -> bool:
    """Return whether a word names a document or a folder, and not an item."""
    if _is_item_of_known_kind(word):
        # A folder of this name is more likely to hold the item's assets than to be meant.
        return Path(word).is_file()
    return Path(word).exists() or word.endswith(JSON_SUFFIXES)


def _plan_job(wanted: _WantedPins, update: bool, file: InputFile) -> _Job | None:
    """Read one document, and decide which pins to set in it. Return None if it is not a document."""
    contents = file.read()
    if contents is None:
        return None
    _data, source = contents
    require_editable(file.path, source)
    own_item = item_of(source.root.value)
    already_pinned = tuple(_read_deps(source))
    if update and wanted:
        wanted = {item: wanted[item] for item in already_pinned if item in wanted}
    elif update:
        wanted = dict.fromkeys(already_pinned)
    elif file.from_folder:
        # The folder may hold the pinned item's own document, which must not pin itself.
        wanted = {item: channel for item, channel in wanted.items() if item != own_item}
    return _Job(file, own_item, already_pinned, wanted)


def _find_items_pinned_nowhere(wanted: _WantedPins, jobs: Sequence[_Job]) -> list[Finding]:
    """Return a finding for each item that `--update` names but that no document pins."""
    findings = []
    for item in wanted:
        if not any(item in job.already_pinned for job in jobs):
            hint = "Check its spelling, or leave out --update to add the pin."
            findings.append(
                Finding(rule="not-pinned", found=f"None of these documents pins {item}", hint=hint)
            )
    return findings


def _order_dependencies_first(jobs: Sequence[_Job]) -> list[_Job]:
    """Return the jobs that have pins to set, each after those of the items that it pins.

    Moving a pin changes its document's own pack, so the order matters. Raises a Refusal if pins lead in a circle.
    """
    dependencies = {job.item: (*job.already_pinned, *job.wanted) for job in jobs}
    try:
        ordered_items = list(TopologicalSorter(dependencies).static_order())
    except CycleError as error:
        # In the cycle that the error lists, each item is pinned by the next.
        pinned_item, pinning_item, *_ = error.args[1]
        paths = [job.file.path for job in jobs if job.item == pinning_item]
        raise blame_file(paths[0], Refusal(pin_cycle_finding(pinning_item, pinned_item))) from None
    positions = {item: position for position, item in enumerate(ordered_items)}
    jobs_with_work = [job for job in jobs if job.wanted]
    return sorted(jobs_with_work, key=lambda job: positions[job.item])


def _write_pins(workspace: Workspace, path: Path, wanted: _WantedPins) -> list[_Pin]:
    """Set the wanted pins in one document, as an edit that can be undone, and return them."""
    before, source = read_editable(workspace, path)
    old_hashes = _read_deps(source)
    try:
        hashes = {item: _find_pack_to_pin(workspace, item, channel) for item, channel in wanted.items()}
        _packs, mistakes = open_pins(item_of(source.root.value), hashes, workspace.profile, workspace)
        if mistakes:
            raise Refusal(*map(source.locate, mistakes))
    except Refusal as refusal:
        raise blame_file(path, refusal) from None

    editor = Editor(source)
    if hashes and not old_hashes and editor.root.member("deps"):
        # `deps` is there, but it is empty or not an object.
        editor.put(editor.root, ["deps"], Tree.holding({}))
    pins = []
    for item, pack_hash in hashes.items():
        editor.put(editor.root, ["deps", item], Tree.holding(pack_hash))
        pins.append(_Pin(str(path), item, pack_hash, old_hashes.get(item)))
    after = editor.to_bytes()
    if after != before:
        rewrite_document(path, before, after)
    return pins


def _find_pack_to_pin(workspace: Workspace, item: str, channel: str | None) -> str:
    """Return the hash of the item's pack on `channel`, or with no channel, of its current pack.

    Raises a Refusal if there is none.
    """
    hint = f"Put its document in {workspace.settings.root}, or publish it and log in to that registry."
    if channel:
        pack_hash = connect(workspace.ctx, workspace.settings).find_offered_pack(item, channel)
        if pack_hash:
            return pack_hash
        raise Refusal(Finding(rule="missing-pack", found=f"{channel} offers no {item}", hint=hint))

    pack_hash = _find_local_pack(workspace, item) or _find_published_pack(workspace, item)
    if pack_hash:
        return pack_hash
    suggestion = guess_intended_name(item, workspace.pinned_packs.paths_by_item)
    if suggestion:
        hint = f"Did you mean {suggestion}? {hint}"
    found = f"{item} is neither in the content folder nor published"
    raise Refusal(Finding(rule="missing-pack", found=found, hint=hint))


def _find_local_pack(workspace: Workspace, item: str) -> str | None:
    """Return the pack hash of the item's document in the content folder, or None if it has no document there.

    Raises a Refusal if that document does not build, or if there are several.
    """
    builds = workspace.pinned_packs.build_item(item)
    if not builds:
        return None
    if len(builds) > 1:
        found = f"More than one file is {item}: {listed(str(build.path) for build in builds)}"
        hint = "Give all but one of them another id."
        raise Refusal(Finding(rule="duplicate-item", found=found, hint=hint))
    outcome = builds[0].outcome
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome.hash


def _find_published_pack(workspace: Workspace, item: str) -> str | None:
    """Return the hash of the item's newest pack on test, or else on internal. None if there is none, or no login."""
    registry = workspace.pinned_packs.registry
    if registry is None:
        return None
    return registry.find_offered_pack(item, "test") or registry.find_offered_pack(item, "internal")


def _read_deps(source: Source) -> dict[str, str]:
    """Return a document's pinned hashes by item, or none if its `deps` is missing or not an object."""
    deps = source.root.value.get("deps")
    if not isinstance(deps, dict):
        return {}
    return {item: str(pack_hash) for item, pack_hash in deps.items()}
