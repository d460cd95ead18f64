"""A match that can go back in time, and that writes down the buttons pressed in it as a script."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from packs.analysis.step_budget import Budget
from packs.base.units import format_quantity
from packs.playtest.playthrough.snapshots import WorldSnapshot, restore_world, save_world
from packs.playtest.playthrough.tapes import TapedSurroundings
from packs.playtest.playthrough.wiring import Wiring
from packs.playtest.steering import format_buttons
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.world import World

# What a tick costs the budget: for each fighter, for each block that is stepped, and for each logic node.
_STEPS_PER_FIGHTER = 40
_STEPS_PER_BLOCK = 5
_STEPS_PER_NODE = 4
_STILLNESS_CHECK_EVERY = 11


class Input(NamedTuple):
    """One `input` command, and those before it."""

    tick: int
    spawn_number: int
    buttons: int
    earlier: "Input | None"


@dataclass(frozen=True, slots=True)
class Moment:
    """Everything about a rehearsal on one tick."""

    world: WorldSnapshot
    fighters: dict[int, FighterState]
    last_input: Input | None

    @property
    def tick(self) -> int:
        return self.world.tick


class Rehearsal:
    """A match with seed 0 and no bots. It gives the same results as `studio play` does for the same script."""

    def __init__(self, definition: MapDefinition, budget: Budget) -> None:
        self.definition = definition
        self.budget = budget
        self.world = World(definition)
        self.surroundings = TapedSurroundings(self.world)
        self.world.running = self.surroundings.stepped
        self.arena = Arena(self.world, self.surroundings)
        # The fighters that have entered, by the number of their spawn.
        self.fighters: dict[int, FighterState] = {}
        self.last_input: Input | None = None
        nodes = definition.content.nodes
        self._steps_per_tick = 2 + _STEPS_PER_BLOCK * len(self.world.running) + _STEPS_PER_NODE * len(nodes)

    @property
    def tick(self) -> int:
        return self.world.tick

    def steer(self, spawn_number: int, buttons: int) -> FighterState:
        """Hold buttons for the fighter of a spawn, who enters the match if it has not yet. Return that fighter."""
        fighter = self.fighters.get(spawn_number)
        if fighter is None:
            fighter = self.arena.add_fighter(self.definition.spawns[spawn_number])
            self.fighters[spawn_number] = fighter
        if fighter.mode == Mode.WAITING or buttons != fighter.buttons:
            earlier = self.last_input
            if earlier and (earlier.tick, earlier.spawn_number) == (self.world.tick, spawn_number):
                earlier = earlier.earlier
            self.last_input = Input(self.world.tick, spawn_number, buttons, earlier)
            self.arena.steer(fighter, buttons)
        return fighter

    def dismiss(self, spawn_number: int) -> None:
        """Take a fighter out of the match. No script can do that, so it serves only to look ahead."""
        if spawn_number in self.fighters:
            self.arena.fighters.remove(self.fighters.pop(spawn_number))

    def step(self) -> None:
        """Run one tick. Raises TooComplex once the budget is spent."""
        self.budget.spend(self._steps_per_tick + _STEPS_PER_FIGHTER * len(self.fighters))
        self.arena.step()

    def step_and_check_still(self, wiring: Wiring) -> bool:
        """Run one tick, and return True if nothing changed in it or ever will. To save time, it seldom checks."""
        if wiring.follows_the_clock or self.tick % _STILLNESS_CHECK_EVERY:
            self.step()
            return False
        # The first number of a world's state is its tick.
        before = self.world.summary()[1:]
        self.step()
        is_unchanged = self.world.summary()[1:] == before
        # A signal takes a tick to get from the logic to a block, so one quiet tick proves nothing.
        if not is_unchanged:
            return False
        self.step()
        return self.world.summary()[1:] == before

    def run_to(self, tick: int) -> None:
        while self.world.tick < tick:
            self.step()

    def save(self) -> Moment:
        self.budget.spend(2 * self._steps_per_tick)
        fighters = {number: copy(fighter) for number, fighter in self.fighters.items()}
        return Moment(save_world(self.world), fighters, self.last_input)

    def restore(self, moment: Moment) -> None:
        restore_world(self.world, moment.world)
        self.fighters = {number: copy(fighter) for number, fighter in moment.fighters.items()}
        self.arena.fighters = list(self.fighters.values())
        self.last_input = moment.last_input


def script_of(moment: Moment, *, later_by: int = 0) -> list[str]:
    """Return the commands that lead to a moment, ending with `quit`. `later_by` shifts them all in time."""
    commands = [f"{format_quantity(moment.tick + later_by, 'time')}:quit"]
    pressed = moment.last_input
    while pressed:
        time = format_quantity(pressed.tick + later_by, "time")
        commands.append(f"{time}:input:{pressed.spawn_number}:{format_buttons(pressed.buttons)}")
        pressed = pressed.earlier
    commands.reverse()
    return commands
