"""Pulls packs back: withdraws their offers, and the offers that depend on them.

Unlike a killed pack, a pack that was pulled back may be released again.
"""

from packs.base.findings import Finding
from packs.wire.channels import INCLUDED_CHANNELS, Channel
from registry.audit import record_event, with_reason
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Event, Item, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, apply_withdrawals, find_losses
from registry.releases.guards import clean_text, known_channel, reload_in_state, with_last_event
from registry.releases.offers import standing_offers
from registry.webhooks import notify


def pull_back_release(principal: Principal, release: Release, reason: str = "") -> list[Loss]:
    """Pull a whole release back from live, and return what was withdrawn. One that has not started is cancelled."""
    require(principal, Action.PULL_BACK_LIVE)
    reason = clean_text(reason, "reason")
    with release_lock():
        losses = preview_release_pull_back(release)
        apply_withdrawals(principal, losses, reason=reason)
        summary = _audit_summary(f"“{release}”", "live", losses, reason)
        event = record_event(principal, "pulled-back", summary, channel="live", release=release.id)
        notify(event)
    return losses


def preview_release_pull_back(release: Release) -> list[Loss]:
    """Return what `pull_back_release` would withdraw. Raises `Conflict` if the release is not on live."""
    release = reload_in_state(release, "pull back", *Release.ACTIVE)
    return find_losses(release.offers.filter(state__in=Offer.ACTIVE))


def pull_back(principal: Principal, revision: Revision, channel: str, reason: str = "") -> list[Loss]:
    """Pull one pack back from one channel, and return what was withdrawn. The rest of its release goes on."""
    item = revision.item.name
    require(principal, _pull_back_action(channel), item)
    reason = clean_text(reason, "reason")
    with release_lock():
        losses = preview_pull_back(revision, channel)
        apply_withdrawals(principal, losses, reason=reason)
        summary = _audit_summary(str(revision), channel, losses, reason)
        event = record_event(
            principal, "pulled-back", summary, item=item, pack=revision.hash, channel=channel
        )
        notify(event)
    return losses


def preview_pull_back(revision: Revision, channel: str) -> list[Loss]:
    """Return what `pull_back` would withdraw. Raises `Conflict` if the pack has no offer on the channel."""
    channel = known_channel(channel)
    targets = list(revision.offers.filter(channel=channel).exclude(state=Offer.State.WITHDRAWN))
    if not targets:
        raise _not_offered_error(revision.item, channel, revision)
    return find_losses(targets)


def pull_back_item(principal: Principal, item: Item, channel: str, reason: str = "") -> list[Loss]:
    """Pull back the item's most recently released pack on the channel, and return what was withdrawn."""
    require(principal, _pull_back_action(channel), item.name)
    with release_lock():
        newest = standing_offers([item.id], [channel]).select_related("revision__item").last()
        if newest is None:
            raise _not_offered_error(item, known_channel(channel))
        return pull_back(principal, newest.revision, channel, reason)


def pull_back_tag(principal: Principal, item: Item, channel: str, tag: str, reason: str = "") -> list[Loss]:
    """Pull back all the item's offers to testers that name this tag, and return what was withdrawn."""
    channel = known_channel(channel, ("internal", "test"))
    require(principal, Action.PULL_BACK, item.name)
    reason = clean_text(reason, "reason")
    with release_lock():
        tagged = list(standing_offers([item.id], [channel]).filter(limited=True))
        targets = [offer for offer in tagged if tag in offer.for_whom.tags]
        if not targets:
            tags = sorted({name for offer in tagged for name in offer.for_whom.tags})
            found = f"{item} has no offer on {channel} for the tag {tag[:80]!r}"
            allowed = ", ".join(tags) or None
            hint = "Name one of its tags, or leave out `--tag` to pull back its newest release."
            raise Conflict(Finding(rule="not-offered", found=found, allowed=allowed, hint=hint))
        losses = find_losses(targets)
        apply_withdrawals(principal, losses, reason=reason)
        summary = _audit_summary(f"{item} for the tag {tag}", channel, losses, reason)
        event = record_event(principal, "pulled-back", summary, item=item.name, channel=channel)
        notify(event)
    return losses


def _pull_back_action(channel: str) -> Action:
    """Return the action that a principal must be allowed in order to pull back from this channel."""
    if known_channel(channel) == "live":
        return Action.PULL_BACK_LIVE
    return Action.PULL_BACK


def _audit_summary(subject: str, channel: str, losses: list[Loss], reason: str) -> str:
    """Return the audit log's sentence for a pull-back, with the number of dependent packs that went too."""
    all_revisions = {loss.offer.revision_id for loss in losses}
    asked_revisions = {loss.offer.revision_id for loss in losses if loss.asked}
    dependent_count = len(all_revisions - asked_revisions)
    summary = f"pulled {subject} back from {channel}"
    if dependent_count:
        summary += f", and {dependent_count} that depended on it"
    return with_reason(summary, reason)


def _not_offered_error(item: Item, channel: Channel, revision: Revision | None = None) -> Conflict:
    """Return the refusal for an item, or one revision of it, that has no offer on the channel.

    If the channel's phones get it from another channel, the hint names that one.
    """
    subject = item.name
    inherited_offers = standing_offers([item.id], INCLUDED_CHANNELS[channel])
    withdrawals = Event.objects.filter(item=item.name, channel=channel, action__in=["withdrawn", "cascaded"])
    if revision:
        subject = str(revision)
        inherited_offers = inherited_offers.filter(revision=revision)
        withdrawals = withdrawals.filter(pack=revision.hash)

    inherited = inherited_offers.last()
    if inherited is None:
        hint = "There is nothing to pull back."
    elif inherited.channel == "live":
        hint = f"Phones on {channel} get it from live: an approver can pull it back from there."
    else:
        hint = f"Phones on {channel} get it from {inherited.channel}: pull it back from there."
    found = with_last_event(f"{subject} has no offer on {channel}", withdrawals)
    return Conflict(Finding(rule="not-offered", found=found, hint=hint))
