"""From an item's offers to its entry in a list, with the envelopes, packs and assets that the entry needs."""

from collections.abc import Callable, Collection, Mapping, Sequence

from django.db.models import Prefetch, Q, prefetch_related_objects

from packs.wire import offers as wire
from packs.wire.envelope import Approval, Envelope, signing_role
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.paths import asset_path, envelope_path, hash_in, pack_path
from packs.wire.root import Root
from registry.listing import is_required
from registry.locks import release_lock
from registry.models import Blob, CdnFile, Offer, Revision
from registry.publishing.files import upload
from registry.releases.changes import change_offers
from registry.releases.guards import known_channel
from registry.signing.keyring import signer
from registry.storage.interface import Storage


def upload_entries(
    storage: Storage, root: Root, lists: Mapping[str, Sequence[Offer]], *, before_each: Callable[[], None]
) -> dict[str, wire.Entry | None]:
    """`lists` is each item's listed offers. An item with none has no entry."""
    offers = [offer for listed in lists.values() for offer in listed]
    revisions = Revision.objects.select_related("item", "key").defer("report", "evidence")
    prefetch_related_objects(
        offers,
        Prefetch("revision", revisions),
        Prefetch("revision__closure", revisions.order_by("hash")),
        "envelope",
    )
    packs = {pack for offer in offers for pack in (offer.revision, *offer.revision.closure.all())}
    upload(storage, _content_files(packs), before_each=before_each)

    unsigned = [offer for offer in offers if offer.envelope is None]
    prefetch_related_objects([offer.release for offer in unsigned if offer.release], "approvals")
    roles = {offer.channel: signing_role(known_channel(offer.channel)) for offer in unsigned}
    keys = {channel: signer(role, root) for channel, role in roles.items()}
    for offer in unsigned:
        before_each()
        offer.envelope = _signed_envelope(offer, keys[offer.channel])
    envelopes = [offer.envelope for offer in offers if offer.envelope]
    upload(storage, (CdnFile(path=e.path, size=e.size, data=e.data, key=e.key) for e in envelopes))
    Offer.objects.bulk_update(unsigned, ["envelope"])
    return {item: _entry(item, listed) if listed else None for item, listed in lists.items()}


def drop_revoked_envelopes(root: Root) -> None:
    """Have every offer signed again whose envelope this root would not accept."""
    live, signed = Q(channel="live"), Offer.objects.filter(state__in=Offer.STANDING, envelope__isnull=False)
    revoked = signed.exclude(live & Q(envelope__key__in=root.keys["live"])).exclude(
        ~live & Q(envelope__key__in=root.keys["test"])
    )
    with release_lock():
        places = set(revoked.values_list("channel", "item"))
        for channel in sorted({channel for channel, _ in places}):
            change_offers(channel, [item for on, item in places if on == channel])
        revoked.update(envelope=None)


def _content_files(packs: Collection[Revision]) -> list[CdnFile]:
    assets = Blob.objects.filter(revisions__in=packs).values_list("hash", "size").order_by("hash")
    return [CdnFile(path=asset_path(hash), size=size) for hash, size in assets] + [
        CdnFile(path=pack_path(pack.hash), size=pack.size) for pack in sorted(packs, key=lambda pack: pack.id)
    ]


def _signed_envelope(offer: Offer, key: Signer) -> CdnFile:
    revision, release, channel = offer.revision, offer.release, known_channel(offer.channel)
    approval = None
    if release and release.approved:
        approvers = tuple(sorted(str(given.person_id) for given in release.approvals.all()))
        approval = Approval(
            release=str(release.id), approvers=approvers, at=int(release.approved.timestamp())
        )
    data = Envelope(
        item=revision.item.name,
        revision=revision.number,
        pack=revision.hash,
        channel=channel,
        report=revision.report_hash,
        api=revision.api,
        formats=tuple(revision.formats),
        author=revision.key.public,
        approval=approval,
    ).sign(key)
    return CdnFile(path=envelope_path(sha256(data)), size=len(data), data=data, key=key.public_key)


def _entry(item: str, offers: Sequence[Offer]) -> wire.Entry:
    return wire.Entry(item=item, required=is_required(offers), offers=tuple(map(_offer, offers)))


def _offer(offer: Offer) -> wire.Offer:
    revision, rollout = offer.revision, offer.release if offer.share < wire.BUCKETS else None
    return wire.Offer(
        pack=revision.hash,
        size=revision.size,
        envelope=hash_in(offer.envelope_id or "") or "",
        revision=revision.number,
        needs={"api": revision.api},
        bytes=revision.platform_bytes,
        pins=tuple(
            wire.Pin(item=pin.item.name, pack=pin.hash, size=pin.size, bytes=pin.platform_bytes)
            for pin in revision.closure.all()
        ),
        share=offer.share if rollout else None,
        salt=rollout.salt if rollout else "",
    )
