"""Defines a reel, which gives a document's scene at any tick, and the options from which one is built."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from packs.engine.specs import GoreLevel, Tier
from packs.playtest.script import MAX_COMMANDS
from packs.playtest.signal_log import Change
from packs.preview.scene import Scene

CameraMode = Literal["fit", "follow"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The choices of how to show content. Each kind ignores those that mean nothing for it."""

    gore: GoreLevel = "medium"
    tier: Tier = "high"
    seed: int = 0
    # The player's language tag. None shows each text as it is written.
    language: str | None = None
    # None leaves it to the content: a film uses its own camera, and a map is shown whole.
    cam: CameraMode | None = None
    # The picture's width over its height.
    aspect: float = 16 / 9
    # Whether it is one of many frames on a sheet, where a title on each would only take room.
    tiled: bool = False
    # For maps: how many bots play. With none, and at the start, a figure stands at each spawn.
    bots: int = 4
    # For maps: a script, as `studio play` takes, such as one of the gate's replays.
    commands: str = ""
    # For maps: how long that script may be. A run that a person played has more commands than anyone writes.
    max_commands: int = MAX_COMMANDS
    # For maps: whether to draw the navigation graph.
    nav: bool = False
    # For maps: the JSON Pointers of the blocks to mark as failing.
    failing: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Reel:
    """The scenes of one document over time.

    `scene` takes any tick from 0 on, in any order, and gives the same scene for the same tick.
    """

    # How many ticks an animation or a contact sheet covers.
    length: int
    # The tick that best stands for the whole. A still shows it when no time is asked for.
    poster: int
    scene: Callable[[int], Scene]
    # The width over the height of what it shows, or None if it fills a picture of any shape.
    aspect: float | None = None
    # Whether it goes on past `length`, as a map does. The other kinds end there.
    endless: bool = False
    # The tick at which an animation or a contact sheet starts, when no time is asked for.
    start: int = 0
    # Gives the logic graph's signals at a tick, by "owner.port".
    signals: Callable[[int], Mapping[str, int]] = lambda _tick: {}
    # For maps: gives what formulas read at a tick.
    inputs: Callable[[int], Mapping[str, int]] = lambda _tick: {}
    # For maps: gives each node's state at a tick, and whether each wired block is powered, by its id.
    states: Callable[[int], Mapping[str, int]] = lambda _tick: {}
    # For maps: gives the changes of signals and of blocks' power from one tick to another, both included.
    changes: Callable[[int, int], Sequence[Change]] = lambda _first, _last: ()
