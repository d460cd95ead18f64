"""How far a check's downloads have come."""

import threading
from collections.abc import Iterable, Mapping

from packs.phone.outcome import Progress


class Meter:
    """The total comes from the list, before any pack is read. A file already held counts as arrived."""

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._bytes: Mapping[str, int] = {}
        self._paths: dict[str, set[str]] = {}
        self._arrived: dict[str, int] = {}

    def expect(self, bytes_by_pack: Mapping[str, int]) -> None:
        self._bytes = bytes_by_pack

    def include(self, pack: str, paths: Iterable[str]) -> None:
        with self._mutex:
            self._paths.setdefault(pack, set()).update(paths)

    def arrived(self, path: str, size: int) -> None:
        with self._mutex:
            self._arrived[path] = max(size, self._arrived.get(path, 0))

    def read(self) -> Progress | None:
        """None while there is nothing to download."""
        with self._mutex:
            expected = self._bytes
            done = sum(
                min(size, sum(self._arrived.get(path, 0) for path in self._paths.get(pack, ())))
                for pack, size in expected.items()
            )
        return Progress(done, sum(expected.values())) if expected else None
