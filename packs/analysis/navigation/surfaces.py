"""The map as a fighter's feet meet it.

Each solid is grown by the fighter's size, so that the fighter is a point. Each slope is cut into treads no taller
than its step. What is left is only boxes to keep out of, and flat surfaces to stand on or hold.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from packs.analysis.block_facts import door_lift, makes_a_way
from packs.analysis.intervals import Span, merged, without
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.lethal_zones import kills_at_once
from packs.analysis.navigation.mover_positions import MoverPositions, travel_of
from packs.analysis.navigation.obstacles import Obstacle, obstacles_of, room, treads
from packs.analysis.spatial_index import Index
from packs.base.units import PLAIN_ONE
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.geometry import Box, Slab, between
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

Footing = Literal["ground", "steep", "hold"]
_TOUCHABLE = ("sensor", "supply", "break", "launch", "teleport")


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """Where feet can rest. A "hold" is a rung of something to climb or swim in, or the mouth of a portal.

    `jump` is how high a fighter can jump from it, and `stop` is the stop of its part's travel that it is at.
    """

    x0: int
    x1: int
    y: int
    footing: Footing
    travel: MoverPositions
    jump: int
    stop: int = 0
    # The true ground under a tread.
    slab: Slab | None = None
    # The ground itself. `x0` and `x1` go further, since a fighter can stand with its middle past an edge.
    underfoot: Span = (0, 0)

    @property
    def block(self) -> StaticBlock:
        return self.travel.block

    @property
    def firm(self) -> bool:
        """Ground that is always there."""
        return self.footing == "ground" and self.travel.fixed

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y, self.x1, self.y)

    def height(self, x: int) -> int:
        return self.slab.top(x) if self.slab else self.y


class Terrain:
    def __init__(
        self, model: MapModel, prospects: Mapping[StaticBlock, PossibleStates], *, hazards: bool
    ) -> None:
        self.model, self.hazards = model, hazards
        self.fighter: Fighter = model.fighter
        self.rung = min(1500, self.fighter.jump_height)
        self.travels = {
            block: travel_of(block, prospects[block], model)
            for block in model.blocks
            if block.shape and (hazards or not block.only_a_hazard)
        }
        every = self.travels.values()
        self.obstacles = obstacles_of({travel: self.is_harmful(travel) for travel in every}, model)
        self.touchable = Index((entry for travel in every for entry in self._contacts(travel)), model.budget)
        self.forces = Index(((t.forms[0].bounds, t) for t in every if _exerts_force(t)), model.budget)
        # Pairs of surfaces that only their own part joins: through a hatch or a portal.
        self.passages: list[tuple[Surface, Surface]] = []
        self.surfaces = [surface for travel in every for surface in self._surfaces(travel)]

    @cached_property
    def footholds(self) -> Index[Surface]:
        return Index(((surface.box, surface) for surface in self.surfaces), self.model.budget)

    @cached_property
    def by_stop(self) -> Mapping[tuple[MoverPositions, int], list[Surface]]:
        found: dict[tuple[MoverPositions, int], list[Surface]] = {}
        for surface in self.surfaces:
            if surface.footing == "ground":
                found.setdefault((surface.travel, surface.stop), []).append(surface)
        return found

    @cached_property
    def least_gravity(self) -> int:
        fields = (each.block.slots["force"] for each in self.travels.values() if _exerts_force(each))
        return min([PLAIN_ONE, *(field["gravity"] for field in fields)])

    def ground_at(self, x: int, y: int) -> Surface | None:
        """The firm ground that a fighter at this point stands on."""
        near = self.footholds.within(Box(x, y - 2 * self.fighter.step, x, y + 2 * self.fighter.step))
        return min((each for each in near if each.firm), key=lambda each: abs(each.y - y), default=None)

    def in_the_way(self, box: Box) -> list[Obstacle]:
        return [each for each in self.obstacles.within(box) if box.overlaps(Box(*each[:4]))]

    def is_harmful(self, travel: MoverPositions) -> bool:
        block = travel.block
        return (
            self.hazards and "hazard" in block.slots and (travel.prospect.powered or block.motion == "rise")
        )

    def _contacts(self, travel: MoverPositions) -> Iterator[tuple[Box, tuple[Box, StaticBlock]]]:
        harmful = self.is_harmful(travel)
        block = travel.block
        if makes_a_way(block) and self.model.is_wired(block, "power", "on") and not harmful:
            # A bridge is met where it comes to, as well as where it rests.
            bridges = block.motion == "slide" and not door_lift(block, self.fighter.height)
            for form in (block.shape, block.shape_at(slide_end(block))) if bridges else (block.shape,):
                box = self.fighter.contact(form.bounds).grown(1)
                yield box, (box, block)
        elif harmful or any(name in block.slots for name in _TOUCHABLE):
            for form in travel.forms:
                box = self.fighter.contact(form.bounds)
                # To stand level with the top of a hazard is not to touch it.
                box = box._replace(y1=box.y1 - harmful)
                yield box, (box, block)

    def _surfaces(self, travel: MoverPositions) -> Iterator[Surface]:
        slots, bounds = travel.block.slots, travel.forms[-1].bounds
        if "body" in slots:
            yield from self._ground(travel)
        if "climb" in slots:
            top = (
                max(bounds.y1 - self.fighter.height // 2, bounds.y0) if slots["climb"]["swim"] else bounds.y1
            )
            yield from self._rungs(travel, bounds._replace(y1=top), self.fighter.jump_height)
            yield from self._hatches(travel)
        if travel.lifts:
            # Each rung's jump reaches the next, and the last one's the top of the draught.
            top = max(bounds.y1 - self.rung, bounds.y0)
            yield from self._rungs(travel, bounds._replace(y1=top), min(self.rung, bounds.y1 - top))
        if "teleport" in slots and travel.prospect.powered:
            yield from self._portal(travel)

    def _ground(self, travel: MoverPositions) -> Iterator[Surface]:
        fighter = self.fighter
        # A turning part has many stops, and need not be walked along at each.
        rise = fighter.step if travel.fixed else 3 * fighter.step
        for stop, form in enumerate(travel.forms):
            for slab in form.slabs + form.ledge_slabs:
                steep = abs(slab.top1 - slab.top0) * PLAIN_ONE > fighter.steepest_slope * (slab.x1 - slab.x0)
                if steep and not travel.fixed:
                    continue
                footing: Footing = "steep" if steep else "ground"
                level = slab.top0 == slab.top1
                for tread in [Box(slab.x0, 0, slab.x1, slab.top0)] if level else treads(slab, rise):
                    for x0, x1 in self._free(fighter.contact(tread), tread.y1):
                        jump = 0 if steep else fighter.jump_height
                        slope, underfoot = None if level else slab, self._underfoot(tread, x0, x1)
                        yield Surface(x0, x1, tread.y1, footing, travel, jump, stop, slope, underfoot)

    def _underfoot(self, tread: Box, x0: int, x1: int) -> Span:
        """The part of a tread, within the frame, that feet cover between two positions."""
        frame, half = self.model.frame, self.fighter.half_width
        left = max(tread.x0, x0 - half, frame.x0)
        return left, max(left, min(tread.x1, x1 + half, frame.x1))

    def _rungs(self, travel: MoverPositions, box: Box, jump: int) -> Iterator[Surface]:
        count = -(-(box.y1 - box.y0) // self.rung)
        heights = {box.y0 + (box.y1 - box.y0) * n // max(count, 1) for n in range(count + 1)}
        # A gap between two hazards may lie between two rungs.
        heights |= {
            each.y1 for each in self.obstacles.within(box) if each.deadly and box.y0 < each.y1 < box.y1
        }
        for y in sorted(heights):
            for x0, x1 in self._free(self.fighter.contact(box), y):
                yield Surface(x0, x1, y, "hold", travel, jump)

    def _hatches(self, travel: MoverPositions) -> Iterator[Surface]:
        thickest, bounds = travel.block.slots["climb"]["hatch"], travel.forms[0].bounds
        x = bounds.middle[0]
        across = self.in_the_way(Box(x, bounds.y0, x, bounds.y1)) if thickest else []
        for under, over in merged((each.y0, each.y1) for each in across):
            thin = over - under - self.fighter.height <= thickest
            layers = [each for each in across if under <= each.y0 < over]
            barred = any(each.deadly or each.block.motion == "slide" for each in layers)
            if thin and not barred and bounds.y0 <= under and over <= min(bounds.y1, self.model.frame.y1 - 1):
                below, above = (
                    Surface(x, x, y, "hold", travel, self.fighter.jump_height) for y in (under, over)
                )
                self.passages += [(below, above), (above, below)]
                yield from (below, above)

    def _portal(self, travel: MoverPositions) -> Iterator[Surface]:
        block, mouth = travel.block, travel.forms[0].bounds
        if start := block.slots["shape"]["start"]:
            mouth = Box(start[0], start[1] - self.fighter.height, *start)
        if (arrival := self.arrival(block)) and not self.cuts_cable(block):
            way_out = Surface(arrival[0], arrival[0], arrival[1], "hold", travel, 0)
            ways_in = list(self._rungs(travel, mouth, 0))
            self.passages += [(way_in, way_out) for way_in in ways_in]
            yield from (*ways_in, way_out)

    def arrival(self, portal: StaticBlock) -> Point | None:
        """Where the feet of a fighter who comes out are, if there is room for it."""
        (x, y), height = portal.slots["teleport"]["to"], self.fighter.height
        # A cable is held by the hands, or lower down the body where the ground is near.
        hanging = (y - height, y - height // 2) if portal.slots["shape"]["start"] else ()
        for feet in (*hanging, y, y + self.fighter.step):
            if self.model.frame.contains(x, feet) and not self.in_the_way(Box(x, feet, x, feet)):
                return x, feet
        return None

    def cuts_cable(self, cable: StaticBlock) -> StaticBlock | None:
        """A solid or a deadly hazard that a cable runs through. Its very ends may be fixed to one."""
        start, end = cable.slots["shape"]["start"], cable.slots["teleport"]["to"]
        count = distance(start, end) // self.fighter.half_width if start else 0
        self.model.budget.spend(5 * count)
        for n in range(1, count):
            point = between(start, end, n, count)
            spot = Box(*point, *point).grown(self.fighter.half_width // 2)
            for body in self.model.bodies.within(spot):
                if body.is_solid and body in self.travels and self.travels[body].core.overlaps(spot):
                    return body
            feet = point[0], point[1] - self.fighter.height // 2
            for hazard in (each.block for each in self.in_the_way(Box(*feet, *feet)) if each.deadly):
                if self.travels[hazard].steady and kills_at_once(hazard, self.fighter):
                    return hazard
        return None

    def _free(self, across: Box, y: int) -> list[tuple[int, int]]:
        """The stretches of a level line that are in the frame and have room for a fighter."""
        frame = self.model.frame
        x0, x1 = max(across.x0, frame.x0), min(across.x1, frame.x1)
        if x0 >= x1 or not frame.y0 <= y < frame.y1:
            return []
        stretches = without(
            room(self.obstacles, Box(x0, y, x1, y), self.model.budget), self._gales(Box(x0, y, x1, y))
        )
        return [(low, high) for low, high in stretches if low < high]

    def _gales(self, line: Box) -> Iterator[Span]:
        """A hair's gap wherever steady winds outrun a fighter. Only a flight crosses it, and flights feel wind."""
        winds = [(each.bounds, each.wind) for each in self.forces.within(line) if each.wind]
        self.model.budget.spend(len(winds) ** 2)
        for start in dict.fromkeys(max(box.x0, line.x0) for box, _ in winds):
            blowing = [(box, push) for box, push in winds if box.x0 <= start < box.x1]
            if abs(sum(push for _, push in blowing)) >= self.fighter.run_speed:
                middle = (start + min(line.x1, *(box.x1 for box, _ in blowing))) // 2
                yield middle + 1, middle + 2


def _exerts_force(travel: MoverPositions) -> bool:
    return "force" in travel.block.slots and travel.prospect.powered
