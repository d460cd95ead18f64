"""The C# phone beside the Python one, on the splashes of `phone.py`.

Each splash is by a new phone with new connections, inside a process that has already run some.
"""

import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from nacl.bindings import crypto_sign_open

from benchmarks.measure import Row, ms
from benchmarks.phone import DELAY, Cdn, Cost, launches, median, publish_versions
from packs.phone import Config, Device, Limits, Phone
from tests.csharp.driver import Driver
from tests.csharp.phone import CSharpPhone
from tests.csharp.signatures import honest

DEVICE = Device(id="a", platform="android", api=1)
# On a slow machine, a splash must still run to its end.
LIMITS = Limits(splash_seconds=100)
# .NET optimises a method in the background, in two stages of 30 calls each. These are the versions of the CDN
# before and at a splash, and how many such splashes warm the process.
WARMUPS = [(None, "packs", 3), ("packs", "change", 3), ("packs", "packs", 100)]


@dataclass(frozen=True)
class Splash:
    what: str
    # The version of the CDN that the phone last saw, and the one that it meets now.
    before: str | None
    version: str
    delay: float
    runs: int


SPLASHES = [
    Splash("No change", "packs", "packs", 0, 21),
    Splash("No change, 80 ms a request", "packs", "packs", DELAY, 7),
    Splash("One changed item", "packs", "change", 0, 7),
    Splash("One changed item, 80 ms a request", "packs", "change", DELAY, 5),
    Splash("100 packs of 50 KB", "catalogue", "packs", 0, 5),
    Splash("100 packs of 50 KB, 80 ms a request", "catalogue", "packs", DELAY, 3),
    Splash("The same at a first launch", None, "packs", DELAY, 3),
]


def run() -> Iterator[Row]:
    publisher, _, files = publish_versions()
    cdn = Cdn(files)
    config = publisher.config(cdn.url)
    # Python should not pay for the garbage collector's walks over the publishers.
    del publisher, _, files

    with Driver("dotnet") as dotnet, Driver("mono") as mono:
        mono.call("countHashing")
        yield from time_signatures(dotnet, mono)
        for before, version, count in WARMUPS:
            with closing(launches(cdn, partial(launch, config, dotnet), before, version, 0)) as warming:
                for _ in range(count):
                    next(warming)
        for splash in SPLASHES:
            yield from time_splash(splash, cdn, config, dotnet, mono)
    cdn.process.terminate()


def launch(config: Config, driver: Driver | None, url: str, folder: Path, wanted: list[str]) -> None:
    """Open a phone, run its splash and close it. With no driver, it is the Python phone."""
    make_phone = Phone if driver is None else partial(CSharpPhone, driver)
    with make_phone(replace(config, cdn=url), folder, DEVICE, limits=LIMITS) as phone:
        outcome = phone.splash()
    assert (outcome.status, set(outcome.items)) == ("current", set(wanted)), outcome.problems


def time_splash(splash: Splash, cdn: Cdn, config: Config, dotnet: Driver, mono: Driver) -> Iterator[Row]:
    """Time the three phones in turns, so that a slow moment of the machine falls on all alike."""
    with ExitStack() as stack:
        series = []
        for driver in (None, dotnet, mono):
            each = launches(cdn, partial(launch, config, driver), splash.before, splash.version, splash.delay)
            series.append(stack.enter_context(closing(each)))
        rounds: list[list[Cost]] = []
        for _ in range(splash.runs):
            hashed_before = mono.call("hashedBytes")
            rounds.append([next(each) for each in series])
            hashed = mono.call("hashedBytes") - hashed_before
    in_python, on_dotnet, on_mono = map(median, zip(*rounds, strict=True))

    yield Row(
        f"{splash.what}, .NET",
        compare(on_dotnet.seconds, in_python.seconds),
        "at most Python's",
        on_dotnet.seconds <= in_python.seconds,
    )
    hashing_seconds = statistics.median(mono.call("timeHashing", bytes=hashed) for _ in range(3)) / 1e6
    hashing = f"hashing its {hashed / 1e6:.1f} MB on one core takes {ms(hashing_seconds)}"
    yield Row(f"{splash.what}, Mono", f"{compare(on_mono.seconds, in_python.seconds)}; {hashing}")


def time_signatures(dotnet: Driver, mono: Driver) -> Iterator[Row]:
    """Time short batches in turns, and take each side's fastest, which nothing else on the machine has slowed."""
    random = Random(1)
    dotnet.verify([honest(random)] * 2000)
    seconds: dict[str, list[float]] = {"libsodium": [], ".NET": [], "Mono": []}
    for _ in range(200):
        cases = [honest(random) for _ in range(2)]
        started = time.perf_counter()
        for key, message, signature in cases:
            crypto_sign_open(signature + message, key)
        seconds["libsodium"].append((time.perf_counter() - started) / len(cases))
        for name, driver in ((".NET", dotnet), ("Mono", mono)):
            verdicts, spent = driver.verify(cases)
            assert all(verdicts)
            seconds[name].append(spent / len(cases))
    libsodium, on_dotnet, on_mono = (min(times) * 1e6 for times in seconds.values())

    def against_libsodium(microseconds: float) -> str:
        return f"{microseconds:.0f} µs against {libsodium:.0f} µs ({microseconds / libsodium:.1f} times)"

    yield Row(
        "A signature, .NET", against_libsodium(on_dotnet), "at most 10 times", on_dotnet <= 10 * libsodium
    )
    yield Row("A signature, Mono", against_libsodium(on_mono))


def compare(ours: float, theirs: float) -> str:
    return f"{ms(ours)} against {ms(theirs)} ({ours / theirs:.2f} times)"
