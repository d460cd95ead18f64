"""Makes a form that is sent twice take effect once, and answer as it did the first time.

Each drawing of a form has a random `form_id`. A request with the same id, address and values is a copy: a second
tap, or a reload. Copies wait for each other. A copy gets the first answer, cookies included, if all of these hold:

1. It arrives within `REPEAT_FOR` of that answer. A refusal is repeated only to a copy that was already waiting.
2. It comes from the same browser.
3. The session that the answer left is still signed in.
4. Nobody has undone the action since.

Any other copy of a form that was carried out is refused. A form without an id, as from a script, is never a copy.

The middleware stands outside the session and CSRF middleware. Signing in replaces both cookies, so they would
turn a second tap away.
"""

import hashlib
import json
import logging
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import cast

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils import timezone

from dashboard.kept_answers import Answer, FormKey
from dashboard.middleware import Handler
from dashboard.unsent_forms import was_turned_away
from packs.base.findings import Finding, Problem
from registry.errors import Conflict
from registry.locks import job_lock
from registry.models import SentForm

logger = logging.getLogger(__name__)

FORM_ID_FIELD = "form_id"
# This covers a reload on a slow network, and is short enough for a page that shows a secret.
REPEAT_FOR = timedelta(minutes=5)
# Forms share 256 locks, because the embedded registry keeps a file for each.
_LOCK_NAME_DIGITS = 2


class _CopyRequest(HttpRequest):
    """A copy of a form that was carried out, whose answer cannot be repeated."""

    carried_out_at: datetime


def answer_forms_once(get_response: Handler) -> Handler:
    """Answer each copy of a dashboard form as the first was answered."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_form_with_id(request):
            return get_response(request)
        arrived = timezone.now()
        key = FormKey(request)
        with job_lock(f"form-{key.digest[:_LOCK_NAME_DIGITS]}"):
            first = SentForm.objects.filter(digest=key.digest).first()
            if first and first.sealed_answer and arrived < first.repeat_until:
                answer = key.unseal(first.sealed_answer)
                if _may_repeat(answer, request):
                    return answer.to_response()
            if first and first.carried_out:
                cast(_CopyRequest, request).carried_out_at = first.answered
                return get_response(request)
            response = get_response(request)
            _keep_answer(key, request, response)
            return response

    return middleware


def refuse_copy(request: HttpRequest) -> None:
    """Raise `Conflict` if this form has been carried out before."""
    if not hasattr(request, "carried_out_at"):
        return
    found = f"This form was sent before, and carried out at {request.carried_out_at:%H:%M} UTC"
    hint = "The page shows how things stand. To do it again, use the form below."
    raise Conflict(Finding(rule="form-sent-before", found=found, hint=hint))


def _is_form_with_id(request: HttpRequest) -> bool:
    """Return whether the request posts a form with an id to one of the dashboard's routes."""
    if request.method != "POST":
        return False
    try:
        route = resolve(request.path_info)
    except Resolver404:
        return False
    return route.namespace == "dashboard" and bool(request.POST.get(FORM_ID_FIELD))


def _may_repeat(answer: Answer, request: HttpRequest) -> bool:
    """Return whether the answer is this browser's, its session is still signed in, and it is still true."""
    if not answer.is_for_browser_of(request):
        return False
    session_key = answer.cookies_after[settings.SESSION_COOKIE_NAME]
    if session_key and not _is_signed_in(session_key):
        return False
    return answer.outcome == _hash_outcome(request)


def _is_signed_in(session_key: str) -> bool:
    """Return whether a request with this session would come from a signed-in person."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    return auth.get_user(request).is_authenticated


def _hash_outcome(request: HttpRequest) -> str:
    """Return a hash of the facts that the form is bound to, as they stand. See `decorators.form_on`."""
    route = resolve(request.path_info)
    read_facts = getattr(route.func, "shows", None)
    if read_facts is None:
        return ""
    try:
        facts = read_facts(request, **route.kwargs)
    except Problem as problem:
        # The action is not possible, which is the usual case once it is done.
        facts = [finding.rule for finding in problem.findings]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _keep_answer(key: FormKey, request: HttpRequest, response: HttpResponse) -> None:
    """Store the answer to a form that was carried out, or that had wrong input.

    Wrong input is included so that two taps on one wrong password or code count as one guess.
    """
    if response.status_code > HTTPStatus.BAD_REQUEST or was_turned_away(request):
        return
    is_signed_in = hasattr(request, "user") and request.user.is_authenticated
    carried_out = is_signed_in and response.status_code < HTTPStatus.BAD_REQUEST
    now = timezone.now()
    repeat_until = now
    if carried_out:
        repeat_until += REPEAT_FOR
    try:
        answer = Answer.of(request, response, _hash_outcome(request))
        values = {
            "answered": now,
            "carried_out": carried_out,
            "sealed_answer": key.seal(answer),
            "repeat_until": repeat_until,
        }
        SentForm.objects.update_or_create(digest=key.digest, defaults=values)
    except DatabaseError:
        # The action has been committed, so the person must hear that it worked.
        logger.exception("The answer to a form could not be kept")
