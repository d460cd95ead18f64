"""The situations in which a map is played: nobody acts, fighters set something off, or the phone differs."""

from collections.abc import Iterator
from dataclasses import dataclass

from packs.analysis.block_facts import PULSE_AT_TOUCH
from packs.analysis.content_facts import (
    differs_by_gore,
    inputs_read,
)
from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GoreLevel, Tier
from packs.model.content import BoundBlock, Content
from packs.model.document import Endpoint
from packs.review.format_values import join_words
from packs.runtime.maps.definition import FIGHTERS
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World

# Fighters use a block once for a while, then again and again for counters, and then without a break for timers.
_FIRST_USE = range(1 * TICKS_PER_SECOND, 6 * TICKS_PER_SECOND)
_REPEATED_USE = range(8 * TICKS_PER_SECOND, 60 * TICKS_PER_SECOND)
_TICKS_BETWEEN_USES = TICKS_PER_SECOND // 2
_TICKS_PER_POINT = 5 * TICKS_PER_SECOND
_RANDOM_BEHAVIOURS = ("chance", "pick", "noise", "occasion", "condition")
_OTHER_SEEDS = range(1, 9)
_MAX_NAMED_BLOCKS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    """What fighters do in one match, and the phone that shows it. By default, nobody does anything."""

    # The ids of the blocks that fighters stand on, press, break or are hit by.
    used: tuple[str, ...] = ()
    # How many stand on each of them, if that is more than it needs.
    crowd: int = 1
    alive: int = FIGHTERS
    is_scoring: bool = False
    gore: GoreLevel = "medium"
    tier: Tier = "high"
    seed: int = 0

    def step(self, world: World) -> None:
        """Run one tick of the world, with the fighters' part in it."""
        world.move_blocks()
        if world.tick >= _FIRST_USE.start:
            world.inputs["alive"] = self.alive
        if self.is_scoring:
            world.inputs["score"] = world.tick // _TICKS_PER_POINT
        for block_id in self.used:
            _use(world.by_id[block_id], world.tick, self.crowd)
        world.pass_signals()

    def describe(self, tick: int) -> str:
        """Return a sentence on what sets this situation apart by a tick, or "" if nobody does anything."""
        if self.used:
            return self._describe_use(tick)
        if self.alive == 1:
            return "One fighter is left alive."
        if self.alive != FIGHTERS:
            return f"The last {self.alive} fighters are alive."
        if self.is_scoring:
            return f"The leading score is {tick // _TICKS_PER_POINT}."
        if self.gore != NOBODY_ACTS.gore:
            return f"The player has chosen {self.gore} gore."
        if self.tier != NOBODY_ACTS.tier:
            return f"The phone is of the {self.tier} tier."
        if self.seed != NOBODY_ACTS.seed:
            return f"Chance falls another way (seed {self.seed})."
        return ""

    def _describe_use(self, tick: int) -> str:
        names = list(self.used[:_MAX_NAMED_BLOCKS])
        if len(self.used) > _MAX_NAMED_BLOCKS:
            names.append(f"{len(self.used) - _MAX_NAMED_BLOCKS} more")
        who = "Fighters"
        if self.crowd > 1:
            who = f"{self.crowd} fighters"
        if tick < _REPEATED_USE.start:
            how = "from 1s to 6s"
        elif tick < _REPEATED_USE.stop:
            how = "from 1s on, again and again"
        else:
            how = "again and again, and from 60s on without a break"
        return f"{who} set off {join_words(names)} {how}."


NOBODY_ACTS = Situation()


def other_situations(content: Content) -> Iterator[Situation]:
    """Yield each situation in which this map may do what it does not when nobody acts."""
    sources = {wire.source for wire in content.document.wires}
    wired_ids = {source.owner for source in sources}
    triggers = [block for block in content.blocks if _is_trigger(block, sources)]
    for block in triggers:
        yield Situation(used=(block.id,))
    unwired_breakables = [block.id for block, _ in content.having("break") if block.id not in wired_ids]
    if unwired_breakables:
        yield Situation(used=tuple(unwired_breakables))

    inputs = inputs_read(content)
    if "alive" in inputs:
        for alive in reversed(range(1, FIGHTERS)):
            yield Situation(alive=alive)
    if "score" in inputs:
        yield Situation(is_scoring=True)
    if len(triggers) > 1:
        yield Situation(used=tuple(block.id for block in triggers))
    for block in triggers:
        if _is_wired(block, "sensor", "count", sources):
            for crowd in range(2, FIGHTERS + 1):
                yield Situation(used=(block.id,), crowd=crowd)

    if any(map(differs_by_gore, content.blocks)):
        yield Situation(gore="low")
        yield Situation(gore="extreme")
    if "tier" in inputs or any(content.having("condition")):
        yield Situation(tier="medium")
        yield Situation(tier="low")


def lucky_situations(content: Content) -> list[Situation]:
    """Return a few matches in which chance falls differently, or none if the map leaves nothing to chance."""
    for block in content.blocks + content.nodes:
        if any(map(block.behaviour, _RANDOM_BEHAVIOURS)):
            return [Situation(seed=seed) for seed in _OTHER_SEEDS]
    return []


def _is_trigger(block: BoundBlock, sources: set[Endpoint]) -> bool:
    """Return whether fighters can change a wired output of this block."""
    if any(map(block.behaviour, ("sensor", "break", "supply"))):
        return any(Endpoint(block.id, port) in sources for port in block.spec.ports)
    return any(_is_wired(block, name, signal, sources) for name, signal in PULSE_AT_TOUCH.items())


def _is_wired(block: BoundBlock, behaviour_name: str, signal: str, sources: set[Endpoint]) -> bool:
    """Return whether a wire starts at one of a behaviour's outputs."""
    behaviour = block.behaviour(behaviour_name)
    if behaviour is None or signal not in behaviour.ports:
        return False
    return Endpoint(block.id, behaviour.ports[signal]) in sources


def _use(block: RunningBlock, tick: int, crowd: int) -> None:
    """Do to a block what fighters do to it on this tick."""
    sensor = block.slots.get("sensor", {})
    is_repeat = tick in _REPEATED_USE and tick % (sensor.get("hold", 0) + _TICKS_BETWEEN_USES) == 0
    begins = is_repeat or tick in (_FIRST_USE.start, _REPEATED_USE.stop)
    if not (begins or tick in _FIRST_USE or tick > _REPEATED_USE.stop):
        return
    x, _ = block.shape.bounds.middle
    for _ in range(max(crowd, sensor.get("needs", 1))):
        block.touch(x)
    # Pressing a toggle on every tick would make it flicker.
    block.status.pressed = begins or sensor.get("mode") == "button"
    if not begins:
        return
    if "break" in block.slots:
        block.status.damage = block.slots["break"]["health"] or 0
    for behaviour, signal in PULSE_AT_TOUCH.items():
        if behaviour in block.mechanisms:
            block.pulse(behaviour, signal)
