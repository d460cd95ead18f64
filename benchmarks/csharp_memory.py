"""The C# phone's peak memory at a first launch, for a small download and a large one. It needs Linux."""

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

SMALL, LARGE = 10_000_000, 100_000_000
# The peak may differ by this much between two runs of the same launch.
NOISE_BYTES = 5_000_000


def run() -> Iterator[Row]:
    for what, pack_count in (("1 pack", 1), ("100 packs", 100)):
        small, large = publish(pack_count, SMALL), publish(pack_count, LARGE)
        for name, runtime in ((".NET", "dotnet"), ("Mono", "mono")):
            _, small_peak = measure_first_launch(small, runtime)
            idle, large_peak = measure_first_launch(large, runtime)
            others = f"{small_peak / 1e6:.0f} MB for 10 MB, and {idle / 1e6:.0f} MB before the splash"
            yield Row(
                f"Peak memory for 100 MB in {what}, {name}",
                f"{large_peak / 1e6:.0f} MB, against {others}",
                "no growth",
                large_peak <= small_peak + NOISE_BYTES,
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
        CSharpPhone(
            driver, publisher.config(server.url), store, device, limits=Limits(splash_seconds=100)
        ) as phone,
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
