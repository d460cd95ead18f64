"""The account page, where people manage their own password, time zone and second factor."""

from base64 import b32encode
from functools import partial

import segno
from django.contrib import messages
from django.contrib.auth import authenticate, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from dashboard import facts, forms, second_factor
from dashboard.decorators import SignedInRequest, form_on, page, signed_in
from dashboard.stale_forms import require_as_shown
from dashboard.time_zones import zone_names
from dashboard.views.sign_in import mark_session_verified, next_url
from packs.base.findings import Finding, Refusal
from registry.access import people
from registry.errors import http_status
from registry.locks import release_lock

# A new key stays in the session until a code proves that an app holds it. No other session can read it there.
_PENDING_KEY = "pending_second_factor"


@page
def account(request: SignedInRequest) -> HttpResponse:
    """Show the person's own roles, time zone and second factor."""
    context = {
        "roles": people.roles_in_words(request.person),
        "has_second_factor": second_factor.is_set_up(request.person),
        "codes_left": second_factor.count_recovery_codes(request.person),
        "zones": zone_names(),
    }
    return render(request, "dashboard/account/account.html", context)


@form_on(account)
def set_time_zone(request: SignedInRequest) -> str:
    """Save the zone that the person wants to see beside UTC."""
    zone = forms.read(forms.TimeZone, request)["time_zone"]
    request.person.time_zone = zone
    request.person.save(update_fields=["time_zone"])
    if not zone:
        return "Pages now show times in UTC alone."
    return f"Pages now show times in {zone} beside UTC."


@form_on(account)
def change_password(request: SignedInRequest) -> str:
    """Change the person's own password. This session stays signed in, and their other sessions end."""
    values = forms.read(forms.NewPassword, request)
    _require_current_password(request)
    if values["new_password"] != values["again"]:
        raise Refusal(Finding(rule="bad-request", found="The new passwords differ", hint="Type both again."))
    people.set_password(request.principal, request.person, values["new_password"])
    update_session_auth_hash(request, request.person)
    return "Your password is changed, and your other sessions are signed out."


@form_on(account)
def renew_codes(request: SignedInRequest) -> HttpResponse:
    """Replace the person's recovery codes, and show the new ones."""
    _require_current_password(request)
    with release_lock():
        require_as_shown(request, facts.of_second_factor(request.person))
        codes = second_factor.renew_recovery_codes(request.principal, request.person)
    return _recovery_codes_page(request, codes)


@form_on(account)
def remove_second_factor(request: SignedInRequest) -> str:
    """Remove the person's own second factor."""
    _require_current_password(request)
    with release_lock():
        require_as_shown(request, facts.of_second_factor(request.person))
        second_factor.remove(request.principal, request.person)
    return "Your second factor is removed."


@partial(signed_in, enrolling=True)
def enrol(request: SignedInRequest) -> HttpResponse:
    """Set up a second factor: a GET shows a key for the app, and a POST checks the app's first code."""
    if second_factor.is_set_up(request.person):
        if request.method == "POST":
            messages.warning(
                request, "You have a second factor already. If you lack its recovery codes, make new ones."
            )
        return redirect("dashboard:account")
    key = request.session.setdefault(_PENDING_KEY, default_key())
    if request.method != "POST":
        return _enrolment_page(request, key)
    try:
        code = forms.read(forms.Code, request)["code"]
        device, recovery_codes = second_factor.enrol_app(request.principal, request.person, key, code)
    except Refusal as refusal:
        request.problem = refusal
        return _enrolment_page(request, key, status=http_status(refusal))
    del request.session[_PENDING_KEY]
    mark_session_verified(request, device)
    return _recovery_codes_page(request, recovery_codes)


def _enrolment_page(request: SignedInRequest, key: str, *, status: int = 200) -> HttpResponse:
    """Show the key for an authenticator app as a link, as text and as a QR code."""
    device = TOTPDevice(user=request.person, key=key)
    qr_code = segno.make(device.config_url)
    context = {
        "link": device.config_url,
        "secret": b32encode(device.bin_key).decode(),
        "qr": qr_code.svg_inline(omitsize=True, light="#fff", title="QR code of the key"),
    }
    return render(request, "dashboard/account/enrol.html", context, status=status)


def _recovery_codes_page(request: SignedInRequest, codes: list[str]) -> HttpResponse:
    context = {"codes": codes, "next": next_url(request)}
    return render(request, "dashboard/account/recovery_codes.html", context)


def _require_current_password(request: SignedInRequest) -> None:
    """Raise `Refusal` unless the form holds the person's password.

    The check goes through `authenticate`, so that wrong guesses here also count towards a lock-out.
    """
    password = forms.read(forms.Password, request)["password"]
    if authenticate(request, username=request.person.username, password=password) is None:
        found = "Your current password is wrong"
        raise Refusal(Finding(rule="bad-request", found=found, hint="Type it again."))
