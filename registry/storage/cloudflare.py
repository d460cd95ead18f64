"""Asks Cloudflare to forget files. Purging is all that the product ever asks of it."""

from collections.abc import Sequence

import urllib3
from django.conf import settings

from registry.storage.interface import StorageError

# The most that one request may name, on every plan.
_URLS_A_REQUEST = 100


def purge(paths: Sequence[str]) -> None:
    """Does nothing unless a zone is set."""
    if not settings.PACKHOUSE_CLOUDFLARE_ZONE:
        return
    urls = [f"{settings.PACKHOUSE_CDN_URL}/{path}" for path in paths]
    for start in range(0, len(urls), _URLS_A_REQUEST):
        try:
            response = urllib3.request(
                "POST",
                f"{settings.PACKHOUSE_CLOUDFLARE_API}/zones/{settings.PACKHOUSE_CLOUDFLARE_ZONE}/purge_cache",
                json={"files": urls[start : start + _URLS_A_REQUEST]},
                headers={"Authorization": f"Bearer {settings.PACKHOUSE_CLOUDFLARE_TOKEN}"},
                timeout=3,
                retries=False,
            )
            purged = response.status == 200 and response.json()["success"]
        except (urllib3.exceptions.HTTPError, ValueError, KeyError) as error:
            raise StorageError(f"Cloudflare's purge failed: {error}") from error
        if not purged:
            raise StorageError(f"Cloudflare refused a purge with {response.status}: {response.data[:300]!r}")
