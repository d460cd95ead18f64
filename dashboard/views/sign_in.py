"""Signing in: the password, then a code from those who have a second factor."""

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
from registry.errors import status_of
from registry.models import Person

login = LoginView.as_view(template_name="dashboard/account/login.html", next_page="dashboard:home")
logout = LogoutView.as_view(next_page="dashboard:login")


@never_cache
def login_code(request: HttpRequest) -> HttpResponse:
    person = request.user
    if (
        not isinstance(person, Person)
        or second_factor.is_verified(request)
        or not second_factor.is_set_up(person)
    ):
        return redirect(next_page(request))
    if request.method != "POST":
        return render(request, "dashboard/account/code.html")
    try:
        device = second_factor.verify(person, forms.read(forms.Code, request)["code"])
    except Refusal as refusal:
        return render(request, "dashboard/account/code.html", {"refusal": refusal}, status=status_of(refusal))
    mark_verified(request, device)
    if isinstance(device, StaticDevice):
        left = second_factor.recovery_codes_left(person)
        messages.warning(request, f"That recovery code is now used up. You have {left} left.")
    return redirect(next_page(request))


def mark_verified(request: HttpRequest, device: object) -> None:
    # Whoever saw the session's cookie before the code was given must not gain by it.
    request.session.cycle_key()
    django_otp.login(request, device)


def next_page(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else reverse("dashboard:home")
