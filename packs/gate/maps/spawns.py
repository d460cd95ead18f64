"""Enough spawns, each on ground, inside the frame, out of every solid and clear of hazards."""

from collections.abc import Iterator
from functools import partial
from heapq import nsmallest

from packs.analysis.block_facts import slot_pointer
from packs.analysis.intervals import length, within
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.lethal_zones import early_level
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Surface, Terrain
from packs.base.findings import Finding
from packs.base.fixed import clamp
from packs.base.hints import counted
from packs.gate.maps.wording import first_of, metres, point, spawn_at
from packs.gate.report import Check
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.geometry import Box
from packs.runtime.points import distance

# How far a spawn may hover, and how far it may be sunk by rounding a slope's height.
_HOVER, _SUNK = 100, 20
# How many of the nearest surfaces are tried for a spot to suggest.
_SPOTS = 20


def check_spawns(terrain: Terrain) -> tuple[Check, list[Spawn]]:
    """Also gives the spawns that are sound, so that later checks say nothing more of the others."""
    model = terrain.model
    hazards = [travel for travel in terrain.travels.values() if terrain.is_harmful(travel)]
    movers = [travel for travel in terrain.travels.values() if travel.block.is_solid and travel.rides]
    sound: list[Spawn] = []
    findings = list(_too_few(model))
    for spawn in model.spawns:
        model.budget.spend(len(hazards) + len(movers) + len(sound))
        fault = (
            _outside(spawn, model)
            or _buried(spawn, terrain)
            or _endangered(spawn, hazards, model)
            or _run_over(spawn, movers, model)
            or _unsupported(spawn, terrain)
            or _thrown(spawn, terrain)
            or _perched(spawn, terrain)
            or _crowded(spawn, sound, model)
        )
        if fault:
            findings.append(fault)
        else:
            sound.append(spawn)
    summary = f"{len(sound)} of {counted(len(model.spawns), 'spawn')} are on ground, in the frame and safe."
    return Check.with_fault("spawns", summary, first_of(findings)), sound


def _too_few(model: MapModel) -> Iterator[Finding]:
    fewest, blocks = model.limits["fewestSpawns"], model.having("spawn")
    if len(model.spawns) < fewest:
        types = (
            s.type
            for s in model.content.profile.blocks.values()
            if any(b.use == "spawn" for b in s.behaviours)
        )
        yield Finding(
            rule="too-few-spawns",
            path=slot_pointer(blocks[0], "spawn", "points") if blocks else "/blocks",
            found=f"The map has {counted(len(model.spawns), 'spawn')}",
            allowed=f"at least {fewest}",
            hint=f"Add a point on the top of some ground to {blocks[0].id}."
            if blocks
            else f"Add a {next(types, 'spawns')} block with {fewest} points or more, each on the top of some ground.",
        )


def _outside(spawn: Spawn, model: MapModel) -> Finding | None:
    frame = model.frame._replace(y1=model.frame.y1 - model.fighter.height + 1)
    if frame.grown(-1).contains(spawn.x, spawn.y):
        return None
    return Finding(
        rule="spawn-outside-frame",
        path=spawn.path,
        found=f"A fighter at {spawn_at(spawn)} is not inside the frame",
        allowed=f"x between {metres(frame.x0)} and {metres(frame.x1)}, "
        f"y between {metres(frame.y0)} and {metres(frame.y1 - 1)}",
        hint="Move the spawn onto ground inside the frame, or make the frame larger.",
    )


def _buried(spawn: Spawn, terrain: Terrain) -> Finding | None:
    model = terrain.model
    body = model.fighter.above_knees(spawn.x, spawn.y)
    feet = Box(spawn.x - 1, spawn.y + _SUNK, spawn.x + 1, body.y0 + 1)
    for block in model.bodies.within(model.fighter.box(spawn.x, spawn.y)):
        travel = terrain.travels.get(block)
        form = travel.core if travel and travel.fixed else block.shape
        if block.is_solid and (form.overlaps(body) or form.overlaps(feet)):
            return Finding(
                rule="spawn-in-solid",
                path=spawn.path,
                found=f"A fighter at {spawn_at(spawn)} is inside {block.id}",
                allowed=f"clear space {metres(body.x1 - body.x0)} wide and {metres(model.fighter.height)} tall",
                hint=f"{_move(spawn, terrain)}, or move {block.id} away.",
            )
    return None


def _endangered(spawn: Spawn, hazards: list[MoverPositions], model: MapModel) -> Finding | None:
    body = model.fighter.box(spawn.x, spawn.y)
    for travel in hazards:
        block = travel.block
        rises = block.motion == "rise"
        if early_level(travel, model).overlaps(body) if rises else travel.sweeps(body, model.budget):
            return Finding(
                rule="spawn-in-hazard",
                path=spawn.path,
                found=f"{block.id} hurts a fighter who stands at {spawn_at(spawn)}",
                hint=f"{_out_of(travel)}, or "
                + (f"make {block.id} rise later." if rises else f"move {block.id}."),
            )
    return None


def _run_over(spawn: Spawn, movers: list[MoverPositions], model: MapModel) -> Finding | None:
    body = model.fighter.above_knees(spawn.x, spawn.y)
    if travel := next((each for each in movers if each.sweeps(body, model.budget)), None):
        return Finding(
            rule="spawn-in-solid",
            path=spawn.path,
            found=f"{travel.block.id} moves through a fighter who stands at {spawn_at(spawn)}",
            hint=f"{_out_of(travel)}, or move {travel.block.id}.",
        )
    return None


def _out_of(travel: MoverPositions) -> str:
    x0, y0, x1, y1 = map(metres, travel.bounds)
    return f"Move the spawn out of its reach, which is x {x0} to {x1} and y {y0} to {y1}"


def _unsupported(spawn: Spawn, terrain: Terrain) -> Finding | None:
    model, step = terrain.model, terrain.fighter.step
    # Beside a kerb, or low on a slope, the surface at the fighter's middle is not the one that its feet are on.
    near = Box(
        spawn.x - model.fighter.half_width,
        spawn.y - 2 * step,
        spawn.x + model.fighter.half_width,
        spawn.y + 2 * step,
    )
    gaps = (spawn.y - each.height(spawn.x) for each in terrain.footholds.within(near) if _lasts(each))
    if any(-_SUNK <= gap <= _HOVER for gap in gaps) and terrain.ground_at(spawn.x, spawn.y):
        return None
    passing = [
        each.id
        for each in model.bodies.within(Box(spawn.x, spawn.y - _HOVER, spawn.x, spawn.y))
        if each.changes
    ]
    why = (
        f" stands on {passing[0]}, which does not stay there" if passing else " has no ground under its feet"
    )
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=spawn_at(spawn) + why,
        allowed=f"on fixed ground that is level enough to stand on, or up to {metres(_HOVER)} above it",
        hint=f"{_move(spawn, terrain)}, or put a solid under it with its top at {metres(spawn.y)}.",
    )


def _thrown(spawn: Spawn, terrain: Terrain) -> Finding | None:
    step = terrain.fighter.step
    near = terrain.footholds.within(Box(spawn.x, spawn.y, spawn.x, spawn.y + step))
    throwers = [each.travel for each in near if "launch" in each.block.slots]
    body = terrain.fighter.box(spawn.x, spawn.y)
    throwers += (
        each
        for each in terrain.forces.within(body)
        if each.steady and each.lifts and each.bounds.overlaps(body)
    )
    if not throwers:
        return None
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=f"{throwers[0].block.id} carries off a fighter who stands at {spawn_at(spawn)}",
        hint=f"{_out_of(throwers[0])}, or move {throwers[0].block.id}.",
    )


def _perched(spawn: Spawn, terrain: Terrain) -> Finding | None:
    footing, least = _footing(spawn.x, spawn.y, terrain), terrain.fighter.half_width
    if footing >= least:
        return None
    return Finding(
        rule="spawn-not-on-ground",
        path=spawn.path,
        found=f"{spawn_at(spawn)} has only {metres(footing)} of ground under its feet",
        allowed=f"at least {metres(least)}, which is half of a fighter's width",
        hint=f"{_move(spawn, terrain)}, or widen the ground under it.",
    )


def _footing(x: int, y: int, terrain: Terrain) -> int:
    """How much of the width of a fighter who stands here is over ground that lasts."""
    half, step = terrain.fighter.half_width, terrain.fighter.step
    # The surface of a tread under one foot can end half a fighter short of it, at the next tread up.
    near = terrain.footholds.within(Box(x - 2 * half, y - 2 * step, x + 2 * half, y + 2 * step))
    return length(within([each.underfoot for each in near if _lasts(each)], x - half, x + half))


def _lasts(surface: Surface) -> bool:
    slots = surface.block.slots
    return surface.firm and "launch" not in slots and not slots.get("break", {}).get("after")


def _crowded(spawn: Spawn, others: list[Spawn], model: MapModel) -> Finding | None:
    box = model.fighter.box
    if other := next((each for each in others if box(each.x, each.y).overlaps(box(spawn.x, spawn.y))), None):
        return Finding(
            rule="spawns-overlap",
            path=spawn.path,
            found=f"Fighters at {spawn_at(spawn)} and {spawn_at(other)} would stand inside each other",
            allowed=f"at least {metres(2 * model.fighter.half_width)} apart",
            hint="Move one of them to another part of the map.",
        )
    return None


def _move(spawn: Spawn, terrain: Terrain) -> str:
    """Names the nearest spot where a spawn can stand."""
    terrain.model.budget.spend(len(terrain.surfaces))
    spots = []
    for surface in filter(_lasts, terrain.surfaces):
        margin = min(2 * terrain.fighter.half_width, (surface.x1 - surface.x0) // 2)
        x = clamp(spawn.x, surface.x0 + margin, surface.x1 - margin)
        spots.append((x, surface.height(x)))
    nearest = nsmallest(_SPOTS, spots, key=partial(distance, (spawn.x, spawn.y)))
    spot = next((each for each in nearest if _footing(*each, terrain) >= terrain.fighter.half_width), None)
    return f"Move the spawn to {point(*spot)}" if spot else "Move the spawn onto the top of some ground"
