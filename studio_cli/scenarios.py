"""Where a document's scenarios run. A simulation is imported only for a document that needs it."""

from typing import TYPE_CHECKING

from packs.base.findings import Refusal
from packs.model.content import Content
from studio_cli.folder.workspace import Loaded

if TYPE_CHECKING:
    from packs.playtest.scenarios import ScenarioHost


def scenario_host_for(content: Content, *, seed: int = 0) -> "ScenarioHost":
    """`seed` is for a film, skin or taunt: a map's scenarios always have seed 0."""
    if content.document.kind == "map":
        from packs.playtest.map_commands import MapScenarioHost

        return MapScenarioHost(content)
    from packs.playtest.figure_commands import FigureScenarioHost
    from packs.runtime.variation import with_draws

    return FigureScenarioHost(with_draws(content, seed=seed))


def require_valid_scenarios(loaded: Loaded) -> None:
    """Raises a Refusal for each that names or compares something wrongly, whether or not it would pass."""
    if not loaded.scenarios:
        return
    from packs.playtest.scenarios import mistakes_in

    theatre = scenario_host_for(loaded.content)
    findings = [
        loaded.locate(finding)
        for number, scenario in enumerate(loaded.scenarios)
        for finding in mistakes_in(theatre, scenario, f"/tests/{number}")
    ]
    if findings:
        raise Refusal(*findings)
