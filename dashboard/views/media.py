"""A pack's previews, images and sounds. Each has a fixed type and a sandbox, so that none can act as a page."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import patch_cache_control

from dashboard.decorators import SignedInRequest, page
from packs.wire.pack import Pack
from registry.http_range import apply_range_header
from registry.models import Preview, Revision
from registry.pack_source import blob_bytes

_IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp", "image/apng"})
_CACHE_SECONDS = 24 * 3600


@page
def preview_image(request: SignedInRequest, hash: str, name: str) -> HttpResponse:
    """Send one of a pack's preview images."""
    preview = get_object_or_404(Preview, revision__hash=hash, name=name, media_type__in=_IMAGE_TYPES)
    return _with_media_headers(HttpResponse(bytes(preview.data), content_type=preview.media_type))


@page
def sound(request: SignedInRequest, hash: str, asset: str) -> HttpResponse:
    """Send one of a pack's sounds. Any other asset is answered with 404."""
    # Safari plays no sound from a server that ignores `Range`.
    response = apply_range_header(request, _asset_response(hash, asset, "audio/"))
    return _with_media_headers(response)


@page
def image(request: SignedInRequest, hash: str, asset: str) -> HttpResponse:
    """Send one of a pack's images. Any other asset is answered with 404."""
    return _with_media_headers(_asset_response(hash, asset, "image/"))


def _asset_response(pack_hash: str, asset: str, type_prefix: str) -> HttpResponse:
    """Return a response with one of a pack's assets. Raises `Http404` unless its media type has this prefix."""
    revision = get_object_or_404(Revision, hash=pack_hash)
    pack = Pack.from_bytes(blob_bytes(revision.hash) or b"")
    file = pack.asset_files().get(asset)
    if file is None or not file.type.startswith(type_prefix):
        raise Http404
    data = blob_bytes(asset)
    if data is None:
        raise Http404
    return HttpResponse(data, content_type=file.type)


def _with_media_headers(response: HttpResponse) -> HttpResponse:
    """Add the headers that stop a browser from running the content, and that let it keep a private copy."""
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    response["X-Content-Type-Options"] = "nosniff"
    patch_cache_control(response, private=True, max_age=_CACHE_SECONDS)
    return response
