"""Rows for lists of releases and revisions, each with what its line shows, in one query."""

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from registry.models import Member, Offer, Preview, Release, Revision


def release_rows() -> QuerySet[Release]:
    """Each has `packs`, the `title` of its first pack, and the hash of a `cover` that has a thumbnail.

    It is `killed` if all its packs are, or all that it still offers, as happens while a restored database has yet
    to be reconciled.
    """
    offers = Offer.objects.filter(release=OuterRef("pk"), state__in=Offer.ACTIVE)
    members = Member.objects.filter(release=OuterRef("pk")).order_by("id")
    pictured = members.filter(revision__previews__name="thumbnail")
    counted = members.order_by().values("release").annotate(count=Count("id"))
    return Release.objects.select_related("requested_by").annotate(
        packs=Subquery(counted.values("count")),
        title=Subquery(members.values("revision__title")[:1]),
        cover=Subquery(pictured.values("revision__hash")[:1]),
        killed=~Exists(members.filter(revision__kill=None))
        | (Exists(offers) & ~Exists(offers.filter(revision__kill=None))),
    )


def revision_rows() -> QuerySet[Revision]:
    """Each says whether it is `pictured`."""
    thumbnails = Preview.objects.filter(revision=OuterRef("pk"), name="thumbnail")
    rows = Revision.objects.select_related("item", "author").defer("report", "evidence")
    return rows.annotate(pictured=Exists(thumbnails))
