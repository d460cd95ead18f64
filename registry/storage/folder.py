"""The CDN as a folder, which any static file server can offer."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from packs.base.atomic_write import write_atomically
from registry.storage.interface import Entry, StorageError, Stored, SwapLost


@contextmanager
def _as_storage_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(str(error)) from error


class FolderStorage:
    def __init__(self, root: Path) -> None:
        self.root = root

    @_as_storage_error()
    def read(self, path: str) -> Stored | None:
        try:
            data = (self.root / path).read_bytes()
        except FileNotFoundError:
            return None
        return Stored(data, hashlib.sha256(data).hexdigest())

    @_as_storage_error()
    def exists(self, path: str) -> bool:
        return (self.root / path).is_file()

    @_as_storage_error()
    def put(self, path: str, data: bytes) -> None:
        write_atomically(self.root / path, data)

    @_as_storage_error()
    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        file = self.root / path
        with FileLock(self.root / ".lock"):
            current = self.read(path)
            if (current.version if current else None) != version:
                raise SwapLost(f"{path} changed since it was read")
            # Web servers make their ETag and Last-Modified from the time in whole seconds. Unless that
            # rises, a head rewritten within a second is answered with a false 304.
            after = int(file.stat().st_mtime) + 1 if current else 0
            write_atomically(file, data, modified=max(int(time.time()), after))

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        return False

    @_as_storage_error()
    def delete(self, path: str) -> None:
        (self.root / path).unlink(missing_ok=True)

    def entries(self, folder: str) -> Iterator[Entry]:
        with _as_storage_error():
            for file in sorted((self.root / folder).glob("[!.]*")):
                status = file.stat()
                yield Entry(
                    f"{folder}/{file.name}", status.st_size, datetime.fromtimestamp(status.st_mtime, UTC)
                )
