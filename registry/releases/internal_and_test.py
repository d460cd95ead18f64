"""Releasing to internal and test, where a pack reaches every phone at once and needs no approval."""

from collections.abc import Iterable

from packs.base.findings import Finding
from packs.wire.channels import INCLUDES, Channel
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Offer, Revision
from registry.policy import Action, Principal, require
from registry.releases.guards import (
    distinct_packs,
    gate_finding,
    killed_findings,
    known_channel,
    refuse_frozen,
)
from registry.releases.offer_order import listed
from registry.releases.offers import by_item, is_backing, standing
from registry.releases.publish_requests import change_offers


def offer(
    principal: Principal, revisions: Iterable[Revision], channel: str, *, on_demand: bool = False
) -> list[Offer]:
    """Offer all of these packs or none. Returns the new offers: a pack that is already current gets none."""
    require(principal, Action.RELEASE)
    channel = known_channel(channel, ("internal", "test"))
    with release_lock():
        packs = distinct_packs(revisions)
        require(principal, Action.RELEASE, *(pack.item.name for pack in packs))
        refuse_frozen()
        if findings := killed_findings([pack.hash for pack in packs]) or _obstacles(packs, channel):
            raise Conflict(*findings)
        offers = by_item(standing([pack.item_id for pack in packs], INCLUDES[channel]))
        packs = [
            pack for pack in packs if not _is_current(pack, offers[pack.item_id], channel, not on_demand)
        ]
        if not packs:
            return []
        since = change_offers(channel, [pack.item_id for pack in packs])
        for pack in packs:
            summary = f"released {pack} to {channel}"
            record(principal, "released", summary, item=pack.item.name, pack=pack.hash, channel=channel)
        return Offer.objects.bulk_create(
            Offer(
                channel=channel,
                revision=pack,
                item_id=pack.item_id,
                api=pack.api,
                required=not on_demand,
                state=Offer.State.FULL,
                since=since,
            )
            for pack in packs
        )


def _is_current(pack: Revision, offers: list[Offer], channel: Channel, required: bool) -> bool:
    first = next((offer for offer in listed(channel, offers) if offer.api == pack.api), None)
    own = [offer for offer in offers if offer.channel == channel and offer.revision_id == pack.id]
    return bool(first and first.revision_id == pack.id and own and own[-1].required == required)


def _obstacles(packs: list[Revision], channel: Channel) -> list[Finding]:
    """A pinned pack reaches phones too. It need not be offered itself, but must be fit to be."""
    pinned = Revision.objects.filter(dependents__in=packs).exclude(id__in=[pack.id for pack in packs])
    pins = list(pinned.distinct().select_related("item").defer("report", "evidence"))
    findings = [gate_finding(pack) for pack in packs + pins if channel == "test" and not pack.passed]
    offers = list(Offer.objects.filter(revision__in=pins, channel__in=INCLUDES[channel]))
    withdrawn = {offer.revision_id for offer in offers if offer.state == Offer.State.WITHDRAWN}
    withdrawn -= {offer.revision_id for offer in offers if is_backing(offer)}
    return findings + [
        Finding(
            rule="dependency-withdrawn",
            found=f"{pin} is pinned, and has been pulled back",
            hint=f"Publish it to {channel} again, or move the pin with `studio pin --update`.",
        )
        for pin in pins
        if pin.id in withdrawn
    ]
