"""How a kind of content supplies its scenes: `reel(content, options) -> Reel`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from packs.engine.specs import GoreLevel, Tier
from packs.preview.scene import Scene

CameraMode = Literal["fit", "follow"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How to show content. Each kind heeds those that mean something for it."""

    gore: GoreLevel = "medium"
    tier: Tier = "high"
    seed: int = 0
    # None leaves it to the content: a film's own camera work, the whole of a map.
    cam: CameraMode | None = None
    # The picture's width over its height.
    aspect: float = 16 / 9
    # Whether it is one of many frames on a sheet, where a title on each would only take room.
    tiled: bool = False
    # Maps: how many bots play. With none, and at the start, a figure stands at each spawn.
    bots: int = 4
    # Maps: draw the navigation graph, and mark the blocks at these JSON Pointers as failing.
    nav: bool = False
    failing: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Reel:
    """`scene` takes any tick from 0 on, in any order, and gives the same scene for the same tick."""

    # The ticks that an animation or a contact sheet covers.
    length: int
    # The tick that best stands for the whole: the still when no time is asked for.
    poster: int
    scene: Callable[[int], Scene]
    # The width over the height of what it shows, unless it fills a picture of any shape.
    aspect: float | None = None
    # A map goes on past `length`; the other kinds end there.
    endless: bool = False
    # The logic graph's signals at a tick, by "owner.port".
    signals: Callable[[int], Mapping[str, int]] = lambda _tick: {}
