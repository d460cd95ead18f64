"""The error pages. The settings name `csrf_failure` and `locked_out`, and the site's routes `server_error`."""

import sys
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from packs.base.findings import Problem
from registry.errors import Forbidden, http_status
from registry.outages import as_outage


def refusal_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    """Show why the registry refused a request."""
    title = "That cannot be shown"
    if isinstance(problem, Forbidden):
        title = "This is not for your role"
    return _error_page(request, http_status(problem), title, str(problem))


def server_error(request: HttpRequest) -> HttpResponse:
    """Show the page for an exception that nothing caught. If it shows an outage, say which, and what to do."""
    outage = as_outage(sys.exception())
    if outage is None:
        return defaults.server_error(request)
    title = "That cannot be shown at the moment"
    if request.method == "POST":
        title = "That did not go through"
    # The page is drawn without the request, whose session and messages would need the database.
    page = render_to_string("dashboard/error.html", {"title": title, "text": str(outage)})
    return HttpResponse(page, status=http_status(outage))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Show the page for a form whose CSRF token is missing or wrong."""
    text = (
        "Nothing was changed. The form came from an old page or another site, or cookies are blocked. "
        "Go back, reload the page and send it again."
    )
    return _error_page(request, HTTPStatus.FORBIDDEN, "The form has expired", text)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    """Show the page for someone who has typed too many wrong passwords."""
    minutes = settings.AXES_COOLOFF_TIME // timedelta(minutes=1)
    text = (
        f"Too many wrong passwords. Try again in {minutes} minutes, or ask an admin to unlock your account."
    )
    return _error_page(request, HTTPStatus.TOO_MANY_REQUESTS, "Locked out for now", text)


def _error_page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "dashboard/error.html", {"title": title, "text": text}, status=status)
