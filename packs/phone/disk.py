"""Does the phone's file I/O. A phone changes its files only through these functions."""

import io
import os
import secrets
import shutil
import sys
from contextlib import suppress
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


def overwrite(file: Path, data: bytes) -> None:
    """Write a file in place. This is quick, but a crash can leave the file damaged."""
    _write(file, data, flags=os.O_TRUNC)


def write_at(file: Path, offset: int, data: bytes) -> None:
    """Write into a file at `offset`, and leave its other bytes as they are."""
    _write(file, data, offset=offset)


def flush_folder(folder: Path) -> None:
    """Make the renames in a folder survive a power loss. Windows cannot open a folder, and does this by itself."""
    with suppress(PermissionError, FileNotFoundError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(file: Path) -> None:
    """Remove a file, ignoring any error."""
    with suppress(OSError):
        file.unlink()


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
    try:
        descriptor = os.open(file, _WRITE_FLAGS | flags, _FILE_MODE)
    except FileNotFoundError:
        file.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(file, _WRITE_FLAGS | flags, _FILE_MODE)
    try:
        if offset > 0:
            os.lseek(descriptor, offset, os.SEEK_SET)
        rest = memoryview(data)
        while rest:
            written = os.write(descriptor, rest)
            rest = rest[written:]
        if sync:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
