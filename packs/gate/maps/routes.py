"""The two graphs in which the gate looks for ways: without the timing of doors, and with it."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from packs.analysis.navigation.graph import Graph, build_graph
from packs.analysis.navigation.surfaces import Surface
from packs.base.findings import Finding
from packs.gate.maps.why_too_late import explain_too_late
from packs.gate.maps.why_unreachable import Cause, explain_unreachable
from packs.gate.maps.wording import first_findings


class Routes:
    """A map's graph in which each door stays open for as long as it takes, and its graph with the doors timed."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    @cached_property
    def timed_graph(self) -> Graph:
        """The graph in which a door is a way only if a fighter gets to it in time."""
        if not self.graph.timed_doors:
            return self.graph
        return build_graph(self.graph.model, hazards=self.graph.surface_map.hazards, timed=True)

    def find_faults(self, find_in: Callable[[Graph], Iterable[Finding]]) -> list[Finding]:
        """Return the first findings in the plain graph, or else those in the timed graph.

        The timed graph is searched only if the plain one has no fault, so a fault in it is always one of timing.
        """
        findings = first_findings(find_in(self.graph))
        if findings or not self.timed_graph.doors_closing_too_soon:
            return findings
        return first_findings(find_in(self.timed_graph))


def explain_no_way(graph: Graph, here: Collection[Surface], there: Collection[Surface]) -> Cause:
    """Return why a fighter cannot get from `here` to `there`, in a graph that `Routes.find_faults` is searching."""
    if graph.doors_closing_too_soon:
        return explain_too_late(graph, here, there)
    return explain_unreachable(graph.surface_map, here, there)
