"""A match: the world, seeded bots, and a digest of the state on every tick."""

import hashlib
from functools import cached_property
from itertools import cycle, islice

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, build_graph
from packs.base.rng import Stream
from packs.model.content import Content
from packs.playtest.bots.bot import Bot
from packs.playtest.bots.goals import TEMPERS, Pace, Planner
from packs.playtest.bots.perception import Senses
from packs.playtest.metrics import Metrics
from packs.runtime.maps.definition import FIGHTERS
from packs.runtime.maps.world import World
from packs.runtime.variation import with_draws


class Match:
    """Bots take the spawns that have ground, in turn. Give `graph` to play on one that is already built."""

    def __init__(
        self,
        content: Content,
        *,
        seed: int = 0,
        bots: int = FIGHTERS,
        pace: Pace = "normal",
        hazards: bool = True,
        formulas: bool = True,
        graph: Graph | None = None,
    ) -> None:
        self._hazards = hazards
        if graph:
            self.graph = graph
        model = graph.model if graph else MapModel(with_draws(content, seed=seed), formulas=formulas)
        self.model = model
        self.world = World(model.definition, seed=seed, hazards=hazards)
        self.bots = self._recruit(bots, seed, pace) if bots and self.graph.starts else []
        self.metrics = Metrics(self.world, self.bots, self.graph if self.bots else None)
        forms = [(block.shape.outlines, block.shape.ledges) for block in model.blocks]
        self._digest = hashlib.sha256(repr((tuple(model.frame), forms)).encode())
        self._record()

    @cached_property
    def graph(self) -> Graph:
        return build_graph(self.model, hazards=self._hazards)

    @property
    def digest(self) -> str:
        return self._digest.hexdigest()

    def step(self) -> None:
        self.world.move_blocks()
        for bot in self.bots:
            bot.step(self.bots)
        self._record()
        self.world.pass_signals()
        self.metrics.observe()

    def run_to(self, tick: int) -> None:
        while self.world.tick < tick:
            self.step()

    def _recruit(self, count: int, seed: int, pace: Pace) -> list[Bot]:
        senses, planner = Senses(self.world, self.graph), Planner(self.graph, TEMPERS[pace])
        return [
            Bot(number, spawn, senses, planner, Stream.named(seed, "bot", number))
            for number, spawn in enumerate(islice(cycle(self.graph.starts), count))
        ]

    def _record(self) -> None:
        state = self.world.state()
        if self.bots:
            for bot in self.bots:
                state += bot.x, bot.y, bot.health
            deaths = [len(bot.deaths) for bot in self.bots]
            # With no combat, a bot scores when another dies.
            self.world.inputs["score"] = sum(deaths) - min(deaths)
            self.world.inputs["alive"] = sum([bot.health > 0 for bot in self.bots])
        self._digest.update(repr(state).encode())
