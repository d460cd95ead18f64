"""The embedded registry's CDN. It serves the storage folder with the headers that a real CDN sends."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from packs.wire.paths import MISSING_CACHE_CONTROL, find_serving_headers
from registry.http_range import apply_range_header
from registry.storage import cdn_storage


@require_safe
def serve(request: HttpRequest, path: str) -> HttpResponse:
    """Send one of the CDN's files. Any other path, and every path in production, is answered with 404."""
    if settings.PACKHOUSE_PRODUCTION:
        return _not_found()
    file_type = find_serving_headers(path)
    if file_type is None:
        return _not_found()
    stored = cdn_storage().read(path)
    if stored is None:
        return _not_found()

    headers = {"Cache-Control": file_type.cache_control, "ETag": f'"{stored.version}"'}
    conditional_response = get_conditional_response(request, etag=headers["ETag"])
    if conditional_response:
        return HttpResponse(status=conditional_response.status_code, headers=headers)
    response = apply_range_header(
        request, HttpResponse(stored.data, content_type=file_type.content_type, headers=headers)
    )
    if response.status_code == HTTPStatus.OK and "no-transform" not in file_type.cache_control:
        return _compress(request, response)
    return response


def _not_found() -> HttpResponse:
    """Return a 404 that no cache keeps, because the file may be published a moment later."""
    return HttpResponse(status=HTTPStatus.NOT_FOUND, headers={"Cache-Control": MISSING_CACHE_CONTROL})


@gzip_page
def _compress(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Return the response, which the decorator compresses if the client accepts gzip."""
    return response
