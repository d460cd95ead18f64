"""Checks that a map has enough spawns, each on ground, inside the frame, out of every solid and clear of hazards."""

from collections.abc import Sequence
from functools import partial
from heapq import nsmallest

from packs.analysis.block_facts import slot_pointer
from packs.analysis.intervals import clip, total_length
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.lethal_zones import shape_after_grace_time
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.analysis.navigation.surfaces import Surface
from packs.base.findings import Finding
from packs.base.fixed import clamp
from packs.base.hints import counted
from packs.engine.profile import Profile
from packs.gate.maps.wording import first_findings, metres, point, spawn_at
from packs.gate.report import Check
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.geometry import Box
from packs.runtime.points import distance

_MAX_ABOVE_GROUND = 100
# Rounding a slope's height can put a spawn a little into the ground.
_MAX_BELOW_GROUND = 20
# How many of the nearest surfaces are tried for a spot to suggest.
_MAX_SPOTS_TRIED = 20


def check_spawns(surface_map: SurfaceMap) -> tuple[Check, list[Spawn]]:
    """Return the check of the spawns, and the spawns that passed, so that later checks can leave out the others.

    Only the first fault of each spawn is reported.
    """
    model = surface_map.model
    all_positions = surface_map.positions.values()
    hazards = [positions for positions in all_positions if surface_map.is_harmful(positions)]
    moving_solids = [positions for positions in all_positions if positions.block.is_solid and positions.rides]
    findings = []
    if len(model.spawns) < model.limits["fewestSpawns"]:
        findings.append(_too_few_spawns_finding(model))

    good_spawns: list[Spawn] = []
    for spawn in model.spawns:
        model.budget.spend(len(hazards) + len(moving_solids) + len(good_spawns))
        finding = (
            _check_inside_frame(spawn, model)
            or _check_outside_solids(spawn, surface_map)
            or _check_clear_of_hazards(spawn, hazards, model)
            or _check_clear_of_moving_solids(spawn, moving_solids, model)
            or _check_on_ground(spawn, surface_map)
            or _check_clear_of_bumpers_and_updrafts(spawn, surface_map)
            or _check_enough_ground(spawn, surface_map)
            or _check_apart_from_others(spawn, good_spawns, model)
        )
        if finding:
            findings.append(finding)
        else:
            good_spawns.append(spawn)
    all_spawns = counted(len(model.spawns), "spawn")
    summary = f"{len(good_spawns)} of {all_spawns} are on ground, in the frame and safe."
    return Check.with_fault("spawns", summary, first_findings(findings)), good_spawns


def _too_few_spawns_finding(model: MapModel) -> Finding:
    minimum = model.limits["fewestSpawns"]
    blocks = model.having("spawn")
    if blocks:
        path = slot_pointer(blocks[0], "spawn", "points")
        hint = f"Add a point on the top of some ground to {blocks[0].id}."
    else:
        path = "/blocks"
        block_type = _spawn_block_type(model.content.profile)
        hint = f"Add a {block_type} block with {minimum} points or more, each on the top of some ground."
    return Finding(
        rule="too-few-spawns",
        path=path,
        found=f"The map has {counted(len(model.spawns), 'spawn')}",
        allowed=f"at least {minimum}",
        hint=hint,
    )


def _spawn_block_type(profile: Profile) -> str:
    """Return the first of a profile's block types that holds spawns, for a hint."""
    for spec in profile.blocks.values():
        if any(behaviour.use == "spawn" for behaviour in spec.behaviours):
            return spec.type
    return "spawns"


def _check_inside_frame(spawn: Spawn, model: MapModel) -> Finding | None:
    """Return a finding if a fighter at the spawn is on the frame's edge or beyond it, or its head is over the top."""
    frame = model.frame
    highest_y = frame.y1 - model.fighter.height
    if frame.x0 < spawn.x < frame.x1 and frame.y0 < spawn.y <= highest_y:
        return None
    return Finding(
        rule="spawn-outside-frame",
        path=spawn.path,
        found=f"A fighter at {spawn_at(spawn)} is not inside the frame",
        allowed=f"x between {metres(frame.x0)} and {metres(frame.x1)}, "
        f"y between {metres(frame.y0)} and {metres(highest_y)}",
        hint="Move the spawn onto ground inside the frame, or make the frame larger.",
    )


def _check_outside_solids(spawn: Spawn, surface_map: SurfaceMap) -> Finding | None:
    """Return a finding if a fighter at the spawn is inside a solid."""
    model = surface_map.model
    fighter = model.fighter
    body = fighter.above_knees(spawn.x, spawn.y)
    # Below the knees only a thin line counts, since a slope or a kerb may be beside the feet.
    legs = Box(spawn.x - 1, spawn.y + _MAX_BELOW_GROUND, spawn.x + 1, body.y0 + 1)
    for block in model.bodies.within(fighter.box(spawn.x, spawn.y)):
        if not block.is_solid:
            continue
        shape = block.shape
        positions = surface_map.positions.get(block)
        if positions and positions.is_fixed:
            shape = positions.always_covered
        if shape.overlaps(body) or shape.overlaps(legs):
            return Finding(
                rule="spawn-in-solid",
                path=spawn.path,
                found=f"A fighter at {spawn_at(spawn)} is inside {block.id}",
                allowed=f"clear space {metres(body.width)} wide and {metres(fighter.height)} tall",
                hint=f"{_hint_to_move(spawn, surface_map)}, or move {block.id} away.",
            )
    return None


def _check_clear_of_hazards(
    spawn: Spawn, hazards: Sequence[MoverPositions], model: MapModel
) -> Finding | None:
    """Return a finding if a hazard can hurt a fighter who stands at the spawn."""
    body = model.fighter.box(spawn.x, spawn.y)
    for hazard in hazards:
        block = hazard.block
        if block.motion == "rise":
            hurts = shape_after_grace_time(hazard, model).overlaps(body)
            other_fix = f"make {block.id} rise later"
        else:
            hurts = hazard.ever_overlaps(body, model.budget)
            other_fix = f"move {block.id}"
        if hurts:
            return Finding(
                rule="spawn-in-hazard",
                path=spawn.path,
                found=f"{block.id} hurts a fighter who stands at {spawn_at(spawn)}",
                hint=f"{_hint_to_move_away_from(hazard)}, or {other_fix}.",
            )
    return None


def _check_clear_of_moving_solids(
    spawn: Spawn, moving_solids: Sequence[MoverPositions], model: MapModel
) -> Finding | None:
    """Return a finding if a solid moves through a fighter who stands at the spawn."""
    body = model.fighter.above_knees(spawn.x, spawn.y)
    for solid in moving_solids:
        if solid.ever_overlaps(body, model.budget):
            return Finding(
                rule="spawn-in-solid",
                path=spawn.path,
                found=f"{solid.block.id} moves through a fighter who stands at {spawn_at(spawn)}",
                hint=f"{_hint_to_move_away_from(solid)}, or move {solid.block.id}.",
            )
    return None


def _check_on_ground(spawn: Spawn, surface_map: SurfaceMap) -> Finding | None:
    """Return a finding if the spawn is not on ground that stays where it is."""
    if _is_on_lasting_ground(spawn, surface_map):
        return None
    under_feet = Box(spawn.x, spawn.y - _MAX_ABOVE_GROUND, spawn.x, spawn.y)
    changing = [body for body in surface_map.model.bodies.within(under_feet) if body.changes]
    if changing:
        found = f"{spawn_at(spawn)} stands on {changing[0].id}, which does not stay there"
    else:
        found = f"{spawn_at(spawn)} has no ground under its feet"
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=found,
        allowed=f"on fixed ground that is level enough to stand on, or up to {metres(_MAX_ABOVE_GROUND)} above it",
        hint=f"{_hint_to_move(spawn, surface_map)}, or put a solid under it with its top at {metres(spawn.y)}.",
    )


def _is_on_lasting_ground(spawn: Spawn, surface_map: SurfaceMap) -> bool:
    """Return whether a spawn is at the height of some lasting ground, or just above it."""
    half_width = surface_map.fighter.half_width
    margin = 2 * surface_map.fighter.step
    # Beside a kerb, or low on a slope, the surface at the fighter's middle is not the one that its feet are on.
    around_feet = Box(spawn.x - half_width, spawn.y - margin, spawn.x + half_width, spawn.y + margin)
    for surface in surface_map.surface_index.within(around_feet):
        gap = spawn.y - surface.height_at(spawn.x)
        if _is_lasting_ground(surface, surface_map) and -_MAX_BELOW_GROUND <= gap <= _MAX_ABOVE_GROUND:
            return surface_map.ground_at(spawn.x, spawn.y) is not None
    return False


def _check_clear_of_bumpers_and_updrafts(spawn: Spawn, surface_map: SurfaceMap) -> Finding | None:
    """Return a finding if a bumper, or an updraft that is always on, carries off a fighter at the spawn."""
    fighter = surface_map.fighter
    lifters = []
    for surface in surface_map.surface_index.within(Box(spawn.x, spawn.y, spawn.x, spawn.y + fighter.step)):
        if "launch" in surface.block.slots:
            lifters.append(surface.positions)
    body = fighter.box(spawn.x, spawn.y)
    for force in surface_map.forces.within(body):
        if force.is_always_on and force.is_updraft and force.bounds.overlaps(body):
            lifters.append(force)
    if not lifters:
        return None
    lifter = lifters[0]
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=f"{lifter.block.id} carries off a fighter who stands at {spawn_at(spawn)}",
        hint=f"{_hint_to_move_away_from(lifter)}, or move {lifter.block.id}.",
    )


def _check_enough_ground(spawn: Spawn, surface_map: SurfaceMap) -> Finding | None:
    """Return a finding if less than half of the width of a fighter at the spawn is over ground."""
    width = _width_over_ground(spawn.x, spawn.y, surface_map)
    min_width = surface_map.fighter.half_width
    if width >= min_width:
        return None
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=f"{spawn_at(spawn)} has only {metres(width)} of ground under its feet",
        allowed=f"at least {metres(min_width)}, which is half of a fighter's width",
        hint=f"{_hint_to_move(spawn, surface_map)}, or widen the ground under it.",
    )


def _check_apart_from_others(spawn: Spawn, others: Sequence[Spawn], model: MapModel) -> Finding | None:
    """Return a finding if fighters at the spawn and at one of the others would overlap."""
    fighter = model.fighter
    body = fighter.box(spawn.x, spawn.y)
    for other in others:
        if body.overlaps(fighter.box(other.x, other.y)):
            return Finding(
                rule="spawns-overlap",
                path=spawn.path,
                found=f"Fighters at {spawn_at(spawn)} and {spawn_at(other)} would stand inside each other",
                allowed=f"at least {metres(body.width)} apart",
                hint="Move one of them to another part of the map.",
            )
    return None


def _width_over_ground(x: int, y: int, surface_map: SurfaceMap) -> int:
    """Return how much of the width of a fighter who stands here is over lasting ground."""
    half_width = surface_map.fighter.half_width
    margin = 2 * surface_map.fighter.step
    # On a slope, the surface of the stair under one foot can end half a fighter short of it, at the next stair up.
    around_feet = Box(x - 2 * half_width, y - margin, x + 2 * half_width, y + margin)
    ground = []
    for surface in surface_map.surface_index.within(around_feet):
        if _is_lasting_ground(surface, surface_map):
            ground.append(surface.underfoot)
    return total_length(clip(ground, x - half_width, x + half_width))


def _is_lasting_ground(surface: Surface, surface_map: SurfaceMap) -> bool:
    """Return whether a fighter can stay on a surface: it stands as the match opens, and is no bumper."""
    slots = surface.block.slots
    if not surface_map.is_ground_at_opening(surface) or "launch" in slots:
        return False
    crumbles = "break" in slots and slots["break"]["after"]
    return not crumbles


def _hint_to_move_away_from(positions: MoverPositions) -> str:
    """Return the start of a hint that gives the area that a block covers."""
    x0, y0, x1, y1 = map(metres, positions.bounds)
    return f"Move the spawn out of its reach, which is x {x0} to {x1} and y {y0} to {y1}"


def _hint_to_move(spawn: Spawn, surface_map: SurfaceMap) -> str:
    """Return the start of a hint that names the nearest spot where a spawn can stand."""
    half_width = surface_map.fighter.half_width
    surface_map.model.budget.spend(len(surface_map.surfaces))
    spots = []
    for surface in surface_map.surfaces:
        if _is_lasting_ground(surface, surface_map):
            margin = min(2 * half_width, (surface.x1 - surface.x0) // 2)
            x = clamp(spawn.x, surface.x0 + margin, surface.x1 - margin)
            spots.append((x, surface.height_at(x)))
    distance_from_spawn = partial(distance, (spawn.x, spawn.y))
    for x, y in nsmallest(_MAX_SPOTS_TRIED, spots, key=distance_from_spawn):
        if _width_over_ground(x, y, surface_map) >= half_width:
            return f"Move the spawn to {point(x, y)}"
    return "Move the spawn onto the top of some ground"
