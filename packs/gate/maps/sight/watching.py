"""Runs a map with no fighters, and records how its changing layers look from tick to tick."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from packs.analysis.block_facts import PULSE_AT_TOUCH
from packs.analysis.content_facts import (
    formulas_of,
    wired_outputs,
)
from packs.analysis.extreme_draws import Extreme
from packs.analysis.flood_fill import flood_fill
from packs.analysis.signal_ranges import SignalRange
from packs.analysis.step_budget import Budget
from packs.base.rng import CERTAIN
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.layers import Layer, Look
from packs.gate.maps.sight.node_states import find_node_states
from packs.gate.maps.sight.plans import (
    FIRST_ACTION,
    Activity,
    Plan,
    find_plans,
    frantic_plan,
    plan_from_state,
)
from packs.model.content import BoundBlock, Content
from packs.model.formula import formulas_in
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World
from packs.runtime.values import Env

_WORKABLE_BEHAVIOURS = ("sensor", "break", "supply", *PULSE_AT_TOUCH)
# The slot that holds the odds of each behaviour that tosses for something.
_ODDS_BY_BEHAVIOUR = {"chance": "odds", "occasion": "chance"}
_STEPS_PER_TICK = 5
_STEPS_PER_BLOCK = 4
_STEPS_PER_NODE = 3
_STEPS_PER_LAYER = 3


class Moment(NamedTuple):
    """A tick at which something changes, and how things are from then on."""

    tick: int
    # One for each layer that is watched.
    looks: tuple[Look, ...]
    working: frozenset[str]


class Recording(NamedTuple):
    """One match, as the moments at which something changes. The first is at tick 0."""

    plan: Plan
    moments: list[Moment]


class Watcher:
    """Records the matches of one map. Each is run when it is first asked for, and only once."""

    def __init__(
        self,
        content: Content,
        layers: Sequence[Layer],
        *,
        reachable_ids: Collection[str],
        signals: Mapping[str, SignalRange],
        env: Env,
        budget: Budget,
    ) -> None:
        ids = [layer.block.id for layer in layers]
        ids += [layer.part.block.id for layer in layers if isinstance(layer, ArtLayer) and layer.part]
        self._content = _keep_causes_of(content, ids)
        self._layers = layers
        self._env = env
        self._budget = budget
        # The blocks that fighters can work, and that can change a layer by it.
        self.workable = _find_workable(self._content, reachable_ids)
        # The states that the logic has not been in during any match so far.
        self._states_unseen = list(find_node_states(self._content, signals))
        self._plans = self._find_plans()
        self._recorded: list[Recording] = []

    def recordings(self) -> Iterator[Recording]:
        """Yield the recording of each plan. Raises TooComplex when the budget is spent."""
        yield from list(self._recorded)
        for plan in self._plans:
            self._recorded.append(self._record(plan))
            yield self._recorded[-1]

    def _find_plans(self) -> Iterator[Plan]:
        """Yield each plan. The later ones depend on the states that the earlier ones came to."""
        match_ticks = self._content.profile.section("limits")["map"]["matchTicks"]
        yield from find_plans(self._content, self.workable, match_ticks)
        while self._states_unseen:
            yield plan_from_state(self._states_unseen.pop(0), match_ticks)
        if self.workable:
            yield frantic_plan(self.workable, match_ticks)

    def _record(self, plan: Plan) -> Recording:
        """Play one match by a plan, and note each tick at which a look changes or players begin or stop."""
        content = self._content
        if plan.luck:
            content = _with_luck(content, plan.luck)
        world = World(MapDefinition(content, formulas=self._env.formulas), seed=plan.seed)
        self._budget.spend(plan.ticks * self._steps_per_tick(world))
        env = replace(self._env, inputs=world.inputs)

        activity = Activity()
        self._note_states(world)
        moments = [Moment(0, self._looks(world, env), activity.working)]
        for tick in range(1, plan.ticks + 1):
            worked_before = activity.working
            activity = plan.activities.get(tick, activity)
            world.inputs["alive"] = activity.alive
            world.inputs["score"] = activity.score
            if plan.jump_to and tick == FIRST_ACTION:
                world.logic.jump_to(plan.jump_to.node_id, plan.jump_to.value)
            world.move_blocks()
            for block_id in activity.working:
                _work(world.by_id[block_id], has_just_begun=block_id not in worked_before)
            world.pass_signals()
            self._note_states(world)
            looks = self._looks(world, env)
            if looks != moments[-1].looks or activity.working != worked_before:
                moments.append(Moment(tick, looks, activity.working))
        return Recording(plan, moments)

    def _note_states(self, world: World) -> None:
        """Strike the states that the logic is in from those that are unseen."""
        for state in list(self._states_unseen):
            if world.logic.signal(state.signal) == state.value:
                self._states_unseen.remove(state)

    def _looks(self, world: World, env: Env) -> tuple[Look, ...]:
        return tuple([layer.look_now(world, env) for layer in self._layers])

    def _steps_per_tick(self, world: World) -> int:
        content = self._content
        steps = _STEPS_PER_TICK + len(content.document.wires) + len(self._states_unseen)
        steps += _STEPS_PER_BLOCK * len(world.running)
        steps += _STEPS_PER_NODE * len(content.nodes)
        steps += _STEPS_PER_LAYER * len(self._layers)
        steps += sum(len(formula.nodes) for formula in formulas_of(content))
        return steps


def _work(block: RunningBlock, *, has_just_begun: bool) -> None:
    """Do to a block, for one tick, what fighters who work it would do."""
    sensor = block.slots.get("sensor", {})
    for _ in range(sensor.get("needs", 1)):
        block.touch(block.static.pivot[0])
    if has_just_begun or sensor.get("mode") == "button":
        block.status.pressed = True
    if "break" in block.slots:
        block.status.damage += block.slots["break"]["health"] or 0
    for behaviour, pulse in PULSE_AT_TOUCH.items():
        if has_just_begun and behaviour in block.slots and block.on:
            block.pulse(behaviour, pulse)


def _find_workable(content: Content, reachable_ids: Collection[str]) -> list[str]:
    """Return the ids of the blocks that answer to fighters and have a wire from them.

    Fighters must be able to get to a block, unless it breaks, since a weapon may break it from afar.
    """
    wired = wired_outputs(content)
    workable = []
    for block in content.blocks:
        if block.id not in reachable_ids and not block.behaviour("break"):
            continue
        outputs: set[str] = set()
        for behaviour in block.behaviours:
            if behaviour.name in _WORKABLE_BEHAVIOURS:
                outputs.update(f"{block.id}.{port}" for port in behaviour.ports.values())
        if outputs & wired:
            workable.append(block.id)
    return workable


def _keep_causes_of(content: Content, ids: Iterable[str]) -> Content:
    """Return the content with only these blocks, and the blocks, nodes and wires that can affect them."""
    causes = _find_direct_causes(content)
    kept = set(flood_fill(ids, lambda owner: causes[owner]))
    kept.update(block.id for block, _ in content.having("frame"))
    wires = tuple(wire for wire in content.document.wires if wire.target.owner in kept)
    return replace(
        content,
        blocks=tuple(block for block in content.blocks if block.id in kept),
        nodes=tuple(node for node in content.nodes if node.id in kept),
        document=replace(content.document, wires=wires),
    )


def _find_direct_causes(content: Content) -> dict[str, set[str]]:
    """Return, by id, the blocks and nodes that each block or node depends on directly."""
    causes: dict[str, set[str]] = defaultdict(set)
    for wire in content.document.wires:
        causes[wire.target.owner].add(wire.source.owner)
    # Timelines set the match's phase.
    timelines = {block.id for block, _ in content.having("schedule")}
    for node in content.nodes:
        if node.behaviour("match"):
            causes[node.id] |= timelines
    for block in content.blocks:
        for formula in formulas_in(block.p):
            for formula_input in formula.inputs:
                causes[block.id].update(formula_input.ids)
                if formula_input.name == "phase":
                    causes[block.id] |= timelines
    # What is dropped falls as far as the ground.
    solids = {block.id for block, _ in content.having("body")}
    for block, _ in content.having("drop"):
        causes[block.id] |= solids
    return causes


def _with_luck(content: Content, luck: Extreme) -> Content:
    """Return the content with all odds that are in doubt made certain to be won, or certain to be lost."""
    blocks = tuple(_block_with_luck(block, luck) for block in content.blocks)
    nodes = tuple(_block_with_luck(node, luck) for node in content.nodes)
    return replace(content, blocks=blocks, nodes=nodes)


def _block_with_luck(block: BoundBlock, luck: Extreme) -> BoundBlock:
    forced_odds = {"high": CERTAIN, "low": 0}[luck]
    behaviours = list(block.behaviours)
    for index, behaviour in enumerate(behaviours):
        slot = _ODDS_BY_BEHAVIOUR.get(behaviour.name)
        if slot and behaviour.slots[slot] not in (0, CERTAIN):
            behaviours[index] = replace(behaviour, slots={**behaviour.slots, slot: forced_odds})
    return replace(block, behaviours=tuple(behaviours))
