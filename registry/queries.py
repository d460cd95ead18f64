"""What the API and the dashboard read. No function's number of queries depends on the size of the catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, OuterRef, Q, QuerySet

from packs.wire import offers as wire
from packs.wire.lists import Page, read_content_list
from packs.wire.paths import list_path
from registry.models import CdnFile, Channel, Event, Item, Kill, Member, Offer, Release, Revision
from registry.publishing.survey import read_list
from registry.releases.guards import known_channel
from registry.storage import cdn_storage


class Stand(StrEnum):
    """The one word for where a revision stands: the furthest that it has got."""

    KILLED = "killed"
    LIVE = "live"
    ROLLING = "rolling"
    HELD = "held"
    SCHEDULED = "scheduled"
    WAITING = "waiting"
    # It was live for everyone, and a later release now is. It returns if that is pulled back.
    REPLACED = "replaced"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    TEST = "test"
    INTERNAL = "internal"
    UPLOADED = "uploaded"


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    revision: Revision
    # By channel: its newest offer that has not ended, or else its last.
    offers: Mapping[str, Offer]
    # The channels on which a later release of the same api has reached everyone.
    replaced_on: frozenset[str]
    # The last request for live that held it. A rejection's reason is `release.reason`.
    release: Release | None
    kill: Kill | None

    @property
    def stand(self) -> Stand:
        live, request = self.offers.get("live"), self.release.state if self.release else None
        if self.kill:
            return Stand.KILLED
        if live and live.state == Offer.State.FULL and "live" not in self.replaced_on:
            return Stand.LIVE
        if live and live.state in Offer.OPEN:
            return Stand(live.state)
        if request in (Release.State.WAITING, Release.State.REJECTED):
            return Stand(request)
        if live:
            return Stand.REPLACED if live.state == Offer.State.FULL else Stand(live.state)
        standing = [name for name, offer in self.offers.items() if offer.state == Offer.State.FULL]
        if standing:
            return Stand.TEST if "test" in standing else Stand.INTERNAL
        return Stand.WITHDRAWN if self.offers else Stand.UPLOADED


def statuses(revisions: Sequence[Revision]) -> list[Status]:
    """In the order given."""
    later = Offer.objects.filter(
        item=OuterRef("item"), channel=OuterRef("channel"), api=OuterRef("api"), id__gt=OuterRef("id")
    )
    rows = Offer.objects.filter(revision__in=revisions).select_related("release").order_by("id")
    annotated = list(rows.annotate(replaced=Exists(later.filter(state=Offer.State.FULL))))
    offers: dict[int, dict[str, Offer]] = {revision.id: {} for revision in revisions}
    for offer in sorted(annotated, key=lambda offer: offer.state in (*Offer.OPEN, Offer.State.FULL)):
        offers[offer.revision_id][offer.channel] = offer
    replaced = {offer.id for offer in annotated if offer.replaced}
    members = Member.objects.filter(revision__in=revisions).select_related("release").order_by("release")
    releases = {member.revision_id: member.release for member in members}
    kills = {kill.revision_id: kill for kill in Kill.objects.filter(revision__in=revisions)}
    return [
        Status(
            revision=revision,
            offers=offers[revision.id],
            replaced_on=frozenset(
                name for name, offer in offers[revision.id].items() if offer.id in replaced
            ),
            release=releases.get(revision.id),
            kill=kills.get(revision.id),
        )
        for revision in revisions
    ]


def history(item: Item) -> QuerySet[Event]:
    """Newest first: what happened to the item, and to the releases that held it."""
    releases = Member.objects.filter(revision__item=item).values("release")
    return Event.objects.filter(Q(item=item.name) | Q(item="", release__in=releases))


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
