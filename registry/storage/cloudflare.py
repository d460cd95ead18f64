"""Purging files from Cloudflare's cache. That is the only thing that Packhouse asks of Cloudflare."""

from collections.abc import Sequence
from contextlib import closing
from http import HTTPStatus

import urllib3
from django.conf import settings

from packs.system.network import Connections
from registry.storage.interface import StorageError

# Every Cloudflare plan allows this many.
_MAX_URLS_PER_REQUEST = 100
_TIMEOUT_SECONDS = 3
# How much of a refusal's body is quoted in the error.
_MAX_QUOTED_BYTES = 300


def purge(paths: Sequence[str]) -> None:
    """Ask Cloudflare to forget these CDN paths, or raise `StorageError`. Do nothing if no zone is set."""
    if not settings.PACKHOUSE_CLOUDFLARE_ZONE:
        return
    urls = [f"{settings.PACKHOUSE_CDN_URL}/{path}" for path in paths]
    with closing(Connections(timeout=_TIMEOUT_SECONDS, retries=False)) as connections:
        for start in range(0, len(urls), _MAX_URLS_PER_REQUEST):
            _send_purge_request(connections, urls[start : start + _MAX_URLS_PER_REQUEST])


def _send_purge_request(connections: Connections, urls: list[str]) -> None:
    """Purge these URLs in one request, with no retry. Raise `StorageError` unless Cloudflare reports success."""
    try:
        response = connections.request(
            "POST",
            f"{settings.PACKHOUSE_CLOUDFLARE_API}/zones/{settings.PACKHOUSE_CLOUDFLARE_ZONE}/purge_cache",
            json={"files": urls},
            headers={"Authorization": f"Bearer {settings.PACKHOUSE_CLOUDFLARE_TOKEN}"},
        )
        if response.status == HTTPStatus.OK and response.json()["success"]:
            return
    except (urllib3.exceptions.HTTPError, ValueError, KeyError) as error:
        raise StorageError(f"Cloudflare's purge failed: {error}") from error
    body = response.data[:_MAX_QUOTED_BYTES]
    raise StorageError(f"Cloudflare refused a purge with {response.status}: {body!r}")
