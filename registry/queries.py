"""Read-only queries for the API and the dashboard.

Each function makes a fixed number of database queries, however large the catalogue is.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from packs.base.findings import Failure, Finding
from packs.wire import offers as wire
from packs.wire.lists import Page, read_content_list
from packs.wire.paths import list_path
from registry.errors import NotFound
from registry.models import CdnFile, Channel, Item, Kill, ListVersion, Revision
from registry.publishing.read_cdn_heads import read_list_from_cdn
from registry.releases.guards import known_channel
from registry.storage import cdn_storage


class StalePin(NamedTuple):
    """An item's newest revision, and the out-of-date revision of another item that it pins."""

    dependent: Revision
    pinned: Revision


def dependents(item: Item) -> QuerySet[Revision]:
    """Return the revisions that pin some revision of this item, at any depth, and are not killed."""
    dependent_ids = Revision.objects.filter(closure__item=item).values("id")
    revisions = Revision.objects.filter(id__in=dependent_ids, kill=None).select_related("item")
    return revisions.defer("report", "evidence").order_by("item__name", "-number")


def stale_pins(item: Item) -> list[StalePin]:
    """Return the pins by which the newest revisions of other items use an older revision of this item."""
    newer_dependents = Revision.objects.filter(
        item=OuterRef("from_revision__item"), number__gt=OuterRef("from_revision__number")
    )
    pins = Revision.deps.through.objects.filter(
        ~Exists(newer_dependents), to_revision__item=item, from_revision__kill=None
    )
    newest_revision = item.revisions.order_by("-number").values("id")[:1]
    pins = pins.exclude(to_revision__in=newest_revision)
    pins = pins.select_related("from_revision__item", "to_revision__item")
    pins = pins.order_by("from_revision__item__name")
    return [StalePin(dependent=pin.from_revision, pinned=pin.to_revision) for pin in pins]


def channel(name: str) -> Channel:
    """Return the publishing state of the named channel. Raises `Refusal` if there is no such channel."""
    return Channel.named(known_channel(name))


def catalogue(name: str) -> list[wire.Entry]:
    """Return the list that phones on the named channel read, sorted by item.

    `packs.wire.offers.choose` says which offer of an entry each phone takes.
    """
    entries: list[wire.Entry] = []
    for page in _published_pages(name):
        entries.extend(page.values())
    return sorted(entries, key=lambda entry: entry.item)


def entries_after(name: str, after: str, limit: int) -> list[wire.Entry]:
    """Return up to `limit` entries of the channel's list, for the items whose names sort after `after`.

    Only the entries that are returned are decoded.
    """
    page_by_item = {}
    for page in _published_pages(name):
        for item in page:
            if item > after:
                page_by_item[item] = page
    items = sorted(page_by_item)[:limit]
    return [page_by_item[item][item] for item in items]


def entry(name: str, item: str) -> wire.Entry | None:
    """Return the item's entry in the channel's list, or None if the list does not hold the item."""
    for page in _published_pages(name):
        if item in page:
            return page[item]
    return None


def past_entries(moment: datetime, items: Collection[str]) -> dict[str, wire.Entry]:
    """Return these items' entries in the list that live had at a moment in the past.

    Raises `NotFound` if that list has been collected.
    """
    version = ListVersion.objects.filter(channel="live", created__lte=moment).first()
    if version is None:
        return {}
    try:
        pages = _pages_of(version.hash)
    except Failure:
        found = f"The list of that time, version {version.version}, has been collected"
        hint = "Choose a later time. The page of live says what each version changed."
        raise NotFound(Finding(rule="not-found", found=found, hint=hint)) from None
    entries = {}
    for page in pages:
        for item in items:
            if item in page:
                entries[item] = page[item]
    return entries


def killed_packs() -> frozenset[str]:
    """Return the hashes of all killed packs."""
    return frozenset(Kill.objects.values_list("hash", flat=True))


def _published_pages(channel_name: str) -> list[Page]:
    """Return the pages of the list that the channel's head points to. A channel with no head has none."""
    head = channel(channel_name).head
    if head is None:
        return []
    return _pages_of(head.payload.content.hash)


def _pages_of(list_hash: str) -> list[Page]:
    """Return the pages of a content list. Raises `Failure` if one of its files is gone."""
    [content_list] = _read_list_files([list_hash])
    page_hashes = [page.hash for page in read_content_list(content_list)]
    return [Page(data) for data in _read_list_files(page_hashes)]


def _read_list_files(hashes: list[str]) -> list[bytes]:
    """Return the bytes of each list file, from the database or else from the CDN.

    A restored database lacks the CDN's latest lists until it has been reconciled.
    """
    rows = CdnFile.objects.filter(path__in=map(list_path, hashes))
    data_by_path = dict(rows.values_list("path", "data"))
    files = []
    for file_hash in hashes:
        data = data_by_path.get(list_path(file_hash))
        if not data:
            data = read_list_from_cdn(cdn_storage(), file_hash)
        files.append(bytes(data))
    return files
