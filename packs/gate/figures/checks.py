"""Runs every check of a film, a skin or a taunt."""

from collections.abc import Iterator, Sequence

from packs.gate.figures.films import film_checks
from packs.gate.figures.skins import skin_checks
from packs.gate.figures.taunts import taunt_checks
from packs.gate.report import Check
from packs.gate.scenarios import check_scenarios
from packs.model.content import Content
from packs.model.scenario import Scenario
from packs.playtest.figure_commands import FigureScenarioHost

_CHECKS_BY_KIND = {"film": film_checks, "skin": skin_checks, "taunt": taunt_checks}


def checks(content: Content, scenarios: Sequence[Scenario], *, formulas: bool) -> Iterator[Check]:
    """Yield the checks of the content's kind, and then the check of its own scenarios."""
    checks_of_kind = _CHECKS_BY_KIND[content.kind.name]
    yield from checks_of_kind(content, formulas=formulas)
    # A scenario expects what the formulas give, so it is not run when they are off.
    if formulas:
        yield check_scenarios(FigureScenarioHost(content), scenarios)
