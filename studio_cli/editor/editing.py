"""Carries out the page's edits as `studio apply --merge` and `studio fmt` would, and undoes and redoes them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import read_json
from packs.documents.edit.fmt import format_document
from packs.documents.edit.transaction import MAX_COMMANDS, Command, Transaction, read_transaction
from packs.engine.profile import Profile
from studio_cli.editing.history import History
from studio_cli.editing.pending_edits import edit_in_memory
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.documents import describe_document
from studio_cli.editor.entries import Entry, asset_paths, good_save, pinned_items, read_entry
from studio_cli.editor.folder import Folder
from studio_cli.editor.stamps import stamps_of
from studio_cli.editor.undo_stacks import Step, UndoStacks
from studio_cli.folder.workspace import InputFile


def edit(call: Call) -> dict[str, Any]:
    """Apply `commands` to the document `file`, which the page saw at the hash `base`. Return the new document."""
    entry = call.folder.entry(call.get("file", str))
    file = writable_file(call.folder, entry)
    profile = file.workspace.profile
    transaction = _read_commands(call.get("base", str), call.get("commands", list), profile)
    stack = call.session.keep(UndoStacks).of(entry)
    history = History(entry.path)
    with history.locked():
        base = stack.find_version(transaction.base_hash)
        if base is not None and file.read_bytes() != base:
            history.store_version(base)
        pending = edit_in_memory(file, transaction, merge=True)
        if not pending.changes:
            return describe_document(call.session, _read_again(call.folder, entry)) | {"merged": True}
        stamps = stamps_of(asset_paths(entry.path, pending.edited))
        loaded = pending.build()
        formatted = format_document(pending.edited, profile).encode()
        source = pending.edited
        if formatted != pending.after:
            # Findings have lines, which must be those of the file.
            source = file.workspace.parse(entry.path, formatted)
            loaded = file.workspace.build(entry.path, formatted, source)
        history.save_edit(pending.before, formatted)
        stack.record(Step(pending.before, formatted))
        saved = Entry(
            name=entry.name,
            path=entry.path,
            data=formatted,
            last_good=good_save(loaded, source),
            # With no stamp of its own, the file is read again, in case another save came right after this one.
            stamps=stamps | {entry.path: None},
            pins=pinned_items(source),
        )
        saved = call.folder.put(saved)
    return describe_document(call.session, saved) | {"merged": pending.is_merged}


def undo(call: Call) -> dict[str, Any]:
    """Take back the last edit that was made in the editor, and return the document."""
    entry = call.folder.entry(call.get("file", str))
    file = writable_file(call.folder, entry)
    stack = call.session.keep(UndoStacks).of(entry)
    history = History(entry.path)
    with history.locked():
        if not stack.done:
            raise history.refusal("nothing-to-undo", "There is no edit to undo", "Make an edit first.")
        step = stack.done[-1]
        _require_unchanged(file, step.after)
        history.undo(step.after)
        stack.undone.append(stack.done.pop())
        return describe_document(call.session, _read_again(call.folder, entry))


def redo(call: Call) -> dict[str, Any]:
    """Make the edit that was last undone again, and return the document."""
    entry = call.folder.entry(call.get("file", str))
    file = writable_file(call.folder, entry)
    stack = call.session.keep(UndoStacks).of(entry)
    history = History(entry.path)
    with history.locked():
        if not stack.undone:
            raise history.refusal("nothing-to-undo", "There is no edit to redo", "Undo an edit first.")
        step = stack.undone[-1]
        _require_unchanged(file, step.before)
        history.save_edit(step.before, step.after)
        stack.done.append(stack.undone.pop())
        return describe_document(call.session, _read_again(call.folder, entry))


def writable_file(folder: Folder, entry: Entry) -> InputFile:
    """Return a document's file. Raise a Refusal if it is a link that leads out of the folder."""
    require_inside(folder, entry.path)
    entry.path.stat()  # A file that has gone is refused before a lock is made for it.
    return InputFile(entry.path, folder.workspace(entry.name), from_folder=False)


def require_inside(folder: Folder, path: Path) -> None:
    """Raise a Refusal unless writing to `path` would stay in the folder that is being edited."""
    if not path.resolve().is_relative_to(folder.path.resolve()):
        found = f"{path.name} leads out of the folder, to {path.resolve()}"
        hint = (
            "The editor writes only inside its folder. Run `studio edit` on the folder that holds the file."
        )
        raise Refusal(Finding(rule="outside-folder", found=found, hint=hint))


def _read_commands(base_hash: str, commands: Sequence[Any], profile: Profile) -> Transaction:
    """Check the page's commands. There may be more than a transaction's file holds, for a large selection."""
    if not commands:
        raise bad_call("The edit has no commands")
    checked: list[Command] = []
    for start in range(0, len(commands), MAX_COMMANDS):
        part = {"format": 1, "baseHash": base_hash, "commands": commands[start : start + MAX_COMMANDS]}
        text = json.dumps(part, ensure_ascii=False).encode(errors="surrogatepass")
        checked += read_transaction(read_json(text), profile).commands
    return Transaction(base_hash, tuple(checked))


def _require_unchanged(file: InputFile, expected: bytes) -> None:
    """Raise a Refusal if someone else has saved the file since it held `expected`."""
    if file.read_bytes() != expected:
        found = "Someone else has saved the file since"
        hint = "Going back would lose their change. Make the edit by hand."
        raise Refusal(Finding(rule="conflict", found=found, hint=hint))


def _read_again(folder: Folder, entry: Entry) -> Entry:
    """Read a document's file as it is now, and publish that."""
    file = InputFile(entry.path, folder.workspace(entry.name), from_folder=False)
    fresh = read_entry(entry.name, file, entry)
    assert fresh is not None
    return folder.put(fresh)
