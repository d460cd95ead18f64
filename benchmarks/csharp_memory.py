"""The C# phone's peak memory at a first launch, for downloads of three sizes. It needs Linux."""

import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from packs.phone import Device, Limits
from tests.csharp.driver import Driver
from tests.csharp.phone import CSharpPhone
from tests.packs.phone.publisher import Publisher, noise
from tests.packs.phone.server import Server

DOWNLOAD_BYTES = (10_000_000, 100_000_000, 400_000_000)
# The peak includes garbage, so it moves by this much with the moments at which the collector runs.
NOISE_BYTES = 5_000_000
LIMITS = Limits(splash_seconds=100, store_bytes=2 * max(DOWNLOAD_BYTES))


def run() -> Iterator[Row]:
    for what, pack_count in (("1 pack", 1), ("100 packs", 100)):
        publishers = [publish(pack_count, total_bytes) for total_bytes in DOWNLOAD_BYTES]
        for name, runtime in ((".NET", "dotnet"), ("Mono", "mono")):
            (idle, small), (_, usual), (_, large) = [
                measure_first_launch(each, runtime) for each in publishers
            ]
            yield Row(
                f"Peak memory for 10, 100 and 400 MB in {what}, {name}",
                f"{small / 1e6:.0f}, {usual / 1e6:.0f} and {large / 1e6:.0f} MB, from {idle / 1e6:.0f} MB",
                "no growth past 100 MB",
                large <= usual + NOISE_BYTES,
            )


def publish(pack_count: int, total_bytes: int) -> Publisher:
    publisher = Publisher(now=int(time.time()))
    for number in range(pack_count):
        music = noise(total_bytes // pack_count, str(number))
        publisher.offer(publisher.pack(f"map/m{number}", assets={"music": music}))
    publisher.publish()
    return publisher


def measure_first_launch(publisher: Publisher, runtime: str) -> tuple[int, int]:
    """Return a new process's peak memory once its phone is open, and again once all has arrived."""
    device = Device(id="a", platform="android", api=1)
    with (
        Server(publisher.files) as server,
        Driver(runtime) as driver,
        tempfile.TemporaryDirectory() as store,
        CSharpPhone(driver, publisher.config(server.url), store, device, limits=LIMITS) as phone,
    ):
        idle = read_peak_bytes(driver)
        outcome = phone.splash()
        assert (outcome.status, len(outcome.items)) == ("current", len(publisher.entries["live"])), (
            outcome.problems
        )
        return idle, read_peak_bytes(driver)


def read_peak_bytes(driver: Driver) -> int:
    status = Path(f"/proc/{driver.process.pid}/status").read_text()
    [kibibytes] = re.findall(r"VmHWM:\s+(\d+) kB", status)
    return int(kibibytes) * 1024
