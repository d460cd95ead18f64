"""The badges that show a state, so that each state has the same words and colour on every page."""

from typing import NamedTuple

from django import template
from django.utils.html import format_html

from registry.models import Channel, Offer, Release
from registry.releases.load_reports import Verdict
from registry.releases.plans import format_share
from registry.releases.revision_status import RevisionState, Status

register = template.Library()


class _Badge(NamedTuple):
    """A badge's text, in which `{share}` stands for a rollout's share, and the CSS class that colours it."""

    text: str
    tone: str

    def to_html(self, share: int = 0) -> str:
        text = self.text.format(share=format_share(share))
        return format_html('<span class="badge {}">{}</span>', self.tone, text)


_KILLED_BADGE = _Badge("Killed", "bad")
_LIMITED_BADGE = _Badge("Live · limited", "good")
_REPLACED_BADGE = _Badge("Replaced", "plain")
# An offer's states have the same names as a release's.
_RELEASE_BADGES: dict[str, _Badge] = {
    Release.State.WAITING: _Badge("Waiting for review", "warn"),
    Release.State.REJECTED: _Badge("Rejected", "plain"),
    Release.State.CLOSED: _Badge("Closed", "plain"),
    Release.State.SCHEDULED: _Badge("Scheduled", "info"),
    Release.State.ROLLING: _Badge("Rolling out · {share}", "info"),
    Release.State.HELD: _Badge("Held at {share}", "bad"),
    Release.State.FULL: _Badge("Live", "good"),
    Release.State.SUPERSEDED: _Badge("Superseded", "plain"),
    Release.State.WITHDRAWN: _Badge("Pulled back", "plain"),
    Release.State.ENDED: _Badge("Ended", "plain"),
}
_REVISION_BADGES: dict[str, _Badge] = _RELEASE_BADGES | {
    RevisionState.KILLED: _KILLED_BADGE,
    RevisionState.LIVE: _Badge("Live", "good"),
    RevisionState.REPLACED: _REPLACED_BADGE,
    RevisionState.TEST: _Badge("On test", "plain"),
    RevisionState.INTERNAL: _Badge("On internal", "plain"),
    RevisionState.UPLOADED: _Badge("Uploaded", "plain"),
}
_VERDICT_TONES = {
    Verdict.NO_EVIDENCE: "plain",
    Verdict.UNCERTAIN: "warn",
    Verdict.HEALTHY: "good",
    Verdict.FAILING: "bad",
}


@register.filter
def state_badge(release_or_offer: Release | Offer) -> str:
    """Return the badge for the state of a release or an offer."""
    # Only the rows of some queries, such as `release_rows`, have these attributes.
    if getattr(release_or_offer, "killed", False):
        return _KILLED_BADGE.to_html()
    if release_or_offer.state == Offer.State.FULL and getattr(release_or_offer, "replaced", False):
        return _REPLACED_BADGE.to_html()
    if release_or_offer.state == Offer.State.FULL and release_or_offer.limited:
        return _LIMITED_BADGE.to_html()
    return _RELEASE_BADGES[release_or_offer.state].to_html(release_or_offer.share)


@register.filter
def status_badge(status: Status) -> str:
    """Return the badge for a revision's status."""
    badge = _REVISION_BADGES[status.state]
    live_offer = status.offers.get("live")
    if live_offer and live_offer.limited and status.state == RevisionState.LIVE:
        return _LIMITED_BADGE.to_html()
    if live_offer:
        return badge.to_html(live_offer.share)
    return badge.to_html()


@register.filter
def channel_badge(channel: Channel) -> str:
    """Return the badge that says whether the CDN has all of a channel's changes."""
    if channel.is_published:
        return _Badge("Published", "good").to_html()
    if channel.error or channel.reported_stuck:
        return _Badge("Not published", "bad").to_html()
    return _Badge("Publishing", "warn").to_html()


@register.filter
def verdict_badge(verdict: Verdict) -> str:
    """Return the badge for what the load reports say about a rollout."""
    return _Badge(verdict.value.capitalize(), _VERDICT_TONES[verdict]).to_html()
