"""The checks that belong to each kind of document. A new kind needs a row in `CHECKS_BY_KIND`.

Each kind's checks are imported when they are first needed, so that to gate a map does not load the animation code, and
to gate a skin does not load navigation.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from packs.analysis.step_budget import Budget
from packs.engine.kinds import Kind
from packs.gate.report import Check
from packs.model.content import Content
from packs.model.scenario import Scenario


@dataclass(frozen=True, slots=True, kw_only=True)
class GateRun:
    """What one run of a kind's checks is given."""

    content: Content
    scenarios: Sequence[Scenario]
    # With False, every formula is worth its `else`.
    formulas: bool
    budget: Budget
    # What a map's playthrough may spend, or None if this run plays just as the first did.
    replay_budget: Budget | None


def _map_checks(run: GateRun) -> Iterator[Check]:
    from packs.gate.maps.checks import checks

    yield from checks(
        run.content, run.scenarios, formulas=run.formulas, budget=run.budget, replay_budget=run.replay_budget
    )


def _film_checks(run: GateRun) -> Iterator[Check]:
    from packs.gate.figures.films import film_checks

    yield from film_checks(run.content, formulas=run.formulas)
    yield from _figure_scenario_checks(run)


def _skin_checks(run: GateRun) -> Iterator[Check]:
    from packs.gate.figures.skins import skin_checks

    yield from skin_checks(run.content, formulas=run.formulas)
    yield from _figure_scenario_checks(run)


def _taunt_checks(run: GateRun) -> Iterator[Check]:
    from packs.gate.figures.taunts import taunt_checks

    yield from taunt_checks(run.content, formulas=run.formulas)
    yield from _figure_scenario_checks(run)


def _data_checks(run: GateRun) -> Iterator[Check]:
    from packs.gate.scenarios import check_scenarios
    from packs.gate.tables import check_tables
    from packs.playtest.table_commands import TableScenarioHost

    yield check_tables(run.content)
    yield check_scenarios(TableScenarioHost(run.content), run.scenarios)


def _figure_scenario_checks(run: GateRun) -> Iterator[Check]:
    """Yield the check of the scenarios of a film, a skin or a taunt."""
    from packs.gate.scenarios import check_scenarios
    from packs.playtest.figure_commands import FigureScenarioHost

    # A scenario expects what the formulas give, so it is not run when they are off.
    if run.formulas:
        yield check_scenarios(FigureScenarioHost(run.content), run.scenarios)


CHECKS_BY_KIND: Mapping[Kind, Callable[[GateRun], Iterator[Check]]] = {
    "map": _map_checks,
    "film": _film_checks,
    "skin": _skin_checks,
    "taunt": _taunt_checks,
    "data": _data_checks,
}
