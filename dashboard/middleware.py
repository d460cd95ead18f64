"""The content security policy. The dashboard has no scripts, so none may run, whatever a page holds."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_NOT_PAGES = ("/cdn/", "/api/")

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path_info.startswith(_NOT_PAGES):
            response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware
