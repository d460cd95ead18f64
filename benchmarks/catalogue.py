"""An embedded registry, in this process, whose items are all live by the real rules."""

import time
from unittest.mock import patch

from packs.wire.fields import sha256
from packs.wire.pack import Pack
from registry.embedded import prepare_data_folder
from registry.models import Author, AuthorKey, Blob, Item, Person, Revision
from registry.policy import Principal
from registry.publishing.publisher import publish_pending
from registry.releases.approving import approve
from registry.releases.guards import MAX_PACKS
from registry.releases.internal_and_test import release_to_channel
from registry.releases.limits import NO_LIMITS, Limits
from registry.releases.plans import Plan
from registry.releases.requesting import request_live
from registry.releases.review import review


class Catalogue:
    def __init__(self, *, required: bool = True) -> None:
        self._on_demand = not required
        prepare_data_folder()
        self.agent = Principal.of_author(Author.objects.get())
        self.approver = Principal.of_person(Person.objects.get())
        self.key = AuthorKey.objects.create(author=self.agent.author, public="0" * 64)
        self.items: list[Item] = []

    def grow_to(self, size: int) -> None:
        self.go_live(self.add_items(size - len(self.items)), 1, on_demand=self._on_demand)
        self.publish_untimed()

    def add_items(self, count: int) -> list[Item]:
        """Create this many items, with no revisions yet."""
        numbers = range(len(self.items), len(self.items) + count)
        items = Item.objects.bulk_create(
            Item(name=f"map/m{n}", kind="map", owner=self.agent.author) for n in numbers
        )
        self.items += items
        return items

    def go_live(self, items: list[Item], number: int, *, on_demand: bool, limits: Limits = NO_LIMITS) -> None:
        """Approve a new revision of each item, which gets this number, in as few releases as can hold them."""
        for start in range(0, len(items), MAX_PACKS):
            revisions = self._revisions(items[start : start + MAX_PACKS], number)
            release_to_channel(self.agent, revisions, "test", on_demand=on_demand)
            release = request_live(self.agent, revisions, limits=limits)
            approve(self.approver, release, seen=review(release).fingerprint, plan=Plan.parse("100%"))

    def publish_untimed(self) -> None:
        """Publish without flushing to disk."""
        with patch("os.fsync"):
            publish_pending()

    def time_one_change(self, index: int) -> tuple[float, float, float]:
        """The seconds to release a new revision to test and publish it, to approve it, and to publish that."""
        item = self.items[index]
        revisions = self._revisions([item], item.revisions.count() + 1)
        started = time.perf_counter()
        release_to_channel(self.agent, revisions, "test")
        publish_pending()
        on_test = time.perf_counter()
        release = request_live(self.agent, revisions)
        seen = review(release).fingerprint
        reviewed = time.perf_counter()
        approve(self.approver, release, seen=seen)
        approved = time.perf_counter()
        publish_pending()
        return on_test - started, approved - reviewed, time.perf_counter() - approved

    def _revisions(self, items: list[Item], number: int) -> list[Revision]:
        packs = [Pack(item=item.name, api=1, document={"number": number}).to_bytes() for item in items]
        Blob.objects.bulk_create(Blob(hash=sha256(pack), size=len(pack), data=pack) for pack in packs)
        return Revision.objects.bulk_create(
            Revision(
                item=item,
                number=number,
                hash=sha256(pack),
                size=len(pack),
                api=1,
                sim_version=1,
                platform_bytes={"*": len(pack)},
                passed=True,
                report_hash=sha256(b""),
                author=self.agent.author,
                key=self.key,
            )
            for item, pack in zip(items, packs, strict=True)
        )
