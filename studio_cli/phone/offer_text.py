"""Says in words what a phone does with an offer."""

from collections.abc import Sequence
from datetime import UTC, datetime

from packs.wire.audience import EVERYONE
from packs.wire.offers import Device, Offer, Skip, bucket, is_in_share, unmet_facets


def format_time(seconds: int) -> str:
    """Return a time in Unix seconds as text, such as `2027-10-31 18:00 UTC`."""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def iso_time(seconds: int | None) -> str | None:
    """Return a time in Unix seconds as results give it, such as `2027-10-31T18:00:00Z`. None stays None."""
    if seconds is None:
        return None
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def revision_after(until: int, usable: Sequence[Offer]) -> int | None:
    """Return the revision that a phone with these usable offers has after an end, or None if it loses the item."""
    for offer in usable:
        if offer.until is None or offer.until > until:
            return offer.revision
    return None


def explain_end(until: int, usable: Sequence[Offer]) -> str:
    """Say when the offer that a phone takes ends, and which of its usable offers is left then."""
    end = f"That ends at {format_time(until)}."
    revision = revision_after(until, usable)
    if revision is None:
        return f"{end} As the list stands, it then loses the item."
    return f"{end} As the list stands, it then gets r{revision}."


def explain_offer(offer: Offer, phone: Device, skip: Skip | None, *, is_taken: bool) -> str:
    """Say why the phone takes an offer, keeps it as a fallback, or skips it."""
    if skip is None:
        return _explain_usable_offer(offer, phone, is_taken=is_taken)
    if skip is Skip.OUTSIDE_AUDIENCE:
        return _explain_audience(offer, phone)
    if skip is Skip.NOT_STARTED:
        return _explain_preload(offer, phone)
    reasons = {
        Skip.UNKNOWN_NEED: "it has a need that this phone does not know",
        Skip.NEEDS_NEWER_APP: f"it needs api {offer.needs['api']}, and the app has {phone.api}",
        Skip.NOT_ON_PLATFORM: f"it, or a pack that it pins, has no files for {phone.platform}",
        Skip.KILLED: "it, or a pack that it pins, was killed",
        Skip.ON_HOLD: "the rollout is held: only a phone that has it, or a 1.0 app, plays it",
        Skip.OUTSIDE_SHARE: f"not yet: {_describe_rollout(offer, phone)}",
    }
    if offer.is_limited:
        reasons[Skip.OUTSIDE_SHARE] = f"outside the share: {_describe_rollout(offer, phone)}"
    if offer.audience != EVERYONE:
        reasons[Skip.ON_HOLD] = "the rollout is held: only a phone that has it plays it"
    return reasons[skip]


def _explain_usable_offer(offer: Offer, phone: Device, *, is_taken: bool) -> str:
    text = "taken" if is_taken else "a fallback"
    if offer.share is None or offer.is_limited:
        text += f", offered to {_describe_audience(offer)}"
    if offer.until is not None:
        text += f" until {format_time(offer.until)}"
    if offer.share is not None:
        text += f": {_describe_rollout(offer, phone)}"
    return text


def _describe_audience(offer: Offer) -> str:
    return (offer.audience or EVERYONE).describe()


def _describe_rollout(offer: Offer, phone: Device) -> str:
    phone_bucket = bucket(offer.salt, phone.id or "")
    return f"its bucket is {phone_bucket}, and the rollout includes those under {offer.share}"


def _explain_audience(offer: Offer, phone: Device) -> str:
    """Say who the offer is for, and what keeps this phone out."""
    told = {
        "platform": phone.platform,
        "region": phone.region,
        "app version": phone.app_version,
        "tag": ", ".join(phone.tags),
    }
    causes = []
    for facet in unmet_facets(phone, offer.audience or EVERYONE):
        if told[facet]:
            causes.append(f"has {facet} {told[facet]}")
        else:
            causes.append(f"was told no {facet} (--{facet.replace(' ', '-')})")
    return f"it is for {_describe_audience(offer)}, and this phone {' and '.join(causes)}"


def _explain_preload(offer: Offer, phone: Device) -> str:
    text = f"a preload, which no phone plays before its start at {format_time(offer.preload_start or 0)}"
    if offer.until is not None:
        text += f". It ends at {format_time(offer.until)}"
    if is_in_share(offer, phone):
        return f"{text}. This phone may fetch it in the background"
    return f"{text}. This phone does not fetch it: {_describe_rollout(offer, phone)}"
