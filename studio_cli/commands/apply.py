"""Edit documents by a transaction: all of it, or if the result is not valid, none of it.

\b
{"format": 1, "baseHash": HASH_FROM_OBSERVE, "commands": [
  {"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"},
  {"op": "set", "block": "wave", "param": "keys[4].value", "value": 0.5},
  {"op": "set", "key": "title", "value": "Lava Pit"},
  {"op": "add", "block": {"id": "ledge", "type": "map.solid", "p": {...}}},
  {"op": "remove", "block": "ledge"},
  {"op": "rename", "block": "ladder", "to": "stairs"},
  {"op": "move", "block": "stairs", "after": "floor"},
  {"op": "wire", "from": "plate.pressed", "to": "door.open"},
  {"op": "unwire", "from": "plate.pressed", "to": "door.open"}]}

`block` also names a logic node. A `value` of null goes back to the default.

For many documents, give their folder, and list them in place of `baseHash`. The outer `commands` are for each:

\b
{"format": 1, "commands": [...], "documents": [
  {"baseHash": HASH_1}, {"baseHash": HASH_2, "commands": [...]}]}
"""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_BYTES, read_json
from packs.base.jsonc.source import Source
from packs.base.plain_text import one_line
from packs.documents.edit.transaction import (
    Transaction,
    is_for_many_documents,
    read_document_transactions,
    read_transaction,
)
from studio_cli.editing.edit_groups import EditGroups, Replacement, find_common_root
from studio_cli.editing.edits import changes_to_json, changes_to_text
from studio_cli.editing.history import History, source_hash
from studio_cli.editing.pending_edits import PendingEdit, TargetFinder, edit_in_memory
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.workspace import find_input_files, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    docs: Annotated[list[Path], "Documents or folders. Those that a baseHash came from are edited."],
    tx: Annotated[str, "The transaction: its file, its JSON itself, or - to read it from stdin."],
    *,
    check: Annotated[bool, "Say what would change, and change nothing."] = False,
    merge: Annotated[bool, "Accept a stale baseHash if the edits since then touched other things."] = False,
) -> Result:
    """Read the transaction, find the documents that it is for, and apply it."""
    tx_bytes, tx_file = _read_tx_argument(ctx, tx)
    if not tx_bytes.strip():
        hint = "Write a transaction in it: `studio apply --help` shows one."
        raise Refusal(Finding(rule="empty-file", file=tx_file, found="The transaction is empty", hint=hint))
    tx_source = None
    try:
        tx_source = read_json(tx_bytes)
        profile = open_workspace(ctx, docs[0]).profile
        if is_for_many_documents(tx_source):
            parts = read_document_transactions(tx_source, profile)
            return _apply_to_many(ctx, docs, parts, check=check, merge=merge)
        return _apply_to_one(ctx, docs, read_transaction(tx_source, profile), check=check, merge=merge)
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


def _apply_to_one(
    ctx: Context, docs: Sequence[Path], transaction: Transaction, *, check: bool, merge: bool
) -> Result:
    """Edit one document in memory and check the outcome. Then save it, unless `check` is set."""
    files = find_input_files(ctx, docs)
    if len(files) == 1 and not files[0].from_folder:
        file = files[0]
    else:
        file = TargetFinder(files).find(transaction)
    file.path.stat()  # A wrong path is refused before a lock is made for it.
    history = History(file.path)
    lock = nullcontext() if check else history.locked()
    outputs = []
    with lock:
        edit = edit_in_memory(file, transaction, merge=merge)
        edit.build()
        if edit.after != edit.before and not check:
            history.save_edit(edit.before, edit.after)
            outputs.append(str(file.path))
    return Result(data=_edit_to_json(edit, check), outputs=outputs, text=_edit_to_text(edit, check))


def _apply_to_many(
    ctx: Context, docs: Sequence[Path], parts: Sequence[Transaction], *, check: bool, merge: bool
) -> Result:
    """Edit the documents in memory and check each. Then save all of them, unless `check` is set."""
    edits = _edit_all_in_memory(ctx, docs, parts, merge=merge)
    _build_all(ctx, edits)
    root = find_common_root([edit.file.path for edit in edits])
    replacements = []
    for edit in edits:
        if edit.after != edit.before and not check:
            replacements.append(Replacement(edit.file.path, edit.before, edit.after))
    if replacements:
        EditGroups(root).save(replacements)
    return Result(
        data={"applied": not check, "documents": [_edit_to_json(edit, check) for edit in edits]},
        outputs=[str(replacement.path) for replacement in replacements],
        text="\n".join(_edit_to_text(edit, check) for edit in edits),
    )


def _edit_all_in_memory(
    ctx: Context, docs: Sequence[Path], parts: Sequence[Transaction], *, merge: bool
) -> list[PendingEdit]:
    """Return each part's edit. Raise a Refusal with the findings of every part that fails."""
    finder = TargetFinder(find_input_files(ctx, docs))
    edits: dict[Path, PendingEdit] = {}
    findings: list[Finding] = []
    for part in parts:
        try:
            file = finder.find(part)
        except Refusal as refusal:
            findings += refusal.findings
            continue
        if file.path in edits:
            hint = "List each document once, with all its commands."
            found = f"{file.path} is listed twice"
            findings.append(Finding(rule="bad-command", path=f"{part.path}/baseHash", found=found, hint=hint))
            continue
        try:
            edits[file.path] = edit_in_memory(file, part, merge=merge)
        except Refusal as refusal:
            # A shared command may fail in only some of the documents.
            findings += [replace(each, found=f"In {file.path}: {each.found}") for each in refusal.findings]
    if findings:
        raise Refusal(*findings)
    return list(edits.values())


def _build_all(ctx: Context, edits: Sequence[PendingEdit]) -> None:
    """Build every edited document. Raise a Refusal with the mistakes of all.

    One may pin the new pack of another, so those that fail are tried again for as long as others succeed.
    """
    unbuilt = list(edits)
    while unbuilt:
        failed = []
        findings: list[Finding] = []
        for done, edit in enumerate(unbuilt):
            ctx.progress("Checking", done, len(unbuilt))
            try:
                edit.file.workspace.pinned_packs.keep(edit.build().content)
            except Refusal as refusal:
                failed.append(edit)
                findings += refusal.findings
        if len(failed) == len(unbuilt):
            raise Refusal(*findings)
        unbuilt = failed


def _hash_on_disk(edit: PendingEdit, check: bool) -> str:
    """Return the hash that the file has once the command has ended."""
    if check:
        return source_hash(edit.before)
    return source_hash(edit.after)


def _edit_to_json(edit: PendingEdit, check: bool) -> dict[str, Any]:
    return {
        "file": str(edit.file.path),
        "hash": _hash_on_disk(edit, check),
        "item": edit.item,
        "applied": not check,
        "merged": edit.is_merged,
        "changes": changes_to_json(edit.changes),
    }


def _edit_to_text(edit: PendingEdit, check: bool) -> str:
    verb = "Would change" if check else "Changed"
    heading = f"{verb} {one_line(str(edit.file.path))}:"
    return f"{heading}\n{changes_to_text(edit.changes)}\nhash {_hash_on_disk(edit, check)}"
