"""The pages for what went wrong."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from packs.base.findings import Problem
from registry.errors import Forbidden, status_of


def refused(request: HttpRequest, problem: Problem) -> HttpResponse:
    title = "This is not for your role" if isinstance(problem, Forbidden) else "That cannot be shown"
    return _error(request, status_of(problem), title, str(problem))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = (
        "Nothing was changed. The form came from an old page or another site, or cookies are blocked. "
        "Go back, reload the page and send it again."
    )
    return _error(request, 403, "The form has expired", text)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    text = (
        f"Too many wrong passwords. Try again in {minutes} minutes, or ask an admin to unlock your account."
    )
    return _error(request, 429, "Locked out for now", text)


def _error(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "dashboard/error.html", {"title": title, "text": text}, status=status)
