"""A tick of the C# runtime on Mono, beside a tick of the Python one, for every example and for the fullest map.

The two take turns on the same run, and must end in the same state.
"""

import statistics
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from benchmarks.fullest_map import FIGHTERS, fullest_map
from benchmarks.measure import Row
from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.state import state_fields, state_record
from packs.engine.loading import builtin_profile
from packs.model.content import Content
from packs.playtest.map_commands import ACTIONS, steered_spawns
from packs.playtest.match import Match
from packs.playtest.recording import Run
from packs.playtest.script import commands_by_tick, parse_script
from packs.playtest.steering import parse_buttons
from packs.runtime.look import Setup, on_phone
from packs.runtime.maps.state import MapState
from packs.runtime.state_hash import tick_hash
from tests.csharp.driver import Driver
from tests.csharp.replays import request_for, use_profile
from tests.support.examples import EXAMPLES, shipped_content
from tests.support.random_documents import random_buttons

_MAP_TICKS = 1200
_ROUNDS = 5
_TARGET = "at most 1/10, and 0 bytes"


class Timing(NamedTuple):
    """The median processor seconds of one tick on each side, and the bytes that a warm run allocates in C#."""

    python: float
    mono: float
    allocated: int

    @property
    def speedup(self) -> float:
        return self.python / self.mono


def _play_map(content: Content, run: Run) -> tuple[float, int]:
    """Return the seconds that Python's ticks take with no digest and no metrics, and the last one's hash."""
    script = parse_script(run.commands, ACTIONS)
    match = Match(content, bots=0, steered=steered_spawns(script))
    arena = match.arena
    presses = []
    for _, commands in commands_by_tick(script, run.ticks - 1):
        inputs = [command.arguments for command in commands]
        presses.append([(match.steered[int(spawn)], parse_buttons(held)) for spawn, held in inputs])
    started = time.process_time()
    for due in presses:
        for fighter, buttons in due:
            arena.steer(fighter, buttons)
        arena.step()
    seconds = time.process_time() - started
    return seconds, tick_hash(MapState(match.world, match.fighters, seed=0).words())


def _play_figure(content: Content, run: Run) -> tuple[float, int]:
    """Return the seconds that Python takes to work out all that each tick shows, and the last one's hash."""
    performance = Performance(on_phone(content, Setup()), Conditions())
    state_record(performance, 0)
    started = time.process_time()
    for tick in range(1, run.ticks + 1):
        state_record(performance, tick)
    seconds = time.process_time() - started
    return seconds, tick_hash([word for _, word in state_fields(performance, run.ticks)])


def _time(driver: Driver, content: Content, fighters: int = 4) -> Timing:
    if content.kind.has_match:
        play = _play_map
        run = Run(random_buttons(Random(1), fighters, _MAP_TICKS), _MAP_TICKS)
    else:
        play = _play_figure
        run = Run("", Performance(content, Conditions()).playback.length)
    python = []
    mono = []
    allocated = 0
    for _ in range(_ROUNDS):
        seconds, last_hash = play(content, run)
        answer = driver.call("timeTicks", **request_for(content, run))
        assert answer["lastHash"] == last_hash, content.item
        python.append(seconds / run.ticks)
        mono.append(answer["microseconds"] / 1e6 / run.ticks)
        allocated = max(allocated, answer["bytes"])
    return Timing(statistics.median(python), statistics.median(mono), allocated)


def _examples() -> list[Content]:
    """Return every example. The films come first, since others pin them."""
    files = []
    for folder in ("films", "maps", "skins", "taunts"):
        files += sorted((EXAMPLES / folder).glob("*.json"))
    return [shipped_content(file) for file in files]


def _row(what: str, timing: Timing) -> Row:
    times = f"{timing.mono * 1e6:,.1f} µs against {timing.python * 1e6:,.0f} µs"
    figure = f"{times} (1/{timing.speedup:.0f}), {timing.allocated} bytes"
    return Row(what, figure, _TARGET, timing.speedup >= 10 and timing.allocated == 0)


def run() -> Iterator[Row]:
    with Driver("mono") as driver:
        use_profile(driver, builtin_profile())
        for content in _examples():
            yield _row(content.item, _time(driver, content))
        yield _row(f"A map at every cap, with {FIGHTERS} fighters", _time(driver, fullest_map(), FIGHTERS))
