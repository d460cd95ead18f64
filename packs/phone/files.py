"""The store's hash-named files, under their CDN paths. One that lacks its hash counts as absent."""

import os
import re
from contextlib import suppress
from pathlib import Path

from packs.phone import disk
from packs.wire.fields import sha256
from packs.wire.paths import hash_in

_FOLDERS = ("p", "b", "e", "i")
# Nothing with another name is counted or removed, whatever folder the store was pointed at.
_OURS = re.compile(r"[0-9a-f]{64}\..+")
PARTIAL = ".part"


class Files:
    def __init__(self, folder: Path, shipped: Path | None) -> None:
        self._folder = folder
        # The store inside the app is read where it lies, so it costs no space and no first-run copy.
        self._places = (folder, shipped) if shipped else (folder,)
        # By path, the folder in which the file was last found whole.
        self._verified: dict[str, Path] = {}
        self._unflushed: set[Path] = set()

    def read(self, path: str) -> bytes | None:
        for place in self._places:
            # Joined as text: for hundreds of small files, making a `Path` costs more than reading.
            data = disk.read(f"{place}/{path}")
            if data is not None and sha256(data) == hash_in(path):
                self._verified[path] = place
                return data
        self._verified.pop(path, None)
        return None

    def has(self, path: str) -> bool:
        """Whether the file is whole. It is hashed once, and again after `doubt`."""
        place = self._verified.get(path)
        return (place is not None and os.access(f"{place}/{path}", os.F_OK)) or self.read(path) is not None

    def find(self, path: str, *, afresh: bool = False) -> Path | None:
        """Where the file is, if it is whole. With `afresh` it is hashed again."""
        if afresh:
            self._verified.pop(path, None)
        place = self._verified.get(path) if self.has(path) else None
        return place / path if place else None

    def doubt(self) -> None:
        self._verified.clear()

    def put(self, path: str, data: bytes) -> None:
        file = self._folder / path
        disk.replace_file(file, data)
        self._verified[path] = self._folder
        self._unflushed.add(file.parent)

    def flush(self) -> None:
        """Call before writing a state that relies on the files put so far."""
        for folder in self._unflushed.copy():
            self._unflushed.discard(folder)
            disk.flush_folder(folder)

    def remove(self, path: str) -> None:
        self._verified.pop(path, None)
        disk.remove(self._folder / path)

    def partial(self, path: str) -> bytes:
        """What earlier attempts received of a file. It is unverified, and only ever a place to resume."""
        return disk.read(self._folder / (path + PARTIAL)) or b""

    def extend_partial(self, path: str, offset: int, data: bytes) -> None:
        """By offset and not by appending, so two processes that fetch one file write the same bytes."""
        disk.write_at(self._folder / (path + PARTIAL), offset, data)

    def sizes(self) -> dict[str, int]:
        """By path, with partial files and the drafts that a crash left."""
        sizes = {}
        for name in _FOLDERS:
            with suppress(OSError), os.scandir(self._folder / name) as files:
                for file in files:
                    with suppress(OSError):
                        if _OURS.fullmatch(file.name):
                            sizes[f"{name}/{file.name}"] = file.stat().st_size
        return sizes
