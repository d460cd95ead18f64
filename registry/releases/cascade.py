"""What goes along with an offer, and what phones fall back to. Pull-back, kill and list rollback share it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from packs.wire.channels import INCLUDES
from registry.audit import record
from registry.models import Offer, Release, Revision
from registry.policy import Principal
from registry.releases.guards import known_channel
from registry.releases.offer_order import for_everyone, listed
from registry.releases.offers import by_item, is_backing, standing, with_revisions
from registry.releases.publish_requests import change_offers
from registry.releases.rollouts import end_if_empty


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    offer: Offer
    # False if it goes only because another does.
    asked: bool
    # What phones of that channel and api get in its place, when they are in no rollout. With None the item is
    # gone, and hidden for those who own it. It is the same revision if a channel above still offers that.
    fallback: Revision | None


def losses(targets: Iterable[Offer], *, narrowed: Collection[Offer] = ()) -> list[Loss]:
    """All that would be withdrawn with these offers, if those `narrowed` no longer reached everyone."""
    asked = {offer.id: offer for offer in targets}
    roots = {offer.revision_id for offer in (*asked.values(), *narrowed)}
    affected = with_dependents(roots)
    offers = Offer.objects.filter(revision__in=affected).exclude(state=Offer.State.WITHDRAWN)
    cascade = _Cascade(
        offers=list(with_revisions(offers).order_by("revision__item__name", "-id")),
        deps=Revision.objects.filter(id__in=affected).values_list("id", "deps"),
        closure=Revision.objects.filter(id__in=affected).values_list("id", "closure"),
    )
    going = cascade.run(set(asked), {offer.id for offer in narrowed})
    gone = [offer.id for offer in (*going, *narrowed)]
    items = {offer.item_id for offer in going}
    left = by_item(with_revisions(standing(items, INCLUDES["internal"]).exclude(id__in=gone)))
    return [
        Loss(offer=offer, asked=offer.id in asked, fallback=_fallback(offer, left[offer.item_id]))
        for offer in going
    ]


def with_dependents(revision_ids: Collection[int]) -> set[int]:
    """As ids, not as a subquery: PostgreSQL runs one with an OR in it again for each row when its statistics lag."""
    pins = Revision.closure.through.objects.filter(to_revision__in=revision_ids)
    return {*revision_ids, *pins.values_list("from_revision", flat=True)}


def withdraw(principal: Principal, going: Sequence[Loss], *, action: str, reason: str) -> None:
    """The caller holds the lock. Each offer's event is `action`, or "cascaded" if it was not asked for."""
    offers = [loss.offer for loss in going]
    Offer.objects.filter(id__in=[offer.id for offer in offers]).update(state=Offer.State.WITHDRAWN)
    for channel in sorted({offer.channel for offer in offers}):
        change_offers(channel, {offer.item_id for offer in offers if offer.channel == channel})
    end_if_empty({offer.release_id for offer in offers if offer.release_id}, Release.State.WITHDRAWN, reason)
    for loss in going:
        offer = loss.offer
        record(
            principal,
            action if loss.asked else "cascaded",
            f"withdrew {offer.revision} from {offer.channel}" + (f": {reason}" if reason else ""),
            item=offer.revision.item.name,
            pack=offer.revision.hash,
            channel=offer.channel,
            release=offer.release_id,
        )


def _fallback(offer: Offer, left: list[Offer]) -> Revision | None:
    taken = for_everyone(listed(known_channel(offer.channel), left), offer.api)
    return taken.revision if taken else None


class _Cascade:
    """An offer goes when a pack that it pins has lost its place, and no longer meets the terms of admission."""

    def __init__(
        self, *, offers: list[Offer], deps: Iterable[tuple[int, int]], closure: Iterable[tuple[int, int]]
    ) -> None:
        self.offers = offers
        self.of_revision: dict[int, list[Offer]] = defaultdict(list)
        for offer in offers:
            self.of_revision[offer.revision_id].append(offer)
        self.deps, self.closure = _grouped(deps), _grouped(closure)
        self.going: set[int] = set()
        self.narrowed: set[int] = set()

    def run(self, targets: set[int], narrowed: set[int]) -> list[Offer]:
        self.going, self.narrowed = targets, narrowed
        while more := {
            offer.id for offer in self.offers if offer.id not in self.going and self._falls(offer)
        }:
            self.going |= more
        return [offer for offer in self.offers if offer.id in self.going]

    def _falls(self, offer: Offer) -> bool:
        if offer.channel != "live":
            return any(self._lost_to_testers(pin, offer) for pin in self.closure[offer.revision_id])
        return self._is_condemned(offer) or any(
            self._lost_on_live(pin, offer) for pin in self.deps[offer.revision_id]
        )

    def _is_condemned(self, offer: Offer) -> bool:
        """A pack that was taken from phones must not come back through another release that also holds it."""
        twins = (other for other in self.of_revision[offer.revision_id] if other.channel == "live")
        return offer.state != Offer.State.FULL and any(
            o.id in self.going and o.state in Offer.STANDING for o in twins
        )

    def _lost_on_live(self, pin: int, dependent: Offer) -> bool:
        offers = [offer for offer in self.of_revision[pin] if offer.channel == "live"]
        return any(offer.id in self.going or offer.id in self.narrowed for offer in offers) and not any(
            offer.release_id == dependent.release_id
            or (offer.state == Offer.State.FULL and offer.id not in self.narrowed)
            for offer in offers
            if offer.id not in self.going
        )

    def _lost_to_testers(self, pin: int, dependent: Offer) -> bool:
        channels = INCLUDES[known_channel(dependent.channel)]
        offers = [offer for offer in self.of_revision[pin] if offer.channel in channels]
        return any(offer.id in self.going for offer in offers) and not any(
            is_backing(offer) for offer in offers if offer.id not in self.going
        )


def _grouped(pairs: Iterable[tuple[int, int]]) -> defaultdict[int, list[int]]:
    grouped = defaultdict(list)
    for revision, pin in pairs:
        if pin is not None:
            grouped[revision].append(pin)
    return grouped
