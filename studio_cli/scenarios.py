"""Where a document's scenarios run. A simulation is imported only for a document that needs it."""

from typing import TYPE_CHECKING

from packs.base.findings import Refusal
from packs.model.content import Content
from studio_cli.workspace import Loaded

if TYPE_CHECKING:
    from packs.sim.scenarios import Theatre


def theatre_of(content: Content, *, seed: int = 0) -> "Theatre":
    """`seed` is for a film, skin or taunt: a map's scenarios always have seed 0."""
    if content.document.kind == "map":
        from packs.sim.maps.director import MapTheatre

        return MapTheatre(content)
    from packs.sim.figures.director import FigureTheatre
    from packs.sim.shared import with_draws

    return FigureTheatre(with_draws(content, seed=seed))


def require_sound_scenarios(loaded: Loaded) -> None:
    """Raises a Refusal for each that names or compares something wrongly, whether or not it would pass."""
    if not loaded.scenarios:
        return
    from packs.sim.scenarios import mistakes_in

    theatre = theatre_of(loaded.content)
    findings = [
        loaded.locate(finding)
        for number, scenario in enumerate(loaded.scenarios)
        for finding in mistakes_in(theatre, scenario, f"/tests/{number}")
    ]
    if findings:
        raise Refusal(*findings)
