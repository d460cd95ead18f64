"""Holds what the app tells the phone when it starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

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
    # Whether to fetch, in the background, preloads and what the phone returns to after a limited release.
    fetch_ahead: bool = True

    def __post_init__(self) -> None:
        if self.connections < 1 or self.stall_seconds <= 0:
            raise ValueError("nothing can be downloaded unless `connections` and `stall_seconds` are above 0")


@dataclass(slots=True, kw_only=True)
class App:
    """The facts about one run of the app."""

    config: Config
    # This is replaced when the app tells the phone a new region, version or tags.
    device: Device
    # The items that the player owns. It grows as the player buys items.
    owned: set[str]
    limits: Limits
    # Returns the time in Unix seconds. It decides only whether the status is `stale`.
    clock: Callable[[], float]
    # Whether this run fills a store to ship in the app. It then takes no offer that ends.
    is_filling: bool = False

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


def with_audience(device: Device, region: str | None, app_version: str | None, tags: Iterable[str]) -> Device:
    """Return the device with what decides its audiences. Raises TypeError for a value that is not text.

    Any text is accepted, because it comes from the player's phone. Text that no audience names meets none.
    """
    if isinstance(tags, str):
        raise TypeError(f"give a list of tags, such as [{tags!r}]")
    tag_names = tuple(tags)
    for value in (region, app_version):
        if value is not None and not isinstance(value, str):
            raise TypeError(f"{value!r} is no region or app version: give text, such as 'DE' or '2.10'")
    for tag in tag_names:
        if not isinstance(tag, str):
            raise TypeError(f"{tag!r} is no tag: give each as text, such as 'beta-testers'")
    return replace(device, region=region, app_version=app_version, tags=tag_names)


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
