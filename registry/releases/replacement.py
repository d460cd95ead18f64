"""Works out which offers later releases have replaced.

That is not stored. A replaced offer stays full, because phones return to it if the later one is pulled back.
"""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from registry.models import Offer, Release


def offer_is_replaced() -> Exists:
    """Return the condition that a later offer for an offer's item, api and channel has reached everyone.

    An offer with an end replaces nothing. One with an audience replaces only those for the same audience.
    """
    later_full_offers = Offer.objects.filter(
        limited=OuterRef("limited"),
        audience=OuterRef("audience"),
        until=None,
        item=OuterRef("item"),
        channel=OuterRef("channel"),
        api=OuterRef("api"),
        id__gt=OuterRef("id"),
        state=Offer.State.FULL,
    )
    return Exists(later_full_offers)


def release_is_live() -> Q:
    """Return the condition that a release reached everyone, and that some pack of it has not been replaced."""
    return Q(_has_current_offer(), state=Release.State.FULL)


def release_is_replaced() -> Q:
    """Return the condition that a release reached everyone, and that all its packs have since been replaced."""
    return Q(~_has_current_offer(), state=Release.State.FULL)


def find_replacements(release: Release) -> QuerySet[Release]:
    """Return the later releases that phones get in place of some of this release's packs, newest first.

    Each has the extra attribute `replaced_packs`, which counts those packs.
    """
    own_earlier_offers = Offer.objects.filter(
        release=release,
        state=Offer.State.FULL,
        limited=OuterRef("limited"),
        audience=OuterRef("audience"),
        item=OuterRef("item"),
        api=OuterRef("api"),
        id__lt=OuterRef("id"),
    )
    later_offers = Offer.objects.filter(
        Exists(own_earlier_offers),
        ~offer_is_replaced(),
        item__in=release.offers.values("item"),
        channel="live",
        until=None,
        state__in=Offer.STANDING,
    )
    releases = Release.objects.filter(offers__in=later_offers)
    return releases.annotate(replaced_packs=Count("offers")).order_by("-id")


def _has_current_offer() -> Exists:
    """Return the condition that a release has a full offer which has not been replaced."""
    full_offers = Offer.objects.filter(release=OuterRef("pk"), state=Offer.State.FULL)
    return Exists(full_offers.filter(~offer_is_replaced()))
