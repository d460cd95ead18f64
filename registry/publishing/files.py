"""Putting immutable files on the CDN and taking them off, while the `CdnFile` table keeps track of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from django.utils import timezone

from packs.base.findings import Failure, Finding
from packs.wire.fields import sha256
from packs.wire.lists import MAX_LIST_BYTES
from packs.wire.paths import hash_in_path, list_path
from registry.locks import job_lock, release_lock
from registry.models import CdnFile
from registry.pack_source import blob_bytes
from registry.storage.interface import Storage

_ROWS_PER_QUERY = 500

T = TypeVar("T")


def publisher_lock(*, wait: bool = True) -> AbstractContextManager[bool]:
    """Return the lock that every writer to the CDN but the patch job holds. It yields whether it was taken.

    All channels have the same lock, because they share their files.
    """
    return job_lock("publisher", wait=wait)


def new_list_file(data: bytes) -> CdnFile:
    """Return an unsaved row for a content list, a page or a kill list.

    Raise `Failure` if phones would refuse it for its size. They are better off with the list that they have.
    """
    if len(data) > MAX_LIST_BYTES:
        raise list_too_large_error("One file of the list", len(data), MAX_LIST_BYTES)
    return CdnFile(path=list_path(sha256(data)), size=len(data), data=data)


def list_too_large_error(what: str, size: int, limit: int) -> Failure:
    """Return the error for a list, or a file of one, that has more bytes than a phone accepts."""
    found = f"{what} would have {size:,} bytes, and phones refuse more than {limit:,}"
    hint = "Pull back the items that pin the most packs. Kills and the formulas switch still reach phones."
    return Failure(Finding(rule="list-too-large", found=found, hint=hint))


def read_recorded_list(list_hash: str) -> bytes:
    """Return the database's copy of a content list, page or kill list that this registry made."""
    file = CdnFile.objects.get(path=list_path(list_hash))
    return bytes(file.data or b"")


def upload(
    storage: Storage, files: Iterable[CdnFile], *, before_each_file: Callable[[], None] = lambda: None
) -> None:
    """Record and upload each of these files that is not on the CDN yet, and mark them all as just used."""
    file_by_path = {file.path: file for file in files}
    for batch in batches(list(file_by_path)):
        stored_rows = CdnFile.objects.filter(path__in=batch, stored=True)
        stored_paths = set(stored_rows.values_list("path", flat=True))
        missing = [file_by_path[path] for path in batch if path not in stored_paths]
        CdnFile.objects.bulk_create(missing, ignore_conflicts=True)
        try:
            for file in missing:
                before_each_file()
                storage.put(file.path, _read_content(file))
                stored_paths.add(file.path)
        finally:
            # Saving the progress lets a large upload finish on a store that sometimes fails.
            CdnFile.objects.filter(path__in=stored_paths).update(stored=True, used=timezone.now())


def remove(storage: Storage, paths: Collection[str]) -> None:
    """Delete these files from the CDN, and then delete their rows."""
    for batch in batches(list(paths)):
        rows = CdnFile.objects.filter(path__in=batch)
        # This comes first, so that after a crash the publisher does not rely on a file that is gone.
        rows.update(stored=False)
        for path in batch:
            storage.delete(path)
        # Deleting an envelope's row also changes its offers, and that needs the lock.
        with release_lock():
            rows.delete()


def batches(values: Sequence[T], size: int = _ROWS_PER_QUERY) -> Iterator[Sequence[T]]:
    """Yield the values in slices of at most `size`."""
    for start in range(0, len(values), size):
        yield values[start : start + size]


def _read_content(file: CdnFile) -> bytes:
    """Return the bytes to upload for a file. Raise `Failure` if a pack or asset is damaged in the database."""
    if file.data is not None:
        return bytes(file.data)
    blob_hash = hash_in_path(file.path) or ""
    data = blob_bytes(blob_hash)
    if data is None or sha256(data) != blob_hash:
        found = f"The database's copy of {file.path} is missing or damaged"
        hint = "Restore it from a backup, or pull back the pack that needs it."
        raise Failure(Finding(rule="damaged-blob", found=found, hint=hint))
    return data
