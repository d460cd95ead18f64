"""Counts how much room the store has. What to remove when it has too little is decided in `eviction_rules`."""

from collections.abc import Mapping

from packs.phone.files import PARTIAL_SUFFIX
from packs.phone.store import Store

# Downloads leave this much of the disk free, beside two more copies of the state, so that a kill can be saved.
_SPARE_DISK_BYTES = 256 * 1024
# A file takes up to this much more of the disk than its size.
_DISK_BLOCK_BYTES = 4096


class StoreSpace:
    """Counts the store's bytes as if every file that is being fetched had arrived. It is not thread-safe."""

    def __init__(self, store: Store, max_bytes: int) -> None:
        self._store = store
        self._max_bytes = max_bytes
        # Each reservation gives the sizes, by path, of some files that are being fetched.
        self._reservations: list[Mapping[str, int]] = []
        # The size of each stored or reserved file, by path.
        self.sizes: dict[str, int] = {}
        # This is negative when the store is over its limit.
        self.free_bytes = 0
        # This is negative when the disk has too little room.
        self.disk_free_bytes = 0
        # What the files took when a write found the disk full. A quota does not show in a disk's free space.
        self.bytes_on_full_disk: int | None = None

    @property
    def missing_bytes(self) -> int:
        """Return how many bytes must go before the store fits both its limit and the disk."""
        return max(0, -self.free_bytes, -self.disk_free_bytes)

    def add_reservation(self, sizes: Mapping[str, int]) -> bool:
        """Count these files, given as path to size, as if they were in the store. Return whether any is new."""
        if not self._reservations:
            self.measure()
        has_new_file = not sizes.keys() <= self.sizes.keys()
        self._reservations.append(sizes)
        self._count(sizes)
        return has_new_file

    def remove_reservation(self, sizes: Mapping[str, int]) -> None:
        self._reservations.remove(sizes)

    def note_full_disk(self) -> None:
        """Count the disk as having room for the files that it holds now, and no more."""
        self.bytes_on_full_disk = sum(self._store.files.sizes().values())
        self.measure()

    def measure(self) -> None:
        """Count everything again, from the files on disk and the reservations."""
        self.sizes = self._store.files.sizes()
        stored_bytes = sum(self.sizes.values())
        self.free_bytes = self._max_bytes - stored_bytes - self._store.state_bytes
        disk_free_bytes = self._store.files.free_disk_bytes()
        if self.bytes_on_full_disk is not None:
            disk_free_bytes = min(disk_free_bytes, self.bytes_on_full_disk - stored_bytes)
        self.disk_free_bytes = disk_free_bytes - self._store.state_bytes - _SPARE_DISK_BYTES
        for reservation in self._reservations:
            self._count(reservation)

    def reserved_paths(self) -> set[str]:
        """Return the paths of the files that are being fetched, with their partial and temporary files."""
        reserved: set[str] = set()
        for reservation in self._reservations:
            reserved.update(reservation)
        unfinished = {path for path in self.sizes if _final_path(path) in reserved}
        return reserved | unfinished

    def _count(self, reservation: Mapping[str, int]) -> None:
        """Add the reserved files that are not counted yet. A whole file takes the place of its partial file."""
        for path, size in reservation.items():
            if path not in self.sizes:
                partial_size = self.sizes.pop(path + PARTIAL_SUFFIX, 0)
                self.free_bytes -= size - partial_size
                self.disk_free_bytes -= size - partial_size + _DISK_BLOCK_BYTES
                self.sizes[path] = size


def _final_path(path: str) -> str:
    """Return the path that a partial or temporary file is for: `b/HASH.bin.part` is for `b/HASH.bin`."""
    name_and_extension = path.split(".")[:2]
    return ".".join(name_and_extension)
