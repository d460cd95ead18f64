"""Explains which door shuts too soon for a fighter to get from one area of a map to another, and by how much."""

from collections.abc import Collection

from packs.analysis.block_facts import makes_a_way
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.navigation.timed_doors.open_time import FOREVER, OpenWindow, TimeSlot
from packs.analysis.rounding import ceil_div
from packs.base.units import TICKS_PER_SECOND
from packs.gate.maps.why_unreachable import Cause
from packs.gate.maps.wording import seconds
from packs.model.content import Content
from packs.runtime.maps.static_block import StaticBlock

# The run is timed for a faultless player, so a hint asks for this much time to spare.
_MARGIN_TICKS = TICKS_PER_SECOND // 2


def explain_too_late(graph: Graph, here: Collection[Surface], there: Collection[Surface]) -> Cause:
    """Return which door keeps a fighter from getting from `here` to `there`, and how to give it more time.

    Call it only if nothing but the graph's `doors_closing_too_soon` separates the two.
    """
    door = _likeliest_door(graph, here, there)
    window = graph.doors_closing_too_soon[door]
    path = door.bound.path
    opener = "what works it"
    if window.opened_by:
        opener = window.opened_by.id

    is_opened_by_cue = window.opened_by is not None and "sensor" not in window.opened_by.slots
    if is_opened_by_cue:
        found = (
            f"{opener} opens {door.id} for {seconds(window.open_ticks)}, "
            f"and it takes {seconds(window.needed_ticks)} to clear a fighter's head"
        )
        hint = f"Make {opener} hold it for {_seconds_to_add(window)}s longer, or make {door.id} quicker."
        return Cause(path, found, hint)

    passable, closes = _words_for(door)
    use_a_latch = f"keep {door.id} {passable} with a latch"
    if window.needed_ticks == FOREVER:
        found = (
            f"{door.id} is {passable} only while someone is at {opener}, "
            f"and there is no way from there to {door.id}"
        )
        return Cause(path, found, f"Move {opener} next to {door.id}, or {use_a_latch}.")

    found = (
        f"{door.id} {closes} {seconds(window.open_ticks)} after a fighter leaves {opener}, "
        f"and the run to it takes at least {seconds(window.needed_ticks)}"
    )
    slot = window.slot_to_raise
    if slot:
        param = _param_behind(slot, graph.model.content)
        if param:
            add_time = f'Add {_seconds_to_add(window)}s to the "{param}" of {slot.owner_id}'
            return Cause(path, found, f"{add_time}, move {opener} nearer, or {use_a_latch}.")
    return Cause(path, found, f"Move {opener} nearer, or {use_a_latch}.")


def _likeliest_door(graph: Graph, here: Collection[Surface], there: Collection[Surface]) -> StaticBlock:
    """Return the door to blame: one that lies between the two areas, and then the one that is missed by least."""
    touched_here = _blocks_touched_from(here, graph)
    touched_there = _blocks_touched_from(there, graph)
    windows = graph.doors_closing_too_soon

    def likelihood(door: StaticBlock) -> tuple[bool, bool, int]:
        return door in touched_here, door in touched_there, windows[door].spare_ticks

    return max(windows, key=likelihood)


def _blocks_touched_from(surfaces: Collection[Surface], graph: Graph) -> set[StaticBlock]:
    blocks: set[StaticBlock] = set()
    for surface in surfaces:
        blocks.update(graph.ways[surface].touches)
    return blocks


def _words_for(door: StaticBlock) -> tuple[str, str]:
    """Return the word for the state in which a block lets a fighter by, and the verb for the end of that state."""
    if not makes_a_way(door):
        return "off", "comes back on"
    if "body" in door.slots:
        return "open", "shuts"
    return "on", "stops"


def _seconds_to_add(window: OpenWindow) -> int:
    """Return by how many whole seconds a window must grow to leave a player some time to spare."""
    return ceil_div(_MARGIN_TICKS - window.spare_ticks, TICKS_PER_SECOND)


def _param_behind(slot: TimeSlot, content: Content) -> str | None:
    """Return the name by which an author sets a slot, or None if the slot is constant."""
    for owner in (*content.blocks, *content.nodes):
        if owner.id != slot.owner_id:
            continue
        for behaviour in owner.behaviours:
            if slot.name in behaviour.params:
                return behaviour.params[slot.name]
    return None
