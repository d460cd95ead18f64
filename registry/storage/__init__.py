"""The store that holds the CDN's files: a folder, or an S3 bucket."""

from functools import cache
from pathlib import Path

from django.conf import settings

from registry.storage.folder import FolderStorage
from registry.storage.interface import Storage


def cdn_storage() -> Storage:
    """Return the store that PACKHOUSE_STORAGE names."""
    return _open_storage(settings.PACKHOUSE_STORAGE)


@cache
def _open_storage(location: str) -> Storage:
    """Open a folder or an `s3://BUCKET/PREFIX` address, once in each process."""
    if not location.startswith("s3://"):
        return FolderStorage(Path(location))
    from registry.storage.s3 import S3Storage  # boto3 is in the `production` extra.

    bucket, _, prefix = location.removeprefix("s3://").strip("/").partition("/")
    if prefix:
        prefix += "/"
    return S3Storage(bucket, prefix, **settings.PACKHOUSE_S3)
