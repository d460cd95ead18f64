"""A document's earlier versions, kept under `.studio` for `undo` and for merging, and the lock on its edits."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from packs.base.findings import Failure, Finding, Refusal
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import STATE_FOLDER, make_state_folder, write_user_file
from studio_cli.folder.settings import find_settings

MAX_UNDOS = 100
# Versions that no edit refers to are kept too, so that a transaction based on one can still be merged.
_MAX_SPARE_VERSIONS = 100
_LOCK_SECONDS = 60
_FOLDER_NAME_LENGTH = 32


def source_hash(data: bytes) -> str:
    """Return the hash that `observe` reports. It covers the file's bytes, so an edit to a comment counts too."""
    return hashlib.sha256(data).hexdigest()


@contextmanager
def hold_lock(lock_file: Path, edited: Path) -> Iterator[None]:
    """Hold the lock on the edits of a document or a folder. Raise a Failure if another command keeps it too long."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(lock_file, timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        found = f"Another command is editing {edited}"
        hint = "Let it finish, then try again."
        raise Failure(Finding(rule="file-access", file=str(edited), found=found, hint=hint)) from None


class _Edit(NamedTuple):
    """The hashes of a file before and after one edit."""

    before: str
    after: str
    # The id of the transaction, if it changed other documents too.
    group: str = ""


class History:
    """The history of one document.

    Its folder holds each version as `HASH.version`, and a log called `edits` with a line for each edit:
    `BEFORE AFTER`, or `BEFORE:GROUP AFTER`. Release 1.0 finds no such version as the second names, so it cannot
    undo one part of a group.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        real_path = path.resolve()
        self.root = find_settings(real_path).root
        path_hash = source_hash(bytes(real_path.relative_to(self.root)))
        self._folder_name = f"history/{path_hash[:_FOLDER_NAME_LENGTH]}"
        self._folder = self.root / STATE_FOLDER / self._folder_name

    def locked(self) -> AbstractContextManager[None]:
        """Keep other commands from editing the document. Raise a Failure if one holds the lock for too long."""
        return hold_lock(make_state_folder(self.root, self._folder_name) / "lock", self.path)

    def store_version(self, data: bytes) -> None:
        """Keep these bytes as a version of the document, and delete the oldest spare versions."""
        version_hash = source_hash(data)
        file = make_state_folder(self.root, self._folder_name) / f"{version_hash}.version"
        if self.find_version(version_hash) is None:
            write_user_file(file, data)
        file.touch()
        self._delete_old_versions()

    def list_versions(self) -> list[str]:
        """Return the hashes of the stored versions."""
        return [file.stem for file in self._folder.glob("*.version")]

    def find_version(self, version_hash: str) -> bytes | None:
        """Return the stored version with this hash, or None if it is missing or damaged."""
        try:
            data = (self._folder / f"{version_hash}.version").read_bytes()
        except FileNotFoundError:
            return None
        if source_hash(data) != version_hash:
            return None
        return data

    def save_edit(self, before: bytes, after: bytes, group: str = "") -> None:
        """Replace the document's file, as one edit that can be undone. The caller must hold the lock."""
        self.store_version(before)
        self.store_version(after)
        # The edit is logged first. If the file is then never written, `_edits_in_effect` leaves the edit out.
        edits = self._edits_in_effect(before)
        edit = _Edit(source_hash(before), source_hash(after), group)
        self._write_log([*edits, edit][-MAX_UNDOS:])
        try:
            self._replace_file(before, after)
        except (Refusal, FileNotFoundError):
            # Someone saved or deleted the file, so it no longer shows that the edit was never made.
            self._write_log(edits)
            raise

    def last_group(self, current: bytes) -> str:
        """Return the group of the last edit, when the file holds `current`. It is empty for an edit on its own."""
        edits = self._edits_in_effect(current)
        if not edits:
            return ""
        return edits[-1].group

    def count_undoable(self, current: bytes) -> int:
        """Count the edits in a row that can be undone, when the file holds `current`."""
        count = 0
        expected_hash = source_hash(current)
        for edit in reversed(self._edits_in_effect(current)):
            if edit.after != expected_hash:
                break
            count += 1
            expected_hash = edit.before
        return count

    def can_undo_to(self, earlier: bytes, current: bytes) -> bool:
        """Return whether `undo` would take the file from `current` back to exactly `earlier`."""
        edits = self._edits_in_effect(current)
        return edits[-1:] == [_Edit(source_hash(earlier), source_hash(current))]

    def undo(self, current: bytes) -> bytes:
        """Put back the version from before the last edit, and return it. The caller must hold the lock."""
        edits = self._edits_in_effect(current)
        earlier = None
        if edits:
            earlier = self.find_version(edits[-1].before)
        if earlier is None:
            hint = "Only edits by `studio` commands, such as `apply`, `fmt` and `pin`, can be undone."
            raise self.refusal("nothing-to-undo", "There is no edit to undo", hint)
        if self.count_undoable(current) == 0:
            hint = "Undoing would lose that change. Make the edit that you want with `studio apply`."
            raise self.refusal("conflict", "The file was changed by something else after the last edit", hint)
        self._replace_file(current, earlier)
        self._write_log(edits[:-1])
        return earlier

    def refusal(self, rule: str, found: str, hint: str) -> Refusal:
        """Return a Refusal that names this document's file."""
        return Refusal(Finding(rule=rule, file=str(self.path), found=found, hint=hint))

    def _delete_old_versions(self) -> None:
        """Delete all but the newest of the versions that no logged edit refers to."""
        needed: set[str] = set()
        for edit in self._read_log():
            needed |= {edit.before, edit.after}
        spare_files = [file for file in self._folder.glob("*.version") if file.stem not in needed]
        spare_files.sort(key=lambda file: file.stat().st_mtime_ns)
        for file in spare_files[:-_MAX_SPARE_VERSIONS]:
            file.unlink()

    def _replace_file(self, before: bytes, after: bytes) -> None:
        """Write `after` to the document's file. Raise a Refusal if the file has stopped holding `before`."""
        # An editor takes no lock, so look once more at the last moment.
        if read_bounded(self.path, len(before)) != before:
            raise self.refusal("conflict", "The file was saved while this command ran", "Run it again.")
        write_user_file(self.path, after)

    def _edits_in_effect(self, current: bytes) -> list[_Edit]:
        """Return the logged edits, without the last if the file shows that it was never made or is undone."""
        edits = self._read_log()
        if edits and edits[-1].before == source_hash(current):
            return edits[:-1]
        return edits

    def _read_log(self) -> list[_Edit]:
        """Return the logged edits, oldest first."""
        try:
            hashes = (self._folder / "edits").read_text(encoding="ascii", errors="replace").split()
        except FileNotFoundError:
            return []
        edits = []
        for first_word, after in zip(hashes[::2], hashes[1::2], strict=False):
            before, _, group = first_word.partition(":")
            edits.append(_Edit(before, after, group))
        return edits

    def _write_log(self, edits: list[_Edit]) -> None:
        text = ""
        for edit in edits:
            first_word = f"{edit.before}:{edit.group}".removesuffix(":")
            text += f"{first_word} {edit.after}\n"
        write_user_file(self._folder / "edits", text.encode())


def rewrite_document(path: Path, before: bytes, after: bytes) -> None:
    """Replace a document that still holds `before`, as an edit that can be undone."""
    history = History(path)
    with history.locked():
        history.save_edit(before, after)
