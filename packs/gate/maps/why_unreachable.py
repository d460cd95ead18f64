"""Explains why a fighter cannot get from one area of a map to another, and the smallest change that would let it."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product

from packs.analysis.navigation.jumps import estimate_jump_length
from packs.analysis.navigation.obstacles import Obstacle
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.gate.maps.wording import metres
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

# How far to look for the two surfaces that come closest.
_SEARCH_DISTANCE = 12_000
# How many of the easiest jumps are looked into.
_MAX_JUMPS = 40
_STEPS_PER_JUMP = 4
# A hint takes this much off a jump, so that the distance which it names is never one that only just fails.
_LOST_TICKS = 3
# How much taller than a fighter the gap is that a hint asks for.
_HEADROOM = 200


@dataclass(frozen=True, slots=True)
class Cause:
    """Why there is no way, in words for a finding."""

    # The JSON Pointer to the block to mend.
    path: str
    found: str
    hint: str


@dataclass(frozen=True, slots=True)
class _Jump:
    """A jump that would join the two areas, and by how much it is beyond a fighter."""

    source: Surface
    target: Surface
    too_high_by: int
    too_far_by: int

    @property
    def ends(self) -> tuple[int, int]:
        """The x of the take-off and of the landing, as near each other as they can be."""
        middle = self.source.middle_of_overlap(self.target.x0, self.target.x1)
        return clamp(middle, self.source.x0, self.source.x1), clamp(middle, self.target.x0, self.target.x1)

    @property
    def box(self) -> Box:
        """The box with the take-off and the landing at opposite corners."""
        left, right = sorted(self.ends)
        bottom, top = sorted((self.source.y, self.target.y))
        return Box(left, bottom, right, top)

    @property
    def difficulty(self) -> tuple[int, int]:
        """A key to sort by: first how far it is beyond a fighter, with height counted twice, and then its length."""
        start, end = self.ends
        shortfall = 2 * self.too_high_by + self.too_far_by
        length = abs(end - start) + abs(self.target.y - self.source.y)
        return shortfall, length


def explain_unreachable(
    surface_map: SurfaceMap, here: Collection[Surface], there: Collection[Surface]
) -> Cause:
    """Return the likeliest reason why no link leads from `here` to `there`. Neither may be empty."""
    jumps = _easiest_jumps(surface_map, here, there)
    in_range = [jump for jump in jumps if not jump.too_high_by and not jump.too_far_by]
    if in_range:
        wind = _find_headwind(surface_map, in_range[0])
        if wind:
            hint = f"Make {wind.id} push less hard, switch it off at times, or add a way around it."
            return Cause(wind.bound.path, f"{wind.id} pushes a fighter back", hint)

    blocked = []
    for jump in in_range:
        for obstacle in _obstacles_in_the_way(surface_map, jump):
            blocked.append((obstacle, jump))
    # A shut door is more likely to be the mistake than the wall around it.
    for obstacle, jump in blocked:
        if _is_door(obstacle.block):
            return _explain_obstacle(surface_map, obstacle, jump)
    if blocked:
        obstacle, jump = blocked[0]
        return _explain_obstacle(surface_map, obstacle, jump)

    easiest = jumps[0]
    # Two pieces of one floor are separated by what stands on it, and cannot be brought closer.
    if easiest.source.block is easiest.target.block and not easiest.too_high_by:
        obstacles = _obstacles_in_the_way(surface_map, easiest)
        if obstacles:
            return _explain_obstacle(surface_map, obstacles[0], easiest)
    return _explain_failed_jump(easiest, surface_map.fighter)


def _easiest_jumps(
    surface_map: SurfaceMap, here: Collection[Surface], there: Collection[Surface]
) -> list[_Jump]:
    """Return the jumps from `here` to `there` that come nearest to working, easiest first."""
    budget = surface_map.model.budget
    pairs = []
    for target in there:
        for source in surface_map.surface_index.within(target.box.grown(_SEARCH_DISTANCE)):
            if source in here:
                pairs.append((source, target))
    if not pairs:
        budget.spend(len(here) * len(there))
        pairs = list(product(here, there))

    # An author thinks in ground, not in rungs.
    onto_ground = [(source, target) for source, target in pairs if target.footing == "ground"]
    if onto_ground:
        pairs = onto_ground
    budget.spend(_STEPS_PER_JUMP * len(pairs))
    jumps = [_measure_jump(source, target, surface_map.fighter) for source, target in pairs]
    jumps.sort(key=lambda jump: jump.difficulty)
    return jumps[:_MAX_JUMPS]


def _measure_jump(source: Surface, target: Surface, fighter: FighterSpec) -> _Jump:
    """Return by how much a surface is too high and too far for a jump, or a bounce, from another."""
    jump_height = source.jump_height
    if "launch" in source.block.slots:
        jump_height = source.block.slots["launch"]["height"]
    rise = target.y - source.y
    gap = max(target.x0 - source.x1, source.x0 - target.x1)
    jump_length = estimate_jump_length(fighter, jump_height, rise=rise, lost_ticks=_LOST_TICKS)
    return _Jump(source, target, too_high_by=max(rise - jump_height, 0), too_far_by=max(gap - jump_length, 0))


def _obstacles_in_the_way(surface_map: SurfaceMap, jump: _Jump) -> list[Obstacle]:
    """Return the obstacles on the straight way, or else those under the arc of the jump.

    The blocks at the two ends are left out if any other block is in the way.
    """
    obstacles = surface_map.obstacles_in(jump.box)
    if not obstacles:
        under_arc = jump.box._replace(y1=jump.source.y + jump.source.jump_height)
        obstacles = surface_map.obstacles_in(under_arc)
    end_blocks = (jump.source.block, jump.target.block)
    others = [obstacle for obstacle in obstacles if obstacle.block not in end_blocks]
    return others or obstacles


def _find_headwind(surface_map: SurfaceMap, jump: _Jump) -> StaticBlock | None:
    """Return the strongest wind that blows against a jump, if the jump has nothing else in its way."""
    if surface_map.obstacles_in(jump.box):
        return None
    start, end = jump.ends
    forces = surface_map.forces.within(jump.box)
    headwinds = [force for force in forces if force.steady_wind * (end - start) < 0]
    if not headwinds:
        return None
    strongest = max(headwinds, key=lambda force: abs(force.steady_wind))
    return strongest.block


def _is_door(block: StaticBlock) -> bool:
    return block.motion == "slide"


def _explain_obstacle(surface_map: SurfaceMap, obstacle: Obstacle, jump: _Jump) -> Cause:
    """Return what is wrong with an obstacle that is in the way of a jump."""
    block = obstacle.block
    fighter = surface_map.fighter
    path = block.bound.path
    # Only the thin wall that stands for a moving block in a tunnel is this narrow.
    if obstacle.box.width < fighter.half_width:
        hint = f"Make {block.id} smaller, or leave room somewhere along its track to get over or under it."
        return Cause(path, f"{block.id} fills the tunnel wherever it moves to", hint)
    if obstacle.is_deadly:
        return _explain_hazard(obstacle)
    if _is_door(block):
        return _explain_door(surface_map, block)
    if block is jump.target.block and jump.target.y > jump.source.y:
        hint = f"Make {block.id} one-way, or add a ledge or a ladder beside it."
        return Cause(path, f"{block.id} is solid, so a fighter cannot jump up through it", hint)
    hint = (
        f"Leave a gap in {block.id} at least {metres(fighter.height + _HEADROOM)} tall and "
        f"{metres(4 * fighter.half_width)} wide, make it lower or one-way, or move the spawn."
    )
    middle_x, _ = jump.box.middle
    return Cause(path, f"{block.id} is in the way, near x {metres(middle_x)}", hint)


def _explain_hazard(obstacle: Obstacle) -> Cause:
    """Return why a fighter cannot get past a hazard."""
    block = obstacle.block
    path = block.bound.path
    # The obstacle of a hazard that is only too wide to run through is a line down its middle.
    if obstacle.box.width < block.shape.bounds.width:
        hint = f"Make {block.id} narrower or weaker, let it rest for longer, or add a way around it."
        return Cause(path, f"{block.id} kills a fighter before it can run through", hint)
    if block.motion == "rise":
        hint = f"Make {block.id} rise later or less far, or add a way above it."
        return Cause(path, f"{block.id} fills the way while the match is still opening", hint)
    hint = f"Make {block.id} smaller, give it times to be on and off, or add a way around it."
    return Cause(path, f"{block.id} is always deadly and fills the way", hint)


def _explain_door(surface_map: SurfaceMap, door: StaticBlock) -> Cause:
    """Return why a fighter cannot get past a door."""
    path = door.bound.path
    if surface_map.positions[door].states.can_be_on:
        return Cause(path, f"{door.id} is in the way even when it is open", f"Make {door.id} slide further.")
    if surface_map.model.is_wired(door, "power", "on", "flip"):
        found = f"{door.id} is shut, and nothing that a fighter can get to opens it"
        hint = (
            f"Put the switch for {door.id} within reach, and check the logic between them. A plate or zone "
            'that "needs" several fighters must be within reach of that many spawns.'
        )
        return Cause(path, found, hint)
    open_port = door.port("power", "on")
    hint = f'Add a switch or plate, and a wire from it such as ["switch.on", "{open_port}"].'
    return Cause(path, f"{door.id} is shut, and no wire opens it", hint)


def _explain_failed_jump(jump: _Jump, fighter: FighterSpec) -> Cause:
    """Return why a jump fails that has nothing in its way."""
    source = jump.source
    target = jump.target
    source_id = source.block.id
    target_id = target.block.id
    path = target.block.bound.path
    takeoff_x, landing_x = jump.ends

    if jump.too_far_by:
        # A fighter can stand with its middle past each edge, so the gap in the ground is wider than its jump.
        gap = abs(landing_x - takeoff_x) + 2 * fighter.half_width
        change = f"{metres(jump.too_far_by)} closer"
        if jump.too_high_by:
            change += f" and {metres(jump.too_high_by)} lower"
        found = f"the {metres(gap)} gap from {source_id} to {target_id} is too wide to jump"
        hint = f"Bring {target_id} {change}, or add ground, a mover or a portal between them."
    elif jump.too_high_by:
        found = (
            f"{target_id} is {metres(target.y - source.y)} above {source_id}, "
            f"which is {metres(jump.too_high_by)} higher than a fighter can jump"
        )
        hint = (
            f"Lower {target_id} by {metres(jump.too_high_by)}, add a ledge between them, or add a ladder at "
            f"x {metres(landing_x)} from y {metres(source.y)} to y {metres(target.y)}."
        )
    elif not source.positions.is_fixed and not target.positions.is_fixed:
        found = f"{source_id} and {target_id} are never in place at the same time"
        hint = f"Change the timing of {target_id}, or put fixed ground between them."
    else:
        found = f"no jump from {source_id} lands on {target_id}"
        hint = f"Bring {target_id} closer, or add ground between them."
    return Cause(path, found, hint)
