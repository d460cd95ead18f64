"""Replaces several documents together, all or none, and undoes that in the same way.

No file system replaces many files in one step. So a group of edits goes through these:

1. Its record, `.studio/groups/ID.json`, lists each file with its hashes before and after.
2. The file `unfinished` names the group, and says whether it is being saved or undone.
3. Each document is replaced, as an edit in its own history.
4. `unfinished` is deleted. Only now has the change happened.

Whoever holds the folder's lock and finds `unfinished` puts the documents back as they were at step 2.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from packs.base.findings import Finding, Refusal
from studio_cli.editing.history import History, hold_lock, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import UNFINISHED_FILE, make_state_folder, write_user_file

_ID_BYTES = 16


class Replacement(NamedTuple):
    """A file, with what it holds and what takes the place of that."""

    path: Path
    old: bytes
    new: bytes


class _Member(NamedTuple):
    """A file of a group, with its hashes before and after the group's edit."""

    path: Path
    before: str
    after: str


def find_common_root(paths: Sequence[Path]) -> Path:
    """Return the content folder of these documents. Raise a Refusal if they are not all in the same one."""
    root = History(paths[0]).root
    for path in paths:
        if History(path).root != root:
            found = f"{paths[0]} and {path} are not in one content folder"
            hint = "Keep one studio.toml, in a folder that holds both, or use a transaction for each folder."
            raise Refusal(Finding(rule="usage", file=str(path), found=found, hint=hint))
    return root


class EditGroups:
    """The edits of one content folder that changed several documents together."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._unfinished = root / UNFINISHED_FILE
        self._folder = make_state_folder(root, self._unfinished.parent.name)

    def save(self, replacements: Sequence[Replacement]) -> None:
        """Replace all the files. If one has changed or cannot be written, put the others back and raise."""
        group = os.urandom(_ID_BYTES).hex()
        rows = []
        for path, old, new in replacements:
            name = path.resolve().relative_to(self._root).as_posix()
            rows.append([name, source_hash(old), source_hash(new)])
        with self._locked():
            write_user_file(self._record(group), json.dumps(rows).encode())
            with self._all_or_none("save", group):
                for path, old, new in replacements:
                    history = History(path)
                    with history.locked():
                        history.save_edit(old, new, group)

    def undo(self, group: str) -> list[Replacement]:
        """Restore all the group's files, and return what was replaced. Raise a Refusal if one has changed since."""
        replacements = []
        with self._locked():
            members = self._read_members(group)
            for member in members:
                _require_last_edit(member, group)
            with self._all_or_none("undo", group):
                for member in members:
                    history = History(member.path)
                    with history.locked():
                        current = _require_last_edit(member, group)
                        replacements.append(Replacement(member.path, current, history.undo(current)))
            self._record(group).unlink()
        return replacements

    def list_files(self, group: str) -> list[Path]:
        """Return the real paths of the documents that a group changed."""
        return [member.path for member in self._read_members(group)]

    def settle(self) -> None:
        """Wait for a group that is being written, and take back one that was cut off."""
        with self._locked():
            pass

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with hold_lock(self._folder / "lock", self._root):
            self._take_back_unfinished()
            yield

    @contextmanager
    def _all_or_none(self, action: Literal["save", "undo"], group: str) -> Iterator[None]:
        """Mark the group as unfinished for the `with` block, and take the block's work back if it raises."""
        write_user_file(self._unfinished, f"{action} {group}".encode())
        try:
            yield
        except BaseException:
            self._take_back_unfinished()
            raise
        self._unfinished.unlink()

    def _take_back_unfinished(self) -> None:
        """Put back the files of the unfinished group, if there is one. It is safe to cut this off too.

        A file that someone has saved since is left alone. A Refusal names it, once.
        """
        if not self._unfinished.exists():
            return
        action, _, group = self._unfinished.read_text(encoding="ascii", errors="replace").partition(" ")
        findings = []
        for member in self._read_members(group):
            history = History(member.path)
            with history.locked():
                if action == "save":
                    is_back = _take_back_save(history, member, group)
                else:
                    is_back = _take_back_undo(history, member, group)
            if not is_back:
                found = "A change to many documents did not finish. It is taken back in all but this one"
                hint = "This file was saved meanwhile. See whether it has the change, then run the command again."
                findings.append(Finding(rule="conflict", file=str(member.path), found=found, hint=hint))
        self._unfinished.unlink()
        if action == "save":
            self._record(group).unlink()
        if findings:
            raise Refusal(*findings)

    def _record(self, group: str) -> Path:
        return self._folder / f"{group}.json"

    def _read_members(self, group: str) -> list[_Member]:
        """Read a group's record. Raise a Refusal if it is missing or damaged."""
        record = self._record(group)
        try:
            rows = json.loads(record.read_bytes())
            return [_Member(self._root / name, before, after) for name, before, after in rows]
        except (FileNotFoundError, ValueError, TypeError):
            found = "The list of the documents that one transaction changed is missing or damaged"
            hint = f"Check the documents yourself. Then delete {self._folder.parent}, which loses only undo."
            raise Refusal(Finding(rule="file-access", file=str(record), found=found, hint=hint)) from None


def _read_or_empty(path: Path) -> bytes:
    """Return a document's bytes, or none if it has been deleted."""
    try:
        return read_bounded(path)
    except FileNotFoundError:
        return b""


def _require_last_edit(member: _Member, group: str) -> bytes:
    """Return the file's bytes. Raise a Refusal unless it is as the group left it, with no edit after that."""
    history = History(member.path)
    current = _read_or_empty(member.path)
    if source_hash(current) != member.after or history.last_group(current) != group:
        found = "The last edit changed many documents, and this one has changed again since"
        hint = "Undo that later change first, or make the edit that you want with `studio apply`."
        raise history.refusal("conflict", found, hint)
    return current


def _take_back_save(history: History, member: _Member, group: str) -> bool:
    """Restore a file that the group has replaced. Return False if someone has saved over the group's edit."""
    current = _read_or_empty(member.path)
    if history.last_group(current) != group:
        return True
    if source_hash(current) != member.after:
        return False
    history.undo(current)
    return True


def _take_back_undo(history: History, member: _Member, group: str) -> bool:
    """Make the group's edit again in a file that it was undone in. Return False if someone has saved it since."""
    current = _read_or_empty(member.path)
    if history.last_group(current) == group:
        return True
    edited = history.find_version(member.after)
    if edited is None or source_hash(current) != member.before:
        return False
    history.save_edit(current, edited, group)
    return True
