"""Where each kind of document runs its scripts. A kind's code is imported only for a document that needs it."""

from collections.abc import Callable, Mapping

from packs.engine.kinds import Kind
from packs.model.content import Content
from packs.playtest.scenarios import ScenarioHost


def _map_host(content: Content, seed: int) -> ScenarioHost:
    from packs.playtest.map_commands import MapScenarioHost

    return MapScenarioHost(content)


def _figure_host(content: Content, seed: int) -> ScenarioHost:
    from packs.playtest.figure_commands import FigureScenarioHost
    from packs.runtime.variation import with_draws

    return FigureScenarioHost(with_draws(content, seed=seed))


SCENARIO_HOSTS: Mapping[Kind, Callable[[Content, int], ScenarioHost]] = {
    "map": _map_host,
    "film": _figure_host,
    "skin": _figure_host,
    "taunt": _figure_host,
}


def scenario_host_for(content: Content, *, seed: int = 0) -> ScenarioHost:
    """Return the host that runs this content's scripts. A map's scenarios ignore `seed`, and always have seed 0."""
    return SCENARIO_HOSTS[content.kind.name](content, seed)
