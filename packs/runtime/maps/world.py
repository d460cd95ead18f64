"""Steps a map's blocks and logic, at 60 ticks a second.

In each tick the formulas are worked out, the blocks move, the fighters act, and the logic makes one pass, whose
results the blocks see on the next tick.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from packs.model.formula import Formula, formulas_in
from packs.runtime.logic.interpreter import Logic
from packs.runtime.maps.definition import OPENING_INPUTS, MapDefinition
from packs.runtime.maps.mechanisms.base import Mechanism
from packs.runtime.maps.mechanisms.timers import Schedule
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.points import distance
from packs.runtime.values import Env, evaluate


class _FormulaSlot:
    """A slot that holds a formula, which is worked out again only when what it reads has changed."""

    def __init__(self, slots: dict[str, Any], name: str, formula: Formula, label: str) -> None:
        # "block.behaviour.slot"
        self.label = label
        self._slots = slots
        self._name = name
        self._formula = formula
        self._input_keys = [node.key for node in formula.inputs]
        self._last_inputs: list[int | None] | None = None

    def refresh(self, env: Env) -> int:
        """Write the formula's present value into its slot, and return it."""
        inputs = [env.inputs.get(key) for key in self._input_keys]
        if inputs != self._last_inputs:
            self._last_inputs = inputs
            self._slots[self._name] = evaluate(self._formula, env)
        value: int = self._slots[self._name]
        return value


class _WiredPort(NamedTuple):
    """A block's port that has a wire, with the mechanism and the signal behind it."""

    port: str
    mechanism: Mechanism
    signal: str


class World:
    """A map while it runs, without its fighters."""

    def __init__(self, definition: MapDefinition, *, seed: int = 0, hazards: bool = True) -> None:
        self.definition = definition
        self.tick = 0
        self.blocks = tuple(
            RunningBlock(static, definition, seed=seed, hazards=hazards) for static in definition.blocks
        )
        self.by_id = {block.id: block for block in self.blocks}
        # The blocks that have a mechanism. The others never change.
        self.running = [block for block in self.blocks if block.mechanisms]
        # What formulas and the logic read. Whoever runs the fighters keeps "alive" and "score" true.
        self.inputs = dict(OPENING_INPUTS)
        self.env = Env(inputs=self.inputs, formulas=definition.formulas)
        self.logic = Logic(definition.content, seed)

        self._has_logic = bool(definition.content.document.wires or definition.content.nodes)
        self._sources = list(self._wired_ports(self.logic.sources))
        self._sinks = list(self._wired_ports(self.logic.sinks))
        self._schedules = list(self._find_schedules())
        self._distances = self._find_distances()
        self._formula_slots = list(self._find_formula_slots())
        self.formula_values: list[int] = []
        self.formula_names = [slot.label for slot in self._formula_slots]

        self.work_out_formulas()
        self.pass_signals()
        for block in self.running:
            block.start()

    def step(self) -> None:
        """Run one tick with no fighters."""
        self.move_blocks()
        self.pass_signals()

    def move_blocks(self) -> None:
        """Begin a tick: work out the formulas, and step every block."""
        self.tick += 1
        self.work_out_formulas()
        for block in self.running:
            block.step()

    def pass_signals(self) -> None:
        """End a tick: run the logic once, from the blocks' outputs to their inputs."""
        for schedule in self._schedules:
            if schedule.phase is not None:
                self.inputs["phase"] = schedule.phase
        if not self._has_logic:
            return
        outputs = {}
        for port, mechanism, signal in self._sources:
            outputs[port] = mechanism.outputs.get(signal, 0)
        driven = self.logic.step(outputs, self.inputs)
        for port, mechanism, signal in self._sinks:
            mechanism.inputs[signal] = driven[port]

    def summary(self) -> list[int]:
        """Return the numbers that show whether the world is changing. `MapState` is the whole state, and is slower."""
        state = [self.tick, self.inputs["phase"], *self.formula_values, *self.logic.state()]
        for block in self.running:
            state.extend(block.summary())
        return state

    def work_out_formulas(self) -> None:
        """Put each formula's value for this tick in its slot."""
        self.inputs.update(self.measured_inputs())
        self.formula_values = [slot.refresh(self.env) for slot in self._formula_slots]

    def measured_inputs(self) -> dict[str, int]:
        """Return the formula inputs that follow from the state as it is now: time, counters, timers and distances."""
        inputs = self.logic.formula_inputs()
        inputs["time"] = self.tick
        for key, (first, second) in self._distances.items():
            inputs[key] = distance(first.shape.bounds.middle, second.shape.bounds.middle)
        return inputs

    def _wired_ports(self, ports: tuple[str, ...]) -> Iterator[_WiredPort]:
        """Yield what is behind each "block.port". A block that only affects the look has nothing, and is skipped."""
        for port in ports:
            block_id, _, port_name = port.rpartition(".")
            block = self.by_id.get(block_id)
            if block is None:
                continue
            binding = block.static.port_bindings.get(port_name)
            if binding is not None:
                yield _WiredPort(port, block.mechanisms[binding.behaviour], binding.name)

    def _find_schedules(self) -> Iterator[Schedule]:
        for block in self.running:
            mechanism = block.mechanisms.get("schedule")
            if isinstance(mechanism, Schedule):
                yield mechanism

    def _find_distances(self) -> dict[str, tuple[RunningBlock, RunningBlock]]:
        """Return the two blocks behind each `distance(A, B)` that a formula reads, if both have shapes."""
        distances = {}
        for bound in self.definition.content.blocks:
            for formula in formulas_in(bound.p):
                for node in formula.inputs:
                    if node.name != "distance":
                        continue
                    first = self.by_id.get(node.ids[0])
                    second = self.by_id.get(node.ids[1])
                    if first and second and first.shape and second.shape:
                        distances[node.key] = (first, second)
        return distances

    def _find_formula_slots(self) -> Iterator[_FormulaSlot]:
        """Yield every slot that must follow a formula during the match."""
        if not self.definition.formulas:
            return
        for block in self.blocks:
            for behaviour, slots in block.slots.items():
                for name, value in block.static.behaviour(behaviour).slots.items():
                    if isinstance(value, Formula):
                        yield _FormulaSlot(slots, name, value, f"{block.id}.{behaviour}.{name}")
