"""Turning an item's offers into its entry in a list, and uploading the envelopes, packs and assets that it needs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from itertools import chain

from django.db.models import Q

from packs.wire import offers as wire
from packs.wire.audience import EVERYONE
from packs.wire.envelope import Approval, Envelope, signing_role
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.pack import BUNDLE_TYPE, Pack
from packs.wire.patch_refs import PackPatchRef
from packs.wire.paths import asset_path, envelope_path, hash_in_path, pack_path
from packs.wire.root import Root
from registry.locks import release_lock
from registry.models import Blob, CdnFile, Offer, PackPatch, Release, Revision
from registry.publishing.files import upload
from registry.publishing.patch_names import find_patches_to_name
from registry.releases.guards import known_channel
from registry.releases.offer_order import is_required
from registry.releases.publish_requests import request_list_updates
from registry.signing.keyring import signer
from registry.storage.interface import Storage

# For each revision's id, all the revisions that it pins, at any depth.
PinsByRevision = Mapping[int, Sequence[Revision]]
# For each offer's id, the patches that it names.
PatchesByOffer = Mapping[int, Sequence[PackPatch]]


def upload_entries(
    storage: Storage,
    root: Root,
    offers_by_item: Mapping[str, Sequence[Offer]],
    *,
    name_patches: bool,
    before_each_file: Callable[[], None],
) -> dict[str, wire.Entry | None]:
    """Upload all the files that these offers need, and return each item's list entry.

    An item with no offers gets None. `before_each_file` is called before each signature and each upload.
    """
    offers = list(chain.from_iterable(offers_by_item.values()))
    revisions, pins = _load_revisions_and_pins(offers)

    unsigned_offers = [offer for offer in offers if offer.envelope_id is None]
    envelope_paths = [offer.envelope_id for offer in offers if offer.envelope_id]
    envelopes = list(CdnFile.objects.filter(path__in=envelope_paths))
    envelopes += _sign_offers(unsigned_offers, root, before_each_file)
    files = _asset_and_pack_files(revisions) + envelopes
    patches: PatchesByOffer = {}
    if name_patches:
        patches = find_patches_to_name(offers_by_item.values())
    for offer_patches in patches.values():
        # The patch job has uploaded these. They are uploaded again only if the CDN has lost them.
        files += [patch.file for patch in offer_patches]
    upload(storage, files, before_each_file=before_each_file)
    if unsigned_offers:
        # Without the lock, a kill could write the same rows in another order, and lose the deadlock.
        with release_lock():
            Offer.objects.bulk_update(unsigned_offers, ["envelope"])

    return {
        item: _build_entry(item, item_offers, pins, patches) for item, item_offers in offers_by_item.items()
    }


def draft_entries(offers_by_item: Mapping[str, Sequence[Offer]]) -> dict[str, wire.Entry | None]:
    """Return the entries that these offers would make, to show to people. Nothing is signed or uploaded."""
    _, pins = _load_revisions_and_pins(list(chain.from_iterable(offers_by_item.values())))
    return {item: _build_entry(item, item_offers, pins, {}) for item, item_offers in offers_by_item.items()}


def drop_revoked_envelopes(root: Root) -> None:
    """Detach each envelope that this root would not accept from its offer, so that the offer is signed again."""
    signed_offers = Offer.objects.filter(Offer.LISTABLE, envelope__isnull=False)
    is_live = Q(channel="live")
    valid_on_live = is_live & Q(envelope__key__in=root.keys["live"])
    valid_elsewhere = ~is_live & Q(envelope__key__in=root.keys["test"])
    revoked_offers = signed_offers.exclude(valid_on_live).exclude(valid_elsewhere)
    with release_lock():
        request_list_updates(revoked_offers.values_list("channel", "item"))
        revoked_offers.update(envelope=None)


def _load_revisions_and_pins(offers: Sequence[Offer]) -> tuple[list[Revision], PinsByRevision]:
    """Give each offer its revision. Return those revisions with all that they pin, and what each of them pins."""
    revision_ids = {offer.revision_id for offer in offers}
    closure = Revision.closure.through.objects.filter(from_revision__in=revision_ids)
    id_pairs = list(closure.order_by("to_revision").values_list("from_revision", "to_revision"))
    pinned_ids = {pinned_id for _, pinned_id in id_pairs}
    rows = Revision.objects.select_related("item", "key").defer("report", "evidence")
    revisions = rows.in_bulk(revision_ids | pinned_ids)
    for offer in offers:
        offer.revision = revisions[offer.revision_id]

    pins = defaultdict(list)
    for revision_id, pinned_id in id_pairs:
        pins[revision_id].append(revisions[pinned_id])
    return list(revisions.values()), pins


def _asset_and_pack_files(revisions: Collection[Revision]) -> list[CdnFile]:
    """Return unsaved rows for the revisions' files in upload order: first the assets, then the packs."""
    files = []
    assets = Blob.objects.filter(revisions__in=list(revisions)).order_by("hash")
    for asset_hash, size in assets.values_list("hash", "size"):
        files.append(CdnFile(path=asset_path(asset_hash), size=size))
    for revision in sorted(revisions, key=lambda revision: revision.id):
        files.append(CdnFile(path=pack_path(revision.hash), size=revision.size))
    return files


def _sign_offers(offers: Sequence[Offer], root: Root, before_each_file: Callable[[], None]) -> list[CdnFile]:
    """Give each offer a new envelope, and return the envelopes. Neither offers nor envelopes are saved."""
    key_by_channel = {}
    for channel in {offer.channel for offer in offers}:
        role = signing_role(known_channel(channel))
        key_by_channel[channel] = signer(role, root)
    envelopes = []
    for offer in offers:
        before_each_file()
        envelope = _sign_envelope(offer, key_by_channel[offer.channel])
        offer.envelope_id = envelope.path
        envelopes.append(envelope)
    return envelopes


def _sign_envelope(offer: Offer, key: Signer) -> CdnFile:
    """Return an unsaved file that holds the offer's envelope, signed with this key."""
    revision = offer.revision
    envelope = Envelope(
        item=revision.item.name,
        revision=revision.number,
        pack=revision.hash,
        channel=known_channel(offer.channel),
        report=revision.report_hash,
        api=revision.api,
        formats=tuple(revision.formats),
        author=revision.key.public,
        approval=_build_approval(offer.release),
        unity_version=_find_unity_version(revision),
    )
    data = envelope.sign(key)
    return CdnFile(path=envelope_path(sha256(data)), size=len(data), data=data, key=key.public_key)


def _find_unity_version(revision: Revision) -> str | None:
    """Return the version of Unity that built a revision's asset bundles, or None if it has none."""
    if BUNDLE_TYPE not in revision.formats:
        return None
    data = Blob.objects.values_list("data", flat=True).get(hash=revision.hash)
    return Pack.from_bytes(bytes(data)).unity_version()


def _build_approval(release: Release | None) -> Approval | None:
    """Return an envelope's record of who approved the release and when, or None if nobody did."""
    if release is None or release.approved is None:
        return None
    approver_ids = sorted(str(approval.person_id) for approval in release.approvals.all())
    return Approval(
        release=str(release.id), approvers=tuple(approver_ids), at=int(release.approved.timestamp())
    )


def _build_entry(
    item: str, offers: Sequence[Offer], pins: PinsByRevision, patches: PatchesByOffer
) -> wire.Entry | None:
    """Return the item's entry in a list, or None if the item has no offers."""
    if not offers:
        return None
    wire_offers = []
    for offer in offers:
        wire_offers.append(_to_wire_offer(offer, pins[offer.revision_id], patches.get(offer.id, ())))
    return wire.Entry(item=item, required=is_required(offers), offers=tuple(wire_offers))


def _to_wire_offer(offer: Offer, pins: Sequence[Revision], patches: Sequence[PackPatch]) -> wire.Offer:
    """Convert an offer to the form that phones read. It has a share and a salt only during a rollout."""
    share = None
    salt = ""
    if offer.share < wire.BUCKETS and offer.release:
        share = offer.share
        salt = offer.release.salt
    wire_pins = []
    for pin in pins:
        wire_pin = wire.Pin(
            item=pin.item.name,
            pack=pin.hash,
            size=pin.size,
            bytes=pin.platform_bytes,
            patches=_refs_to(pin, patches),
        )
        wire_pins.append(wire_pin)
    revision = offer.revision
    audience = EVERYONE
    if offer.audience:
        audience = offer.for_whom
    return wire.Offer(
        pack=revision.hash,
        size=revision.size,
        envelope=hash_in_path(offer.envelope_id or "") or "",
        revision=revision.number,
        needs=wire.write_needs(revision.api, audience, _to_unix_time(offer.preload_start)),
        bytes=revision.platform_bytes,
        pins=tuple(wire_pins),
        share=share,
        salt=salt,
        patches=_refs_to(revision, patches),
        on_hold=offer.state == Offer.State.HELD,
        until=_to_unix_time(offer.until),
    )


def _to_unix_time(moment: datetime | None) -> int | None:
    if moment is None:
        return None
    return int(moment.timestamp())


def _refs_to(result: Revision, patches: Sequence[PackPatch]) -> tuple[PackPatchRef, ...]:
    """Return the references to those of the patches that build this revision."""
    return tuple(patch.ref for patch in patches if patch.result_id == result.id)
