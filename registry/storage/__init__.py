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
    return FolderStorage(Path(location))
