"""What a phone may play at one moment. Whatever is handed out, for any purpose, is decided here."""

from dataclasses import replace

from packs.phone.app import App
from packs.phone.state import LoadRecord, Registration
from packs.phone.store import Store
from packs.phone.trust import check_envelope, check_packs
from packs.wire.errors import WireError
from packs.wire.offers import Offer, Skip, why_skipped
from packs.wire.paths import envelope_path, pack_path


class Shelf:
    def __init__(self, store: Store, app: App) -> None:
        self._store, self._app = store, app
        self.state, self.catalogue = store.snapshot()
        self.basis = (
            f"{self.state.trust.root.number} {app.config.channel} {app.device.platform} {app.device.api}"
        )

    @property
    def formulas(self) -> bool:
        head = self.state.trust.heads.get(self._app.config.channel)
        return head is None or head.formulas

    def items(self) -> dict[str, str]:
        held = sorted({registration.item for registration in self.state.registered.values()})
        return {item: offer.pack for item in held if (offer := self.playing(item))}

    def choices(self, item: str) -> list[Offer]:
        """The offers that this phone may take, best first."""
        return [offer for offer in self.catalogue.offers(item) if not self._why_skipped(offer)]

    def why_none(self, item: str) -> Skip | None:
        """If the item has offers and this phone may take none, why not the best of them."""
        reasons = [self._why_skipped(offer) for offer in self.catalogue.offers(item)]
        return reasons[0] if reasons and all(reasons) else None

    def playing(self, item: str) -> Offer | None:
        return next((offer for offer in self.choices(item) if self.held(item, offer)), None)

    def for_room(self, item: str, pack: str) -> Offer | None:
        """The offer of this very pack, if nothing but its share keeps it from the phone."""
        offers = (offer for offer in self.catalogue.offers(item) if offer.pack == pack)
        return next(
            (offer for offer in offers if self._why_skipped(offer) in (None, Skip.OUTSIDE_SHARE)), None
        )

    def held(self, item: str, offer: Offer) -> Registration | None:
        """The pack's registration, if it is good under today's root and every file is still whole."""
        registration = self.state.registered.get(offer.pack)
        if registration and registration.basis != self.basis:
            registration = self._verify_again(item, offer, registration)
        if not registration or (registration.item, set(registration.closure)) != (item, set(offer.closure)):
            return None
        return registration if all(map(self._store.files.has, registration.paths)) else None

    def up_to_date(self, item: str, offer: Offer) -> bool:
        """A pack stays playable on an older envelope, but that one's key may be revoked one day."""
        known = self.state.registered.get(offer.pack)
        fresh = known is not None and (known.basis, known.envelope) == (self.basis, offer.envelope)
        return fresh and self.held(item, offer) is not None

    def load_record(self, offer: Offer) -> LoadRecord | None:
        record = self.state.loads.get(offer.envelope)
        return record if record and record.api == self._app.device.api else None

    def _why_skipped(self, offer: Offer) -> Skip | None:
        record = self.load_record(offer)
        failed = record and record.verdict(loading=offer.pack in self._store.loading) == "failed"
        return why_skipped(
            offer,
            self._app.device,
            killed=self.state.trust.kills.packs,
            failed=[offer.pack] if failed else [],
        )

    def _verify_again(self, item: str, offer: Offer, registration: Registration) -> Registration | None:
        read = self._store.files.read
        envelope = read(envelope_path(registration.envelope)) or b""
        packs = {pack: read(pack_path(pack)) or b"" for pack in offer.closure}
        try:
            check_envelope(envelope, item, offer, self.state.trust.root, self._app.config.channel)
            needs = check_packs(packs, item, offer, self._app.device)
        except WireError:
            return None
        return replace(registration, assets=tuple({asset.hash for own in needs.values() for asset in own}))
