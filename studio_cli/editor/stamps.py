"""Tells whether files have changed, without reading them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    """What the file system says of a file. A link has the stamp of the file that it leads to."""

    inode: int
    size: int
    modified: int
    changed: int

    def is_same_file(self, other: "Stamp") -> bool:
        """Return whether the stamps differ by no more than a rename changes."""
        return (self.inode, self.size, self.modified) == (other.inode, other.size, other.modified)


# The stamp of each file, or None for one that is missing.
Stamps = dict[Path, Stamp | None]


def stamp_of(path: Path) -> Stamp | None:
    """Return a file's stamp, or None if it cannot be found."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """Return the stamps that these files have now."""
    return {path: stamp_of(path) for path in paths}


def have_changed(stamps: Stamps) -> bool:
    """Return whether any of the files has another stamp now."""
    return any(stamp_of(path) != stamp for path, stamp in stamps.items())
