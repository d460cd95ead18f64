"""Reads packs and assets from the database."""

from registry.models import Blob, Revision


def blob_bytes(blob_hash: str) -> bytes | None:
    """Return the bytes that are stored under this hash, or None if there are none."""
    data = Blob.objects.filter(hash=blob_hash).values_list("data", flat=True).first()
    if data is None:
        return None
    return bytes(data)


class DatabasePacks:
    """The database as a source of packs and assets, for opening a pack with its dependencies."""

    def pack(self, hash: str) -> bytes | None:
        """Return a pack's bytes, or None. An upload is not a pack until the registry has compiled it itself."""
        if not Revision.objects.filter(hash=hash).exists():
            return None
        return blob_bytes(hash)

    def asset(self, hash: str) -> bytes | None:
        """Return an asset's bytes, or None if the database does not have it."""
        return blob_bytes(hash)
