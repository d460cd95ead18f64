"""The CDN's files in a folder, which any static file server can serve."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from packs.base.atomic_write import write_atomically
from registry.storage.interface import FolderEntry, StorageError, StoredFile, SwapLost


@contextmanager
def _as_storage_error() -> Iterator[None]:
    """Raise any error of the file system as a `StorageError`."""
    try:
        yield
    except OSError as error:
        raise StorageError(str(error)) from error


class FolderStorage:
    """A `Storage` in a local folder. A file's version is the hash of its content."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @_as_storage_error()
    def read(self, path: str) -> StoredFile | None:
        """Return the file's content and version, or None if there is no such file."""
        try:
            data = (self.root / path).read_bytes()
        except FileNotFoundError:
            return None
        return StoredFile(data, hashlib.sha256(data).hexdigest())

    @_as_storage_error()
    def exists(self, path: str) -> bool:
        return (self.root / path).is_file()

    @_as_storage_error()
    def put(self, path: str, data: bytes) -> None:
        """Write an immutable file in one step."""
        write_atomically(self.root / path, data)

    @_as_storage_error()
    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        """Replace the file if it still has this version, or raise `SwapLost`. None means that it must not exist."""
        file = self.root / path
        with FileLock(self.root / ".lock"):
            current = self.read(path)
            current_version = current.version if current else None
            if current_version != version:
                raise SwapLost(f"{path} changed since it was read")
            # Web servers make ETag and Last-Modified from the modification time in whole seconds. That time
            # must rise, or a head that is rewritten within a second is answered with a false 304.
            modified = int(time.time())
            if current:
                modified = max(modified, int(file.stat().st_mtime) + 1)
            write_atomically(file, data, modified=modified)

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        """Return False, because `swap` checks the version itself."""
        return False

    @_as_storage_error()
    def delete(self, path: str) -> None:
        """Delete the file if it exists."""
        (self.root / path).unlink(missing_ok=True)

    def entries(self, folder: str) -> Iterator[FolderEntry]:
        """Yield the files in one of the CDN's folders. Hidden files, such as unfinished writes, are left out."""
        with _as_storage_error():
            for file in sorted((self.root / folder).glob("[!.]*")):
                status = file.stat()
                modified = datetime.fromtimestamp(status.st_mtime, UTC)
                yield FolderEntry(f"{folder}/{file.name}", status.st_size, modified)
