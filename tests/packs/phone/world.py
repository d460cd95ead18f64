"""A publisher, its CDN, and one phone's folder."""

import time
from contextlib import suppress
from dataclasses import replace

from packs.phone import Device, Limits, Phone
from packs.wire.offers import bucket
from tests.packs.phone.server import hangs_up

# The deadline is long because no test that passes waits for it. Those that must, shorten it.
QUICK = Limits(splash_seconds=30, retry_waits=(0, 0, 0), stall_seconds=10)


def device_in(share, *, inside=True):
    """The id of a device that a rollout with the publisher's default salt includes, or leaves out."""
    return next(id for number in range(10_000) if (bucket("salt", id := f"phone-{number}") < share) == inside)


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class World:
    def __init__(self, publisher, server, folder):
        self.publisher, self.server, self.folder = publisher, server, folder
        self.store = folder / "store"

    def phone(
        self,
        *,
        id="phone",
        platform="android",
        api=1,
        region=None,
        app_version=None,
        tags=(),
        channel="live",
        store=None,
        config=None,
        owned=(),
        shipped=None,
        now=None,
        **limits,
    ):
        """A launch of the app."""
        return Phone(
            config or self.publisher.config(self.server.url, channel, reports=self.server.url + "/reports"),
            self.folder / store if store else self.store,
            Device(id=id, platform=platform, api=api, region=region, app_version=app_version, tags=tags),
            owned=owned,
            shipped=shipped,
            limits=replace(QUICK, **limits),
            clock=lambda: self.publisher.now if now is None else now,
        )

    def sync(self, *, want=(), progress=None, **launch):
        with self.phone(**launch) as phone:
            return phone.splash(want=want, progress=progress)

    def offline_items(self, **launch):
        """What a new launch can play with no network."""
        faults, self.server.faults = self.server.faults, {"": hangs_up}
        outcome = self.sync(**launch)
        self.server.faults = faults
        assert outcome.status == "offline"
        return outcome.items

    def stored(self, path):
        return (self.store / path).exists()

    def store_bytes(self):
        total = 0
        for file in self.store.rglob("*"):
            # A phone that is running may rename the file meanwhile.
            with suppress(FileNotFoundError):
                total += file.stat().st_size if file.is_file() else 0
        return total
