"""A map's parts, stepped at 60 ticks a second.

In each tick the formulas are worked out, the parts move, the fighters act, and the logic makes one pass, whose
results the parts see on the next tick.
"""

from collections.abc import Iterator
from typing import Any

from packs.model.formula import Formula, formulas_in
from packs.runtime.logic.interpreter import Logic
from packs.runtime.maps.definition import OPENING_INPUTS, Layout
from packs.runtime.maps.mechanisms.base import Mechanism
from packs.runtime.maps.mechanisms.timers import Schedule
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.points import distance
from packs.runtime.values import Env, evaluate


class _LiveSlot:
    """A slot that holds a formula, which is worked out again only when what it reads has changed."""

    def __init__(self, slots: dict[str, Any], name: str, formula: Formula) -> None:
        self.slots, self.name, self.formula = slots, name, formula
        self.keys = [each.key for each in formula.inputs]
        self.seen: list[int | None] | None = None

    def refresh(self, env: Env) -> int:
        now = [env.inputs.get(key) for key in self.keys]
        if now != self.seen:
            self.seen, self.slots[self.name] = now, evaluate(self.formula, env)
        value: int = self.slots[self.name]
        return value


class World:
    def __init__(self, layout: Layout, *, seed: int = 0, hazards: bool = True) -> None:
        self.layout = layout
        self.tick = 0
        self.actors = tuple(
            RunningBlock(fixture, layout, seed=seed, hazards=hazards) for fixture in layout.fixtures
        )
        self.by_id = {actor.id: actor for actor in self.actors}
        self.running = [actor for actor in self.actors if actor.mechanisms]
        # What formulas and the logic read. Whoever runs the fighters keeps "alive" and "score" true.
        self.inputs = dict(OPENING_INPUTS)
        self.env = Env(inputs=self.inputs, formulas=layout.formulas)
        self.logic = Logic(layout.content, seed)
        self._sources = dict(self._jacks(self.logic.sources))
        self._sinks = dict(self._jacks(self.logic.sinks))
        self._schedules = [m for a in self.running for m in a.mechanisms.values() if isinstance(m, Schedule)]
        self._live = list(self._live_slots()) if layout.formulas else []
        self._values: list[int] = []
        self._distances = {
            each.key: (self.by_id[each.ids[0]], self.by_id[each.ids[1]])
            for part in layout.content.blocks
            for formula in formulas_in(part.p)
            for each in formula.inputs
            if each.name == "distance" and all(id in self.by_id and self.actor(id).form for id in each.ids)
        }
        self._work_out_formulas()
        self.pass_signals()
        for actor in self.running:
            actor.start()

    def actor(self, id: str) -> RunningBlock:
        return self.by_id[id]

    def step(self) -> None:
        """One tick with no fighters."""
        self.move_parts()
        self.pass_signals()

    def move_parts(self) -> None:
        self.tick += 1
        self._work_out_formulas()
        for actor in self.running:
            actor.step()

    def pass_signals(self) -> None:
        for schedule in self._schedules:
            if schedule.phase is not None:
                self.inputs["phase"] = schedule.phase
        if self.layout.content.document.wires or self.layout.content.nodes:
            outputs = {port: source.outputs.get(name, 0) for port, (source, name) in self._sources.items()}
            driven = self.logic.step(outputs, self.inputs)
            for port, (sink, name) in self._sinks.items():
                sink.inputs[name] = driven[port]

    def state(self) -> list[int]:
        state = [self.tick, self.inputs["phase"], *self._values, *self.logic.state()]
        for actor in self.running:
            state += actor.state()
        return state

    def _work_out_formulas(self) -> None:
        self.inputs["time"] = self.tick
        self.inputs.update(self.logic.formula_inputs())
        for key, (one, other) in self._distances.items():
            self.inputs[key] = distance(one.form.bounds.middle, other.form.bounds.middle)
        self._values = [slot.refresh(self.env) for slot in self._live]

    def _jacks(self, ports: tuple[str, ...]) -> Iterator[tuple[str, tuple[Mechanism, str]]]:
        """The ports of blocks that only look have no mechanism behind them."""
        for port in ports:
            id, _, name = port.rpartition(".")
            actor = self.by_id.get(id)
            if actor and (jack := actor.fixture.jacks.get(name)):
                yield port, (actor.mechanisms[jack.behaviour], jack.name)

    def _live_slots(self) -> Iterator[_LiveSlot]:
        for actor in self.actors:
            for bound in actor.fixture.part.behaviours:
                for name, value in bound.slots.items():
                    if isinstance(value, Formula) and bound.name in actor.live:
                        yield _LiveSlot(actor.live[bound.name], name, value)
