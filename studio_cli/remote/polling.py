"""Waits for the registry's jobs."""

import time
from collections.abc import Iterator
from typing import Annotated

from packs.base.findings import Failure, Finding
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client

DEFAULT_WAIT_SECONDS = 300
WaitFlag = Annotated[int, "Seconds to wait for each of the registry's steps."]

_FIRST_PAUSE_SECONDS = 0.03
_MAX_PAUSE_SECONDS = 1
_PAUSE_GROWTH = 1.3


def poll_for(seconds: float) -> Iterator[None]:
    """Yield whenever it is time to ask again: at once, then after growing pauses, until the time is up."""
    deadline = time.monotonic() + seconds
    pause = _FIRST_PAUSE_SECONDS
    yield
    while time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * _PAUSE_GROWTH, _MAX_PAUSE_SECONDS)
        yield


def wait_until_published(ctx: Context, client: Client, channel: str, seconds: float) -> None:
    """Wait until the CDN has every change made to a channel before this call. Raise a Failure after `seconds`."""
    ctx.progress("Waiting for the CDN", 0, 1)
    state = client.get(f"channels/{channel}/")
    wanted = state["wanted"]
    for _ in poll_for(seconds):
        if state["published"] >= wanted:
            return
        state = client.get(f"channels/{channel}/")
    if state["published"] >= wanted:
        return
    found = f"The registry has the change to {channel}, and the CDN does not yet"
    if state["error"]:
        found += f": {state['error']}"
    hint = "It goes on by itself: `studio status` shows when it is done. If that lasts, tell the registry's operator."
    raise Failure(Finding(rule="registry-slow", found=found, hint=hint))
