import time

from tests.packs.phone import server as faults
from tests.packs.phone.test_network import *  # noqa: F403


def test_offline_it_retries_three_times_with_waits_between(world, server):
    """With a 503, because .NET's HttpClient itself repeats a request on which the server hangs up."""
    server.faults[""] = faults.answers(503)
    started = time.monotonic()
    assert world.sync(retry_waits=(0.05, 0.1, 0.15)).status == "offline"
    assert time.monotonic() - started >= 0.28  # A timer may ring a few milliseconds early.
    assert server.requests == ["h/live.json"] * 4
