"""Where the CDN's files are kept."""

from functools import cache
from pathlib import Path

from django.conf import settings

from registry.storage.folder import FolderStorage
from registry.storage.interface import Storage


def cdn_storage() -> Storage:
    return _open(settings.PACKHOUSE_STORAGE)


@cache
def _open(location: str) -> Storage:
    if not location.startswith("s3://"):
        return FolderStorage(Path(location))
    from registry.storage.s3 import S3Storage  # boto3 is in the `production` extra.

    bucket, _, prefix = location.removeprefix("s3://").strip("/").partition("/")
    return S3Storage(bucket, prefix and prefix + "/", **settings.PACKHOUSE_S3)
