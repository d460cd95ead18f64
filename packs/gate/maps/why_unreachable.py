"""Why a fighter cannot get from one part of a map to another, and the smallest change that would let it."""

from collections.abc import Collection
from dataclasses import dataclass

from packs.analysis.navigation.jumps import ticks_to_fall
from packs.analysis.navigation.obstacles import Obstacle
from packs.analysis.navigation.surfaces import Surface, Terrain
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.gate.maps.wording import metres
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

# How far to look for the two places that come closest, and how many such pairs to look into.
_NEIGHBOURHOOD, _PAIRS = 12_000, 40
# Take-offs and landings are found in steps of three ticks.
_LOST_TICKS = 5


@dataclass(frozen=True, slots=True)
class Cause:
    """`path` points at the block to mend."""

    path: str
    found: str
    hint: str


@dataclass(frozen=True, slots=True)
class _Leap:
    source: Surface
    target: Surface
    too_high: int
    too_far: int

    @property
    def ends(self) -> tuple[int, int]:
        """The x of take-off and of landing, as near each other as they can be."""
        middle = (max(self.source.x0, self.target.x0) + min(self.source.x1, self.target.x1)) // 2
        return clamp(middle, self.source.x0, self.source.x1), clamp(middle, self.target.x0, self.target.x1)

    @property
    def effort(self) -> tuple[int, int]:
        start, end = self.ends
        return 2 * self.too_high + self.too_far, abs(end - start) + abs(self.target.y - self.source.y)


def cause(terrain: Terrain, here: Collection[Surface], there: Collection[Surface]) -> Cause:
    """No link leads from `here` to `there`, and neither is empty."""
    pairs = [
        (source, target)
        for target in there
        for source in terrain.footholds.within(target.box.grown(_NEIGHBOURHOOD))
        if source in here
    ]
    if not pairs:
        terrain.model.budget.spend(len(here) * len(there))
        pairs = [(source, target) for source in here for target in there]
    # An author thinks in ground, not in rungs.
    pairs = [pair for pair in pairs if pair[1].footing == "ground"] or pairs
    terrain.model.budget.spend(4 * len(pairs))
    leaps = sorted((_leap(*pair, terrain.fighter) for pair in pairs), key=lambda leap: leap.effort)[:_PAIRS]
    within_reach = [leap for leap in leaps if not leap.too_high and not leap.too_far]
    if within_reach and (wind := _headwind(terrain, within_reach[0])):
        hint = f"Make {wind.id} push less hard, switch it off at times, or add a way around it."
        return Cause(wind.bound.path, f"{wind.id} pushes a fighter back", hint)
    blockers = [(each, leap) for leap in within_reach for each in _between(terrain, leap)]
    if blockers:
        # A shut door is more likely the mistake than the wall around it.
        return _blocked(terrain, *min(blockers, key=lambda blocker: not _is_door(blocker[0].block)))
    best = leaps[0]
    # Two stretches of one floor are parted by what stands on it, and cannot be brought closer.
    if best.source.block is best.target.block and not best.too_high and (met := _between(terrain, best)):
        return _blocked(terrain, met[0], best)
    return _short(best, terrain.fighter)


def _leap(source: Surface, target: Surface, fighter: Fighter) -> _Leap:
    jump = source.block.slots["launch"]["height"] if "launch" in source.block.slots else source.jump
    rise, gap = target.y - source.y, max(target.x0 - source.x1, source.x0 - target.x1)
    ticks = ticks_to_fall(jump, fighter.gravity) + ticks_to_fall(max(jump - rise, 0), fighter.gravity)
    longest = fighter.run_speed * max(ticks - _LOST_TICKS, 0) // TICKS_PER_SECOND
    return _Leap(source, target, max(rise - jump, 0), max(gap - longest, 0))


def _between(terrain: Terrain, leap: _Leap) -> list[Obstacle]:
    """What lies on the straight way, or failing that under the arc of a jump."""
    (left, right), (low, high) = sorted(leap.ends), sorted((leap.source.y, leap.target.y))
    for box in (Box(left, low, right, high), Box(left, low, right, leap.source.y + leap.source.jump)):
        met = terrain.in_the_way(box)
        if others := [each for each in met if each.block not in (leap.source.block, leap.target.block)]:
            return others
        if met:
            return met
    return []


def _headwind(terrain: Terrain, leap: _Leap) -> StaticBlock | None:
    """The strongest wind against a leap that has nothing else in its way."""
    (start, end), (low, high) = leap.ends, sorted((leap.source.y, leap.target.y))
    way = Box(min(start, end), low, max(start, end), high)
    winds = [] if terrain.in_the_way(way) else terrain.forces.within(way)
    against = [each for each in winds if each.wind * (end - start) < 0]
    return max(against, key=lambda each: abs(each.wind)).block if against else None


def _is_door(block: StaticBlock) -> bool:
    return block.motion == "slide"


def _blocked(terrain: Terrain, obstacle: Obstacle, leap: _Leap) -> Cause:
    block, fighter = obstacle.block, terrain.fighter
    name, path, opening = block.id, block.bound.path, block.port("power", "on")
    if obstacle.x1 - obstacle.x0 < fighter.half_width:
        hint = f"Make {name} smaller, or leave room somewhere along its track to get over or under it."
        return Cause(path, f"{name} fills the tunnel wherever it moves to", hint)
    if obstacle.deadly and obstacle.x1 - obstacle.x0 < block.shape.bounds.x1 - block.shape.bounds.x0:
        hint = f"Make {name} narrower or weaker, let it rest for longer, or add a way around it."
        return Cause(path, f"{name} kills a fighter before it can run through", hint)
    if obstacle.deadly and block.motion == "rise":
        hint = f"Make {name} rise later or less far, or add a way above it."
        return Cause(path, f"{name} fills the way while the match is still opening", hint)
    if obstacle.deadly:
        hint = f"Make {name} smaller, give it times to be on and off, or add a way around it."
        return Cause(path, f"{name} is always deadly and fills the way", hint)
    if _is_door(block) and not terrain.travels[block].prospect.powered:
        if terrain.model.is_wired(block, "power", "on", "flip"):
            found = f"{name} is shut, and nothing that a fighter can get to opens it"
            hint = (
                f"Put the switch for {name} within reach, and check the logic between them. A plate or zone "
                'that "needs" several fighters must be within reach of that many spawns.'
            )
            return Cause(path, found, hint)
        hint = f'Add a switch or plate, and a wire from it such as ["switch.on", "{opening}"].'
        return Cause(path, f"{name} is shut, and no wire opens it", hint)
    if _is_door(block):
        return Cause(path, f"{name} is in the way even when it is open", f"Make {name} slide further.")
    if block is leap.target.block and leap.target.y > leap.source.y:
        hint = f"Make {name} one-way, or add a ledge or a ladder beside it."
        return Cause(path, f"{name} is solid, so a fighter cannot jump up through it", hint)
    hint = (
        f"Leave a gap in {name} at least {metres(fighter.height + 200)} tall and {metres(4 * fighter.half_width)} "
        f"wide, make it lower or one-way, or move the spawn."
    )
    return Cause(path, f"{name} is in the way, near x {metres(sum(leap.ends) // 2)}", hint)


def _short(leap: _Leap, fighter: Fighter) -> Cause:
    source, target = leap.source, leap.target
    below, above, path = source.block.id, target.block.id, target.block.bound.path
    rise, x = target.y - source.y, leap.ends[1]
    if leap.too_high and not leap.too_far:
        return Cause(
            path,
            f"{above} is {metres(rise)} above {below}, which is {metres(leap.too_high)} higher than a fighter can jump",
            f"Lower {above} by {metres(leap.too_high)}, add a ledge between them, or add a ladder at "
            f"x {metres(x)} from y {metres(source.y)} to y {metres(target.y)}.",
        )
    if leap.too_far:
        gap = abs(x - leap.ends[0]) + 2 * fighter.half_width
        higher = f" and {metres(leap.too_high)} lower" if leap.too_high else ""
        return Cause(
            path,
            f"the {metres(gap)} gap from {below} to {above} is too wide to jump",
            f"Bring {above} {metres(leap.too_far)} closer{higher}, or add ground, a mover or a portal between them.",
        )
    if not source.travel.fixed and not target.travel.fixed:
        found = f"{below} and {above} are never in place at the same time"
        return Cause(path, found, f"Change the timing of {above}, or put fixed ground between them.")
    return Cause(
        path, f"no jump from {below} lands on {above}", f"Bring {above} closer, or add ground between them."
    )
