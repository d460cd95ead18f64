"""The queries behind lists of releases and revisions. One query fetches all that the rows of a list show."""

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from registry.models import Member, Offer, Preview, Release, Revision
from registry.releases.replacement import release_is_replaced


def release_rows() -> QuerySet[Release]:
    """Return all releases, each with five extra attributes.

    - `packs`: how many packs it has.
    - `title`: the title of its first pack.
    - `cover`: the hash of its first pack that has a thumbnail.
    - `killed`: whether all its packs are killed, or all the packs that it still offers. The second case
      happens while a restored database waits to be reconciled.
    - `replaced`: whether it reached everyone, and later releases have since replaced all its packs.
    """
    members = Member.objects.filter(release=OuterRef("pk")).order_by("id")
    members_with_thumbnail = members.filter(revision__previews__name="thumbnail")
    member_count = members.order_by().values("release").annotate(count=Count("id")).values("count")
    offers = Offer.objects.filter(release=OuterRef("pk"), state__in=Offer.ACTIVE)
    all_members_killed = ~Exists(members.filter(revision__kill=None))
    all_offers_killed = Exists(offers) & ~Exists(offers.filter(revision__kill=None))
    return Release.objects.select_related("requested_by").annotate(
        packs=Subquery(member_count),
        title=Subquery(members.values("revision__title")[:1]),
        cover=Subquery(members_with_thumbnail.values("revision__hash")[:1]),
        killed=all_members_killed | all_offers_killed,
        replaced=release_is_replaced(),
    )


def revision_rows() -> QuerySet[Revision]:
    """Return all revisions, each with the extra attribute `has_thumbnail`."""
    thumbnails = Preview.objects.filter(revision=OuterRef("pk"), name="thumbnail")
    rows = Revision.objects.select_related("item", "author").defer("report", "evidence")
    return rows.annotate(has_thumbnail=Exists(thumbnails))
