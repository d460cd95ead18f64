"""Describes a revision's status in words."""

from typing import Any

from packs.wire.audience import Audience


def describe_status(revision: dict[str, Any]) -> str:
    """Return the status of a revision from the API as a phrase, such as "rolling at 5% (on test)"."""
    text = _describe_stage(revision)
    limits = describe_limits(_find_source_of_status(revision))
    if limits:
        text += f", {limits}"
    decision = revision["kill"] or revision["release"] or {}
    if decision.get("reason"):
        text += f": {decision['reason']}"

    notes = []
    for channel in ("test", "internal"):
        offer = revision["channels"].get(channel, {})
        if channel != revision["status"] and offer.get("state") == "full":
            notes.append(f"on {channel} {describe_limits(offer)}".strip())
    if not revision["passed"]:
        notes.append("failed the gate")
    # A 1.0 registry does not send this key.
    if revision.get("picturesError"):
        notes.append(f"reviewers have no pictures of it: {revision['picturesError']}")
    if notes:
        text += f" ({', '.join(notes)})"
    return text


def describe_limits(release_or_offer: dict[str, Any]) -> str:
    """Return the audience and the end as a phrase, such as "for phones in DE until …", or "" if it has neither."""
    # A 1.0 registry sends neither key.
    phrases = []
    if release_or_offer.get("audience"):
        phrases.append(f"for {Audience.from_json(release_or_offer['audience']).describe()}")
    if release_or_offer.get("until"):
        phrases.append(f"until {release_or_offer['until']}")
    return " ".join(phrases)


def _find_source_of_status(revision: dict[str, Any]) -> Any:
    """Return the request or the offer that the revision's status is about, or {} if that is over."""
    status = revision["status"]
    if status == "waiting":
        return revision["release"]
    if status in ("scheduled", "rolling", "held"):
        return revision["channels"]["live"]
    return revision["channels"].get(status, {})


def format_share(share: int) -> str:
    """Return a rollout's share, which is in hundredths of a per cent, as a percentage."""
    return f"{share / 100:g}%"


def _describe_stage(revision: dict[str, Any]) -> str:
    """Return the status itself, with the share, the start time or the review page that goes with it."""
    status: str = revision["status"]
    if status == "withdrawn":
        return "pulled back"
    if status in ("rolling", "held"):
        return f"{status} at {format_share(revision['channels']['live']['share'])}"
    if status == "scheduled":
        return f"scheduled for {revision['release']['starts']}"
    if status == "waiting":
        return f"waiting for approval at {revision['release']['review_url']}"
    return status
