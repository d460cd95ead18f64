"""Keeps what users wrote from acting on a dashboard page: no script runs, and no character reorders a line."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from packs.base.plain_text import escape_controls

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


def show_control_characters(get_response: Handler) -> Handler:
    """Write the control and direction characters in every page as visible escapes.

    HTML escaping leaves them alone. Doing it to the whole page covers every name, title and reason.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            response.content = escape_controls(response.text)
        return response

    return middleware
