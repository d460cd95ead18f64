"""Edit a document by a transaction: all of it, or if the result is not valid, none of it.

\b
{"format": 1, "baseHash": HASH_FROM_OBSERVE, "commands": [
  {"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"},
  {"op": "set", "block": "wave", "param": "keys[4].value", "value": 0.5},
  {"op": "set", "key": "title", "value": "Lava Pit"},
  {"op": "add", "block": {"id": "ledge", "type": "map.solid", "p": {...}}},
  {"op": "remove", "block": "ledge"},
  {"op": "rename", "block": "ladder", "to": "stairs"},
  {"op": "wire", "from": "plate.pressed", "to": "door.open"},
  {"op": "unwire", "from": "plate.pressed", "to": "door.open"}]}

`block` also names a logic node. A `value` of null goes back to the default.
"""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import listed, quoted
from packs.base.jsonc.reader import MAX_BYTES, read_json
from packs.base.jsonc.source import Source, steps_of
from packs.base.plain_text import one_line
from packs.documents.edit.apply import apply_commands, things_named
from packs.documents.edit.changes import Thing, changes_between, describe_thing, overlapping
from packs.documents.edit.transaction import Transaction, read_transaction
from studio_cli.editing.edits import changes_to_json, changes_to_text, read_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import InputFile, LoadedDocument, Workspace, find_input_files, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_OBSERVE_AGAIN = "Run `studio observe`, check that your edit still makes sense, and use the new hash."
_MAX_LISTED = 10


def run(
    ctx: Context,
    docs: Annotated[list[Path], "The document. Of several, or a folder, the one that baseHash came from."],
    tx: Annotated[str, "The transaction: its file, its JSON itself, or - to read it from stdin."],
    *,
    check: Annotated[bool, "Say what would change, and change nothing."] = False,
    merge: Annotated[bool, "Accept a stale baseHash if the edits since then touched other things."] = False,
) -> Result:
    """Read the transaction, find the document that it is for, and apply it."""
    tx_bytes, tx_file = _read_tx_argument(ctx, tx)
    if not tx_bytes.strip():
        hint = "Write a transaction in it: `studio apply --help` shows one."
        raise Refusal(Finding(rule="empty-file", file=tx_file, found="The transaction is empty", hint=hint))
    tx_source = None
    try:
        tx_source = read_json(tx_bytes)
        transaction = read_transaction(tx_source, open_workspace(ctx, docs[0]).profile)
        target = _find_target(ctx, docs, transaction.base_hash)
        return _apply_transaction(target.workspace, target.path, transaction, check=check, merge=merge)
    except Refusal as refusal:
        findings = [_locate_in_transaction(finding, tx_source, tx_file) for finding in refusal.findings]
        raise Refusal(*findings) from None


def _read_tx_argument(ctx: Context, tx: str) -> tuple[bytes, str | None]:
    """Return the transaction's bytes, and the name of its file if it came from one."""
    if tx.lstrip().startswith("{"):
        return tx.encode(errors="surrogatepass"), None
    # Under MCP, stdin carries the protocol.
    if tx == "-" and ctx.fence is None:
        return sys.stdin.buffer.read(MAX_BYTES + 1), None
    return read_bounded(ctx.fenced(Path(tx))), tx


def _locate_in_transaction(finding: Finding, tx_source: Source | None, tx_file: str | None) -> Finding:
    """Give a finding that names no file the transaction's file and line, since that is what it is about."""
    if finding.file:
        return finding
    if tx_source:
        finding = tx_source.locate(finding)
    return replace(finding, file=finding.file or tx_file)


def _find_target(ctx: Context, docs: Sequence[Path], base_hash: str) -> InputFile:
    """Return the document to edit: the only file named, or else the one that has or had the base hash."""
    files = find_input_files(ctx, docs)
    if len(files) == 1 and not files[0].from_folder:
        return files[0]
    matches = []
    for file in files:
        if source_hash(file.read_bytes()) == base_hash or History(file.path).find_version(base_hash):
            matches.append(file)
    if not matches:
        raise _conflict("None of these documents is at this hash, or was observed at it", _OBSERVE_AGAIN)
    if len(matches) > 1:
        paths = [str(file.path) for file in matches]
        found = f"The hash fits more than one file: {listed(paths, most=_MAX_LISTED)}"
        raise Refusal(Finding(rule="usage", found=found, hint="Name only the one to edit."))
    return matches[0]


def _apply_transaction(
    workspace: Workspace, path: Path, transaction: Transaction, *, check: bool, merge: bool
) -> Result:
    """Edit the document in memory and check the outcome. Then save it, unless `check` is set."""
    path.stat()  # A wrong path is refused before a lock is made for it.
    history = History(path)
    lock = nullcontext() if check else history.locked()
    outputs = []
    with lock:
        before, source = read_editable(workspace, path)
        is_stale = source_hash(before) != transaction.base_hash
        changed_by_others: list[Thing] = []
        if is_stale:
            changed_by_others = _find_changes_since(workspace, history, transaction.base_hash, source)
            if not merge:
                raise _stale_hash_conflict(changed_by_others)
        _require_no_overlap(_things_named_by(transaction), changed_by_others)

        after = apply_commands(source, transaction.commands, workspace.profile)
        edited = workspace.parse(path, after)
        changes = changes_between(source.root.value, edited.root.value)
        # A command can change more than it names, as a rename does.
        _require_no_overlap([change.thing for change in changes], changed_by_others)
        document = _build_edited(workspace, path, after, edited=edited, saved=source)
        if after != before and not check:
            history.save_edit(before, after)
            outputs.append(str(path))

    if check:
        verb = "Would change"
        current_hash = source_hash(before)
    else:
        verb = "Changed"
        current_hash = source_hash(after)
    return Result(
        data={
            "file": str(path),
            "hash": current_hash,
            "item": document.built.document.item,
            "applied": not check,
            "merged": is_stale,
            "changes": changes_to_json(changes),
        },
        outputs=outputs,
        text=f"{verb} {one_line(str(path))}:\n{changes_to_text(changes)}\nhash {current_hash}",
    )


def _find_changes_since(
    workspace: Workspace, history: History, base_hash: str, current: Source
) -> list[Thing]:
    """Return what has changed since the version with this hash. Raise a Refusal if that version is not kept."""
    base_bytes = history.find_version(base_hash)
    if base_bytes is None:
        found = "The document is not at this hash, and no version with it was observed here"
        raise _conflict(found, _OBSERVE_AGAIN)
    base = workspace.parse(history.path, base_bytes)
    return [change.thing for change in changes_between(base.root.value, current.root.value)]


def _things_named_by(transaction: Transaction) -> list[Thing]:
    """Return the parts of the document that the transaction's commands mention."""
    things: list[Thing] = []
    for command in transaction.commands:
        things += things_named(command)
    return things


def _require_no_overlap(ours: Sequence[Thing], theirs: Sequence[Thing]) -> None:
    """Raise a Refusal if this transaction and the edits since its base hash touch the same thing."""
    shared = overlapping(ours, theirs)
    if shared:
        names = listed(map(describe_thing, shared), most=_MAX_LISTED)
        raise _conflict(f"Another edit since this hash also touched: {names}", _OBSERVE_AGAIN)


def _stale_hash_conflict(changed: Sequence[Thing]) -> Refusal:
    """Return the Refusal for a stale base hash without `--merge`. It lists what has changed."""
    names = "comments or layout"
    if changed:
        names = listed(map(describe_thing, changed), most=_MAX_LISTED)
    return _conflict(
        f"The document has changed since this hash: {names}", f"{_OBSERVE_AGAIN} Or add --merge."
    )


def _conflict(found: str, hint: str) -> Refusal:
    """Return a Refusal that points at the transaction's base hash."""
    return Refusal(Finding(rule="conflict", path="/baseHash", found=found, hint=hint))


def _build_edited(
    workspace: Workspace, path: Path, data: bytes, *, edited: Source, saved: Source
) -> LoadedDocument:
    """Build the edited text. If it has mistakes, raise a Refusal whose lines are those of the saved file."""
    try:
        document = workspace.build(path, data, edited)
        require_valid_scenarios(document)
    except Refusal as refusal:
        findings = [_locate_in_saved_file(finding, path, saved, edited) for finding in refusal.findings]
        raise Refusal(*findings) from None
    return document


def _locate_in_saved_file(finding: Finding, path: Path, saved: Source, edited: Source) -> Finding:
    """Move a finding about the edited text, which is never written, to the saved file.

    It gets a line only if the saved file has the same thing in the same place. A block is the same thing if it has
    the same id, and anything else if it has the same value.
    """
    if finding.file != str(path) or not finding.path:
        return finding
    finding_steps = steps_of(finding.path)
    # The entry that holds the mistake is at a pointer such as /blocks/3 or /logic/nodes/3.
    entry_depth = 3 if finding_steps[0] == "logic" else 2
    entry_pointer = pointer(*finding_steps[:entry_depth])
    finding = replace(finding, line=None, column=None)

    pointer_to_compare = entry_pointer
    block_id = edited.find(f"{entry_pointer}/id")
    if block_id:
        pointer_to_compare = f"{entry_pointer}/id"
        finding = replace(finding, found=f"In {quoted(block_id.value)} after the edit: {finding.found}")
    in_saved = saved.find(pointer_to_compare)
    in_edited = edited.find(pointer_to_compare)
    if in_saved and in_edited and in_saved.value == in_edited.value:
        return saved.locate(finding)
    return finding
