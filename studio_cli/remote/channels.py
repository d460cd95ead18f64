"""The channels that an author may change."""

from packs.base.findings import Finding, Refusal


def require_authors_channel(channel: str, *, live: str) -> None:
    """`live` is what to do instead of naming live, which no token may change."""
    if channel == "live":
        found = "Only a person on the dashboard can change live"
        raise Refusal(Finding(rule="not-allowed", found=found, allowed="internal, test", hint=live))
    if channel not in ("internal", "test"):
        hint = "Give --channel internal or --channel test."
        raise Refusal(
            Finding(rule="usage", found=f"{channel!r} is not a channel", allowed="internal, test", hint=hint)
        )
