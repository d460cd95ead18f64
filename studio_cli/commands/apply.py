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
from packs.documents.edit.apply import apply_commands, things_named
from packs.documents.edit.changes import Thing, changes_between, describe_thing, overlapping
from packs.documents.edit.transaction import Transaction, read_transaction
from studio_cli.editing.edits import changes_json, changes_text, read_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import Named, Workspace, name_files, workspace_of
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_AGAIN = "Run `studio observe`, check that your edit still makes sense, and use the new hash."


def run(
    ctx: Context,
    docs: Annotated[list[Path], "The document. Of several, or a folder, the one that baseHash came from."],
    tx: Annotated[str, "The transaction: its file, its JSON itself, or - to read it from stdin."],
    *,
    check: Annotated[bool, "Say what would change, and change nothing."] = False,
    merge: Annotated[bool, "Accept a stale baseHash if the edits since then touched other things."] = False,
) -> Result:
    written, tx_file = _read(ctx, tx)
    if not written.strip():
        hint = "Write a transaction in it: `studio apply --help` shows one."
        raise Refusal(Finding(rule="empty-file", file=tx_file, found="The transaction is empty", hint=hint))
    tx_source = None
    try:
        tx_source = read_json(written)
        transaction = read_transaction(tx_source, workspace_of(ctx, docs[0]).profile)
        file = _addressee(ctx, docs, transaction.base_hash)
        return _apply(file.workspace, file.path, transaction, check=check, merge=merge)
    except Refusal as refusal:
        # What names no file yet is about the transaction.
        located = (
            tx_source.locate(each) if tx_source and not each.file else each for each in refusal.findings
        )
        raise Refusal(*(replace(each, file=each.file or tx_file) for each in located)) from None


def _read(ctx: Context, tx: str) -> tuple[bytes, str | None]:
    if tx.lstrip().startswith("{"):
        return tx.encode(errors="surrogatepass"), None
    # Under MCP, stdin carries the protocol.
    if tx == "-" and ctx.fence is None:
        return sys.stdin.buffer.read(MAX_BYTES + 1), None
    return read_bounded(ctx.fenced(Path(tx))), tx


def _addressee(ctx: Context, docs: Sequence[Path], hash: str) -> Named:
    """A transaction holds the hash of one file, so among several it is for the one that has or had that hash."""
    files = name_files(ctx, docs)
    if len(files) == 1 and not files[0].from_folder:
        return files[0]
    at_it = [file for file in files if source_hash(file.read_bytes()) == hash]
    owners = [file for file in files if file in at_it or History(file.path).version(hash)]
    if not owners:
        raise _conflict("None of these documents is at this hash, or was observed at it", _AGAIN)
    if len(owners) > 1:
        found = f"The hash fits more than one file: {listed((str(file.path) for file in owners), most=10)}"
        raise Refusal(Finding(rule="usage", found=found, hint="Name only the one to edit."))
    return owners[0]


def _apply(workspace: Workspace, doc: Path, transaction: Transaction, *, check: bool, merge: bool) -> Result:
    doc.stat()  # A wrong path is refused before a lock is made for it.
    history = History(doc)
    with nullcontext() if check else history.locked():
        before, source = read_editable(workspace, doc)
        is_stale = source_hash(before) != transaction.base_hash
        theirs = _changed_since(workspace, history, transaction, source, merge=merge) if is_stale else []
        _require_apart([thing for command in transaction.commands for thing in things_named(command)], theirs)
        after = apply_commands(source, transaction.commands, workspace.profile)
        edited = workspace.parse(doc, after)
        changes = changes_between(source.root.value, edited.root.value)
        _require_apart([change.thing for change in changes], theirs)
        try:
            loaded = workspace.build(doc, after, edited)
            require_valid_scenarios(loaded)
        except Refusal as refusal:
            raise Refusal(*(_in_saved(each, source, edited, doc) for each in refusal.findings)) from None
        writes = after != before and not check
        if writes:
            history.save(before, after)
    hash = source_hash(before if check else after)
    return Result(
        data={
            "file": str(doc),
            "hash": hash,
            "item": loaded.built.document.item,
            "applied": not check,
            "merged": is_stale,
            "changes": changes_json(changes),
        },
        outputs=[str(doc)] if writes else [],
        text=f"{'Would change' if check else 'Changed'} {doc}:\n{changes_text(changes)}\nhash {hash}",
    )


def _changed_since(
    workspace: Workspace, history: History, transaction: Transaction, current: Source, *, merge: bool
) -> list[Thing]:
    base = history.version(transaction.base_hash)
    if base is None:
        raise _conflict("The document is not at this hash, and no version with it was observed here", _AGAIN)
    changed = [
        each.thing
        for each in changes_between(workspace.parse(history.path, base).root.value, current.root.value)
    ]
    if not merge:
        what = listed(map(describe_thing, changed), most=10) if changed else "comments or layout"
        raise _conflict(f"The document has changed since this hash: {what}", f"{_AGAIN} Or add --merge.")
    return changed


def _require_apart(ours: Sequence[Thing], theirs: Sequence[Thing]) -> None:
    if both := overlapping(ours, theirs):
        what = listed(map(describe_thing, both), most=10)
        raise _conflict(f"Another edit since this hash also touched: {what}", _AGAIN)


def _conflict(found: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="conflict", path="/baseHash", found=found, hint=hint))


def _in_saved(finding: Finding, saved: Source, edited: Source, doc: Path) -> Finding:
    """The edited text is never written, so a line is given only where the saved file has the same thing."""
    if finding.file != str(doc) or not finding.path:
        return finding
    steps = steps_of(finding.path)
    holder = pointer(*steps[: 3 if steps[0] == "logic" else 2])
    finding = replace(finding, line=None, column=None)
    if block_id := edited.find(f"{holder}/id"):
        finding = replace(finding, found=f"In {quoted(block_id.value)} after the edit: {finding.found}")
    # A block is the same thing if it has the same id, and anything else if it has the same value.
    was, now = (each.find(f"{holder}/id" if block_id else holder) for each in (saved, edited))
    return saved.locate(finding) if was and now and was.value == now.value else finding
