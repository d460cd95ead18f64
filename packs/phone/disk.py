"""Does the phone's file I/O. A phone changes its files only through these functions."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from packs.system.files import move_into_place

# Only Windows has O_BINARY.
_WRITE_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
_FILE_MODE = 0o644


def replace_file(file: Path, data: bytes, *, temporary: Path | None = None) -> None:
    """Write a file through a temporary file. After a power loss, it has all its old bytes or all the new ones."""
    if temporary is None:
        temporary = file.with_name(f"{file.name}.{secrets.token_hex(4)}.tmp")
    try:
        _write(temporary, data, flags=os.O_TRUNC, sync=True)
        move_into_place(temporary, file)
    except OSError:
        remove(temporary)
        raise


def create(file: str, data: bytes) -> None:
    """Write a new file, and leave flushing it to the caller. Raises FileExistsError, and so never harms a file."""
    descriptor = _open_to_write(file, os.O_EXCL)
    try:
        with _closing(descriptor):
            _write_all(descriptor, data)
    except OSError:
        remove(file)
        raise


def flush_file(file: str) -> None:
    """Make a file's bytes survive a power loss. If the disk cannot take them, remove the file and raise OSError."""
    try:
        # Windows flushes only a file that is open for writing.
        descriptor = os.open(file, os.O_WRONLY)
    except (FileNotFoundError, PermissionError):
        # It has been evicted, or no phone wrote it.
        return
    try:
        with _closing(descriptor):
            os.fsync(descriptor)
    except OSError:
        # The system reports a lost write only once, so a second flush would seem to succeed.
        remove(file)
        raise


def overwrite(file: Path, data: bytes) -> None:
    """Write a file in place. This is quick, but a crash can leave the file damaged."""
    _write(file, data, flags=os.O_TRUNC)


def write_at(file: Path, offset: int, data: bytes) -> None:
    """Write into a file at `offset`, and leave its other bytes as they are."""
    _write(file, data, offset=offset)


def flush_folder(folder: Path) -> None:
    """Make the new names in a folder survive a power loss. Windows cannot open a folder, and does this by itself."""
    with suppress(PermissionError, FileNotFoundError):
        descriptor = os.open(folder, os.O_RDONLY)
        with _closing(descriptor):
            os.fsync(descriptor)


def remove(file: Path | str) -> None:
    """Remove a file, ignoring any error."""
    with suppress(OSError):
        os.unlink(file)  # noqa: PTH108 (making a `Path` takes longer than this call)


def read(file: Path | str) -> bytes | None:
    """Return a file's bytes, or None if it cannot be read."""
    try:
        with io.FileIO(file) as opened:
            return opened.readall()
    except OSError:
        return None


def free_bytes(folder: Path) -> int:
    """Return how many more bytes the folder's disk takes. If that is unknown, assume that it takes any number."""
    try:
        return shutil.disk_usage(folder).free
    except OSError:
        return sys.maxsize


def _write(file: Path, data: bytes, *, offset: int = 0, flags: int = 0, sync: bool = False) -> None:
    """Write all of `data`, making the file and its folder if needed. With `sync`, wait until it is on disk."""
    descriptor = _open_to_write(file, flags)
    with _closing(descriptor):
        if offset > 0:
            os.lseek(descriptor, offset, os.SEEK_SET)
        _write_all(descriptor, data)
        if sync:
            os.fsync(descriptor)


def _open_to_write(file: Path | str, flags: int) -> int:
    """Return a descriptor of the file, making the file and its folder if needed."""
    try:
        return os.open(file, _WRITE_FLAGS | flags, _FILE_MODE)
    except FileNotFoundError:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        return os.open(file, _WRITE_FLAGS | flags, _FILE_MODE)


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        written = os.write(descriptor, rest)
        rest = rest[written:]


@contextmanager
def _closing(descriptor: int) -> Iterator[None]:
    try:
        yield
    finally:
        os.close(descriptor)
