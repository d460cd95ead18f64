"""What arrives first when all of a phone's downloads share one slow line, for each of the phones."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks.measure import Row
from packs.phone import Device, Phone, Table
from tests.csharp.driver import Driver
from tests.csharp.phone import CSharpPhone
from tests.packs.phone.publisher import Publisher, noise
from tests.packs.phone.server import Server, SlowLine

PACKS, PACK_BYTES, SKIN_BYTES = 30, 1_000_000, 200_000
FAST_LINE, SLOW_LINE = 1_500_000, 100_000


def run() -> Iterator[Row]:
    publisher = Publisher(now=int(time.time()))
    for number in range(PACKS):
        publisher.release(f"map/m{number}", assets={"art": noise(PACK_BYTES, str(number))})
    skin = publisher.release("skin/a", required=False, assets={"art": noise(SKIN_BYTES)})
    table = Table.of({"skin/a": skin})
    yield from _measure("Python", Phone, publisher, table)
    for runtime in ("dotnet", "mono"):
        with Driver(runtime) as driver:
            yield from _measure(f"C# on {runtime}", partial(CSharpPhone, driver), publisher, table)


def _measure(name: str, make_phone: Callable[..., Any], publisher: Publisher, table: Table) -> Iterator[Row]:
    with _downloading(make_phone, publisher, FAST_LINE) as (phone, server):
        while not phone.items():
            time.sleep(0.02)
        sent = server.sent
    what = f"{name}: bytes until the first of 30 packs of 1 MB is playable, at 1.5 MB/s"
    yield Row(what, f"{sent / 1e6:.1f} MB", "at most 3 MB", sent <= 3_000_000)

    with _downloading(make_phone, publisher, SLOW_LINE) as (phone, server):
        while server.sent < SKIN_BYTES:
            time.sleep(0.02)
        started = time.perf_counter()
        with phone.join(table, sim_version=1) as seat:
            seconds = time.perf_counter() - started
            has_skin = seat.member.packs == table.packs.keys()
    allowed = 2 * SKIN_BYTES / SLOW_LINE
    what = f"{name}: joining a room for a skin of 200 kB meanwhile, at 100 kB/s"
    yield Row(what, f"{seconds:.1f} s", f"at most {allowed:.0f} s", has_skin and seconds <= allowed)


@contextmanager
def _downloading(
    make_phone: Callable[..., Any], publisher: Publisher, bytes_per_second: int
) -> Iterator[tuple[Any, Server]]:
    """Yield a new phone that has begun to fetch the required packs in the background, and its server."""
    device = Device(id="a", platform="android", api=1)
    # A closed Python phone may still be saving its partial files when the folder is removed.
    with Server(publisher.files) as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        server.faults[""] = SlowLine(bytes_per_second)
        with make_phone(publisher.config(server.url), folder, device) as phone:
            phone.resume()
            yield phone, server
