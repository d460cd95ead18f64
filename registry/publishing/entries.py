"""From an item's offers to its entry in a list, with the envelopes, packs and assets that the entry needs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from django.db.models import Q

from packs.wire import offers as wire
from packs.wire.envelope import Approval, Envelope, signing_role
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.paths import asset_path, envelope_path, hash_in, pack_path
from packs.wire.root import Root
from registry.locks import release_lock
from registry.models import Blob, CdnFile, Offer, Revision
from registry.publishing.files import upload
from registry.releases.guards import known_channel
from registry.releases.offer_order import is_required
from registry.releases.publish_requests import change_offers
from registry.signing.keyring import signer
from registry.storage.interface import Storage

Pins = Mapping[int, Sequence[Revision]]


def upload_entries(
    storage: Storage, root: Root, lists: Mapping[str, Sequence[Offer]], *, before_each: Callable[[], None]
) -> dict[str, wire.Entry | None]:
    """`lists` is each item's listed offers. An item with none has no entry."""
    offers = [offer for listed in lists.values() for offer in listed]
    packs, pins = _packs_and_pins({offer.revision_id for offer in offers})
    for offer in offers:
        offer.revision = packs[offer.revision_id]
    unsigned = [offer for offer in offers if offer.envelope_id is None]
    envelopes = list(
        CdnFile.objects.filter(path__in=[offer.envelope_id for offer in offers if offer.envelope_id])
    )
    envelopes += _sign(unsigned, root, before_each)
    upload(storage, _content_files(packs.values()) + envelopes, before_each=before_each)
    if unsigned:
        # A kill may be writing the same rows in another order, and would be the one to lose a deadlock.
        with release_lock():
            Offer.objects.bulk_update(unsigned, ["envelope"])
    return {item: _entry(item, listed, pins) if listed else None for item, listed in lists.items()}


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


def _packs_and_pins(ids: set[int]) -> tuple[dict[int, Revision], Pins]:
    """These revisions and all that they pin, by id; and what each of them pins."""
    pairs = Revision.closure.through.objects.filter(from_revision__in=ids)
    pinned = list(pairs.order_by("to_revision").values_list("from_revision", "to_revision"))
    revisions = Revision.objects.select_related("item", "key").defer("report", "evidence")
    packs = revisions.in_bulk(ids | {pin for _, pin in pinned})
    pins = defaultdict(list)
    for id, pin in pinned:
        pins[id].append(packs[pin])
    return packs, pins


def _sign(offers: Sequence[Offer], root: Root, before_each: Callable[[], None]) -> list[CdnFile]:
    """Give each offer an envelope, without saving either."""
    channels = {offer.channel for offer in offers}
    keys = {channel: signer(signing_role(known_channel(channel)), root) for channel in channels}
    envelopes = []
    for offer in offers:
        before_each()
        envelopes.append(_signed_envelope(offer, keys[offer.channel]))
        offer.envelope_id = envelopes[-1].path
    return envelopes


def _content_files(packs: Collection[Revision]) -> list[CdnFile]:
    assets = Blob.objects.filter(revisions__in=list(packs)).values_list("hash", "size").order_by("hash")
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


def _entry(item: str, offers: Sequence[Offer], pins: Pins) -> wire.Entry:
    listed = tuple(_offer(offer, pins[offer.revision_id]) for offer in offers)
    return wire.Entry(item=item, required=is_required(offers), offers=listed)


def _offer(offer: Offer, pins: Sequence[Revision]) -> wire.Offer:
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
            for pin in pins
        ),
        share=offer.share if rollout else None,
        salt=rollout.salt if rollout else "",
    )
