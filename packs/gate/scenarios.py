"""The document's own scenarios, as a check."""

from collections.abc import Sequence

from packs.gate.report import Check, Row
from packs.model.scenario import Scenario
from packs.playtest.scenarios import ScenarioHost, run_scenario


def check_scenarios(theatre: ScenarioHost, scenarios: Sequence[Scenario]) -> Check:
    outcomes = [
        list(run_scenario(theatre, each, f"/tests/{number}")) for number, each in enumerate(scenarios)
    ]
    rows: list[Row] = [
        {"scenario": scenario.name, "passed": not findings}
        for scenario, findings in zip(scenarios, outcomes, strict=True)
    ]
    passed = sum(not findings for findings in outcomes)
    summary = f"{passed} of {len(scenarios)} scenarios passed." if scenarios else "There are no scenarios."
    return Check.of("scenarios", summary, (finding for findings in outcomes for finding in findings), rows)
