"""Withdraws offers together with those that depend on them, and works out what phones fall back to.

Pull-back, kill and list rollback all use it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from packs.wire.channels import INCLUDED_CHANNELS
from registry.audit import record_event, with_reason
from registry.models import Offer, Release, Revision
from registry.policy import Principal
from registry.releases.dependencies import meets_pin
from registry.releases.guards import known_channel
from registry.releases.offer_order import find_offer_for_everyone, listed_offers
from registry.releases.offers import allows_pinning, group_by_item, standing_offers, with_revisions
from registry.releases.publish_requests import request_list_updates
from registry.releases.rollouts import end_empty_releases


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """An offer that is withdrawn, and what phones get in its place."""

    offer: Offer
    # True if the caller asked to withdraw this offer. False if it is withdrawn only because another one is.
    asked: bool
    # What phones of that channel and api get in its place, when they are in no rollout. With None the item is
    # gone, and hidden for those who own it. It is the same revision if a channel above still offers that.
    fallback: Revision | None
    # Whether the item keeps a limited offer there. Its audience gets that, and not the fallback.
    keeps_limited: bool = False


def find_losses(targets: Iterable[Offer], *, narrowed: Collection[Offer] = ()) -> list[Loss]:
    """Return a loss for each target, and for each offer that would have to be withdrawn with them.

    `narrowed` are offers that stay, but would no longer reach everyone. Nothing is changed.
    """
    targets = list(targets)
    target_ids = {offer.id for offer in targets}
    narrowed_ids = {offer.id for offer in narrowed}
    affected_revisions = with_dependents({offer.revision_id for offer in (*targets, *narrowed)})
    withdrawn = _Cascade(affected_revisions, target_ids, narrowed_ids).find_withdrawn_offers()

    item_ids = {offer.item_id for offer in withdrawn}
    withdrawn_ids = {offer.id for offer in withdrawn}
    remaining = standing_offers(item_ids, INCLUDED_CHANNELS["internal"]).exclude(
        id__in=withdrawn_ids | narrowed_ids
    )
    remaining_by_item = group_by_item(with_revisions(remaining))
    losses = []
    for offer in withdrawn:
        listed = listed_offers(known_channel(offer.channel), remaining_by_item[offer.item_id])
        loss = Loss(
            offer=offer,
            asked=offer.id in target_ids,
            fallback=_find_fallback(offer, listed),
            keeps_limited=any(other.limited for other in listed),
        )
        losses.append(loss)
    return losses


def with_dependents(revision_ids: Collection[int]) -> set[int]:
    """Return these revision ids together with the ids of all revisions that pin them, at any depth.

    The result is a set and not a subquery: when its statistics lag, PostgreSQL runs a subquery that has an OR
    in it again for each row.
    """
    pins = Revision.closure.through.objects.filter(to_revision__in=revision_ids)
    return {*revision_ids, *pins.values_list("from_revision", flat=True)}


def apply_withdrawals(principal: Principal, losses: Sequence[Loss], *, reason: str) -> None:
    """Withdraw these offers, and end each release that has none left. The caller holds the release lock.

    Each offer gets an audit event: "withdrawn" if the caller asked for it, and "cascaded" if not.
    """
    offers = [loss.offer for loss in losses]
    Offer.objects.filter(id__in=[offer.id for offer in offers]).update(state=Offer.State.WITHDRAWN)
    request_list_updates((offer.channel, offer.item_id) for offer in offers)
    release_ids = {offer.release_id for offer in offers if offer.release_id}
    end_empty_releases(release_ids, Release.State.WITHDRAWN, reason)
    for loss in losses:
        offer = loss.offer
        record_event(
            principal,
            "withdrawn" if loss.asked else "cascaded",
            with_reason(f"withdrew {offer.revision} from {offer.channel}", reason),
            item=offer.revision.item.name,
            pack=offer.revision.hash,
            channel=offer.channel,
            release=offer.release_id,
        )


def _find_fallback(withdrawn: Offer, listed: list[Offer]) -> Revision | None:
    """Return the ordinary revision that phones get in place of a withdrawn offer, given what stays listed."""
    fallback = find_offer_for_everyone(listed, withdrawn.api)
    if fallback is None:
        return None
    return fallback.revision


class _Cascade:
    """Works out which offers must be withdrawn together with some targets.

    An offer must go when a pack that it pins has lost an offer, and what that pack has left is not enough to
    pin it on that channel.
    """

    def __init__(self, revision_ids: set[int], target_ids: set[int], narrowed_ids: set[int]) -> None:
        """Load the offers and pins of `revision_ids`, which are all the revisions that may be affected."""
        offers = Offer.objects.filter(revision__in=revision_ids).exclude(state=Offer.State.WITHDRAWN)
        # Asked to sort by name, SQLite would go through all of `revision_ids` for each item.
        self.offers = sorted(with_revisions(offers), key=lambda offer: (offer.revision.item.name, -offer.id))
        self.offers_by_revision: dict[int, list[Offer]] = defaultdict(list)
        for offer in self.offers:
            self.offers_by_revision[offer.revision_id].append(offer)

        revisions = Revision.objects.filter(id__in=revision_ids)
        self.direct_pins = _group_pins(revisions.values_list("id", "deps"))
        self.all_pins = _group_pins(revisions.values_list("id", "closure"))
        self.withdrawn_ids = set(target_ids)
        self.narrowed_ids = narrowed_ids

    def find_withdrawn_offers(self) -> list[Offer]:
        """Return the targets and all the offers that must go with them, by item and then newest first."""
        while True:
            new_ids = set()
            for offer in self.offers:
                if offer.id not in self.withdrawn_ids and self._must_withdraw(offer):
                    new_ids.add(offer.id)
            if not new_ids:
                break
            self.withdrawn_ids |= new_ids
        return [offer for offer in self.offers if offer.id in self.withdrawn_ids]

    def _must_withdraw(self, offer: Offer) -> bool:
        """Return whether the withdrawals that were found so far force this offer to go too."""
        if offer.state == Offer.State.ENDED:
            return False
        if offer.channel != "live":
            pins = self.all_pins[offer.revision_id]
            return any(self._is_pin_lost_to_testers(pinned_id, offer) for pinned_id in pins)
        if self._would_bring_pack_back(offer):
            return True
        pins = self.direct_pins[offer.revision_id]
        return any(self._is_pin_lost_on_live(pinned_id, offer) for pinned_id in pins)

    def _would_bring_pack_back(self, offer: Offer) -> bool:
        """Return whether this live offer is not yet full, and another live offer of its pack is leaving phones.

        A pack that was taken from phones must not come back through another release that also holds it.
        """
        if offer.state == Offer.State.FULL:
            return False
        for other in self.offers_by_revision[offer.revision_id]:
            if other.channel == "live" and other.id in self.withdrawn_ids and other.state in Offer.STANDING:
                return True
        return False

    def _is_pin_lost_on_live(self, pinned_id: int, dependent: Offer) -> bool:
        """Return whether a pinned pack loses or narrows a live offer, and has none left that `dependent` can use.

        A dependent can use an offer that is in its own release, or that still reaches all the dependent's phones.
        """
        is_affected = False
        for offer in self.offers_by_revision[pinned_id]:
            if offer.channel != "live":
                continue
            if offer.id in self.withdrawn_ids:
                is_affected = True
            elif offer.release_id == dependent.release_id:
                return False
            elif offer.id in self.narrowed_ids:
                is_affected = True
            elif meets_pin(offer, dependent):
                return False
        return is_affected

    def _is_pin_lost_to_testers(self, pinned_id: int, dependent: Offer) -> bool:
        """Return whether a pinned pack loses an offer in the dependent's list, and has none left to be pinned by."""
        channels = INCLUDED_CHANNELS[known_channel(dependent.channel)]
        is_affected = False
        for offer in self.offers_by_revision[pinned_id]:
            if offer.channel not in channels:
                continue
            if offer.id in self.withdrawn_ids:
                is_affected = True
            elif allows_pinning(offer):
                return False
        return is_affected


def _group_pins(rows: Iterable[tuple[int, int | None]]) -> defaultdict[int, list[int]]:
    """Group (revision id, pinned id) rows by revision. A revision that pins nothing has one row, with None."""
    pins = defaultdict(list)
    for revision_id, pinned_id in rows:
        if pinned_id is not None:
            pins[revision_id].append(pinned_id)
    return pins
