"""The embedded registry's CDN: the storage folder, with the headers that a real one has."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from packs.wire.paths import MISSING_CACHE_CONTROL, serving
from registry.storage import cdn_storage

_RANGE = re.compile(r"bytes=([0-9]{1,15})-([0-9]{0,15})")


@require_safe
def serve(request: HttpRequest, path: str) -> HttpResponse:
    how = None if settings.PACKHOUSE_PRODUCTION else serving(path)
    stored = cdn_storage().read(path) if how else None
    if how is None or stored is None:
        return HttpResponse(status=404, headers={"Cache-Control": MISSING_CACHE_CONTROL})
    headers = {"Cache-Control": how.cache_control, "ETag": f'"{stored.version}"', "Accept-Ranges": "bytes"}
    whole = HttpResponse(stored.data, content_type=how.content_type, headers=headers)
    if unchanged := get_conditional_response(request, etag=headers["ETag"]):
        return HttpResponse(status=unchanged.status_code, headers=headers)
    if wanted := _RANGE.fullmatch(request.headers.get("Range", "")):
        return _part_of(whole, int(wanted[1]), int(wanted[2] or len(stored.data)))
    return whole if "no-transform" in how.cache_control else gzip_page(lambda _: whole)(request)


def _part_of(response: HttpResponse, first: int, last: int) -> HttpResponse:
    size = len(response.content)
    last = min(last, size - 1)
    if first > last:
        return HttpResponse(
            status=416, headers={"Content-Range": f"bytes */{size}", "Cache-Control": "no-store"}
        )
    response.status_code = 206
    response.content = response.content[first : last + 1]
    response["Content-Range"] = f"bytes {first}-{last}/{size}"
    return response
