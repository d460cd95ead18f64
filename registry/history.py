"""The histories of an item, a pack and a release: the lines of the audit log that concern each, newest first."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from registry.models import Event, Item, Member, Release, Revision

# An action that withdraws offers first logs one of these for each offer, and then one of the causes for itself.
# It holds the release lock meanwhile, so the next cause in the log is the cause of a withdrawal.
_WITHDRAWALS = ("withdrawn", "cascaded")
_CAUSES = ("pulled-back", "killed", "rolled-back", "reconciled")


def of_item(item: Item) -> QuerySet[Event]:
    """Return the events of the item and of the releases that held it, and the causes of its withdrawals."""
    releases = Member.objects.filter(revision__item=item).values("release")
    about_item = Q(item=item.name)
    about_its_releases = Q(item="", release__in=releases)
    return Event.objects.filter(about_item | about_its_releases | _causes_of_withdrawals(about_item))


def of_pack(revision: Revision) -> QuerySet[Event]:
    """Return the events of the pack and of the releases that held it, and the causes of its withdrawals."""
    releases = Member.objects.filter(revision=revision).values("release")
    about_pack = Q(item=revision.item.name, pack=revision.hash)
    about_its_releases = Q(pack="", release__in=releases)
    return Event.objects.filter(about_pack | about_its_releases | _causes_of_withdrawals(about_pack))


def of_release(release: Release) -> QuerySet[Event]:
    """Return the events of the release, the kills of its packs, and the causes of its withdrawals.

    A withdrawal that somebody asked for is left out, since its cause says the same in one line for a whole season.
    """
    hashes = Member.objects.filter(release=release).values("revision__hash")
    about_release = Q(release=release.id)
    kills = Q(action="killed", pack__in=hashes)
    events = Event.objects.filter(about_release | kills | _causes_of_withdrawals(about_release))
    return events.exclude(action="withdrawn")


def _causes_of_withdrawals(about: Q) -> Q:
    """Match the pull-backs, rollbacks and reconciliations that caused the withdrawals which `about` matches.

    Kills are left out: each killed pack has an event of its own, and the first of those may be another pack's.
    """
    later_causes = Event.objects.filter(action__in=_CAUSES, id__gt=OuterRef("id")).order_by("id")
    withdrawals = Event.objects.filter(about, action__in=_WITHDRAWALS).order_by()
    cause_ids = withdrawals.values_list(Subquery(later_causes.values("id")[:1]), flat=True)
    return Q(id__in=set(cause_ids)) & ~Q(action="killed")
