"""The facts about one run of the app."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from packs.wire.config import Config
from packs.wire.offers import Device
from packs.wire.report import MAX_API, PLATFORM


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

    def __post_init__(self) -> None:
        if self.connections < 1 or self.stall_seconds <= 0:
            raise ValueError("nothing can be downloaded unless `connections` and `stall_seconds` are above 0")


@dataclass(frozen=True, slots=True, kw_only=True)
class App:
    config: Config
    device: Device
    # The one thing that grows, as the player buys items.
    owned: set[str]
    limits: Limits
    # Unix seconds. It decides only whether the status is `stale`.
    clock: Callable[[], float]

    def __post_init__(self) -> None:
        """Each of these would otherwise go unnoticed: in one bucket for all, or in reports that are refused."""
        if self.device.id == "":
            raise ValueError("the device id is empty: give a random one that the app keeps")
        if not PLATFORM.fullmatch(self.device.platform):
            raise ValueError(f"the platform is {self.device.platform!r}: give a name such as 'android'")
        if type(self.device.api) is not int or not 0 <= self.device.api <= MAX_API:
            raise ValueError(f"the api is {self.device.api!r}: give an integer from 0 to {MAX_API}")


def item_names(items: Iterable[str]) -> tuple[str, ...]:
    """A copy, since a check reads it in the background. A lone name would be taken for its letters."""
    if isinstance(items, str):
        raise TypeError(f"give a list of items, such as [{items!r}]")
    names = tuple(items)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"{name!r} is no item: give each as text, such as 'map/tiny-arena'")
    return names
