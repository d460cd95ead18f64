"""Measures how far a check's downloads have come."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from packs.phone.outcome import Progress


class PackSize(NamedTuple):
    """The bytes of a pack with its own assets."""

    whole: int
    # This is less than `whole` if the phone can use a patch.
    download: int


class ProgressMeter:
    """Adds up the bytes that a check has received. Any thread may call it.

    The total comes from the list, before any pack is read. A file that is already stored counts as received.
    """

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._size_by_pack: Mapping[str, PackSize] = {}
        self._paths_by_pack: dict[str, set[str]] = {}
        self._received_by_path: dict[str, int] = {}

    def set_pack_sizes(self, size_by_pack: Mapping[str, PackSize]) -> None:
        """Set the packs to download, each with its size including its assets."""
        with self._mutex:
            self._size_by_pack = size_by_pack

    def add_file(self, pack_hash: str, path: str) -> None:
        """Count the file at `path` towards a pack's progress."""
        with self._mutex:
            self._paths_by_pack.setdefault(pack_hash, set()).add(path)

    def record_received(self, path: str, byte_count: int) -> None:
        """Record how many bytes of a file are here. The count never falls, even if the download starts over."""
        with self._mutex:
            self._received_by_path[path] = max(byte_count, self._received_by_path.get(path, 0))

    def read(self) -> Progress | None:
        """Return the progress, or None while there is nothing to download."""
        with self._mutex:
            if not self._size_by_pack:
                return None
            done = 0
            total = 0
            for pack_hash, size in self._size_by_pack.items():
                received = 0
                for path in self._paths_by_pack.get(pack_hash, ()):
                    received += self._received_by_path.get(path, 0)
                if received >= size.whole:
                    done += size.download
                else:
                    done += size.download * received // size.whole
                total += size.download
            return Progress(done, total)
