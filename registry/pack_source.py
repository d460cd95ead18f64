"""The database as a source of packs."""

from registry.models import Blob, Revision


def blob_bytes(hash: str) -> bytes | None:
    data = Blob.objects.filter(hash=hash).values_list("data", flat=True).first()
    return None if data is None else bytes(data)


class DatabasePacks:
    """Only a pack that the registry has compiled for itself counts as a pack."""

    def pack(self, hash: str) -> bytes | None:
        return blob_bytes(hash) if Revision.objects.filter(hash=hash).exists() else None

    def asset(self, hash: str) -> bytes | None:
        return blob_bytes(hash)
