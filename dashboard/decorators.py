"""The decorators that decide who may use a view. Every view has one, except the views for signing in."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from inspect import unwrap
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from dashboard import second_factor, unsent_forms
from dashboard.repeats import refuse_copy
from dashboard.stale_forms import Retry, StaleForm, is_bound, require_as_shown
from dashboard.views.errors import refusal_page
from packs.base.findings import Problem, Refusal
from registry.access.tokens import authenticate
from registry.errors import http_status
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Principal


class SignedInRequest(HttpRequest):
    """A request from a person who is signed in."""

    person: Person
    principal: Principal
    # Why the form that they have just sent changed nothing.
    problem: Problem
    # That form, ready to be sent again.
    retry: Retry
    # False while they must still set up a second factor.
    may_send_forms: bool


View = Callable[..., HttpResponse]
FormView = Callable[..., HttpResponse | str]
# Takes the request and the route's arguments, as a view does. It may not rely on a sign-in.
FactReader = Callable[..., list[str]]


def signed_in(view: View, *, enrolling: bool = False, again: str = "") -> View:
    """Let only a signed-in person use the view, and show any `Refusal` that it raises as an error page.

    With `enrolling`, also admit a person who has not yet set up the second factor that production requires.
    Anyone else is sent to sign in. If they had posted a form, they are told so: see `form_on` for `again`.
    """

    @wraps(view)
    def guarded_view(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        sign_in_route = _find_missing_sign_in_step(request, enrolling=enrolling)
        if sign_in_route:
            if request.method == "POST":
                unsent_forms.turn_away(request, _button_text(request, again))
            return redirect_to_login(request.get_full_path(), sign_in_route)
        request = cast(SignedInRequest, request)
        request.person = cast(Person, request.user)
        request.principal = Principal.of_person(request.person)
        request.may_send_forms = not enrolling
        with timezone.override(request.person.time_zone or None):
            try:
                response = view(request, **kwargs)
            except Refusal as refusal:
                response = refusal_page(request, refusal)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return guarded_view


def _find_missing_sign_in_step(request: HttpRequest, *, enrolling: bool) -> str | None:
    """Return the route of the sign-in step that the visitor must still complete, or None."""
    if not isinstance(request.user, Person):
        return "dashboard:login"
    if second_factor.is_verified(request):
        return None
    if second_factor.is_set_up(request.user):
        return "dashboard:login-code"
    if settings.PACKHOUSE_SECOND_FACTOR and not enrolling:
        return "dashboard:enrol"
    return None


def page(view: View) -> View:
    """Make the view a page that a signed-in person may read with GET or HEAD."""
    return require_safe(signed_in(view))


def form_on(
    page_view: View, *, shows: FactReader | None = None, again: str = ""
) -> Callable[[FormView], View]:
    """Make the view the handler of a form on a page. The form's address must be one step below the page's.

    The handler returns a sentence about what it did, which the page then shows, or a response of its own.
    If it raises a `Problem`, the page is drawn again from the current data. That page has an error status,
    the reason, and what the person had typed.

    `shows` reads the facts that the form's `{% form_fields FACTS %}` binds it to. The handler then runs only if
    they are as the page showed, and under the same release lock. `again` is the text of a button that sends the
    form again in one tap, if it was stale or the sign-in had ended. It may name fields, as in "Widen to {percent}%".
    """

    def decorate(handler: FormView) -> View:
        @wraps(handler)
        def submit(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
            page_path = posixpath.dirname(request.path.rstrip("/")) + "/"
            if request.method != "POST":
                return HttpResponseRedirect(page_path)
            try:
                result = _carry_out(handler, shows, request, kwargs)
            except Problem as problem:
                request.problem = problem
                if again and isinstance(problem, StaleForm):
                    request.retry = Retry.of(request, _button_text(request, again), problem.facts)
                # The page's own decorator would refuse a POST.
                response: HttpResponse = unwrap(page_view)(request, **kwargs)
                response.status_code = http_status(problem)
                return response
            if isinstance(result, HttpResponse):
                return result
            messages.success(request, result)
            return HttpResponseRedirect(page_path)

        view = signed_in(submit, again=again)
        # `dashboard.repeats` reads the facts too, to learn whether an action has been undone.
        view.__dict__["shows"] = shows
        return view

    return decorate


def _carry_out(
    handler: FormView, shows: FactReader | None, request: SignedInRequest, arguments: dict[str, Any]
) -> HttpResponse | str:
    """Call the handler, unless the form was carried out before or its page showed other facts."""
    refuse_copy(request)
    if shows is None or not is_bound(request):
        return handler(request, **arguments)
    with release_lock():
        require_as_shown(request, shows(request, **arguments))
        return handler(request, **arguments)


def _button_text(request: HttpRequest, pattern: str) -> str:
    """Fill the posted form's values into the text of its button."""
    return pattern.format_map(defaultdict(str, request.POST.items()))


def page_or_data(data_view: View) -> Callable[[View], View]:
    """Answer a browser with the decorated page, and answer a program with `data_view`.

    A program may bring a token in place of a session.
    """

    def decorate(page_view: View) -> View:
        def data_for_session(request: SignedInRequest) -> HttpResponse:
            return _answer_program(request, data_view)

        @require_safe
        @vary_on_headers("Accept", "Authorization")
        @wraps(page_view)
        def choose_view(request: HttpRequest) -> HttpResponse:
            scheme, _, token = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() == "bearer":
                return _answer_program(request, data_view, token.strip())
            if "text/html" in request.headers.get("Accept", ""):
                return signed_in(page_view)(request)
            return signed_in(data_for_session)(request)

        return choose_view

    return decorate


def _answer_program(request: HttpRequest, data_view: View, token: str | None = None) -> HttpResponse:
    """Check the token, if there is one, and call the view. A refusal is answered as JSON."""
    try:
        if token is not None:
            authenticate(token)
        response = data_view(request)
    except Refusal as refusal:
        errors = [finding.to_json() for finding in refusal.findings]
        response = JsonResponse({"errors": errors}, status=http_status(refusal))
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
    add_never_cache_headers(response)
    return response
