"""Describes a revision's status in words."""

from typing import Any


def describe_status(revision: dict[str, Any]) -> str:
    """Return the status of a revision from the API as a phrase, such as "rolling at 5% (on test)"."""
    text = _describe_stage(revision)
    decision = revision["kill"] or revision["release"] or {}
    if decision.get("reason"):
        text += f": {decision['reason']}"

    notes = []
    for channel in ("test", "internal"):
        offer = revision["channels"].get(channel, {})
        if channel != revision["status"] and offer.get("state") == "full":
            notes.append(f"on {channel}")
    if not revision["passed"]:
        notes.append("failed the gate")
    # A 1.0 registry does not send this key.
    if revision.get("picturesError"):
        notes.append(f"reviewers have no pictures of it: {revision['picturesError']}")
    if notes:
        text += f" ({', '.join(notes)})"
    return text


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
