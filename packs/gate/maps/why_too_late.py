"""Which door shuts too soon for a fighter to get from one part of a map to another, and by how much."""

from collections.abc import Collection

from packs.analysis.block_facts import makes_a_way
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.navigation.timed_doors.open_time import FOREVER, OpenWindow
from packs.base.units import TICKS_PER_SECOND
from packs.gate.maps.why_unreachable import Cause
from packs.gate.maps.wording import seconds


def lateness(graph: Graph, here: Collection[Surface], there: Collection[Surface]) -> Cause:
    """Only the graph's lapses part `here` from `there`. The likeliest is one that lies between the two."""
    near, far = ({block for each in side for block in graph.ways[each].touches} for side in (here, there))
    block = max(
        graph.doors_closing_too_soon,
        key=lambda each: (each in near, each in far, graph.doors_closing_too_soon[each].spare),
    )
    lease, name = graph.doors_closing_too_soon[block], block.id
    sensor = lease.sensor.id if lease.sensor else "what works it"
    state, ends = "off", "comes back on"
    if makes_a_way(block):
        state, ends = ("open", "shuts") if "body" in block.slots else ("on", "stops")
    otherwise = f"keep {name} {state} with a latch"
    if lease.sensor and "sensor" not in lease.sensor.slots:
        found = (
            f"{sensor} opens {name} for {seconds(lease.lasts)}, "
            f"and it takes {seconds(lease.run)} to clear a fighter's head"
        )
        return Cause(
            block.bound.path,
            found,
            f"Make {sensor} hold it for {_more(lease)}s longer, or make {name} quicker.",
        )
    if lease.run == FOREVER:
        found = (
            f"{name} is {state} only while someone is at {sensor}, and there is no way from there to {name}"
        )
        return Cause(block.bound.path, found, f"Move {sensor} next to {name}, or {otherwise}.")
    found = (
        f"{name} {ends} {seconds(lease.lasts)} after a fighter leaves {sensor}, "
        f"and the run to it takes at least {seconds(lease.run)}"
    )
    return Cause(block.bound.path, found, f"{_lengthen(graph, lease)} {sensor} nearer, or {otherwise}.")


def _more(lease: OpenWindow) -> int:
    """Whole seconds, with at least half of one to spare: the run is timed for a faultless player."""
    return -(-(TICKS_PER_SECOND // 2 - lease.spare) // TICKS_PER_SECOND)


def _lengthen(graph: Graph, lease: OpenWindow) -> str:
    content = graph.model.content
    id, slot = lease.setting or ("", "")
    owners = (part for part in (*content.blocks, *content.nodes) if part.id == id)
    params = [bound.params[slot] for part in owners for bound in part.behaviours if slot in bound.params]
    return f'Add {_more(lease)}s to the "{params[0]}" of {id}, move' if params else "Move"
