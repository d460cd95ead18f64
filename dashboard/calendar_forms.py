"""The queries of the calendar's two pages."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms

from dashboard.phone_outlook import Phone
from packs.base.findings import Finding, Refusal
from packs.engine.profile import Profile
from packs.wire.app_versions import read_app_version
from packs.wire.audience import Audience
from packs.wire.errors import BadAudience
from packs.wire.offers import Device
from packs.wire.regions import check_region

_YEARS = range(2000, 3000)


def _check_year(day: date) -> None:
    if day.year not in _YEARS:
        raise forms.ValidationError(f"Choose a year from {_YEARS[0]} to {_YEARS[-1]}.")


def _check_app_version(text: str) -> None:
    if read_app_version(text) is None:
        raise forms.ValidationError("Give one app's version, such as 2.3.1, and not a range.")


class Dates(forms.Form):
    """The month to show, or one day of it."""

    month = forms.DateField(required=False, input_formats=["%Y-%m"], validators=[_check_year])
    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"], validators=[_check_year])


class PhoneAtTime(forms.Form):
    """A phone, a time in the person's own zone, and part of an item's name."""

    at = forms.DateTimeField(label="Time", required=False, validators=[_check_year])
    platform = forms.CharField(required=False, max_length=64)
    api = forms.IntegerField(label="Engine API", required=False, min_value=1)
    region = forms.CharField(required=False, max_length=16)
    app_version = forms.CharField(required=False, max_length=64, validators=[_check_app_version])
    tags = forms.CharField(required=False, max_length=2000)
    device = forms.CharField(label="Device id", required=False, max_length=200)
    old_app = forms.BooleanField(required=False)
    item = forms.CharField(required=False, max_length=80)


def read_phone(values: Mapping[str, Any], profile: Profile) -> Phone:
    """Return the phone that a `PhoneAtTime` describes. Raises `Refusal`, which names a value that no phone has."""
    platform = values["platform"] or profile.platforms[0]
    region = values["region"].upper()
    tags = values["tags"].replace(",", " ").split()
    try:
        Audience.parse(known_platforms=profile.platforms, platforms=[platform], tags=tags)
        if region:
            check_region(region)
    except BadAudience as error:
        raise Refusal(Finding(rule="bad-request", found=error.found, hint=error.hint)) from None
    device = Device(
        id=values["device"] or None,
        platform=platform,
        api=values["api"] or profile.api,
        region=region or None,
        app_version=values["app_version"] or None,
        tags=tags,
    )
    return Phone(device=device, is_version_1_0=values["old_app"])
