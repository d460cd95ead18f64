"""Remembers which edits were made in the editor, so that Undo never takes back someone else's."""

from collections import OrderedDict, deque
from typing import NamedTuple

from studio_cli.editing.history import MAX_UNDOS, source_hash
from studio_cli.editor.entries import Entry

# A page bases an edit on a version that it was sent, and that is never far behind.
_MAX_REMEMBERED_VERSIONS = 16


class Step(NamedTuple):
    """A file's bytes before and after an edit."""

    before: bytes
    after: bytes


class UndoStack:
    """The editor's edits of one document. All tabs share it."""

    def __init__(self) -> None:
        self.done: deque[Step] = deque(maxlen=MAX_UNDOS)
        self.undone: list[Step] = []
        self._versions: OrderedDict[str, bytes] = OrderedDict()

    def can_undo(self) -> bool:
        return bool(self.done)

    def can_redo(self) -> bool:
        return bool(self.undone)

    def record(self, step: Step) -> None:
        """Add a new edit. What was undone can no longer be redone."""
        self.done.append(step)
        self.undone.clear()

    def remember_version(self, data: bytes) -> None:
        """Keep a version that a page was sent. It is kept in memory, since looking at a file must write nothing."""
        version_hash = source_hash(data)
        self._versions[version_hash] = data
        self._versions.move_to_end(version_hash)
        if len(self._versions) > _MAX_REMEMBERED_VERSIONS:
            self._versions.popitem(last=False)

    def find_version(self, version_hash: str) -> bytes | None:
        """Return a version that a page was sent, or None if it is no longer kept."""
        return self._versions.get(version_hash)


class UndoStacks:
    """The stack of each document."""

    def __init__(self) -> None:
        self._stacks: dict[str, UndoStack] = {}

    def of(self, entry: Entry) -> UndoStack:
        return self._stacks.setdefault(entry.name, UndoStack())
