"""Python and C# phones that sync without a break during every drill, and note anything broken that they see."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from packs.phone import Config, Device, Limits, NotPlayable, Outcome, Phone, Status
from tests.csharp.driver import CSharpError, Driver
from tests.csharp.phone import CSharpPhone
from tests.drills.processes import until

PYTHON_PHONES = 4
CSHARP_PHONES = 1
COUNT = PYTHON_PHONES + CSHARP_PHONES


def splash(
    config: Config, store: Path, *, opened: Collection[str] = (), csharp: Driver | None = None
) -> Outcome:
    """Launch the app once, and open each pack that it can play and has not `opened` before.

    It has the Python phone, unless `csharp` is given.
    """
    device = Device(id=store.name, platform="android", api=1)
    limits = Limits(retry_waits=())
    phone: Phone | CSharpPhone
    if csharp:
        phone = CSharpPhone(csharp, config, store, device, limits=limits)
    else:
        phone = Phone(config, store, device, limits=limits)
    with phone:
        outcome = phone.splash()
        phone.wait()
        for item in (item for item, pack in phone.items().items() if pack not in opened):
            with phone.load(item) as load:
                load.confirm()
        return outcome


class Phones:
    def __init__(self, config: Config, folder: Path, csharp: Driver) -> None:
        self.config, self.folder, self.csharp = config, folder, csharp
        self.broken: list[str] = []
        self.splashes = 0
        # Packs that were killed: a phone that has once dropped one must never list it again.
        self.killed: set[str] = set()
        # Sets of items that were released together.
        self.seasons: list[set[str]] = []
        self._latest: dict[int, Outcome] = {}
        self._dropped: dict[int, set[str]] = {number: set() for number in range(COUNT)}

    def until_all(self, what: str, holds: Callable[[Outcome], bool], status: Status = Status.CURRENT) -> None:
        # Past the splash that is under way, and then one for each phone.
        fresh = self.splashes + 1 + COUNT

        def all_do() -> bool:
            latest = list(self._latest.values())
            return self.splashes >= fresh and all(each.status is status and holds(each) for each in latest)

        until(f"every phone {what}", all_do)

    def until_all_have(self, packs: dict[str, str]) -> None:
        self.until_all(f"has {', '.join(packs)}", lambda outcome: packs.items() <= outcome.items.items())

    def until_none_has(self, *items: str) -> None:
        self.until_all(
            f"has dropped {', '.join(items)}", lambda outcome: outcome.items.keys().isdisjoint(items)
        )

    def keep_syncing(self, stopping: threading.Event) -> None:
        while not stopping.wait(0.3):
            for number in range(COUNT):
                opened = self._latest[number].items.values() if number in self._latest else ()
                csharp = self.csharp if number >= PYTHON_PHONES else None
                name = f"{'csharp' if csharp else 'python'}-{number}"
                try:
                    outcome = splash(self.config, self.folder / name, opened=opened, csharp=csharp)
                except (NotPlayable, OSError, CSharpError) as error:
                    self.broken.append(f"Phone {name} could not sync, or open what it listed: {error}")
                else:
                    self._judge(number, name, outcome)

    def _judge(self, number: int, name: str, outcome: Outcome) -> None:
        before, packs = self._dropped[number], set(outcome.items.values())
        if outcome.status is Status.UNTRUSTED:
            self.broken.append(f"Phone {name} was sent something that failed a check: {outcome.problems}")
        if back := packs & before:
            self.broken.append(f"Phone {name} has the killed {min(back)} again")
        for season in self.seasons:
            if outcome.status is Status.CURRENT and 0 < len(season & outcome.items.keys()) < len(season):
                self.broken.append(f"Phone {name} has a part of {sorted(season)}")
        before |= self.killed - packs
        self._latest[number] = outcome
        self.splashes += 1


@contextmanager
def syncing_phones(config: Config, folder: Path) -> Iterator[Phones]:
    with Driver() as csharp:
        phones, stopping = Phones(config, folder, csharp), threading.Event()
        thread = threading.Thread(target=phones.keep_syncing, args=[stopping])
        thread.start()
        try:
            yield phones
        finally:
            stopping.set()
            thread.join()
