"""Carries out the page's edits as `studio apply --merge` and `studio fmt` would, and undoes and redoes them."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import read_json
from packs.documents.edit.fmt import format_document
from packs.documents.edit.transaction import MAX_COMMANDS, Command, Transaction, read_transaction
from packs.engine.profile import Profile
from packs.model.content import Content
from studio_cli.editing.history import History, source_hash
from studio_cli.editing.pending_edits import edit_in_memory
from studio_cli.editor.calls import Call, Session, bad_call
from studio_cli.editor.documents import describe_document
from studio_cli.editor.entries import Entry, asset_paths, good_save, pinned_items, read_entry
from studio_cli.editor.folder import Folder
from studio_cli.editor.reverting import commands_between
from studio_cli.editor.scenes import describe_scene
from studio_cli.editor.stamps import stamps_of
from studio_cli.editor.undo_stacks import Step, UndoStacks
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import InputFile


def edit(call: Call) -> dict[str, Any]:
    """Apply `commands` to the document `file`, which the page saw at the hash `base`. Return the new document.

    With `scene`, the arguments of that route, the page is sent the new picture before the file is checked further,
    formatted and saved. It paints while that is done.
    """
    base = call.get("base", str)
    with open_for_editing(call) as document:
        is_merged = source_hash(document.file.read_bytes()) != base
        step = document.apply(base, call.get("commands", list), on_built=partial(_push_early_scene, call))
        if step:
            document.stack.record(step)
    return describe_document(call.session, document.entry) | {"merged": is_merged}


def undo(call: Call) -> dict[str, Any]:
    """Take back the last edit that was made in the editor, and return the document."""
    with open_for_editing(call) as document:
        stack = document.stack
        if not stack.done:
            raise document.history.refusal(
                "nothing-to-undo", "There is no edit to undo", "Make an edit first."
            )
        step = stack.done[-1]
        if document.history.can_undo_to(step.before, document.file.read_bytes()):
            document.history.undo(document.file.read_bytes())
            document.read_again()
        else:
            document.merge_step(Step(before=step.after, after=step.before))
        stack.undone.append(stack.done.pop())
    return describe_document(call.session, document.entry)


def redo(call: Call) -> dict[str, Any]:
    """Make the edit that was last undone again, and return the document."""
    with open_for_editing(call) as document:
        stack = document.stack
        if not stack.undone:
            raise document.history.refusal(
                "nothing-to-undo", "There is no edit to redo", "Undo an edit first."
            )
        document.merge_step(stack.undone[-1])
        stack.done.append(stack.undone.pop())
    return describe_document(call.session, document.entry)


class EditedDocument:
    """A document whose lock is held. `entry` is its latest state."""

    def __init__(self, session: Session, entry: Entry, history: History) -> None:
        self.entry = entry
        self.history = history
        self.file = InputFile(entry.path, session.folder.workspace(entry.name), from_folder=False)
        self.stack = session.keep(UndoStacks).of(entry)
        self._folder = session.folder
        good = entry.last_good
        if good and good.source:
            self.file.workspace.already_parsed[good.loaded.source] = good.source

    def apply(
        self, base_hash: str, commands: Sequence[Any], on_built: Callable[[Content], None] | None = None
    ) -> Step | None:
        """Carry out a transaction, format the file and save it. Return None if that would change nothing."""
        workspace = self.file.workspace
        path = self.file.path
        transaction = read_commands(base_hash, commands, workspace.profile)
        base = self.stack.find_version(base_hash)
        if base is not None and self.file.read_bytes() != base:
            # A merge looks for its base in the history.
            self.history.store_version(base)
        pending = edit_in_memory(self.file, transaction, merge=True)
        if pending.after == pending.before:
            self.read_again()
            return None

        source = pending.edited
        # With no stamp of its own the file is read again, in case another save comes right after this one.
        stamps = stamps_of(asset_paths(path, source)) | {path: None}
        loaded = workspace.build(path, pending.after, source)
        if on_built:
            on_built(loaded.content)
        data = format_document(source, workspace.profile).encode()
        if data != pending.after:
            # The pack is the same, but findings must have the lines of the file.
            source = workspace.parse(path, data)
            loaded.built.locate = source.locate
            loaded = loaded._replace(source=data)
        require_valid_scenarios(loaded)
        self.history.save_edit(pending.before, data)
        saved = Entry(
            name=self.entry.name,
            path=path,
            data=data,
            last_good=good_save(loaded, source),
            stamps=stamps,
            pins=pinned_items(source),
        )
        self.entry = self._folder.put(saved)
        return Step(pending.before, data)

    def merge_step(self, step: Step) -> None:
        """Change the file as the step does, and keep what others have changed. Raise a Refusal if the two overlap."""
        if self.file.read_bytes() == step.before:
            self.history.save_edit(step.before, step.after)
            self.read_again()
            return
        before, after = (self.file.workspace.parse(self.file.path, data).root.value for data in step)
        commands = commands_between(before, after)
        self.stack.remember_version(step.before)
        try:
            self.apply(source_hash(step.before), commands)
        except Refusal:
            found = "Someone else has changed the same part of the document since"
            raise self.history.refusal(
                "conflict", found, "That change would be lost. Edit it by hand."
            ) from None

    def read_again(self) -> None:
        """Read the file as it is now, and publish that."""
        fresh = read_entry(self.entry.name, self.file, self.entry)
        assert fresh is not None
        self.entry = self._folder.put(fresh)


@contextmanager
def open_for_editing(call: Call) -> Iterator[EditedDocument]:
    """Hold the lock on the document `file`. Raise a Refusal if it is a link that leads out of the folder."""
    entry = call.folder.entry(call.get("file", str))
    require_inside(call.folder, entry.path)
    entry.path.stat()  # A file that has gone is refused before a lock is made for it.
    history = History(entry.path)
    with history.locked():
        yield EditedDocument(call.session, entry, history)


def require_inside(folder: Folder, path: Path) -> None:
    """Raise a Refusal unless writing to `path` would stay in the folder that is being edited."""
    if not folder.holds(path):
        found = f"{path.name} leads out of the folder, to {path.resolve()}"
        hint = (
            "The editor writes only inside its folder. Run `studio edit` on the folder that holds the file."
        )
        raise Refusal(Finding(rule="outside-folder", found=found, hint=hint))


def _push_early_scene(call: Call, content: Content) -> None:
    """Send the tab the scene that its edit asked for, if any."""
    scene_args = call.get("scene", dict, {})
    if not scene_args:
        return
    # What cannot be drawn may still be saved. The tab hears why when it asks for the scene itself.
    with suppress(Refusal):
        call.page.push("early-scene", describe_scene(replace(call, args=scene_args), content))


def read_commands(base_hash: str, commands: Sequence[Any], profile: Profile) -> Transaction:
    """Check the page's commands. There may be more than a transaction's file holds, for a large selection."""
    if not commands:
        raise bad_call("The edit has no commands")
    checked: list[Command] = []
    for start in range(0, len(commands), MAX_COMMANDS):
        part = {"format": 1, "baseHash": base_hash, "commands": commands[start : start + MAX_COMMANDS]}
        text = json.dumps(part, ensure_ascii=False).encode(errors="surrogatepass")
        checked += read_transaction(read_json(text), profile).commands
    return Transaction(base_hash, tuple(checked))
