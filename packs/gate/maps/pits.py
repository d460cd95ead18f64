"""Checks that no place holds a fighter for ever, and that every portal's exit and every cable has room."""

from collections.abc import Iterator
from itertools import chain

from packs.analysis.block_facts import slot_pointer
from packs.analysis.navigation.graph import Graph, SurfaceSet
from packs.analysis.navigation.links import Ways
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.base.findings import Finding
from packs.gate.maps.routes import Routes, explain_no_way
from packs.gate.maps.wording import first_findings, metres, point
from packs.gate.report import Check
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock


def check_pits(routes: Routes) -> Check:
    """Check that everywhere that a fighter can get to leads to a spawn or to death, and that no exit is blocked."""
    pits = routes.find_faults(_pit_findings)
    blocked_exits = _blocked_exit_findings(routes.graph.surface_map)
    findings = first_findings(chain(blocked_exits, pits))
    warnings = first_findings(_deadly_portal_warnings(routes.graph))
    if findings:
        summary = "Not every place lets a fighter out, or kills it."
    elif warnings:
        summary = "No place traps a fighter, but a portal or zipline leads only to death."
    else:
        summary = "Every place lets a fighter out, or kills it."
    return Check.of("pits", summary, findings, warnings=warnings)


def _deadly_portal_warnings(graph: Graph) -> Iterator[Finding]:
    """Yield a warning for each portal or zipline from whose exit a fighter can only die."""
    links = [link for link in graph.links if link.move in ("portal", "zip")]
    if not links:
        return
    with_way_back = graph.leading_to(graph.starts.values())
    exits = {link.target.block: link.target for link in links}
    for portal, way_out in exits.items():
        if way_out in with_way_back:
            continue
        if any(_can_die(graph.ways[surface], graph.surface_map) for surface in graph.reached_from([way_out])):
            yield Finding(
                rule="portal-to-death",
                path=slot_pointer(portal, "teleport", "to"),
                found=f"{portal.id} sends a fighter to {point(*portal.slots['teleport']['to'])}, from where it can "
                "reach no spawn, and can only die",
                hint="Move the exit over ground that leads back to a spawn, or put such ground under it.",
            )


def _pit_findings(graph: Graph) -> Iterator[Finding]:
    """Yield one finding for each pit: an area from which a fighter can neither get to a spawn nor die."""
    ways_out = list(graph.starts.values())
    for surface, ways in graph.ways.items():
        if _can_die(ways, graph.surface_map):
            ways_out.append(surface)
    with_way_out = graph.leading_to(ways_out)
    trapped = [surface for surface in graph.reachable if surface not in with_way_out]
    # A pit is named by its lowest ground, and by a rung only if it has no ground.
    trapped.sort(key=lambda surface: (surface.footing == "hold", surface.y))
    reported: SurfaceSet = {}
    for bottom in trapped:
        if bottom in reported:
            continue
        pit = graph.reached_from([bottom])
        reported.update(graph.leading_to(pit))
        cause = explain_no_way(graph, pit, with_way_out)
        x, y = bottom.box.middle
        yield Finding(
            rule="pit-traps",
            path=bottom.block.bound.path,
            found=f"A fighter who ends up on {bottom.block.id} at ({metres(x)}, {metres(y)}) "
            f"can neither get out nor die: {cause.found}",
            hint=f"{cause.hint} Or fill the pit, open its bottom, or put a kill zone in it.",
        )


def _can_die(ways: Ways, surface_map: SurfaceMap) -> bool:
    """Return whether a fighter with these ways can leave the frame or touch a hazard."""
    if ways.leaves_frame:
        return True
    return any(surface_map.is_harmful(surface_map.positions[block]) for block in ways.touches)


def _blocked_exit_findings(surface_map: SurfaceMap) -> Iterator[Finding]:
    """Yield a finding for each portal or zipline that has no room at its exit, or whose cable runs through a block."""
    for portal in surface_map.positions:
        if "teleport" not in portal.slots:
            continue
        if surface_map.portals.find_exit(portal) is None:
            yield _no_room_at_exit_finding(portal, surface_map)
            continue
        blocker = surface_map.portals.find_block_across_cable(portal)
        if blocker:
            yield Finding(
                rule="exit-blocked",
                path=portal.bound.path,
                found=f"{portal.id} runs through {blocker.id}",
                hint=f"Move its ends so that the cable is clear of {blocker.id}.",
            )


def _no_room_at_exit_finding(portal: StaticBlock, surface_map: SurfaceMap) -> Finding:
    x, y = portal.slots["teleport"]["to"]
    obstacles = surface_map.obstacles_in(Box(x, y, x, y))
    if obstacles:
        where = f"inside {obstacles[0].block.id}"
    else:
        where = "outside the frame"
    return Finding(
        rule="exit-blocked",
        path=slot_pointer(portal, "teleport", "to"),
        found=f"{portal.id} sends a fighter to {point(x, y)}, {where}",
        hint="Move the exit to open space inside the frame, with room for a fighter to stand.",
    )
