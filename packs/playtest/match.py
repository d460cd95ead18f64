"""A match: the world, its steered fighters and seeded bots, and a digest of the state on every tick."""

import hashlib
from collections.abc import Collection
from functools import cached_property
from itertools import cycle, islice

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, build_graph
from packs.base.rng import Stream
from packs.model.content import Content
from packs.playtest.bots.bot import Bot
from packs.playtest.bots.plans import HABITS_BY_PACE, Pace, Planner
from packs.playtest.metrics import Metrics
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.buttons import NONE
from packs.runtime.fighters.state import FighterState
from packs.runtime.maps.definition import FIGHTERS
from packs.runtime.maps.state import shape_words
from packs.runtime.maps.world import World
from packs.runtime.state_hash import state_bytes
from packs.runtime.variation import with_draws


class Match:
    """One match on a map.

    `steered` holds the numbers of the spawns whose fighters a script will steer. Bots take the other spawns that have
    ground, in turn. Give `graph` to play on one that is already built.
    """

    def __init__(
        self,
        content: Content,
        *,
        seed: int = 0,
        bots: int = FIGHTERS,
        pace: Pace = "normal",
        hazards: bool = True,
        formulas: bool = True,
        steered: Collection[int] = (),
        graph: Graph | None = None,
    ) -> None:
        self._hazards = hazards
        if graph:
            self.graph = graph
            self.model = graph.model
        else:
            self.model = MapModel(with_draws(content, seed=seed), formulas=formulas)
        self.world = World(self.model.definition, seed=seed, hazards=hazards)
        # The fighters that a script steers, by the number of their spawn.
        self.steered: dict[int, FighterState] = {}
        self.fighters: list[FighterState] = []
        for number in sorted(steered):
            if number < len(self.model.spawns):
                self.steered_fighter(number)

        self.bots: list[Bot] = []
        if bots and self.graph.starts:
            self.world.inputs["alive"] = bots + len(self.steered)
            self._add_bots(bots, seed, pace)
            self.metrics = Metrics(self.world, self.fighters, self.bots, self.graph)
        else:
            self.metrics = Metrics(self.world, self.fighters, self.bots, None)

        self._digest = hashlib.sha256(state_bytes(shape_words(self.model.definition)))
        self._add_to_digest()

    @cached_property
    def graph(self) -> Graph:
        return build_graph(self.model, hazards=self._hazards)

    @cached_property
    def arena(self) -> Arena:
        """The world with its fighters. A match that never has any does not need it."""
        arena = Arena(self.world)
        arena.fighters = self.fighters
        return arena

    @property
    def digest(self) -> str:
        return self._digest.hexdigest()

    def steered_fighter(self, spawn_number: int) -> FighterState:
        """Return the steered fighter of a spawn, and add it if it is new.

        With no bots, the match counts as one of four, or of more if more are steered.
        """
        if spawn_number not in self.steered:
            self.steered[spawn_number] = self.arena.add_fighter(self.model.spawns[spawn_number])
            if len(self.fighters) > FIGHTERS:
                self.world.inputs["alive"] += 1
        return self.steered[spawn_number]

    def step(self) -> None:
        """Run one tick."""
        self.steer_bots()
        self.move()
        self._add_to_digest()
        self.metrics.observe()

    def steer_bots(self) -> None:
        """Let each bot choose its buttons for the next tick."""
        for bot in self.bots:
            bot.fighter.buttons = bot.choose_buttons(self.bots)

    def move(self) -> None:
        """Step the world, and its fighters with the buttons that they hold."""
        if self.fighters:
            self.arena.step()
        else:
            self.world.step()

    def run_to(self, tick: int) -> None:
        while self.world.tick < tick:
            self.step()

    def _add_bots(self, count: int, seed: int, pace: Pace) -> None:
        planner = Planner(self.graph, HABITS_BY_PACE[pace])
        taken = [fighter.spawn for fighter in self.steered.values()]
        spawns = sorted(self.graph.starts, key=lambda spawn: spawn in taken)
        for number, spawn in enumerate(islice(cycle(spawns), count)):
            fighter = self.arena.add_fighter(spawn)
            self.arena.steer(fighter, NONE)
            self.bots.append(Bot(number, fighter, self.arena, planner, Stream.named(seed, "bot", number)))

    def _add_to_digest(self) -> None:
        state = self.world.summary()
        for fighter in self.fighters:
            state.extend(fighter.numbers())
        self._digest.update(state_bytes(state))
