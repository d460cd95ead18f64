"""Putting immutable files on the CDN, and taking them off."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from django.utils import timezone

from packs.base.findings import Failure, Finding
from packs.wire.fields import sha256
from packs.wire.paths import hash_in, list_path
from registry.locks import exclusive, release_lock
from registry.models import CdnFile
from registry.pack_source import blob_bytes
from registry.storage.interface import Storage

# The folders of files that are named by their hash.
HASHED_FOLDERS = ("p", "b", "e", "i")
# Rows in one query.
BATCH = 500

T = TypeVar("T")


def publisher_lock(*, wait: bool = True) -> AbstractContextManager[bool]:
    """Whoever writes to the CDN holds this. It is one lock for all channels, as they share their files."""
    return exclusive("publisher", wait=wait)


def list_file(data: bytes) -> CdnFile:
    return CdnFile(path=list_path(sha256(data)), size=len(data), data=data)


def recorded_list(hash: str) -> bytes:
    """A list, page or kill list that this registry made."""
    return bytes(CdnFile.objects.get(path=list_path(hash)).data or b"")


def upload(
    storage: Storage, files: Iterable[CdnFile], *, before_each: Callable[[], None] = lambda: None
) -> None:
    """See that each of these files is recorded and on the CDN, and stamp it as used."""
    for batch in batches(list({file.path: file for file in files}.values())):
        rows = CdnFile.objects.filter(path__in=[file.path for file in batch], stored=True)
        stored = set(rows.values_list("path", flat=True))
        missing = [file for file in batch if file.path not in stored]
        CdnFile.objects.bulk_create(missing, ignore_conflicts=True)
        try:
            for file in missing:
                before_each()
                storage.put(file.path, _bytes_of(file))
                stored.add(file.path)
        finally:
            # Keeping what was done lets a large upload finish on a store that fails every so often.
            CdnFile.objects.filter(path__in=stored).update(stored=True, used=timezone.now())


def remove(storage: Storage, paths: Collection[str]) -> None:
    for batch in batches(list(paths)):
        rows = CdnFile.objects.filter(path__in=batch)
        # First, so that after a crash the publisher does not rely on a file that is gone.
        rows.update(stored=False)
        for path in batch:
            storage.delete(path)
        # This also writes the offers whose envelopes these were.
        with release_lock():
            rows.delete()


def batches(values: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def _bytes_of(file: CdnFile) -> bytes:
    if file.data is not None:
        return bytes(file.data)
    hash = hash_in(file.path) or ""
    data = blob_bytes(hash)
    if data is None or sha256(data) != hash:
        found = f"The database's copy of {file.path} is missing or damaged"
        hint = "Restore it from a backup, or pull back the pack that needs it."
        raise Failure(Finding(rule="damaged-blob", found=found, hint=hint))
    return data
