"""What the API and the dashboard read. No function's number of queries depends on the size of the catalogue."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from packs.wire import offers as wire
from packs.wire.lists import Page, read_content_list
from packs.wire.paths import list_path
from registry.models import CdnFile, Channel, Event, Item, Kill, Member, Revision
from registry.publishing.read_cdn_heads import read_list
from registry.releases.guards import known_channel
from registry.storage import cdn_storage


def history(item: Item) -> QuerySet[Event]:
    """Newest first: what happened to the item, and to the releases that held it."""
    releases = Member.objects.filter(revision__item=item).values("release")
    return Event.objects.filter(Q(item=item.name) | Q(item="", release__in=releases))


def pack_history(revision: Revision) -> QuerySet[Event]:
    """What happened to the pack, and to the releases that it was in."""
    releases = Member.objects.filter(revision=revision).values("release")
    own = Q(item=revision.item.name, pack=revision.hash)
    return Event.objects.filter(own | Q(pack="", release__in=releases))


def dependents(item: Item) -> QuerySet[Revision]:
    """The revisions that are not killed and pin some revision of this item, at any depth."""
    pinning = Revision.objects.filter(closure__item=item).values("id")
    found = Revision.objects.filter(id__in=pinning, kill=None).select_related("item")
    return found.defer("report", "evidence").order_by("item__name", "-number")


def stale_pins(item: Item) -> list[tuple[Revision, Revision]]:
    """Each other item whose newest revision pins an older revision of this one, with the revision pinned."""
    newer = Revision.objects.filter(
        item=OuterRef("from_revision__item"), number__gt=OuterRef("from_revision__number")
    )
    pins = Revision.deps.through.objects.filter(
        ~Exists(newer), to_revision__item=item, from_revision__kill=None
    )
    pins = pins.exclude(to_revision__in=item.revisions.order_by("-number").values("id")[:1])
    rows = pins.select_related("from_revision__item", "to_revision__item").order_by(
        "from_revision__item__name"
    )
    return [(pin.from_revision, pin.to_revision) for pin in rows]


def channel(name: str) -> Channel:
    """See its `is_published`, `behind_since`, `error`, `head_name` and `head`."""
    return Channel.named(known_channel(name))


def channels() -> list[Channel]:
    return Channel.all()


def catalogue(name: str) -> list[wire.Entry]:
    """The list that the channel's phones read, by item. `packs.wire.offers.choose` says what each one takes."""
    entries = (entry for page in _pages(name) for entry in page.values())
    return sorted(entries, key=lambda entry: entry.item)


def entries_after(name: str, after: str, limit: int) -> list[wire.Entry]:
    """Part of that list. Only the entries that are returned are read."""
    pages = {item: page for page in _pages(name) for item in page if item > after}
    return [pages[item][item] for item in sorted(pages)[:limit]]


def entry(name: str, item: str) -> wire.Entry | None:
    """One item of that list."""
    return next((page[item] for page in _pages(name) if item in page), None)


def killed_packs() -> frozenset[str]:
    return frozenset(Kill.objects.values_list("hash", flat=True))


def _pages(name: str) -> list[Page]:
    head = channel(name).head
    if head is None:
        return []
    [content] = _lists([head.says.content.hash])
    return [Page(data) for data in _lists([page.hash for page in read_content_list(content)])]


def _lists(hashes: list[str]) -> list[bytes]:
    """A restored database lacks the CDN's latest lists until it has been reconciled."""
    recorded = dict(CdnFile.objects.filter(path__in=map(list_path, hashes)).values_list("path", "data"))
    return [bytes(recorded.get(list_path(hash)) or read_list(cdn_storage(), hash)) for hash in hashes]
