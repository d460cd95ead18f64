"""Reads and writes the store's hash-named files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from packs.phone import disk
from packs.phone.threads import parallel_map
from packs.wire.fields import sha256
from packs.wire.paths import hash_in_path

PARTIAL_SUFFIX = ".part"
_SUBFOLDERS = ("p", "b", "e", "i")
# A file with any other name is never counted or removed, whatever folder the store was pointed at.
_STORE_FILE_NAME = re.compile(r"[0-9a-f]{64}\..+")
# Small files are flushed together, which is far quicker. A larger one is flushed as it is stored, so that saving a
# kill never waits for much data.
_MAX_UNFLUSHED_BYTES = 64 * 1024
# A disk serves flushes that wait together with one write of its cache.
_FLUSH_THREADS = 16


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
        self._unflushed_paths: set[str] = set()
        # The error of the last flush that failed. A file may be lost with it, even if the next flush succeeds.
        self.flush_error: OSError | None = None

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
        if self.read(path) is None:
            return None
        folder = self._verified_in.get(path)
        if folder is None:
            return None
        return folder / path

    def forget_hashes(self) -> None:
        """Make each file be hashed again when it is next needed."""
        self._verified_in.clear()

    def put(self, path: str, data: bytes) -> None:
        """Store a file whose hash the caller has checked. It is safe from a power loss after the next `flush`."""
        if len(data) > _MAX_UNFLUSHED_BYTES:
            disk.replace_file(self._folder / path, data)
        else:
            try:
                disk.create(f"{self._folder}/{path}", data)
            except FileExistsError:
                # It is damaged, or another process has just stored it and may already rely on it.
                disk.replace_file(self._folder / path, data)
        self._verified_in[path] = self._folder
        self.include_in_next_flush(path)

    def include_in_next_flush(self, path: str) -> None:
        """Have a file flushed before the next state is written.

        A file that is found in the store needs that too: the process that wrote it may have ended before its flush.
        """
        self._unflushed_paths.add(path)

    def flush(self) -> None:
        """Make the files stored so far survive a power loss. Call it before writing a state that needs them."""
        paths = self._unflushed_paths.copy()
        # A path that is stored again during the flush must stay for the next one.
        self._unflushed_paths.difference_update(paths)
        try:
            parallel_map(disk.flush_file, [f"{self._folder}/{path}" for path in paths], _FLUSH_THREADS)
            for subfolder in {path.partition("/")[0] for path in paths}:
                disk.flush_folder(self._folder / subfolder)
        except OSError as error:
            self._unflushed_paths.update(paths)
            self.flush_error = error
            raise

    def remove(self, path: str) -> None:
        self._verified_in.pop(path, None)
        disk.remove(f"{self._folder}/{path}")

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
