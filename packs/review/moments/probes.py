"""Probes read, on each tick, the things about a map's blocks that a player can see change."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from packs.engine.specs import Param
from packs.model.content import BoundBlock
from packs.model.formula import Formula
from packs.runtime.maps.mechanisms.movers import Path
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.values import Env, evaluate

APPEARS = "appears"
GOES = "goes"
# By then a dropped block is clear of where it hung.
_FALL_TICKS = 10


@dataclass(frozen=True, slots=True)
class Probe:
    """Reads one state of a block, as the words for coming into that state: "opens" or "closes"."""

    block_id: str
    aspect: str
    # Gives "" in a state that is not worth a moment.
    read: Callable[[], str]
    # How long a change takes to show in full.
    ticks_to_show: int = 0


class FormulaProbe:
    """Follows a formula through a match, and keeps its lowest and highest values, each with its first tick."""

    def __init__(self, block_id: str, param: Param, formula: Formula, env: Env) -> None:
        self.block_id = block_id
        self.param = param
        self._formula = formula
        self._env = env
        self._input_keys = [used.key for used in formula.inputs]
        self._last_inputs = self._read_inputs()
        self.first = evaluate(formula, env)
        self.lowest = self.first
        self.highest = self.first
        self.lowest_tick = 0
        self.highest_tick = 0

    def observe(self, tick: int) -> None:
        """Take in the formula's value on this tick."""
        inputs = self._read_inputs()
        if inputs == self._last_inputs:
            return
        self._last_inputs = inputs
        value = evaluate(self._formula, self._env)
        if value < self.lowest:
            self.lowest = value
            self.lowest_tick = tick
        if value > self.highest:
            self.highest = value
            self.highest_tick = tick

    def _read_inputs(self) -> list[int | None]:
        return [self._env.inputs.get(key) for key in self._input_keys]


def probes_of_running_block(block: RunningBlock) -> Iterator[Probe]:
    """Yield the probes for a block that affects play."""
    slots = block.slots
    if block.static.vanishes or "break" in slots:
        yield _two_states(block.id, "presence", lambda: block.present, APPEARS, GOES)
    if "direction" in slots:
        yield _two_states(block.id, "direction", lambda: block.status.direction < 0, "reverses", "")
    if "supply" in slots:
        yield _two_states(block.id, "item", partial(block.signal, "supply", "ready"), "offers an item", "")
    if "ending" in slots:
        has_begun = partial(block.signal, "ending", "begun")
        yield _two_states(block.id, "ending", has_begun, "begins the intended ending", "")
    path = block.mechanisms.get("path")
    if isinstance(path, Path) and path.legs:
        yield _two_states(block.id, "path", lambda: path.leg == len(path.legs), "ends its journey", "")
    power = _probe_of_power(block)
    if power:
        yield power


def probes_of_look(block: BoundBlock, signals: Mapping[str, int]) -> Iterator[Probe]:
    """Yield a probe for each wired input of a block that only affects the look.

    `signals` must hold the logic's signals of the present tick whenever a probe is read.
    """
    decor = block.behaviour("decor")
    for port in block.spec.ports:
        signal = f"{block.id}.{port}"
        if signal not in signals:
            continue
        is_on = partial(signals.__getitem__, signal)
        if decor and decor.ports.get("show") == port:
            yield _two_states(block.id, "presence", is_on, APPEARS, GOES)
        else:
            yield _two_states(block.id, port, is_on, "turns on", "turns off")


def _probe_of_power(block: RunningBlock) -> Probe | None:
    """Return the probe for whether a block is on, in the words that suit it. None if being on shows nothing."""
    slots = block.slots

    def is_on() -> bool:
        return block.on

    if "rise" in slots:
        return Probe(block.id, "level", partial(_read_level, block))
    if "drop" in slots:
        return _two_states(block.id, "power", is_on, "falls", "", _FALL_TICKS)
    if "slide" in slots:
        slide_ticks = max(slots["slide"]["time"], slots["slide"]["back"] or 0)
        if "hazard" in slots:
            return _two_states(block.id, "power", is_on, "strikes", "draws back", slide_ticks)
        return _two_states(block.id, "power", is_on, "opens", "closes", slide_ticks)
    if "occasion" in slots:
        return _two_states(block.id, "power", is_on, "begins", "ends")
    if "teleport" in slots:
        # A portal is also off for a moment after each use.
        return _two_states(block.id, "power", lambda: block.status.powered, "turns on", "turns off")
    if block.static.vanishes or "schedule" in slots:
        return None
    if "power" in slots or "cycle" in slots:
        return _two_states(block.id, "power", is_on, "turns on", "turns off")
    return None


def _read_level(block: RunningBlock) -> str:
    if block.signal("rise", "full"):
        return "reaches its full height"
    if block.pose.rise:
        return "begins to rise"
    return "is back at its lowest"


def _two_states(
    block_id: str, aspect: str, is_so: Callable[[], int], so: str, not_so: str, ticks_to_show: int = 0
) -> Probe:
    """Return a probe that reads as `so` while `is_so` gives true, and otherwise as `not_so`."""

    def read() -> str:
        if is_so():
            return so
        return not_so

    return Probe(block_id, aspect, read, ticks_to_show)
