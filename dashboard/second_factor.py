"""A person's second factor: one authenticator app, and recovery codes that each work once."""

import math

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from packs.base.findings import Finding, Refusal
from registry.audit import record
from registry.errors import Conflict, TooMany
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Action, Principal, require

RECOVERY_CODES = 10
_APP_DIGITS = 6


def is_set_up(person: Person) -> bool:
    return bool(TOTPDevice.objects.filter(user=person, confirmed=True).exists())


def is_verified(request: HttpRequest) -> bool:
    """Whether this session has given a code. django-otp's middleware sets the attribute."""
    return getattr(request.user, "otp_device", None) is not None


def people_with_one() -> set[int]:
    return set(TOTPDevice.objects.filter(confirmed=True).values_list("user_id", flat=True))


def recovery_codes_left(person: Person) -> int:
    return int(StaticToken.objects.filter(device__user=person).count())


def confirm(principal: Principal, person: Person, key: str, code: str) -> tuple[Device, list[str]]:
    """Finish setting up the app that holds `key`. Gives the device, and the recovery codes to show once."""
    with release_lock():
        if is_set_up(person):
            hint = "To move to another app, remove the second factor on your account's page first."
            raise Conflict(Finding(rule="bad-code", found="You already have a second factor", hint=hint))
        device = TOTPDevice.objects.create(user=person, name="app", key=key)
        if not device.verify_token(_tidy(code)):
            raise _wrong_code()
        record(principal, "second-factor-added", "set up a second factor")
        return device, _replace_recovery_codes(person)


def verify(person: Person, code: str) -> Device:
    """Each wrong code doubles the wait before the next one is looked at."""
    code = _tidy(code)
    kind = TOTPDevice if len(code) == _APP_DIGITS else StaticDevice
    with transaction.atomic():
        device = kind.objects.select_for_update().filter(user=person, confirmed=True).first()
        if device:
            _require_waited(device)
            if device.verify_token(code):
                return device
    # Outside the transaction, which must commit for the failure to count.
    raise _wrong_code()


def renew_recovery_codes(principal: Principal, person: Person) -> list[str]:
    with release_lock():
        if not is_set_up(person):
            raise Conflict(
                Finding(rule="bad-code", found="You have no second factor", hint="Set one up first.")
            )
        record(principal, "recovery-codes-renewed", "made new recovery codes")
        return _replace_recovery_codes(person)


def remove(principal: Principal, person: Person) -> None:
    """Anyone may remove their own, and an admin that of a person who has lost both app and codes."""
    if principal.person != person:
        require(principal, Action.ADMINISTER)
    with release_lock():
        StaticDevice.objects.filter(user=person).delete()
        if TOTPDevice.objects.filter(user=person).delete()[0]:
            record(principal, "second-factor-removed", f"removed the second factor of {person}")


def _replace_recovery_codes(person: Person) -> list[str]:
    device, _ = StaticDevice.objects.get_or_create(user=person, name="recovery")
    device.token_set.all().delete()
    codes = [StaticToken.random_token() for _ in range(RECOVERY_CODES)]
    StaticToken.objects.bulk_create(StaticToken(device=device, token=code) for code in codes)
    return [f"{code[:4]}-{code[4:]}" for code in codes]


def _require_waited(device: Device) -> None:
    allowed, why = device.verify_is_allowed()
    if not allowed:
        seconds = max(1, math.ceil((why["locked_until"] - timezone.now()).total_seconds()))
        hint = f"Wait {seconds} s, then try again."
        raise TooMany(Finding(rule="bad-code", found="The last code was wrong", hint=hint))


def _tidy(code: str) -> str:
    return "".join(code.split()).replace("-", "").lower()


def _wrong_code() -> Refusal:
    hint = "Type the newest code that your app shows, and check that your phone's clock is right."
    return Refusal(Finding(rule="bad-code", found="That code is wrong or already used", hint=hint))
