"""Bringing a channel's content list up to date. Only the pages whose items have changed are written again."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.db import transaction

from packs.wire.channels import INCLUDED_CHANNELS
from packs.wire.head import ListRef
from packs.wire.lists import MAX_PAGES_BYTES, PAGE_ITEMS, PageRef, patch_page, write_content_list
from packs.wire.offers import BUCKETS
from packs.wire.root import Root
from registry.locks import release_lock
from registry.models import Channel, ListVersion, Offer, Page, Release, Slot
from registry.publishing.entries import upload_entries
from registry.publishing.files import list_too_large_error, new_list_file, read_recorded_list, upload
from registry.publishing.patch_names import MAX_LIST_BYTES_WITH_PATCHES
from registry.releases.offer_order import listed_offers
from registry.releases.offers import group_by_item
from registry.releases.plans import format_share
from registry.storage.interface import Storage

# A list version's row names at most this many of the items that changed.
_MAX_NAMED_CHANGES = 10

# The files of each page, by page number. Only a page that is too large for one file has more than one.
_PartsByPage = dict[int, list[PageRef]]


@dataclass(frozen=True, slots=True)
class _ListChanges:
    """What has changed in a channel's list, as the database had it at one moment."""

    # The channel's `wanted` counter at that moment.
    wanted: int
    # The offers that each changed item must list, by page number and then by item name.
    pages: Mapping[int, Mapping[str, list[Offer]]]


def is_list_out_of_date(channel: Channel) -> bool:
    """Return whether, as of now, the channel has a change that its newest list lacks."""
    return Channel.objects.filter(name=channel.name, wanted__gt=channel.listed).exists()


def update_list(
    storage: Storage, channel: Channel, root: Root, *, before_each_file: Callable[[], None]
) -> ListRef:
    """Upload and record the channel's new list, and return a head's reference to it."""
    changes = _read_changes(channel)
    pages = _load_page_refs(channel)
    changed_pages: _PartsByPage = {}
    files = []
    for number, offers_by_item in changes.pages.items():
        has_room = _total_size(pages) < MAX_LIST_BYTES_WITH_PATCHES
        entries = upload_entries(
            storage, root, offers_by_item, name_patches=has_room, before_each_file=before_each_file
        )
        old_parts = [read_recorded_list(part.hash) for part in pages[number]]
        new_parts = patch_page(old_parts, entries)
        files += [new_list_file(part) for part in new_parts]
        refs = [PageRef.of(part) for part in new_parts]
        if refs != pages[number]:
            pages[number] = refs
            changed_pages[number] = refs

    content_list = _write_checked_list(pages)
    files.append(new_list_file(content_list))
    upload(storage, files)

    with transaction.atomic():
        _record_pages(channel, changed_pages)
        version = _record_version(channel, changes, content_list)
        channel.listed = changes.wanted
        channel.save(update_fields=["listed"])
    return version.ref


def newest_list(channel: Channel) -> ListRef:
    """Return a head's reference to the newest list that was uploaded for the channel."""
    return ListVersion.objects.filter(channel=channel.name)[0].ref


def _read_changes(channel: Channel) -> _ListChanges:
    """Read the offers of every item that is out of date in the channel's list, and give new items a page.

    This holds the release lock, so that a change across many pages is seen whole or not at all.
    """
    stale_slots = Slot.objects.filter(channel=channel.name, wanted__gt=channel.listed)
    standing = Offer.objects.filter(Offer.LISTABLE, channel__in=INCLUDED_CHANNELS[channel.wire_name])
    with release_lock():
        channel.refresh_from_db(fields=["wanted", "placed"])
        slots = list(stale_slots.select_related("item").order_by("item"))
        _assign_pages(channel, [slot for slot in slots if slot.page is None])
        offers_by_item_id = group_by_item(standing.filter(item__in=stale_slots.values("item")))

        pages: dict[int, dict[str, list[Offer]]] = defaultdict(dict)
        all_listed = []
        for slot in slots:
            assert slot.page is not None
            listed = listed_offers(channel.wire_name, offers_by_item_id[slot.item_id])
            pages[slot.page][slot.item.name] = listed
            all_listed += listed
        _prefetch_releases(all_listed)
    return _ListChanges(channel.wanted, pages)


def _prefetch_releases(offers: list[Offer]) -> None:
    """Load the release and its approvals for each offer that is in a rollout or has no envelope yet.

    Call this under the release lock: a release that is pulled back and approved again has new approvals.
    """
    offers_to_load = []
    for offer in offers:
        if offer.release_id and (offer.share < BUCKETS or not offer.envelope_id):
            offers_to_load.append(offer)

    # Django would prefetch the releases with one OR for each, and SQLite refuses 1,000 of those.
    release_ids = {offer.release_id for offer in offers_to_load}
    releases = Release.objects.prefetch_related("approvals").in_bulk(release_ids)
    for offer in offers_to_load:
        offer.release = releases[offer.release_id]


def _assign_pages(channel: Channel, new_slots: list[Slot]) -> None:
    """Put new items on the list's last page, and start a page when that is full. An item keeps its page for ever."""
    if not new_slots:
        return
    slot_ids_by_page = defaultdict(list)
    for position, slot in enumerate(new_slots, start=channel.placed):
        slot.page = position // PAGE_ITEMS
        slot_ids_by_page[slot.page].append(slot.id)
    for page, slot_ids in slot_ids_by_page.items():
        Slot.objects.filter(id__in=slot_ids).update(page=page)
    channel.placed += len(new_slots)
    channel.save(update_fields=["placed"])


def _load_page_refs(channel: Channel) -> _PartsByPage:
    """Return the hash and size of each file of the channel's newest list, by page number."""
    pages = defaultdict(list)
    rows = Page.objects.filter(channel=channel.name).order_by("part")
    for number, page_hash, size in rows.values_list("number", "hash", "size"):
        pages[number].append(PageRef(hash=page_hash, size=size))
    return pages


def _total_size(pages: _PartsByPage) -> int:
    total_size = 0
    for parts in pages.values():
        total_size += sum(part.size for part in parts)
    return total_size


def _write_checked_list(pages: _PartsByPage) -> bytes:
    """Return the content list of these pages. Raise `Failure` if together they are more than a phone accepts."""
    parts = []
    for number in sorted(pages):
        parts += pages[number]
    total_size = _total_size(pages)
    if total_size > MAX_PAGES_BYTES:
        raise list_too_large_error("The list", total_size, MAX_PAGES_BYTES)
    return write_content_list(parts)


def _record_pages(channel: Channel, changed_pages: _PartsByPage) -> None:
    """Replace the database's rows for the pages that changed."""
    Page.objects.filter(channel=channel.name, number__in=changed_pages).delete()
    rows = []
    for number, parts in changed_pages.items():
        for part, file in enumerate(parts):
            rows.append(Page(channel=channel.name, number=number, part=part, hash=file.hash, size=file.size))
    Page.objects.bulk_create(rows)


def _record_version(channel: Channel, changes: _ListChanges, content_list: bytes) -> ListVersion:
    """Return the content list's version. That is a new one, unless the list is the same as the last version."""
    # After a restore, the CDN has a version that this database never made. The next number must be above it.
    version_on_cdn = 0
    if channel.head:
        version_on_cdn = channel.head.payload.content.version
    last = ListVersion.objects.filter(channel=channel.name).first()
    last_version = last.version if last else 0
    ref = ListRef.of(content_list, max(last_version, version_on_cdn) + 1)
    if last and last.hash == ref.hash and last.version >= version_on_cdn:
        return last

    offers_by_item: dict[str, list[Offer]] = {}
    for page in changes.pages.values():
        offers_by_item.update(page)
    named_items = sorted(offers_by_item)[:_MAX_NAMED_CHANGES]
    return ListVersion.objects.create(
        channel=channel.name,
        version=ref.version,
        hash=ref.hash,
        size=ref.size,
        wanted=changes.wanted,
        changed=[_describe_change(item, offers_by_item[item]) for item in named_items],
        changes=len(offers_by_item),
    )


def _describe_change(item: str, offers: list[Offer]) -> str:
    """Describe an item by its first offer, such as "map/arena r3 at 10%", or say that it has gone."""
    if not offers:
        return f"{item} gone"
    first_offer = offers[0]
    text = f"{item} r{first_offer.revision.number}"
    if first_offer.share < BUCKETS:
        text += f" at {format_share(first_offer.share)}"
    if first_offer.preload_start:
        text += " to preload"
    elif first_offer.limited:
        text += " (limited)"
    return text
