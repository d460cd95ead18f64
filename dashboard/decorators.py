"""Who gets into a view. Every view but those that sign a person in is wrapped in one of these."""

import posixpath
from collections.abc import Callable
from functools import wraps
from inspect import unwrap
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from dashboard import second_factor
from dashboard.views.errors import refused
from packs.base.findings import Problem, Refusal
from registry.access.tokens import authenticate
from registry.errors import status_of
from registry.models import Person
from registry.policy import Principal


class Visit(HttpRequest):
    """A request from a person who is signed in."""

    person: Person
    principal: Principal
    # Why the form that they have just sent changed nothing.
    problem: Problem


View = Callable[..., HttpResponse]
FormView = Callable[..., HttpResponse | str]


def signed_in(view: View, *, enrolling: bool = False) -> View:
    """`enrolling` admits a person who has yet to set up the second factor that production demands."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if detour := _detour(request, enrolling=enrolling):
            return redirect_to_login(request.get_full_path(), detour)
        visit = cast(Visit, request)
        visit.person = cast(Person, request.user)
        visit.principal = Principal.of_person(visit.person)
        try:
            response = view(visit, **kwargs)
        except Refusal as refusal:
            response = refused(request, refusal)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return guarded


def _detour(request: HttpRequest, *, enrolling: bool) -> str | None:
    if not isinstance(request.user, Person):
        return "dashboard:login"
    if second_factor.is_verified(request):
        return None
    if second_factor.is_set_up(request.user):
        return "dashboard:login-code"
    return "dashboard:enrol" if settings.PACKHOUSE_SECOND_FACTOR and not enrolling else None


def page(view: View) -> View:
    return require_safe(signed_in(view))


def form_on(its_page: View) -> Callable[[FormView], View]:
    """A form, which posts to an address one step below its page's.

    The view returns what it did, and the page shows that. After a refusal the page is drawn again as things
    now stand, with the reason, an error status and what the person had typed.
    """

    def decorate(view: FormView) -> View:
        @wraps(view)
        def submit(request: Visit, **kwargs: Any) -> HttpResponse:
            back = HttpResponseRedirect(posixpath.dirname(request.path.rstrip("/")) + "/")
            if request.method != "POST":
                return back
            try:
                done = view(request, **kwargs)
            except Problem as problem:
                request.problem = problem
                response: HttpResponse = unwrap(its_page)(request, **kwargs)
                response.status_code = status_of(problem)
                return response
            if isinstance(done, HttpResponse):
                return done
            messages.success(request, done)
            return back

        return signed_in(submit)

    return decorate


def page_or_data(data: View) -> Callable[[View], View]:
    """A page for a browser, and the view `data` for a program, which may bring a token instead of a session."""

    def decorate(view: View) -> View:
        @wraps(view)
        def negotiate(request: HttpRequest) -> HttpResponse:
            scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() == "bearer":
                return _for_program(request, data, secret.strip())
            if "text/html" in request.headers.get("Accept", ""):
                return signed_in(view)(request)
            return signed_in(lambda visit: _for_program(visit, data))(request)

        return require_safe(vary_on_headers("Accept", "Authorization")(negotiate))

    return decorate


def _for_program(request: HttpRequest, data: View, secret: str | None = None) -> HttpResponse:
    try:
        if secret is not None:
            authenticate(secret)
        response = data(request)
    except Refusal as refusal:
        errors = [finding.to_json() for finding in refusal.findings]
        response = JsonResponse({"errors": errors}, status=status_of(refusal))
        if response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
    add_never_cache_headers(response)
    return response
