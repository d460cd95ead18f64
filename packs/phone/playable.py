"""Decides what a phone may play. Every pack that is handed out, for any purpose, is chosen here."""

from dataclasses import replace

from packs.phone.app import App
from packs.phone.state import Registration
from packs.phone.store import Store
from packs.phone.trust import check_envelope, check_packs
from packs.wire.errors import WireError
from packs.wire.offers import Offer, Skip, is_in_share, why_skipped
from packs.wire.paths import envelope_path, pack_path


class PlayablePacks:
    """Says what may be played, from the state and the list as they were when this object was made."""

    def __init__(self, store: Store, app: App) -> None:
        self._store = store
        self._app = app
        self._device = app.device
        self.state, self.content_list = store.snapshot()
        root_number = self.state.trust.root.number
        # What a pack must have been verified for. See `Registration.basis`.
        self.basis = f"{root_number} {app.config.channel} {app.device.platform} {app.device.api}"

    @property
    def formulas(self) -> bool:
        """Return whether formulas are on. They are on until a head turns them off."""
        head = self.state.trust.heads.get(self._app.config.channel)
        return head is None or head.formulas

    def items(self) -> dict[str, str]:
        """Return every item that can be played, with the hash of its pack."""
        return {item: offer.pack for item, offer in self.offers_to_play().items()}

    def offers_to_play(self) -> dict[str, Offer]:
        """Return every item that can be played, with the offer that is played."""
        offer_by_item = {}
        for item in sorted(self.state.stored_items()):
            offer = self.find_offer_to_play(item)
            if offer is not None:
                offer_by_item[item] = offer
        return offer_by_item

    def usable_offers(self, item: str) -> list[Offer]:
        """Return the item's offers that this phone may take, best first. Their packs may not be here yet."""
        usable = []
        for offer in self.content_list.offers(item):
            if self._why_skipped(offer) is None:
                usable.append(offer)
        return usable

    def find_ordinary_fallback(self, item: str) -> Offer | None:
        """Return the ordinary offer that the phone will return to, if the item's best usable offer is limited."""
        usable = self.usable_offers(item)
        if not usable or not usable[0].is_limited:
            return None
        for offer in usable:
            if not offer.is_limited:
                return offer
        return None

    def preloads(self, item: str) -> list[Offer]:
        """Return the item's offers that this phone could take if they had started."""
        preloads = []
        for offer in self.content_list.offers(item):
            if self._why_skipped(offer) is not Skip.NOT_STARTED:
                continue
            if not offer.on_hold and is_in_share(offer, self._device):
                preloads.append(offer)
        return preloads

    def preloaded(self) -> dict[str, str]:
        """Return each item whose preload is in the store, with the hash of that pack. Of several, the newest counts."""
        pack_by_item: dict[str, str] = {}
        for item in sorted(self.state.stored_items()):
            for offer in self.preloads(item):
                if self.is_held(item, offer):
                    pack_by_item.setdefault(item, offer.pack)
        return pack_by_item

    def why_item_is_skipped(self, item: str) -> Skip | None:
        """Return why the item's best offer is skipped, if the item has offers and all of them are skipped."""
        offers = self.content_list.offers(item)
        if not offers or self.usable_offers(item):
            return None
        return self._why_skipped(offers[0])

    def find_offer_to_play(self, item: str) -> Offer | None:
        """Return the item's best usable offer whose pack the phone holds."""
        for offer in self.usable_offers(item):
            if self.is_held(item, offer):
                return offer
        return None

    def find_offer_ignoring_share(self, item: str, pack_hash: str) -> Offer | None:
        """Return the usable offer of this exact pack, even if the phone is outside its rollout's share.

        A room needs this, because its members must all play the same pack.
        """
        for offer in self.content_list.offers(item):
            if offer.pack != pack_hash:
                continue
            reason = self._why_skipped(offer)
            if reason is None or reason is Skip.OUTSIDE_SHARE:
                return offer
        return None

    def is_held(self, item: str, offer: Offer) -> bool:
        """Return whether the offer's pack is in the store, verified, and undamaged."""
        return self.find_valid_registration(item, offer) is not None

    def find_valid_registration(self, item: str, offer: Offer) -> Registration | None:
        """Return the pack's registration, if it is valid under the newest root and no file is damaged."""
        registration = self.state.registered.get(offer.pack)
        if registration is not None and registration.basis != self.basis:
            registration = self._verify_again(item, offer, registration)
        if registration is None:
            return None
        if registration.item != item or set(registration.closure) != set(offer.closure):
            return None
        for path in registration.paths:
            if not self._store.files.has(path):
                return None
        return registration

    def is_up_to_date(self, item: str, offer: Offer) -> bool:
        """Return whether the pack is held, and is registered with the offer's envelope and the current basis.

        A pack stays playable with an older envelope, but that envelope's key may be revoked one day.
        """
        registration = self.state.registered.get(offer.pack)
        if registration is None:
            return False
        if registration.basis != self.basis or registration.envelope != offer.envelope:
            return False
        return self.is_held(item, offer)

    def _why_skipped(self, offer: Offer) -> Skip | None:
        """Return why this phone skips the offer, or None if it may take it."""
        if self._app.is_filling and offer.until is not None:
            # An app outlives the event, and one that never gets online would play it for ever.
            return Skip.OUTSIDE_AUDIENCE
        failed = []
        if self._has_failed_to_load(offer):
            failed.append(offer.pack)
        killed = self.state.trust.kills.packs
        return why_skipped(offer, self._device, killed=killed, failed=failed, stored=self.state.registered)

    def _has_failed_to_load(self, offer: Offer) -> bool:
        record = self.state.loads.get(offer.envelope)
        if record is None or record.api != self._app.device.api:
            return False
        return record.current_outcome(is_loading=offer.pack in self._store.packs_loading) == "failed"

    def _verify_again(self, item: str, offer: Offer, registration: Registration) -> Registration | None:
        """Verify a stored pack for the current root, channel, platform and api.

        Return its registration with the assets that it needs on this platform, or None if it fails.
        """
        files = self._store.files
        # An absent file is read as empty, which fails the checks.
        envelope_file = files.read(envelope_path(registration.envelope)) or b""
        pack_files = {}
        for pack_hash in offer.closure:
            pack_files[pack_hash] = files.read(pack_path(pack_hash)) or b""
        try:
            check_envelope(envelope_file, item, offer, self.state.trust.root, self._app.config.channel)
            assets_by_pack = check_packs(pack_files, item, offer, self._app.device)
        except WireError:
            return None
        asset_hashes = set()
        for assets in assets_by_pack.values():
            for asset in assets:
                asset_hashes.add(asset.hash)
        return replace(registration, assets=tuple(asset_hashes))
