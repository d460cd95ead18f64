"""The facts about one run of the app."""

from collections.abc import Callable
from dataclasses import dataclass

from packs.wire.config import Config
from packs.wire.offers import Device


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The phone's bounds. The defaults are the protocol's."""

    # The promise is 15 s from launch, which leaves three for starting up and drawing the menu.
    splash_seconds: float = 12.0
    # Three retries over ten seconds. An attempt that gained bytes uses none of them.
    retry_waits: tuple[float, ...] = (1.0, 3.0, 6.0)
    # An answer is dropped after this much silence, or once it is this far behind 1,000 bytes a second.
    stall_seconds: float = 8.0
    store_bytes: int = 150_000_000
    connections: int = 24


@dataclass(frozen=True, slots=True, kw_only=True)
class App:
    config: Config
    device: Device
    # The one thing that grows, as the player buys items.
    owned: set[str]
    limits: Limits
    # Unix seconds. It decides only whether the status is `stale`.
    clock: Callable[[], float]
