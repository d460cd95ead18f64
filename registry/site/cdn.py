"""The embedded registry's CDN: the storage folder, with the headers that a real one has."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from packs.wire.paths import MISSING_CACHE_CONTROL, serving
from registry.http_range import ranged
from registry.storage import cdn_storage


@require_safe
def serve(request: HttpRequest, path: str) -> HttpResponse:
    how = None if settings.PACKHOUSE_PRODUCTION else serving(path)
    stored = cdn_storage().read(path) if how else None
    if how is None or stored is None:
        return HttpResponse(status=404, headers={"Cache-Control": MISSING_CACHE_CONTROL})
    headers = {"Cache-Control": how.cache_control, "ETag": f'"{stored.version}"'}
    if unchanged := get_conditional_response(request, etag=headers["ETag"]):
        return HttpResponse(status=unchanged.status_code, headers=headers)
    response = ranged(request, HttpResponse(stored.data, content_type=how.content_type, headers=headers))
    compress = response.status_code == 200 and "no-transform" not in how.cache_control
    return gzip_page(lambda _: response)(request) if compress else response
