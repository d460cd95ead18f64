"""Runs a document's own scenarios as one of the gate's checks."""

from collections.abc import Sequence

from packs.base.findings import Finding
from packs.gate.report import Check, Row
from packs.model.scenario import Scenario
from packs.playtest.scenarios import ScenarioHost, run_scenario


def check_scenarios(host: ScenarioHost, scenarios: Sequence[Scenario]) -> Check:
    """Run each scenario, and return a check that has a row for each."""
    if not scenarios:
        return Check.of("scenarios", "There are no scenarios.")
    findings: list[Finding] = []
    rows: list[Row] = []
    passed_count = 0
    for number, scenario in enumerate(scenarios):
        failures = list(run_scenario(host, scenario, f"/tests/{number}"))
        findings.extend(failures)
        rows.append({"scenario": scenario.name, "passed": not failures})
        if not failures:
            passed_count += 1
    return Check.of("scenarios", f"{passed_count} of {len(scenarios)} scenarios passed.", findings, rows)
