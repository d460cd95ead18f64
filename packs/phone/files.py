"""Reads and writes the store's hash-named files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from packs.phone import disk
from packs.wire.fields import sha256
from packs.wire.paths import hash_in_path

PARTIAL_SUFFIX = ".part"
_SUBFOLDERS = ("p", "b", "e", "i")
# A file with any other name is never counted or removed, whatever folder the store was pointed at.
_STORE_FILE_NAME = re.compile(r"[0-9a-f]{64}\..+")


class Files:
    """The store's files, under their CDN paths. A file that does not have the hash in its name counts as absent."""

    def __init__(self, folder: Path, shipped: Path | None) -> None:
        self._folder = folder
        self._folders_to_read = [folder]
        if shipped is not None:
            # The store inside the app is read in place, so it costs no space and no copy at the first launch.
            self._folders_to_read.append(shipped)
        # By path, the folder in which the file last had the right hash.
        self._verified_in: dict[str, Path] = {}
        self._unflushed_folders: set[Path] = set()

    def read(self, path: str) -> bytes | None:
        """Return the file's bytes, or None if it is absent or damaged. It is hashed every time."""
        for folder in self._folders_to_read:
            # The path is joined as text: for hundreds of small files, making a `Path` costs more than reading.
            data = disk.read(f"{folder}/{path}")
            if data is not None and sha256(data) == hash_in_path(path):
                self._verified_in[path] = folder
                return data
        self._verified_in.pop(path, None)
        return None

    def has(self, path: str) -> bool:
        """Return whether the file is here and undamaged. It is hashed once, and again after `forget_hashes`."""
        folder = self._verified_in.get(path)
        if folder is not None and os.access(f"{folder}/{path}", os.F_OK):
            return True
        return self.read(path) is not None

    def verify_and_locate(self, path: str) -> Path | None:
        """Hash the file again, and return where it is. Return None if it is absent or damaged."""
        self._verified_in.pop(path, None)
        if not self.has(path):
            return None
        folder = self._verified_in.get(path)
        if folder is None:
            return None
        return folder / path

    def forget_hashes(self) -> None:
        """Make each file be hashed again when it is next needed."""
        self._verified_in.clear()

    def put(self, path: str, data: bytes) -> None:
        """Store a file whose hash the caller has checked."""
        file = self._folder / path
        disk.replace_file(file, data)
        self._verified_in[path] = self._folder
        self._unflushed_folders.add(file.parent)

    def flush(self) -> None:
        """Make the files stored so far survive a power loss. Call it before writing a state that needs them."""
        for folder in self._unflushed_folders.copy():
            self._unflushed_folders.discard(folder)
            disk.flush_folder(folder)

    def remove(self, path: str) -> None:
        self._verified_in.pop(path, None)
        disk.remove(self._folder / path)

    def read_partial(self, path: str) -> bytes:
        """Return what earlier attempts received of a file. It is not verified, and is used only to resume."""
        return disk.read(f"{self._folder}/{path}{PARTIAL_SUFFIX}") or b""

    def write_partial(self, path: str, offset: int, data: bytes) -> None:
        """Write into the partial file at `offset`.

        It does not append, so two processes that fetch one file write the same bytes to the same place.
        """
        disk.write_at(self._folder / (path + PARTIAL_SUFFIX), offset, data)

    def remove_partial(self, path: str) -> None:
        self.remove(path + PARTIAL_SUFFIX)

    def free_disk_bytes(self) -> int:
        return disk.free_bytes(self._folder)

    def sizes(self) -> dict[str, int]:
        """Return each file's size by path, including partial files and temporary files left by a crash."""
        sizes = {}
        for subfolder in _SUBFOLDERS:
            with suppress(OSError), os.scandir(self._folder / subfolder) as files:
                for file in files:
                    with suppress(OSError):
                        if _STORE_FILE_NAME.fullmatch(file.name):
                            sizes[f"{subfolder}/{file.name}"] = file.stat().st_size
        return sizes
