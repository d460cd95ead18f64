"""The dashboard's content security policy. The dashboard has no scripts, so the policy lets no script run."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PATHS_OUTSIDE_DASHBOARD = ("/cdn/", "/api/")

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    """Add the policy to every dashboard response that has no policy of its own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path_info.startswith(_PATHS_OUTSIDE_DASHBOARD):
            response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware
