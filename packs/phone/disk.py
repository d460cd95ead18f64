"""The only ways in which a phone changes a file."""

import io
import os
import secrets
from contextlib import suppress
from pathlib import Path

_WRITE = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


def replace_file(file: Path, data: bytes, *, draft: Path | None = None) -> None:
    """Whenever power is lost, `file` has all of its old bytes or all of these."""
    draft = draft or file.with_name(f"{file.name}.{secrets.token_hex(4)}.tmp")
    try:
        _write(draft, data, flags=os.O_TRUNC, durable=True)
        draft.replace(file)
    except OSError:
        remove(draft)
        raise


def overwrite(file: Path, data: bytes) -> None:
    """Quick, and only for a file that may be found damaged after a crash."""
    _write(file, data, flags=os.O_TRUNC)


def write_at(file: Path, offset: int, data: bytes) -> None:
    _write(file, data, offset=offset)


def flush_folder(folder: Path) -> None:
    """Make the renames in a folder last. Windows cannot open a folder, and does this by itself."""
    with suppress(PermissionError, FileNotFoundError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def read(file: Path | str) -> bytes | None:
    try:
        with io.FileIO(file) as opened:
            return opened.readall()
    except OSError:
        return None


def _write(file: Path, data: bytes, *, offset: int = 0, flags: int = 0, durable: bool = False) -> None:
    if not file.parent.is_dir():
        file.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(file, _WRITE | flags, 0o644)
    try:
        os.lseek(descriptor, offset, os.SEEK_SET)
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(descriptor, rest) :]
        if durable:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
