"""Write a file so that a reader, or a crash, finds the old content or the new content and never a part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from packs.system.files import move_into_place


def write_atomically(
    file: Path,
    data: bytes,
    *,
    mode: int = 0o644,
    keep_mode: bool = False,
    modified: int | None = None,
    sync_folder: bool = True,
) -> None:
    """Create or replace `file` in one step, and create its folder if that is missing.

    The file gets the permissions `mode`, less the umask. With `keep_mode`, a file that exists keeps its own.
    `modified` sets the modification time, in seconds since 1970. `sync_folder` also flushes the folder to
    the disk, so that the new content outlasts a power cut. Not every file system can do that.
    """
    with _partial_file(file.parent, data, mode) as partial:
        if keep_mode and file.exists():
            shutil.copymode(file, partial)
        if modified is not None:
            os.utime(partial, (modified, modified))
        move_into_place(partial, file)
    if sync_folder:
        _sync_folder(file.parent)


def create_if_missing(file: Path, data: bytes, *, mode: int) -> None:
    """Create `file` in one step, unless it exists. Of several processes that try at once, the first wins."""
    # Unlike a rename, a hard link never replaces a file.
    with _partial_file(file.parent, data, mode) as partial, suppress(FileExistsError):
        file.hardlink_to(partial)


@contextmanager
def _partial_file(folder: Path, data: bytes, mode: int) -> Iterator[Path]:
    """Write `data` to a new hidden file in `folder`, yield its path, and delete it if it is still there."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{os.urandom(8).hex()}.partial"
    try:
        with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """Flush the folder's list of files to the disk. Windows cannot open a folder, so it is skipped there."""
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
