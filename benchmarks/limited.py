"""What 1,000 limited releases among 10,000 items add to publishing and to the splash.

Two registries, one with those releases and one with none, each run in a process of their own and are timed in turns.
"""

import multiprocessing
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import django

from benchmarks.measure import Row, ms
from packs.phone import Config, Device, Phone, Status
from packs.wire.audience import Audience
from tests.packs.phone.server import Server

if TYPE_CHECKING:
    from benchmarks.catalogue import Catalogue

ITEMS, LIMITED, REQUIRED = 10_000, 1_000, 100
RUNS = 11
TARGET = 1.5
# Every tenth item has an event, so every page of the list has some.
_EVENT_STEP = ITEMS // LIMITED
# A step of 101 spreads the required items over all pages, and gives a tenth of them an event.
_REQUIRED_STEP = ITEMS // REQUIRED + 1
_AUDIENCES = (Audience(regions=("DE", "FR")), Audience(platforms=("ios",), regions=("US",)), Audience())
_STEPS = (
    "The first splash",
    "A splash with nothing new",
    "Release a fix to test, and publish it",
    "Publish the approved fix",
    "The splash after that",
)


def run() -> Iterator[Row]:
    with ExitStack() as stack:
        registries = []
        fillings = []
        for with_events in (False, True):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            process = ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn"))
            registries.append(stack.enter_context(process))
            fillings.append(process.submit(_fill, folder, with_events))
        for filling in fillings:
            filling.result()
        times: list[list[tuple[float, ...]]] = [[], []]
        for number in range(RUNS):
            for registry, rows in zip(registries, times, strict=True):
                rows.append(registry.submit(_time_steps, number).result())

    for place, step in enumerate(_STEPS):
        without, with_limited = (statistics.median(row[place] for row in rows) for rows in times)
        figure = f"{ms(without)} with none, {ms(with_limited)} with {LIMITED:,}: {with_limited / without:.2f} times"
        yield Row(step, figure, f"at most {TARGET} times", with_limited <= TARGET * without)


@cache
def _catalogue() -> "Catalogue":
    """Return this process's registry."""
    from benchmarks.catalogue import Catalogue  # It imports models, which takes Django set up.

    return Catalogue()


def _fill(folder: str, with_events: bool) -> None:
    """Make this process a registry, and put its items live."""
    os.environ.update(PACKHOUSE_DATA=folder, DJANGO_SETTINGS_MODULE="registry.site.settings")
    os.environ.pop("PACKHOUSE_DATABASE_URL", None)
    os.environ.pop("PACKHOUSE_STORAGE", None)
    django.setup()
    from registry.releases.limits import Limits

    catalogue = _catalogue()
    items = catalogue.add_items(ITEMS)
    required = set(items[::_REQUIRED_STEP])
    # The events come first, because each approval takes longer as more is live.
    if with_events:
        for number, item in enumerate(items[::_EVENT_STEP]):
            until = datetime.now(UTC) + timedelta(days=7, minutes=number)
            limits = Limits(until=until, audience=_AUDIENCES[number % len(_AUDIENCES)])
            catalogue.go_live([item], 1, on_demand=item not in required, limits=limits)
    number = 2 if with_events else 1
    catalogue.go_live(items[::_REQUIRED_STEP], number, on_demand=False)
    catalogue.go_live([item for item in items if item not in required], number, on_demand=True)
    catalogue.publish_untimed()


def _time_steps(number: int) -> tuple[float, ...]:
    """Return the seconds of each of `_STEPS`. The fix is for an item that has an event, where there are any."""
    with Server(_CdnFolder()) as server, tempfile.TemporaryDirectory() as store:
        root = _CdnFolder().get("r/1.json") or b""
        config = Config(cdn=server.url, channel="live", head="live", root=root, floor=(1, 0))
        first = _time_splash(config, Path(store))
        unchanged = _time_splash(config, Path(store))
        on_test, _, on_live = _catalogue().time_one_change(number * LIMITED // RUNS * _EVENT_STEP)
        return first, unchanged, on_test, on_live, _time_splash(config, Path(store))


def _time_splash(config: Config, store: Path) -> float:
    """Return the seconds from a launch in Germany to the end of its splash."""
    started = time.perf_counter()
    with Phone(config, store, Device(id="phone", platform="android", api=1, region="DE")) as phone:
        outcome = phone.splash()
        seconds = time.perf_counter() - started
        phone.wait()
    assert outcome.status is Status.CURRENT and len(outcome.items) >= REQUIRED, outcome
    return seconds


class _CdnFolder:
    """The files that this process's registry has published."""

    def get(self, path: str) -> bytes | None:
        file = Path(os.environ["PACKHOUSE_DATA"], "cdn", path)
        if not file.is_file():
            return None
        return file.read_bytes()
