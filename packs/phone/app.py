"""Holds what the app tells the phone when it starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from packs.wire.config import Config
from packs.wire.offers import Device
from packs.wire.report import MAX_API, PLATFORM


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The phone's limits on time, space and connections. The defaults are the protocol's."""

    # The promise is 15 s from launch, which leaves 3 s for starting up and drawing the menu.
    splash_seconds: float = 12.0
    # The seconds to wait before each retry. An attempt that gained bytes uses no retry.
    retry_waits: tuple[float, ...] = (1.0, 3.0, 6.0)
    # A response is dropped after this much silence, or once it is this far behind 1,000 bytes a second.
    stall_seconds: float = 8.0
    store_bytes: int = 150_000_000
    connections: int = 24

    def __post_init__(self) -> None:
        if self.connections < 1 or self.stall_seconds <= 0:
            raise ValueError("nothing can be downloaded unless `connections` and `stall_seconds` are above 0")


@dataclass(frozen=True, slots=True, kw_only=True)
class App:
    """The facts about one run of the app."""

    config: Config
    device: Device
    # The items that the player owns. This is the only field that changes: it grows as the player buys items.
    owned: set[str]
    limits: Limits
    # Returns the time in Unix seconds. It decides only whether the status is `stale`.
    clock: Callable[[], float]

    def __post_init__(self) -> None:
        """Refuse a device that is described wrongly.

        The mistake would otherwise go unnoticed: all phones would share one bucket, or reports would be refused.
        """
        if self.device.id == "":
            raise ValueError("the device id is empty: give a random one that the app keeps")
        if not PLATFORM.fullmatch(self.device.platform):
            raise ValueError(f"the platform is {self.device.platform!r}: give a name such as 'android'")
        if type(self.device.api) is not int or not 0 <= self.device.api <= MAX_API:
            raise ValueError(f"the api is {self.device.api!r}: give an integer from 0 to {MAX_API}")


def copy_item_names(items: Iterable[str]) -> tuple[str, ...]:
    """Return a copy of the app's item names, which a check can safely read in the background.

    Raises TypeError for a name that is not text, and for a single string, which would be read letter by letter.
    """
    if isinstance(items, str):
        raise TypeError(f"give a list of items, such as [{items!r}]")
    names = tuple(items)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"{name!r} is no item: give each as text, such as 'map/tiny-arena'")
    return names
