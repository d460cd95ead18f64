"""What the publisher needs from a store. A path is a CDN path without its first slash, such as `h/live.json`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


class StorageError(Exception):
    """The store did not answer, or refused. A write may or may not have happened."""


class SwapLost(StorageError):
    """A swap failed, because the file has changed since the writer read it."""


@dataclass(frozen=True, slots=True)
class StoredFile:
    """A file's content, and the version to give to `Storage.swap` in order to replace it."""

    data: bytes
    version: str


@dataclass(frozen=True, slots=True)
class FolderEntry:
    """One file in the listing of a folder."""

    path: str
    size: int
    modified: datetime


class Storage(Protocol):
    """A store for the CDN's files. A reader never sees part of a write, and a write that has returned is durable."""

    def read(self, path: str) -> StoredFile | None:
        """Return the file's content and version, or None if there is no such file."""

    def exists(self, path: str) -> bool:
        """Return whether the store has this file."""

    def put(self, path: str, data: bytes) -> None:
        """Write an immutable file. Its path fixes its content, so writing it again is harmless, or repairs it."""

    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        """Replace the file if it still has this version, or raise `SwapLost`. None means that it must not exist."""

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        """Return whether the store accepts a swap that it should refuse.

        `data` must be what the file already holds, so that the test does no harm.
        """

    def delete(self, path: str) -> None:
        """Delete the file if it exists."""

    def entries(self, folder: str) -> Iterator[FolderEntry]:
        """Yield the files in one of the CDN's folders, such as `p`."""
