"""A document's earlier versions, kept under `.studio` for `undo` and for merging, and the lock on its edits."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from packs.base.findings import Failure, Finding, Refusal
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import STATE_FOLDER, state_folder, write_whole
from studio_cli.folder.settings import find_settings

MAX_UNDOS = 100
# Versions that were only observed, kept so that a transaction based on one can still be merged.
_MAX_OBSERVED = 100
_LOCK_SECONDS = 60


def source_hash(data: bytes) -> str:
    """What `observe` reports. It is of the file's bytes, so that an edit to a comment counts too."""
    return hashlib.sha256(data).hexdigest()


class History:
    def __init__(self, path: Path) -> None:
        self.path = path
        real = path.resolve()
        self._root = find_settings(real).root
        self._name = "history/" + source_hash(bytes(real.relative_to(self._root)))[:32]
        self._folder = self._root / STATE_FOLDER / self._name

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            with FileLock(state_folder(self._root, self._name) / "lock", timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            found, hint = f"Another command is editing {self.path}", "Let it finish, then try again."
            raise Failure(Finding(rule="file-access", file=str(self.path), found=found, hint=hint)) from None

    def remember(self, data: bytes) -> None:
        file = state_folder(self._root, self._name) / f"{source_hash(data)}.version"
        if self.version(file.stem) is None:
            write_whole(file, data)
        file.touch()
        needed = {hash for edit in self._edits() for hash in edit}
        spare = [each for each in self._folder.glob("*.version") if each.stem not in needed]
        for each in sorted(spare, key=lambda each: each.stat().st_mtime_ns)[:-_MAX_OBSERVED]:
            each.unlink()

    def version(self, hash: str) -> bytes | None:
        with suppress(FileNotFoundError):
            data = (self._folder / f"{hash}.version").read_bytes()
            return data if source_hash(data) == hash else None
        return None

    def save(self, before: bytes, after: bytes) -> None:
        """Replace the file as one edit that can be undone. The caller holds the lock."""
        self.remember(before)
        self.remember(after)
        # The edit is listed first. If the file is then never written, `undoable` sees that and passes over it.
        edits = [*self._made(before), (source_hash(before), source_hash(after))]
        self._write_edits(edits[-MAX_UNDOS:])
        self._replace(before, after)

    def undoable(self, current: bytes) -> int:
        """How many edits in a row can be undone."""
        count, hash = 0, source_hash(current)
        for before, after in reversed(self._made(current)):
            if after != hash:
                break
            count, hash = count + 1, before
        return count

    def undo(self, current: bytes) -> bytes:
        """Put back the version before the last edit, and return it. The caller holds the lock."""
        edits = self._made(current)
        earlier = self.version(edits[-1][0]) if edits else None
        if earlier is None:
            hint = "Only edits by `studio apply`, `fmt` and `pin` can be undone."
            raise self.refusal("nothing-to-undo", "There is no edit to undo", hint)
        if not self.undoable(current):
            hint = "Undoing would lose that change. Make the edit that you want with `studio apply`."
            raise self.refusal("conflict", "The file was changed by something else after the last edit", hint)
        self._replace(current, earlier)
        self._write_edits(edits[:-1])
        return earlier

    def refusal(self, rule: str, found: str, hint: str) -> Refusal:
        return Refusal(Finding(rule=rule, file=str(self.path), found=found, hint=hint))

    def _replace(self, before: bytes, after: bytes) -> None:
        # An editor takes no lock, so look once more at the last moment.
        if read_bounded(self.path, len(before)) != before:
            raise self.refusal("conflict", "The file was saved while this command ran", "Run it again.")
        write_whole(self.path, after)

    def _made(self, current: bytes) -> list[tuple[str, str]]:
        """The listed edits, less a last one that the file shows was never made or is already undone."""
        edits = self._edits()
        return edits[:-1] if edits and edits[-1][0] == source_hash(current) else edits

    def _edits(self) -> list[tuple[str, str]]:
        with suppress(FileNotFoundError):
            words = (self._folder / "edits").read_text(encoding="ascii", errors="replace").split()
            return list(zip(words[::2], words[1::2], strict=False))
        return []

    def _write_edits(self, edits: list[tuple[str, str]]) -> None:
        write_whole(
            self._folder / "edits", "".join(f"{before} {after}\n" for before, after in edits).encode()
        )


def rewrite(path: Path, before: bytes, after: bytes) -> None:
    """Replace a document that still holds `before`, as an edit that can be undone."""
    history = History(path)
    with history.locked():
        history.save(before, after)
