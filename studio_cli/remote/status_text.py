"""Where a revision stands, in words."""

from typing import Any


def standing(revision: dict[str, Any]) -> str:
    """`revision` is as the API gives it."""
    status, release, offers = revision["status"], revision["release"], revision["channels"]
    words: str = "pulled back" if status == "withdrawn" else status
    if status in ("rolling", "held"):
        words += f" at {offers['live']['share'] / 100:g}%"
    elif status == "scheduled":
        words += f" for {release['starts']}"
    elif status == "waiting":
        words += f" for approval at {release['review_url']}"
    if reason := (revision["kill"] or release or {}).get("reason"):
        words += f": {reason}"
    notes = [
        f"on {name}"
        for name in ("test", "internal")
        if name != status and offers.get(name, {}).get("state") == "full"
    ]
    notes += [] if revision["passed"] else ["failed the gate"]
    return f"{words} ({', '.join(notes)})" if notes else words
