"""Releases packs to internal and test, where a pack needs no approval and reaches all its phones at once."""

from collections.abc import Iterable

from packs.base.findings import Finding
from packs.wire.audience import EVERYONE, Audience
from packs.wire.channels import INCLUDED_CHANNELS, Channel
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Offer, Revision
from registry.policy import Action, Principal, require
from registry.releases.guards import gate_finding, known_channel, refuse_frozen, reload_release_packs
from registry.releases.kills import refuse_killed
from registry.releases.list_size import list_size_findings
from registry.releases.offer_order import listed_offers
from registry.releases.offers import allows_pinning, group_by_item, standing_offers, with_revisions
from registry.releases.publish_requests import request_list_update


def release_to_channel(
    principal: Principal,
    revisions: Iterable[Revision],
    channel: str,
    *,
    on_demand: bool = False,
    audience: Audience = EVERYONE,
) -> list[Offer]:
    """Release all of these packs to internal or test, or none if any is refused.

    Return the new offers. A pack that is already the current one on that channel gets no new offer. With an
    audience, the offers are limited: they lie over the ordinary ones until they are pulled back.
    """
    require(principal, Action.RELEASE)
    channel = known_channel(channel, ("internal", "test"))
    required = not on_demand
    with release_lock():
        packs = reload_release_packs(revisions)
        item_names = [pack.item.name for pack in packs]
        require(principal, Action.RELEASE, *item_names)
        refuse_frozen()
        refuse_killed([pack.hash for pack in packs])
        _check_packs_and_pins(packs, channel)

        item_ids = [pack.item_id for pack in packs]
        offers_by_item = group_by_item(standing_offers(item_ids, INCLUDED_CHANNELS[channel]))
        new_packs = []
        for pack in packs:
            if not _is_current(pack, offers_by_item[pack.item_id], channel, required, audience):
                new_packs.append(pack)
        if not new_packs:
            return []
        findings = list_size_findings(channel, new_packs)
        if findings:
            raise Conflict(*findings)
        return _create_offers(principal, new_packs, channel, required, audience)


def tag_warnings(packs: list[Revision], channel: Channel) -> list[Finding]:
    """Return a warning for each group of testers whom a tag keeps on another revision than these packs."""
    item_ids = [pack.item_id for pack in packs]
    tagged = (
        standing_offers(item_ids, INCLUDED_CHANNELS[channel]).filter(limited=True).exclude(channel="live")
    )
    newest_by_group = {(offer.item_id, offer.for_whom): offer for offer in with_revisions(tagged)}
    warnings = []
    for offer in newest_by_group.values():
        if offer.revision in packs:
            continue
        found = f"On {offer.channel}, {offer.for_whom.describe()} stay on {offer.revision}"
        pull = f"studio pull {offer.revision.item} --channel {offer.channel} --tag {offer.for_whom.tags[0]}"
        warnings.append(Finding(rule="kept-by-tag", found=found, hint=f"To let them follow, run `{pull}`."))
    return warnings


def _create_offers(
    principal: Principal, packs: list[Revision], channel: Channel, required: bool, audience: Audience
) -> list[Offer]:
    """Create a full offer and an audit event for each pack, and tell the publisher."""
    since = request_list_update(channel, [pack.item_id for pack in packs])
    new_offers = []
    for pack in packs:
        summary = f"released {pack} to {channel}"
        if audience != EVERYONE:
            summary += f" for {audience.describe()}"
        record_event(principal, "released", summary, item=pack.item.name, pack=pack.hash, channel=channel)
        new_offer = Offer(
            channel=channel,
            revision=pack,
            item_id=pack.item_id,
            api=pack.api,
            required=required,
            state=Offer.State.FULL,
            since=since,
            limited=audience != EVERYONE,
            audience=audience.to_json(),
        )
        new_offers.append(new_offer)
    return Offer.objects.bulk_create(new_offers)


def _is_current(
    pack: Revision, item_offers: list[Offer], channel: Channel, required: bool, audience: Audience
) -> bool:
    """Return whether releasing the pack again would change nothing. `item_offers` are oldest first.

    That is so if the pack is first in the list for its api, and has an offer on this very channel with the
    same audience and `required` flag. Offers for other tags are not counted against an ordinary one.
    """
    if audience == EVERYONE:
        item_offers = [offer for offer in item_offers if offer.channel == "live" or not offer.limited]
    same_api = [offer for offer in listed_offers(channel, item_offers) if offer.api == pack.api]
    if not same_api or same_api[0].revision_id != pack.id:
        return False
    for offer in reversed(item_offers):
        if offer.channel == channel and offer.revision_id == pack.id:
            return offer.required == required and offer.for_whom == audience
    return False


def _check_packs_and_pins(packs: list[Revision], channel: Channel) -> None:
    """Raise `Conflict` if a pin was pulled back or, on test, if a pack or a pin failed the gate.

    A pinned pack reaches phones too. It need not be offered itself, but it must be fit to be offered.
    """
    pack_ids = [pack.id for pack in packs]
    pinned = Revision.objects.filter(dependents__in=packs).exclude(id__in=pack_ids)
    pins = list(pinned.distinct().select_related("item").defer("report", "evidence"))
    findings = []
    if channel == "test":
        for pack in packs + pins:
            if not pack.passed:
                findings.append(gate_finding(pack))
    pulled_back_ids = _find_pulled_back(pins, channel)
    for pin in pins:
        if pin.id in pulled_back_ids:
            found = f"{pin} is pinned, and has been pulled back"
            hint = f"Publish it to {channel} again, or move the pin with `studio pin --update`."
            findings.append(Finding(rule="dependency-withdrawn", found=found, hint=hint))
    if findings:
        raise Conflict(*findings)


def _find_pulled_back(revisions: list[Revision], channel: Channel) -> set[int]:
    """Return the ids of the revisions that were withdrawn from the channel's list, and may no longer be pinned."""
    withdrawn_ids = set()
    pinnable_ids = set()
    for offer in Offer.objects.filter(revision__in=revisions, channel__in=INCLUDED_CHANNELS[channel]):
        if offer.state == Offer.State.WITHDRAWN:
            withdrawn_ids.add(offer.revision_id)
        elif allows_pinning(offer):
            pinnable_ids.add(offer.revision_id)
    return withdrawn_ids - pinnable_ids
