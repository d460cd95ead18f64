"""Signing in: first the password, and then a code if the person has a second factor."""

import django_otp
from django.contrib import messages
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django_otp.plugins.otp_static.models import StaticDevice

from dashboard import forms, second_factor
from packs.base.findings import Refusal
from registry.errors import http_status
from registry.models import Person

login = LoginView.as_view(template_name="dashboard/account/login.html", next_page="dashboard:home")
logout = LogoutView.as_view(next_page="dashboard:login")


@never_cache
def login_code(request: HttpRequest) -> HttpResponse:
    """Ask for a code from the person's second factor, and check it. Anyone who needs no code is sent on."""
    person = request.user
    if not isinstance(person, Person):
        return redirect(next_url(request))
    if second_factor.is_verified(request) or not second_factor.is_set_up(person):
        return redirect(next_url(request))
    if request.method != "POST":
        return render(request, "dashboard/account/code.html")
    try:
        code = forms.read(forms.Code, request)["code"]
        device = second_factor.verify_code(person, code)
    except Refusal as refusal:
        return render(
            request, "dashboard/account/code.html", {"refusal": refusal}, status=http_status(refusal)
        )
    mark_session_verified(request, device)
    if isinstance(device, StaticDevice):
        codes_left = second_factor.count_recovery_codes(person)
        messages.warning(request, f"That recovery code is now used up. You have {codes_left} left.")
    return redirect(next_url(request))


def mark_session_verified(request: HttpRequest, device: object) -> None:
    """Record that this session has given a correct code, and give the session a new cookie.

    The new cookie means that someone who saw the old one does not get in.
    """
    request.session.cycle_key()
    django_otp.login(request, device)


def next_url(request: HttpRequest) -> str:
    """Return the `?next=` address if it is a path on this site, or else the home page's address."""
    url = request.GET.get("next", "")
    if url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None):
        return url
    return reverse("dashboard:home")
