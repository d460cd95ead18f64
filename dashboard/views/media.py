"""Previews and sounds. Each goes out under a fixed type and in a sandbox, so that none can become a page."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control

from dashboard.decorators import Visit, page
from packs.wire.pack import Pack
from registry.http_range import ranged
from registry.models import Preview, Revision
from registry.pack_source import blob_bytes

IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp", "image/apng"})
_DAY = 86_400


@page
def preview(request: Visit, hash: str, name: str) -> HttpResponse:
    found = get_object_or_404(Preview, revision__hash=hash, name=name, media_type__in=IMAGE_TYPES)
    return _inert(HttpResponse(bytes(found.data), content_type=found.media_type))


@page
def sound(request: Visit, hash: str, asset: str) -> HttpResponse:
    revision = get_object_or_404(Revision, hash=hash)
    file = Pack.from_bytes(blob_bytes(revision.hash) or b"").asset_files().get(asset)
    data = blob_bytes(asset) if file and file.type.startswith("audio/") else None
    if file is None or data is None:
        raise Http404
    # Safari plays no sound from a server that ignores `Range`.
    return _inert(ranged(request, HttpResponse(data, content_type=file.type)))


def _inert(response: HttpResponse) -> HttpResponse:
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    response["X-Content-Type-Options"] = "nosniff"
    patch_cache_control(response, private=True, max_age=_DAY)
    return response
