"""Plays a map in one situation, and notes each change that no earlier situation has shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from packs.analysis.content_facts import (
    connected_ids,
    formulas_of,
    has_value_by_gore,
)
from packs.model.content import BoundBlock, Content
from packs.model.formula import Formula
from packs.model.traversal import walk
from packs.review.format_values import value_in_words
from packs.review.moments.causes import Causes
from packs.review.moments.probes import (
    APPEARS,
    GOES,
    FormulaProbe,
    Probe,
    probes_of_look,
    probes_of_running_block,
)
from packs.review.moments.situations import NOBODY_ACTS, Situation
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World
from packs.runtime.values import Env
from packs.runtime.variation import as_played

# A formula is worked out by the world and again by its probe, and each costs as much as several blocks.
_WORK_PER_FORMULA_STEP = 2


@dataclass(slots=True, kw_only=True)
class Sighting:
    """The first time that a block was seen to do something."""

    block_id: str
    # Such as "gate opens".
    words: str
    cause: str
    tick: int
    # The tick on which it shows best: a door is open a little after it opens.
    shown_tick: int


@dataclass(slots=True)
class Seen:
    """All that the situations so far have shown."""

    # By block id and aspect: the state at the start of a match in which nobody acts.
    opening_states: dict[tuple[str, str], str] = field(default_factory=dict)
    # The block id and the words of each change.
    changes: set[tuple[str, str]] = field(default_factory=set)
    # By block id and the parameter's place: the lowest and highest value of a formula.
    ranges: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)


def work_per_tick(world: World) -> int:
    """Return a measure of one tick's cost: a unit for each block that runs, each node and each wire."""
    content = world.definition.content
    work = 1 + len(world.running) + len(content.nodes) + len(content.document.wires)
    for formula in formulas_of(content):
        work += _WORK_PER_FORMULA_STEP * len(formula.nodes)
    return work


class Watch:
    """One match under observation. The first must be the one in which nobody acts."""

    def __init__(self, content: Content, situation: Situation, seen: Seen, causes: Causes) -> None:
        self._situation = situation
        self._seen = seen
        self._causes = causes
        played = as_played(content, seed=situation.seed, tier=situation.tier)
        self.world = World(MapDefinition(played), seed=situation.seed)
        if situation != NOBODY_ACTS:
            self._stop_blocks_that_cannot_differ(content)
        self._blocks = [block for block in played.blocks if block.is_for(situation.gore)]
        self._signals = self.world.logic.signals()
        self._change_ticks = {signal: 0 for signal, value in self._signals.items() if value}
        self._probes = list(self._make_probes())
        self._formula_probes = dict(self._make_formula_probes())
        self._sightings: list[Sighting] = []

    @property
    def can_change(self) -> bool:
        """Whether anything can differ between two ticks of this match."""
        return bool(self._probes or self._formula_probes or self.world.running)

    def run(self, ticks: int) -> list[Sighting]:
        """Play so many ticks, and return what was seen for the first time."""
        self._note_opening_states()
        states = [probe.read() for probe in self._probes]
        last_sightings: dict[int, Sighting | None] = {}
        while self.can_change and self.world.tick < ticks:
            self._situation.step(self.world)
            self._follow_signals()
            for formula_probe in self._formula_probes.values():
                formula_probe.observe(self.world.tick)
            for index, probe in enumerate(self._probes):
                state = probe.read()
                if state == states[index]:
                    continue
                states[index] = state
                # A change that is undone before it shows in full is drawn as far as it got.
                if undone := last_sightings.get(index):
                    undone.shown_tick = min(undone.shown_tick, self.world.tick - 1)
                last_sightings[index] = self._note(probe.block_id, state, probe.ticks_to_show)
        for key, formula_probe in self._formula_probes.items():
            self._note_extremes(key, formula_probe)
        return self._sightings

    def _stop_blocks_that_cannot_differ(self, content: Content) -> None:
        """Save work by not running the blocks that do the same in every situation."""
        may_differ = connected_ids(content).union(self._situation.used)

        def must_run(block: RunningBlock) -> bool:
            # A timeline sets the phase, and an event draws on chance.
            return block.id in may_differ or "schedule" in block.slots or "occasion" in block.slots

        self.world.running = list(filter(must_run, self.world.running))

    def _make_probes(self) -> Iterator[Probe]:
        for running_block in self.world.running:
            yield from probes_of_running_block(running_block)
        for block in self._blocks:
            if block.spec.effect == "look":
                yield from probes_of_look(block, self._signals)

    def _make_formula_probes(self) -> Iterator[tuple[tuple[str, str], FormulaProbe]]:
        env = Env(inputs=self.world.inputs, gore=self._situation.gore, tier=self._situation.tier)
        for block in self._blocks:
            for param, value, path in walk(block.spec.params, block.p, ""):
                is_for_other_gore = "/gore/" in path and f"/gore/{env.gore}" not in path
                if isinstance(value, Formula) and not is_for_other_gore:
                    yield (block.id, path), FormulaProbe(block.id, param, value, env)

    def _follow_signals(self) -> None:
        """Take in this tick's signals, and note which of them changed."""
        signals = self.world.logic.signals()
        if signals == self._signals:
            return
        for signal, value in signals.items():
            if value != self._signals[signal]:
                self._change_ticks[signal] = self.world.tick
        self._signals.update(signals)

    def _note_opening_states(self) -> None:
        """Remember how the first match starts. In any other, note each block that starts differently."""
        states: dict[tuple[str, str], str] = {}
        for block in self._blocks:
            states.update(self._fixed_states(block))
        for probe in self._probes:
            states[probe.block_id, probe.aspect] = probe.read()
        if self._situation == NOBODY_ACTS:
            self._seen.opening_states = states
            return
        for (block_id, aspect), state in states.items():
            if state != self._seen.opening_states.get((block_id, aspect), GOES):
                self._note(block_id, state)

    def _fixed_states(self, block: BoundBlock) -> Iterator[tuple[tuple[str, str], str]]:
        """Yield the states of a block that the phone decides, by block id and aspect."""
        if block.spec.effect == "look":
            yield (block.id, "presence"), APPEARS
        if has_value_by_gore(block.p):
            yield (block.id, "gore"), f"has its look for {self._situation.gore} gore"

    def _note(self, block_id: str, state: str, ticks_to_show: int = 0) -> Sighting | None:
        """Record and return a block's change on this tick, unless it has been seen before."""
        if not state or (block_id, state) in self._seen.changes:
            return None
        self._seen.changes.add((block_id, state))
        tick = self.world.tick
        cause = self._causes.explain(block_id, self._change_ticks)
        sighting = Sighting(
            block_id=block_id,
            words=f"{block_id} {state}",
            cause=cause,
            tick=tick,
            shown_tick=tick + ticks_to_show,
        )
        self._sightings.append(sighting)
        return sighting

    def _note_extremes(self, key: tuple[str, str], probe: FormulaProbe) -> None:
        """Record a formula's lowest and highest values in this match, if they go beyond those seen before."""
        lowest, highest = self._seen.ranges.get(key, (probe.first, probe.first))
        if probe.lowest < lowest:
            self._note_value(probe, "falls", probe.lowest, probe.lowest_tick)
        if probe.highest > highest:
            self._note_value(probe, "rises", probe.highest, probe.highest_tick)
        self._seen.ranges[key] = min(lowest, probe.lowest), max(highest, probe.highest)

    def _note_value(self, probe: FormulaProbe, verb: str, value: int, tick: int) -> None:
        words = f"{probe.block_id}.{probe.param.name} {verb} to {value_in_words(probe.param, value)}"
        cause = self._causes.own_settings(probe.block_id)
        sighting = Sighting(block_id=probe.block_id, words=words, cause=cause, tick=tick, shown_tick=tick)
        self._sightings.append(sighting)
