"""Ends the freeze that follows a restored backup, by reconciling the database with the CDN.

An offer survives only if both the database and the CDN have it. An offer that only the CDN has lacks an
approval in this database. One that only the database has may have been pulled back since the backup.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from packs.base.findings import Finding
from packs.wire import offers as wire
from packs.wire.channels import CHANNELS, INCLUDED_CHANNELS, Channel
from packs.wire.dsse import Signed
from packs.wire.root import Root
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import CdnFile, Head, Kill, Offer, Recovery
from registry.policy import Action, Principal, require
from registry.publishing.files import publisher_lock
from registry.publishing.reach import Reach
from registry.publishing.read_cdn_heads import (
    find_missing_files,
    freeze_releases,
    inspect_cdn_heads,
    request_upload_again,
)
from registry.publishing.roots import newest_root
from registry.queries import catalogue, channel
from registry.releases.cascade import Loss, apply_withdrawals, find_losses
from registry.releases.kills import add_kills, apply_kill, find_kill_effects
from registry.releases.offer_order import listed_offers
from registry.releases.offers import group_by_item
from registry.storage import cdn_storage
from registry.storage.cloudflare import purge
from registry.storage.interface import Storage

_WITHDRAWAL_REASON = "the CDN did not offer it when the database was restored"

# The list that each channel has on the CDN.
CdnLists = Mapping[Channel, Sequence[wire.Entry]]
_ReachesByPack = Mapping[str, Sequence[Reach]]


@dataclass(frozen=True, slots=True, kw_only=True)
class CdnOnlyOffer:
    """An offer on the CDN that the database lacks, or has with a smaller share or tighter limits."""

    channel: str
    item: str
    offer: wire.Offer
    # How many of 10,000 phones keep it. At 0 it has to be published and approved again.
    share_kept: int
    # The database's earlier end, if the release was extended since the backup.
    until_kept: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Reconciliation:
    """Everything that reconciling changes."""

    recovery: Recovery
    # The kills that were learnt from the CDN.
    kills: Sequence[Kill]
    # The database's offers that are withdrawn. Those on live can be approved again.
    losses: Sequence[Loss]
    cdn_only_offers: Sequence[CdnOnlyOffer]
    # The kills that were learnt from a head that is declared a forgery.
    discarded_kills: Sequence[Kill] = ()


def declare_restored(principal: Principal) -> None:
    """Freeze releases because a backup was restored, even if the CDN is not ahead of the database.

    The backup may lack a change that was never published, and the CDN cannot show that.
    """
    require(principal, Action.ADMINISTER)
    with release_lock():
        head = channel("live").head
        # With no head, no phone has had anything that it could be wrongly given again.
        if head:
            freeze_releases(principal, head, "the database was restored from a backup")


def preview_reconcile() -> Reconciliation:
    """Return what `reconcile` would change. Raises `Conflict` if releases are not frozen."""
    # The publisher freezes releases at the first head that it adopts. Wait until it has the other channels' too.
    with publisher_lock():
        cdn_lists = _read_cdn_lists()
    return _compare_with_cdn(cdn_lists)


def reconcile(
    principal: Principal, *, forged: bool = False, confirm: Callable[[Reconciliation], None] | None = None
) -> Reconciliation:
    """End the freeze: keep the CDN's kills, and withdraw the offers that the CDN does not confirm.

    `forged` says that the CDN's head was made with a stolen key. The database is then right: all its offers
    stay, and the kills from that head are dropped.

    `confirm` is called with the result before it is committed. If it raises, the freeze goes on.
    """
    require(principal, Action.RECONCILE)
    storage = cdn_storage()
    if Recovery.pending():
        _delete_unknown_patches(storage)
    with publisher_lock():
        inspect_cdn_heads(storage)
        cdn_lists: CdnLists = {}
        if not forged:
            cdn_lists = _read_cdn_lists()
        missing = find_missing_files(storage)
        with release_lock():
            if forged:
                result = _discard_forged_kills()
                summary = "declared the CDN's head a forgery"
            else:
                result = _compare_with_cdn(cdn_lists)
                summary = (
                    f"reconciled with the CDN: {len(result.kills)} kills kept, "
                    f"{len(result.losses)} offers withdrawn"
                )
            if confirm:
                confirm(result)
            _apply_reconciliation(principal, result)
            request_upload_again(missing)
            only_on_cdn = set()
            for dropped in result.cdn_only_offers:
                only_on_cdn.add(f"{dropped.item} {dropped.offer.pack} on {dropped.channel}")
            record_event(principal, "reconciled", summary, only_on_cdn=sorted(only_on_cdn))
    return result


def _delete_unknown_patches(storage: Storage) -> None:
    """Delete the patches that were made after the backup. No later kill could tell which packs they are of."""
    # The folder is listed first, because a patch is recorded before it is uploaded.
    paths = {entry.path for entry in storage.entries("d")}
    paths.difference_update(CdnFile.objects.filter(path__startswith="d/").values_list("path", flat=True))
    for path in sorted(paths):
        storage.delete(path)
    purge(sorted(paths))


def _read_cdn_lists() -> CdnLists:
    """Return the list that phones read on each channel."""
    return {name: catalogue(name) for name in CHANNELS}


def _apply_reconciliation(principal: Principal, result: Reconciliation) -> None:
    """Withdraw the unconfirmed offers, end the freeze, and kill the packs that depend on the CDN's kills."""
    apply_withdrawals(principal, result.losses, reason=_WITHDRAWAL_REASON)
    Recovery.objects.filter(id=result.recovery.id).update(reconciled=timezone.now())
    killed_ids = [kill.revision_id for kill in result.kills if kill.revision_id]
    if killed_ids:
        killing = find_kill_effects(killed_ids)
        apply_kill(principal, killing, "a pack that it needs was on the CDN's kill list")


def _pending_recovery() -> Recovery:
    """Return the recovery that waits to be reconciled. Raises `Conflict` if releases are not frozen."""
    recovery = Recovery.pending()
    if recovery is None:
        hint = "The database and the CDN agree, or somebody has just reconciled them."
        raise Conflict(Finding(rule="not-frozen", found="Releases are not frozen", hint=hint))
    return recovery


def _discard_forged_kills() -> Reconciliation:
    """Delete the kills that came from a forged head, and return a reconciliation that changes nothing else.

    Raises `Conflict` if an operator must first install a new root.
    """
    recovery = _pending_recovery()
    root = newest_root()
    if _is_trusted(recovery.head, root):
        found = "The key that signed that head is still trusted"
        hint = "An operator must first install a root that revokes the head key: see `packhouse keys`."
        raise Conflict(Finding(rule="key-not-revoked", found=found, hint=hint))
    # Without the old head key, the publisher has had to carry the forged kills over to the new root.
    later_heads = Head.objects.filter(id__gt=recovery.head_id, root=root.number)
    if recovery.kills.exists() and any(_is_trusted(head, root) for head in later_heads):
        found = f"The forged kills have gone out under root {root.number}, and phones forget kills only at a new root"
        hint = (
            "An operator must install one more root, which need change no key: `packhouse keys rotate`. "
            "The present head key stays on the server meanwhile."
        )
        raise Conflict(Finding(rule="key-not-revoked", found=found, hint=hint))
    discarded_kills = list(recovery.kills.select_related("revision__item"))
    recovery.kills.all().delete()
    # This adds no kill, but publishes the shorter kill list under a new version.
    add_kills([])
    return Reconciliation(
        recovery=recovery, kills=(), losses=(), cdn_only_offers=(), discarded_kills=discarded_kills
    )


def _is_trusted(head: Head, root: Root) -> bool:
    """Return whether the head is signed by one of the root's head keys."""
    signed = Signed.from_bytes(bytes(head.data))
    return bool(signed.signers(root.keys["head"]))


def _compare_with_cdn(cdn_lists: CdnLists) -> Reconciliation:
    """Return what must change for the database and the CDN to agree. Nothing is changed."""
    recovery = _pending_recovery()
    standing = Offer.objects.filter(state__in=Offer.STANDING).select_related("revision")
    offers = list(standing.defer("revision__report", "revision__evidence"))
    # A scheduled release may have been cancelled since the backup, which the CDN cannot show.
    scheduled = list(Offer.objects.filter(state=Offer.State.SCHEDULED))
    losses = find_losses(scheduled + _find_unconfirmed_offers(offers, cdn_lists))
    withdrawn_ids = {loss.offer.id for loss in losses}
    kept_offers = [offer for offer in offers if offer.id not in withdrawn_ids]
    return Reconciliation(
        recovery=recovery,
        kills=list(recovery.kills.select_related("revision__item")),
        losses=losses,
        cdn_only_offers=_find_cdn_only_offers(kept_offers, cdn_lists),
    )


def _find_unconfirmed_offers(offers: list[Offer], cdn_lists: CdnLists) -> list[Offer]:
    """Return the database's offers that would give a pack to more phones than the CDN does.

    Withdrawing one offer can bring an older one back into the list, so each list is checked until it is clean.
    """
    cdn_reaches = {name: _cdn_reaches(cdn_lists[name]) for name in CHANNELS}
    unconfirmed: list[Offer] = []
    for remaining in group_by_item(offers).values():
        for name in reversed(CHANNELS):
            while too_wide := _listed_wider_than_cdn(name, remaining, cdn_reaches[name]):
                unconfirmed += too_wide
                remaining = [offer for offer in remaining if offer not in too_wide]
    return unconfirmed


def _listed_wider_than_cdn(
    name: Channel, item_offers: list[Offer], cdn_reaches: _ReachesByPack
) -> list[Offer]:
    """Return the channel's own listed offers of one item that reach further than their pack does on the CDN."""
    too_wide = []
    for offer in listed_offers(name, item_offers):
        if offer.channel == name and offer.share > _share_confirmed(Reach.of_offer(offer), cdn_reaches):
            too_wide.append(offer)
    return too_wide


def _find_cdn_only_offers(kept_offers: list[Offer], cdn_lists: CdnLists) -> list[CdnOnlyOffer]:
    """Return the CDN's offers that reach more phones than the kept offers do. Each pack is reported once."""
    cdn_only = []
    reported_packs: set[str] = set()
    for name in reversed(CHANNELS):
        channel_offers = [offer for offer in kept_offers if offer.channel in INCLUDED_CHANNELS[name]]
        kept_reaches = _group_by_pack(map(Reach.of_offer, channel_offers))
        for entry in cdn_lists[name]:
            for offer in entry.offers:
                reach = Reach.of_listed(offer)
                share_kept = _share_confirmed(reach, kept_reaches)
                if share_kept >= reach.share or offer.pack in reported_packs:
                    continue
                reported_packs.add(offer.pack)
                until_kept = None
                for kept in kept_reaches.get(offer.pack, ()):
                    has_same_audience = kept.limits.audience == reach.limits.audience
                    if has_same_audience and not kept.limits.outlasts(reach.limits):
                        share_kept = kept.share
                        until_kept = kept.limits.until
                dropped = CdnOnlyOffer(
                    channel=name, item=entry.item, offer=offer, share_kept=share_kept, until_kept=until_kept
                )
                cdn_only.append(dropped)
    return cdn_only


def _group_by_pack(reaches: Iterable[Reach]) -> _ReachesByPack:
    """Group the reaches by the hash of their pack."""
    grouped = defaultdict(list)
    for reach in reaches:
        grouped[reach.pack].append(reach)
    return grouped


def _cdn_reaches(entries: Sequence[wire.Entry]) -> _ReachesByPack:
    """Return the reach of each offer in one list from the CDN."""
    reaches: list[Reach] = []
    for entry in entries:
        reaches += map(Reach.of_listed, entry.offers)
    return _group_by_pack(reaches)


def _share_confirmed(reach: Reach, other_side: _ReachesByPack) -> int:
    """Return the largest share with which the other side offers that pack, to that audience and for that long."""
    shares = [other.share_given_to(reach) for other in other_side.get(reach.pack, ())]
    return max(shares, default=0)
