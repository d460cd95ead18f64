"""The channels that an author may change."""

from packs.base.findings import Finding, Refusal


def require_author_channel(channel: str, *, hint_for_live: str) -> None:
    """Raise a Refusal unless the channel is internal or test. No token may change live."""
    allowed = "internal, test"
    if channel == "live":
        found = "Only a person on the dashboard can change live"
        raise Refusal(Finding(rule="not-allowed", found=found, allowed=allowed, hint=hint_for_live))
    if channel not in ("internal", "test"):
        found = f"{channel!r} is not a channel"
        hint = "Give --channel internal or --channel test."
        raise Refusal(Finding(rule="usage", found=found, allowed=allowed, hint=hint))
