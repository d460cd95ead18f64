"""One's own password and second factor."""

from base64 import b32encode
from functools import partial

import segno
from django.contrib.auth import authenticate, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from dashboard import forms, second_factor
from dashboard.decorators import Visit, form_on, page, signed_in
from dashboard.views.sign_in import mark_verified, next_page
from packs.base.findings import Finding, Refusal
from registry.access import people
from registry.errors import status_of

# The key stays in the session until a code proves that an app holds it, so no other session can read it.
_PENDING_KEY = "pending_second_factor"


@page
def account(request: Visit) -> HttpResponse:
    context = {
        "roles": people.roles_in_words(request.person),
        "has_second_factor": second_factor.is_set_up(request.person),
        "codes_left": second_factor.recovery_codes_left(request.person),
    }
    return render(request, "dashboard/account/account.html", context)


@form_on(account)
def change_password(request: Visit) -> str:
    values = forms.read(forms.NewPassword, request)
    _require_password(request)
    if values["new_password"] != values["again"]:
        raise Refusal(Finding(rule="bad-request", found="The new passwords differ", hint="Type both again."))
    people.set_password(request.principal, request.person, values["new_password"])
    update_session_auth_hash(request, request.person)
    return "Your password is changed, and your other sessions are signed out."


@form_on(account)
def renew_codes(request: Visit) -> HttpResponse:
    _require_password(request)
    return _show_codes(request, second_factor.renew_recovery_codes(request.principal, request.person))


@form_on(account)
def remove_second_factor(request: Visit) -> str:
    _require_password(request)
    second_factor.remove(request.principal, request.person)
    return "Your second factor is removed."


@partial(signed_in, enrolling=True)
def enrol(request: Visit) -> HttpResponse:
    if second_factor.is_set_up(request.person):
        return redirect("dashboard:account")
    key = request.session.setdefault(_PENDING_KEY, default_key())
    if request.method != "POST":
        return _show_key(request, key)
    try:
        code = forms.read(forms.Code, request)["code"]
        device, codes = second_factor.confirm(request.principal, request.person, key, code)
    except Refusal as refusal:
        request.problem = refusal
        return _show_key(request, key, status=status_of(refusal))
    del request.session[_PENDING_KEY]
    mark_verified(request, device)
    return _show_codes(request, codes)


def _show_key(request: Visit, key: str, *, status: int = 200) -> HttpResponse:
    device = TOTPDevice(user=request.person, key=key)
    context = {
        "link": device.config_url,
        "secret": b32encode(device.bin_key).decode(),
        "qr": segno.make(device.config_url).svg_inline(
            omitsize=True, light="#fff", title="QR code of the key"
        ),
    }
    return render(request, "dashboard/account/enrol.html", context, status=status)


def _show_codes(request: Visit, codes: list[str]) -> HttpResponse:
    return render(
        request, "dashboard/account/recovery_codes.html", {"codes": codes, "next": next_page(request)}
    )


def _require_password(request: Visit) -> None:
    """Through `authenticate`, so that guesses here count towards the lock-out too."""
    password = forms.read(forms.Password, request)["password"]
    if authenticate(request, username=request.person.username, password=password) is None:
        raise Refusal(
            Finding(rule="bad-request", found="Your current password is wrong", hint="Type it again.")
        )
