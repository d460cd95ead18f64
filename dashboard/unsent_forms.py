"""Tells a person whose sign-in had ended that their form did nothing, and offers it again after they sign in."""

from dataclasses import asdict
from typing import cast

from django.http import HttpRequest

from dashboard.stale_forms import Retry, read_shown

_SESSION_KEY = "unsent_form"


class _TurnedAwayRequest(HttpRequest):
    """A form that arrived without a sign-in."""

    turned_away: bool


def turn_away(request: HttpRequest, button: str) -> None:
    """Note in the session that the posted form was not carried out.

    A form that has a `button` for sending it again, and came from one of our pages, is kept with its values.
    """
    cast(_TurnedAwayRequest, request).turned_away = True
    facts = read_shown(request)
    kept_form = None
    if button and facts:
        kept_form = asdict(Retry.of(request, button, facts))
    request.session[_SESSION_KEY] = kept_form


def was_turned_away(request: HttpRequest) -> bool:
    """Return whether this request's form was turned away."""
    return hasattr(request, "turned_away")


def has_unsent_form(request: HttpRequest) -> bool:
    """Return whether a form of this session was turned away, and has not been offered again yet."""
    return _SESSION_KEY in request.session


def take_unsent_form(request: HttpRequest) -> Retry | None:
    """Forget the form that was turned away. Return it, if it was kept with its values."""
    kept_form = request.session.pop(_SESSION_KEY)
    if kept_form is None:
        return None
    return Retry(**kept_form)
