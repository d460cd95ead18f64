"""Pull-back: withdrawing offers, and those that depend on them. A pack that was pulled back may return.

Each `preview_` function says what its rule would do, and refuses as it would.
"""

from typing import NoReturn

from packs.base.findings import Finding
from packs.wire.channels import INCLUDES, Channel
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Event, Item, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, losses, withdraw
from registry.releases.guards import known_channel, plain_text, reread
from registry.releases.offers import standing
from registry.webhooks import notify


def pull_back_release(principal: Principal, release: Release, reason: str = "") -> list[Loss]:
    """From live. A release that has not started is cancelled."""
    require(principal, Action.PULL_BACK_LIVE)
    reason = plain_text(reason, "reason")
    with release_lock():
        going = preview_release_pull_back(release)
        withdraw(principal, going, action="withdrawn", reason=reason)
        summary = _summary(f"“{release}”", "live", going, reason)
        notify(record(principal, "pulled-back", summary, channel="live", release=release.id))
    return going


def preview_release_pull_back(release: Release) -> list[Loss]:
    release = reread(release, "pull back", *Release.ACTIVE)
    return losses(release.offers.filter(state__in=Offer.ACTIVE))


def pull_back(principal: Principal, revision: Revision, channel: str, reason: str = "") -> list[Loss]:
    """One pack from one channel. The rest of its release goes on."""
    item = revision.item.name
    require(principal, _action(channel), item)
    reason = plain_text(reason, "reason")
    with release_lock():
        going = preview_pull_back(revision, channel)
        withdraw(principal, going, action="withdrawn", reason=reason)
        summary = _summary(str(revision), channel, going, reason)
        notify(record(principal, "pulled-back", summary, item=item, pack=revision.hash, channel=channel))
    return going


def preview_pull_back(revision: Revision, channel: str) -> list[Loss]:
    channel = known_channel(channel)
    targets = list(revision.offers.filter(channel=channel).exclude(state=Offer.State.WITHDRAWN))
    if not targets:
        _refuse_absent(str(revision), revision.item, channel, revision)
    return losses(targets)


def pull_back_item(principal: Principal, item: Item, channel: str, reason: str = "") -> list[Loss]:
    """The item's newest release on that channel."""
    require(principal, _action(channel), item.name)
    with release_lock():
        newest = standing([item.id], [channel]).select_related("revision__item").last()
        if newest is None:
            _refuse_absent(item.name, item, known_channel(channel))
        return pull_back(principal, newest.revision, channel, reason)


def _action(channel: str) -> Action:
    return Action.PULL_BACK_LIVE if known_channel(channel) == "live" else Action.PULL_BACK


def _summary(what: str, channel: str, going: list[Loss], reason: str) -> str:
    others = len({loss.offer.revision_id for loss in going} - {x.offer.revision_id for x in going if x.asked})
    along = f", and {others} that depended on it" if others else ""
    return f"pulled {what} back from {channel}{along}" + (f": {reason}" if reason else "")


def _refuse_absent(what: str, item: Item, channel: Channel, revision: Revision | None = None) -> NoReturn:
    above = standing([item.id], INCLUDES[channel])
    events = Event.objects.filter(item=item.name, channel=channel, action__in=["withdrawn", "cascaded"])
    if revision:
        above, events = above.filter(revision=revision), events.filter(pack=revision.hash)
    hint = "There is nothing to pull back."
    if source := above.last():
        who = (
            "an approver can pull it back from there"
            if source.channel == "live"
            else "pull it back from there"
        )
        hint = f"Phones on {channel} get it from {source.channel}: {who}."
    last = events.first()
    found = f"{what} has no offer on {channel}" + (f" ({last})" if last else "")
    raise Conflict(Finding(rule="not-offered", found=found, hint=hint))
