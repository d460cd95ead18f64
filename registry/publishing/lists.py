"""Bringing a channel's content list up to date. The work is in proportion to what changed."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby

from django.db import transaction
from django.db.models import prefetch_related_objects

from packs.wire.channels import INCLUDES
from packs.wire.head import ListRef
from packs.wire.lists import PAGE_ITEMS, PageRef, patch_page, write_content_list
from packs.wire.offers import BUCKETS
from packs.wire.root import Root
from registry.locks import release_lock
from registry.models import Channel, ListVersion, Offer, Page, Slot
from registry.publishing.entries import upload_entries
from registry.publishing.files import list_file, recorded_list, upload
from registry.releases.offer_order import listed
from registry.releases.offers import by_item
from registry.releases.plans import percent
from registry.storage.interface import Storage

# How many of the items that changed a list version names.
NAMED_CHANGES = 10


@dataclass(frozen=True, slots=True)
class _Snapshot:
    wanted: int
    # Page, then each of its items that is out of date, to the offers that it now lists.
    pages: Mapping[int, Mapping[str, list[Offer]]]


def update_list(storage: Storage, channel: Channel, root: Root, *, before_each: Callable[[], None]) -> bool:
    """Upload and record the list that the database now calls for. Returns False if it was up to date."""
    if not Channel.objects.filter(name=channel.name, wanted__gt=channel.listed).exists():
        return False
    snapshot = _snapshot(channel)
    rows = Page.objects.filter(channel=channel.name).values_list("number", "hash", "size")
    pages = {number: PageRef(hash=hash, size=size) for number, hash, size in rows}
    files = []
    for number, items in snapshot.pages.items():
        entries = upload_entries(storage, root, items, before_each=before_each)
        old = pages.pop(number, None)
        if page := patch_page(recorded_list(old.hash) if old else None, entries):
            files.append(list_file(page))
            pages[number] = PageRef.of(page)
    content = write_content_list(pages[number] for number in sorted(pages))
    upload(storage, [*files, list_file(content)])

    with transaction.atomic():
        Page.objects.filter(channel=channel.name, number__in=snapshot.pages).delete()
        Page.objects.bulk_create(
            Page(channel=channel.name, number=number, hash=page.hash, size=page.size)
            for number, page in pages.items()
            if number in snapshot.pages
        )
        _record_version(channel, snapshot, content)
        channel.listed = snapshot.wanted
        channel.save(update_fields=["listed"])
    return True


def newest_list(channel: Channel) -> ListRef:
    return ListVersion.objects.filter(channel=channel.name)[0].ref


def _snapshot(channel: Channel) -> _Snapshot:
    """Read under the release lock, so that a change across many pages is seen whole or not at all."""
    stale = Slot.objects.filter(channel=channel.name, wanted__gt=channel.listed)
    standing = Offer.objects.filter(channel__in=INCLUDES[channel.wire_name], state__in=Offer.STANDING)
    with release_lock():
        channel.refresh_from_db(fields=["wanted", "placed"])
        slots = list(stale.select_related("item").order_by("item"))
        _give_pages(channel, [slot for slot in slots if slot.page is None])
        offers = by_item(standing.filter(item__in=stale.values("item")))
        # A release that is pulled back and approved again has new approvals.
        unsettled = [
            o for each in offers.values() for o in each if o.state in Offer.ROLLOUT or not o.envelope_id
        ]
        prefetch_related_objects([offer for offer in unsettled if offer.release_id], "release__approvals")
    pages: dict[int, dict[str, list[Offer]]] = defaultdict(dict)
    for slot in slots:
        pages[slot.page or 0][slot.item.name] = listed(channel.wire_name, offers[slot.item_id])
    return _Snapshot(channel.wanted, pages)


def _give_pages(channel: Channel, slots: list[Slot]) -> None:
    """New items fill the last page, and keep their place for life."""
    if not slots:
        return
    for position, slot in enumerate(slots, channel.placed):
        slot.page = position // PAGE_ITEMS
    for page, on_it in groupby(slots, key=lambda slot: slot.page):
        Slot.objects.filter(id__in=[slot.id for slot in on_it]).update(page=page)
    channel.placed += len(slots)
    channel.save(update_fields=["placed"])


def _record_version(channel: Channel, snapshot: _Snapshot, content: bytes) -> None:
    last = ListVersion.objects.filter(channel=channel.name).first()
    # After a restore the CDN's list is one that this database never made.
    on_cdn = channel.head.says.content.version if channel.head else 0
    ref = ListRef.of(content, max(last.version if last else 0, on_cdn) + 1)
    if last and last.hash == ref.hash and last.version >= on_cdn:
        return
    items = {item: offers for page in snapshot.pages.values() for item, offers in page.items()}
    ListVersion.objects.create(
        channel=channel.name,
        version=ref.version,
        hash=ref.hash,
        size=ref.size,
        wanted=snapshot.wanted,
        changed=[_in_words(item, items[item]) for item in sorted(items)[:NAMED_CHANGES]],
        changes=len(items),
    )


def _in_words(item: str, offers: list[Offer]) -> str:
    if not offers:
        return f"{item} gone"
    first = offers[0]
    return f"{item} r{first.revision.number}" + (
        f" at {percent(first.share)}" if first.share < BUCKETS else ""
    )
