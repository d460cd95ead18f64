"""A person's second factor: one authenticator app, and recovery codes that each work once."""

import math

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from dashboard import recovery_codes
from packs.base.findings import Finding, Refusal
from registry.access.sessions import end_sessions
from registry.audit import record_event
from registry.errors import Conflict, TooMany
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Action, Principal, require

_RECOVERY_CODE_COUNT = 10
_APP_CODE_LENGTH = 6


def is_set_up(person: Person) -> bool:
    """Return whether the person has an authenticator app."""
    return bool(TOTPDevice.objects.filter(user=person, confirmed=True).exists())


def is_verified(request: HttpRequest) -> bool:
    """Return whether this session has given a correct code. django-otp's middleware sets `otp_device`."""
    return getattr(request.user, "otp_device", None) is not None


def enrolled_person_ids() -> set[int]:
    """Return the ids of the people who have a second factor."""
    return set(TOTPDevice.objects.filter(confirmed=True).values_list("user_id", flat=True))


def count_recovery_codes(person: Person) -> int:
    """Return how many unused recovery codes the person has."""
    return int(StaticToken.objects.filter(device__user=person).count())


def enrol_app(principal: Principal, person: Person, key: str, code: str) -> tuple[Device, list[str]]:
    """Make the app that holds `key` the person's second factor, if `code` came from that app.

    Return the new device, and the recovery codes, which are shown only once.
    """
    with release_lock():
        if is_set_up(person):
            hint = "To move to another app, remove the second factor on your account's page first."
            raise Conflict(Finding(rule="bad-code", found="You already have a second factor", hint=hint))
        device = TOTPDevice.objects.create(user=person, name="app", key=key)
        if not device.verify_token(_normalise_code(code)):
            raise _wrong_code_refusal()
        record_event(principal, "second-factor-added", "set up a second factor")
        return device, _replace_recovery_codes(person)


def verify_code(person: Person, code: str) -> Device:
    """Return the device that accepts this app code or recovery code. Raise `Refusal` if none does.

    Each wrong code doubles the time that the person must wait before the next try.
    """
    code = _normalise_code(code)
    device_model = TOTPDevice if len(code) == _APP_CODE_LENGTH else StaticDevice
    with transaction.atomic():
        device = device_model.objects.select_for_update().filter(user=person, confirmed=True).first()
        if device:
            _refuse_if_too_soon(device)
            if device_model is StaticDevice:
                code = recovery_codes.stored_form(device, code)
            if device.verify_token(code):
                if device_model is StaticDevice:
                    _record_recovery_code_use(person)
                return device
    # This is outside the transaction, which must commit for the failure to be counted.
    raise _wrong_code_refusal()


def renew_recovery_codes(principal: Principal, person: Person) -> list[str]:
    """Replace all the person's recovery codes, and return the new ones."""
    with release_lock():
        if not is_set_up(person):
            hint = "Set one up first."
            raise Conflict(Finding(rule="bad-code", found="You have no second factor", hint=hint))
        record_event(principal, "recovery-codes-renewed", "made new recovery codes")
        return _replace_recovery_codes(person)


def remove(principal: Principal, person: Person) -> None:
    """Remove the person's app and recovery codes.

    Anyone may remove their own. An admin may remove those of another person, who has lost both. That signs
    the person out, because the lost phone may hold a session, which could then set up a second factor of its own.
    """
    if principal.person != person:
        require(principal, Action.ADMINISTER)
    with release_lock():
        StaticDevice.objects.filter(user=person).delete()
        apps_removed, _ = TOTPDevice.objects.filter(user=person).delete()
        if principal.person != person:
            end_sessions(person)
        if apps_removed:
            record_event(principal, "second-factor-removed", f"removed the second factor of {person}")


def _replace_recovery_codes(person: Person) -> list[str]:
    """Store new recovery codes in place of the old ones. Return them with a hyphen, for easier reading."""
    device, _ = StaticDevice.objects.get_or_create(user=person, name="recovery")
    device.token_set.all().delete()
    codes = [StaticToken.random_token() for _ in range(_RECOVERY_CODE_COUNT)]
    for code in codes:
        device.token_set.create(token=recovery_codes.hash_code(device, code))
    return [f"{code[:4]}-{code[4:]}" for code in codes]


def _record_recovery_code_use(person: Person) -> None:
    """Write to the audit log that the person has signed in without their app."""
    summary = f"signed in with a recovery code, and has {count_recovery_codes(person)} left"
    record_event(Principal.of_person(person), "recovery-code-used", summary)


def _refuse_if_too_soon(device: Device) -> None:
    """Raise `TooMany` if the wait after the last wrong code has not ended."""
    is_allowed, details = device.verify_is_allowed()
    if is_allowed:
        return
    wait = details["locked_until"] - timezone.now()
    seconds = max(1, math.ceil(wait.total_seconds()))
    hint = f"Wait {seconds} s, then try again."
    raise TooMany(Finding(rule="bad-code", found="The last code was wrong", hint=hint))


def _normalise_code(code: str) -> str:
    """Return a typed code in lower case, without spaces or hyphens."""
    return "".join(code.split()).replace("-", "").lower()


def _wrong_code_refusal() -> Refusal:
    hint = "Type the newest code that your app shows, and check that your phone's clock is right."
    return Refusal(Finding(rule="bad-code", found="That code is wrong or already used", hint=hint))
