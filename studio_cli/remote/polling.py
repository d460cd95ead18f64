"""Waiting for the registry's jobs."""

import time
from collections.abc import Iterator
from typing import Annotated

from packs.base.findings import Failure, Finding
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client

DEFAULT_SECONDS = 300
WaitFlag = Annotated[int, "Seconds to wait for each of the registry's steps."]


def polls(seconds: float) -> Iterator[None]:
    """Yields at once, then often, then every second, until the time is up."""
    deadline, pause = time.monotonic() + seconds, 0.03
    yield
    while time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 1.3, 1)
        yield


def too_slow(what: str) -> Failure:
    hint = "It goes on by itself: `studio status` shows when it is done. If that lasts, tell the registry's operator."
    return Failure(Finding(rule="registry-slow", found=what, hint=hint))


def wait_until_published(ctx: Context, client: Client, channel: str, seconds: float) -> None:
    """Until the CDN has all that the channel was asked to hold when this was called."""
    ctx.progress("Waiting for the CDN", 0, 1)
    state = client.get(f"channels/{channel}/")
    wanted = state["wanted"]
    for _ in polls(seconds):
        if state["published"] >= wanted:
            return
        state = client.get(f"channels/{channel}/")
    if state["published"] < wanted:
        cause = f": {state['error']}" if state["error"] else ""
        raise too_slow(f"The registry has the change to {channel}, and the CDN does not yet{cause}")
