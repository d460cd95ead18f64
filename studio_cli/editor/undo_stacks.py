"""Remembers which edits were made in the editor, so that Undo never takes back someone else's."""

import threading
from collections import OrderedDict, deque
from pathlib import Path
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
        # The document's `KIND/ID` when it was last seen.
        self.item: str | None = None
        self.done: deque[Step] = deque(maxlen=MAX_UNDOS)
        self.undone: list[Step] = []
        self._versions: OrderedDict[str, bytes] = OrderedDict()

    def is_empty(self) -> bool:
        return not self.done and not self.undone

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
    """The stack of each document. It follows a file that is renamed. Any thread may ask for one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stacks: dict[Path, UndoStack] = {}

    def of(self, entry: Entry) -> UndoStack:
        """Return a document's stack, and note which item its file now holds."""
        with self._lock:
            stack = self._stacks.setdefault(entry.path, UndoStack())
            if entry.item and stack.is_empty():
                stack = self._take_from_missing_file(entry.item) or stack
                self._stacks[entry.path] = stack
            stack.item = entry.item or stack.item
            return stack

    def _take_from_missing_file(self, item: str) -> UndoStack | None:
        """Remove and return the stack of a file that held this item and is no longer there."""
        for path, stack in self._stacks.items():
            if stack.item == item and not stack.is_empty() and not path.exists():
                return self._stacks.pop(path)
        return None
