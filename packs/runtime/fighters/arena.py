"""A map with fighters in it: the whole of what a game steps on each tick."""

from packs.runtime.fighters.controller import Controller
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.fighters.surroundings import Surroundings
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.world import World


class Arena:
    """Steps a world and its fighters together. Fighters do not collide with each other."""

    def __init__(self, world: World, surroundings: Surroundings | None = None) -> None:
        self.world = world
        self.surroundings = surroundings or Surroundings(world)
        self.controller = Controller(world.definition, self.surroundings)
        self.fighters: list[FighterState] = []

    def add_fighter(self, spawn: Spawn) -> FighterState:
        """Add a fighter, who waits at its spawn until it is first steered."""
        fighter = self.controller.new_fighter(spawn)
        self.fighters.append(fighter)
        return fighter

    def steer(self, fighter: FighterState, buttons: int) -> None:
        """Hold these buttons for a fighter from the next tick on. A fighter who was waiting enters the match."""
        fighter.buttons = buttons
        if fighter.mode == Mode.WAITING:
            self.controller.enter(fighter)
            if not fighter.alive:
                self._count_the_living(-1)

    def step(self) -> None:
        """Run one tick: the blocks, then each fighter in turn, then the logic."""
        self.world.move_blocks()
        for fighter in self.fighters:
            was_alive = fighter.alive
            self.controller.step(fighter)
            if fighter.alive != was_alive:
                self._record_death_or_respawn(fighter)
        self.world.pass_signals()

    def _record_death_or_respawn(self, fighter: FighterState) -> None:
        if fighter.alive:
            self._count_the_living(1)
            return
        self._count_the_living(-1)
        # With no combat, a fighter scores when another dies. The match's score is the leader's.
        deaths = [other.deaths for other in self.fighters]
        self.world.inputs["score"] = sum(deaths) - min(deaths)

    def _count_the_living(self, change: int) -> None:
        self.world.inputs["alive"] = max(self.world.inputs["alive"] + change, 0)
