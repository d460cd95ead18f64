"""What the publisher needs of a store. Paths are the CDN's, without the first slash: `h/live.json`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


class StorageError(Exception):
    """The store did not answer, or refused. A write may or may not have happened."""


class SwapLost(StorageError):
    """The file is no longer the version that the writer read."""


@dataclass(frozen=True, slots=True)
class Stored:
    data: bytes
    version: str


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    size: int
    modified: datetime


class Storage(Protocol):
    """Every write is whole or absent to a reader, and lasts once it has returned."""

    def read(self, path: str) -> Stored | None: ...

    def exists(self, path: str) -> bool: ...

    def put(self, path: str, data: bytes) -> None:
        """Write a file whose name fixes its bytes, so that writing it again is harmless, or a repair."""

    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        """Replace that version of a file, or with None create it. Raises `SwapLost` otherwise."""

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        """Whether a swap that should be lost is let through. `data` is what the file holds, so it does no harm."""

    def delete(self, path: str) -> None:
        """A file that is not there is no error."""

    def entries(self, folder: str) -> Iterator[Entry]:
        """The files under one of the CDN's folders, such as `p`."""
