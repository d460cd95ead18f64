"""Ending the freeze that follows a restored backup.

Only what the database and the CDN both offer survives. What the CDN alone offers has no approval in this
database, and what the database alone offers may have been pulled back since the backup.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone

from packs.base.findings import Finding
from packs.wire import offers as wire
from packs.wire.channels import CHANNELS, INCLUDES, Channel
from packs.wire.dsse import Signed
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Head, Kill, Offer, Recovery
from registry.policy import Action, Principal, require
from registry.publishing.files import publisher_lock
from registry.publishing.read_cdn_heads import freeze, missing_files, survey, upload_again
from registry.publishing.roots import newest_root
from registry.queries import catalogue, channel
from registry.releases.cascade import Loss, losses, withdraw
from registry.releases.kills import add_kills, carry_out, killing_of
from registry.releases.offer_order import listed
from registry.releases.offers import by_item
from registry.storage import cdn_storage

_REASON = "the CDN did not offer it when the database was restored"

Lists = Mapping[Channel, Sequence[wire.Entry]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Stranger:
    """An offer on the CDN that the database lacks, or has with a smaller share."""

    channel: str
    item: str
    offer: wire.Offer
    # Of 10,000 phones, how many keep it. At 0 it has to be published and approved again.
    share_kept: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Reconciliation:
    recovery: Recovery
    # The kills that were learnt from the CDN.
    kills: Sequence[Kill]
    # The database's offers that are withdrawn. Those on live can be approved again.
    losses: Sequence[Loss]
    strangers: Sequence[Stranger]


def declare_restored(principal: Principal) -> None:
    """Freeze although the CDN is not ahead: it shows nothing of a lost change that was never published."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        # With no head, no phone has had anything that it could be wrongly given again.
        if head := channel("live").head:
            freeze(principal, head, "the database was restored from a backup")


def preview_reconcile() -> Reconciliation:
    return _reconciliation({name: catalogue(name) for name in CHANNELS})


def reconcile(principal: Principal, *, forged: bool = False) -> Reconciliation:
    """`forged` says that a stolen key made the CDN's head: the database is then right, and all of it stands."""
    require(principal, Action.RECONCILE)
    storage = cdn_storage()
    with publisher_lock():
        survey(storage)
        lists = None if forged else {name: catalogue(name) for name in CHANNELS}
        missing = missing_files(storage)
        with release_lock():
            done = _disown() if lists is None else _reconciliation(lists)
            withdraw(principal, done.losses, action="withdrawn", reason=_REASON)
            Recovery.objects.filter(id=done.recovery.id).update(reconciled=timezone.now())
            if killed := [kill.revision_id for kill in done.kills if kill.revision_id]:
                carry_out(principal, killing_of(killed), "a pack that it needs was on the CDN's kill list")
            upload_again(missing)
            summary = (
                "declared the CDN's head a forgery"
                if forged
                else f"reconciled with the CDN: {len(done.kills)} kills kept, {len(done.losses)} offers withdrawn"
            )
            dropped = sorted({f"{s.item} {s.offer.pack} on {s.channel}" for s in done.strangers})
            record(principal, "reconciled", summary, only_on_cdn=dropped)
    return done


def _pending() -> Recovery:
    recovery = Recovery.pending()
    if recovery is None:
        hint = "The database and the CDN agree, or somebody has just reconciled them."
        raise Conflict(Finding(rule="not-frozen", found="Releases are not frozen", hint=hint))
    return recovery


def _disown() -> Reconciliation:
    recovery, root = _pending(), newest_root()

    def is_trusted(head: Head) -> bool:
        return bool(Signed.from_bytes(bytes(head.data)).signers(root.keys["head"]))

    if is_trusted(recovery.head):
        found = "The key that signed that head is still trusted"
        hint = "An operator must first install a root that revokes the head key: see `packhouse keys`."
        raise Conflict(Finding(rule="key-not-revoked", found=found, hint=hint))
    # Without the old head key, the publisher has had to carry the forged kills over to the new root.
    carried = Head.objects.filter(id__gt=recovery.head_id, root=root.number)
    if recovery.kills.exists() and any(map(is_trusted, carried)):
        found = f"The forged kills have gone out under root {root.number}, and phones forget kills only at a new root"
        hint = (
            "An operator must install one more root, which need change no key: `packhouse keys rotate`. "
            "The present head key stays on the server meanwhile."
        )
        raise Conflict(Finding(rule="key-not-revoked", found=found, hint=hint))
    recovery.kills.all().delete()
    add_kills([])
    return Reconciliation(recovery=recovery, kills=(), losses=(), strangers=())


def _reconciliation(lists: Lists) -> Reconciliation:
    recovery = _pending()
    standing = Offer.objects.filter(state__in=Offer.STANDING).select_related("revision")
    offers = list(standing.defer("revision__report", "revision__evidence"))
    # A scheduled release may have been cancelled since the backup, which the CDN cannot show.
    going = losses([*Offer.objects.filter(state=Offer.State.SCHEDULED), *_unconfirmed(offers, lists)])
    gone = {loss.offer.id for loss in going}
    kept = [offer for offer in offers if offer.id not in gone]
    return Reconciliation(
        recovery=recovery,
        kills=list(recovery.kills.select_related("revision__item")),
        losses=going,
        strangers=_strangers(kept, lists),
    )


def _unconfirmed(offers: list[Offer], lists: Lists) -> list[Offer]:
    """The offers that would put a pack before more phones than the CDN does, at once or as others go."""
    shares = {name: _widest(lists[name]) for name in CHANNELS}
    found: list[Offer] = []
    for left in by_item(offers).values():
        for name in reversed(CHANNELS):
            while extra := [
                o
                for o in listed(name, left)
                if o.channel == name and o.share > shares[name].get(o.revision.hash, 0)
            ]:
                found += extra
                left = [offer for offer in left if offer not in extra]
    return found


def _strangers(kept: list[Offer], lists: Lists) -> list[Stranger]:
    strangers = []
    reported: set[str] = set()
    for name in reversed(CHANNELS):
        ours = sorted((o.share, o.revision.hash) for o in kept if o.channel in INCLUDES[name])
        shares = {pack: share for share, pack in ours}
        for entry in lists[name]:
            for offer in entry.offers:
                share = shares.get(offer.pack, 0)
                if share < (offer.share or wire.BUCKETS) and offer.pack not in reported:
                    reported.add(offer.pack)
                    strangers.append(Stranger(channel=name, item=entry.item, offer=offer, share_kept=share))
    return strangers


def _widest(entries: Sequence[wire.Entry]) -> dict[str, int]:
    offers = sorted((offer.share or wire.BUCKETS, offer.pack) for entry in entries for offer in entry.offers)
    return {pack: share for share, pack in offers}
