"""Each state's words and tone, so that it looks the same on every page."""

from django import template
from django.utils.html import format_html

from registry.models import Channel, Offer, Release
from registry.releases.load_reports import Verdict
from registry.releases.plans import percent
from registry.releases.revision_status import RevisionState, Status

register = template.Library()

# Offers share these names with releases.
_STATES: dict[str, tuple[str, str]] = {
    Release.State.WAITING: ("Waiting for review", "warn"),
    Release.State.REJECTED: ("Rejected", "plain"),
    Release.State.CLOSED: ("Closed", "plain"),
    Release.State.SCHEDULED: ("Scheduled", "info"),
    Release.State.ROLLING: ("Rolling out · {share}", "info"),
    Release.State.HELD: ("Held at {share}", "bad"),
    Release.State.FULL: ("Live", "good"),
    Release.State.SUPERSEDED: ("Superseded", "plain"),
    Release.State.WITHDRAWN: ("Pulled back", "plain"),
}
_STANDS: dict[str, tuple[str, str]] = _STATES | {
    RevisionState.KILLED: ("Killed", "bad"),
    RevisionState.LIVE: ("Live", "good"),
    RevisionState.REPLACED: ("Replaced", "plain"),
    RevisionState.TEST: ("On test", "plain"),
    RevisionState.INTERNAL: ("On internal", "plain"),
    RevisionState.UPLOADED: ("Uploaded", "plain"),
}
_VERDICT_TONES = {
    Verdict.NO_EVIDENCE: "plain",
    Verdict.UNCERTAIN: "warn",
    Verdict.HEALTHY: "good",
    Verdict.FAILING: "bad",
}


@register.filter
def state_badge(thing: Release | Offer) -> str:
    words, tone = _STANDS[RevisionState.KILLED] if getattr(thing, "killed", False) else _STATES[thing.state]
    return _badge(words.format(share=percent(thing.share)), tone)


@register.filter
def status_badge(status: Status) -> str:
    words, tone = _STANDS[status.stand]
    live = status.offers.get("live")
    return _badge(words.format(share=percent(live.share if live else 0)), tone)


@register.filter
def channel_badge(channel: Channel) -> str:
    if channel.is_published:
        return _badge("Published", "good")
    return (
        _badge("Not published", "bad")
        if channel.error or channel.reported_stuck
        else _badge("Publishing", "warn")
    )


@register.filter
def verdict_badge(verdict: Verdict) -> str:
    return _badge(verdict.value.capitalize(), _VERDICT_TONES[verdict])


def _badge(words: str, tone: str) -> str:
    return format_html('<span class="badge {}">{}</span>', tone, words)
