"""A bot: a fighter that travels the navigation graph. It does not fight."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from packs.analysis.navigation.links import Link
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.playtest.bots.goals import Plan, Planner
from packs.playtest.bots.perception import Senses
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.geometry import between
from packs.runtime.maps.running_block import RunningBlock

Doing = Literal["idle", "run", "jump", "fall", "climb", "swim", "dead"]
LEFT_THE_FRAME = "frame"
_RESPAWN = 90
_BLOW_EVERY = 20
# Ticks of waiting after which a bot stops minding hazards, goes round a door, counts as stuck, and gives up.
_WARY, _SHUT_OUT, STUCK, _PATIENCE = 150, 45, 180, 600
# It waits less long for something to jump onto, or to move out of its way, since there is usually another way.
_BOARDING = 120
_PRESS_ODDS = 2000


@dataclass(slots=True)
class _Crossing:
    """A link under way. `offset` is how far from the link's start the bot really took off."""

    link: Link
    offset: tuple[int, int]
    ticks: int = 0


@dataclass(slots=True)
class Delay:
    """Where a bot first got stuck on one block, waiting for another, and its ticks stuck so in all."""

    x: int
    y: int
    ticks: int = 0


class Bot:
    def __init__(self, number: int, spawn: Spawn, senses: Senses, planner: Planner, stream: Stream) -> None:
        self.number, self.spawn = number, spawn
        self._senses, self._planner, self._stream, self._fighter = senses, planner, stream, senses.fighter
        self.facing = 1 if spawn.x < senses.world.definition.frame.middle[0] else -1
        self.deaths: list[str] = []
        self.delays: dict[tuple[str, str | None], Delay] = {}
        # What has kept it waiting so far.
        self._barriers: list[RunningBlock] = []
        self._enter()

    def _enter(self) -> None:
        self.x, self.y = self.spawn.x, self.spawn.y
        self.doing: Doing = "idle"
        # In sixtieths, since damage is given by the second.
        self.health = self._fighter.health * TICKS_PER_SECOND
        self.surface: Surface | None = None
        self._crossing: _Crossing | None = None
        self._plan: Plan | None = None
        self._touching: Sequence[RunningBlock] = ()
        self._resting = self._waited = self._fall_speed = self._carried = 0
        self._land(self._senses.graph.starts[self.spawn])

    def step(self, others: Sequence["Bot"]) -> None:
        if self.doing == "dead":
            self._resting -= 1
            if not self._resting:
                self._enter()
            return
        if self._crossing:
            self._cross(self._crossing)
        elif self.surface and (surface := self._keep_footing(self.surface)):
            self._go(surface, others)
        else:
            self._fall()
        self._feel()

    def _land(self, surface: Surface | None) -> None:
        self.surface, self._crossing, self._fall_speed, self._waited = surface, None, 0, 0
        if surface:
            self._carried = self._senses.actor_of(surface).pose.dx

    def _keep_footing(self, surface: Surface) -> Surface | None:
        """Be carried by what is underfoot and by the wind, and lose the ground if it has gone."""
        senses, actor = self._senses, self._senses.actor_of(surface)
        if actor.mechanisms:
            actor.touch(self.x)
            self.x += actor.pose.dx - self._carried
            self._carried = actor.pose.dx
            if not senses.in_place(surface):
                self.surface = None if surface.footing == "hold" else senses.moved_on(surface, self.x)
        if self.surface and (push := actor.belt * actor.on + self._wind()):
            x = self.x + push // TICKS_PER_SECOND
            if not senses.walled(x, self.y + self._fighter.step) and not senses.barriers(x, self.y):
                self.x = x
            if not surface.x0 <= self.x - senses.shift(surface)[0] <= surface.x1:
                self._land(
                    senses.ground(self.x, surface.y - self._fighter.step, surface.y + self._fighter.step)
                )
        if self.surface:
            self.y = senses.height(self.surface, self.x)
        return self.surface

    def _wind(self) -> int:
        total = 0
        for actor in self._touching:
            if "force" in actor.slots and actor.on:
                force, middle = actor.slots["force"], actor.shape.bounds.middle[0]
                total += force["pushX"] + force["pull"] * ((middle > self.x) - (middle < self.x))
        return total

    def _go(self, surface: Surface, others: Sequence["Bot"]) -> None:
        held = surface.block.slots.get("climb") if surface.footing == "hold" else None
        self.doing = ("swim" if held["swim"] else "climb") if held else "idle"
        thrown = "launch" in surface.block.slots
        if self._resting and not thrown:
            self._resting -= 1
            return
        if not self._plan:
            rivals = [(other.surface, other.x) for other in others if other.surface and other is not self]
            self._plan = self._planner.plan(self._stream, rivals)
        self._plan = self._plan.from_here(surface)
        link = self._plan.link_from(surface)
        if thrown and not (link and self._senses.in_place(link.target)):
            # Nobody can wait on a bumper.
            ways = self._senses.graph.ways.get(surface)
            if options := [
                each for each in (ways.links if ways else ()) if self._senses.in_place(each.target)
            ]:
                link = self._stream.choice(options)
        if link or (self._plan and surface in self._plan.routes):
            self._approach(surface, link, held["speed"] if held else self._fighter.run_speed)
        else:
            self._plan = None
            self._wait(None)

    def _approach(self, surface: Surface, link: Link | None, speed: int) -> None:
        shift = self._senses.shift(surface)[0]
        x, aim = self.x - shift, link.start if link else self._plan.x if self._plan else self.x
        if link and link.move == "walk":
            aim = clamp(x, max(surface.x0, link.target.x0), min(surface.x1, link.target.x1))
        aim = clamp(aim, surface.x0, surface.x1)
        stride = speed * self._planner.temper.speed // (PLAIN_ONE * TICKS_PER_SECOND) + 1
        if x != aim:
            self.facing = 1 if aim > x else -1
            to = clamp(aim, x - stride, x + stride) + shift
            if self._hindered([(to, self.y)], [(to + 3 * stride * self.facing, self.y)], surface):
                return
            self.x, self.y, self._waited = to, self._senses.height(surface, to), 0
            self.doing = "run" if self.doing == "idle" else self.doing
            if to != aim + shift:
                return
        if link:
            self._take(link)
        elif (
            self._plan
            and self._plan.quarry
            and (quarry := self._senses.world.by_id[self._plan.quarry.id]).present
        ):
            self._force(quarry)
        else:
            self._plan, self._resting = None, self._stream.below(self._planner.temper.rest + 1)

    def _take(self, link: Link) -> None:
        senses, actor = self._senses, self._senses.actor_of(link.source)
        carried = link.move in ("portal", "zip")
        if link.move == "ride" or not senses.in_place(link.target) or (carried and not actor.on):
            awaited = link.source if carried else link.target
            self._wait(awaited.block.id, _PATIENCE if link.move == "ride" else _BOARDING)
            return
        if link.move == "walk":
            self._land(link.target)
            return
        points = [point[1:] for point in link.path]
        if link.move != "bounce" and self._hindered(
            points, points[:1] if carried else points, link.source, link.target
        ):
            return
        if carried or link.move == "bounce":
            actor.pulse("teleport" if carried else "launch", "used")
        self.surface, self._crossing = None, _Crossing(link, (self.x - link.start, self.y - link.source.y))

    def _hindered(self, path: list[tuple[int, int]], ahead: list[tuple[int, int]], *own: Surface) -> bool:
        """Wait, if a door or a live hazard is in the way. Whatever can be broken gets a blow."""
        senses = self._senses
        barriers = [actor for point in path for actor in senses.barriers(*point)]
        if barriers:
            ridden = [senses.actor_of(each) for each in own if each.block.motion]
            passed = [*ridden, *senses.barriers(self.x, self.y)]
            barriers = [actor for actor in barriers if actor not in passed]
        if barriers:
            self._force(barriers[0])
            return True
        wary = self._plan and self._plan.cautious and self._waited < _WARY
        if wary and any(senses.threatens(*point) for point in ahead) and not senses.threatens(self.x, self.y):
            self._wait(None)
            return True
        return False

    def _force(self, barrier: RunningBlock) -> None:
        self._wait(barrier.id)
        if barrier.slots.get("break", {}).get("health"):
            barrier.status.damage += self._fighter.blow * (self._waited % _BLOW_EVERY == 0)
        elif self._waited % (_SHUT_OUT if barrier.static.motion == "slide" else _BOARDING) == 0:
            self._go_round(barrier)

    def _go_round(self, barrier: RunningBlock) -> None:
        if barrier not in self._barriers:
            self._barriers.append(barrier)
        if self._plan and self.surface:
            boxes = [self._senses.room_taken(each) for each in self._barriers if each.present]
            self._plan = self._planner.go_round(self._stream, self._plan, (self.surface, self.x), boxes)

    def _wait(self, awaited: str | None, patience: int = _PATIENCE) -> None:
        self._waited += 1
        if self._waited > STUCK and self.surface:
            self.delays.setdefault((self.surface.block.id, awaited), Delay(self.x, self.y)).ticks += 1
        if self._waited % patience == 0:
            self._plan = None

    def _cross(self, crossing: _Crossing) -> None:
        link, senses = crossing.link, self._senses
        crossing.ticks += 1
        after = bisect_left(link.path, (crossing.ticks,))
        (then, *start), (soon, *end) = link.path[after - 1], link.path[after]
        x, y = between((start[0], start[1]), (end[0], end[1]), crossing.ticks - then, soon - then)
        # Lean from where it really took off toward where the target really is.
        dx, dy = between(crossing.offset, senses.shift(link.target), crossing.ticks, link.ticks)
        x, y = x + dx, y + dy
        self.facing = (x > self.x) - (x < self.x) or self.facing
        airborne: Doing = "jump" if y >= self.y else "fall"
        self.doing = "swim" if link.move == "swim" else "climb" if link.move in ("climb", "zip") else airborne
        self.x, self.y = x, y
        if crossing.ticks == link.ticks:
            target = link.target
            self._land(target if senses.in_place(target) else senses.moved_on(target, x))

    def _fall(self) -> None:
        fighter = self._fighter
        self.doing = "fall"
        self._fall_speed = min(self._fall_speed + fighter.gravity // TICKS_PER_SECOND, fighter.fall_speed)
        y = self.y - self._fall_speed // TICKS_PER_SECOND
        ground = self._senses.ground(self.x, y, self.y + fighter.step)
        self.y = ground.y if ground else y
        if ground:
            self._land(ground)

    def _feel(self) -> None:
        before, self._touching = self._touching, self._senses.touching(self.x, self.y)
        for actor in self._touching:
            actor.touch(self.x)
            if actor.harmful and actor.on and self.health > 0:
                actor.pulse("hazard", "hit")
                self.health -= actor.slots["hazard"]["damage"] or self.health
                if self.health <= 0:
                    self._die(actor.id)
            elif "sensor" in actor.slots and actor not in before:
                actor.status.pressed |= not actor.on or self._stream.chance(_PRESS_ODDS)
        if self.health > 0 and not self._senses.world.definition.frame.contains(self.x, self.y):
            self._die(LEFT_THE_FRAME)

    def _die(self, cause: str) -> None:
        self.deaths.append(cause)
        self.doing, self.surface, self.health, self._resting = "dead", None, 0, _RESPAWN
