"""Run the scenarios in documents' own `tests`."""

from typing import Any

from packs.base.findings import Finding
from packs.base.plain_text import join_lines
from packs.gate.report import Check
from packs.gate.scenarios import check_scenarios
from packs.playtest.kinds import scenario_host_for
from studio_cli.batch.incremental import run_on_changed_packs
from studio_cli.batch.run import load_documents
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_NO_SCENARIOS = Finding(
    rule="no-scenarios",
    found="There are no scenarios, so nothing was tested",
    hint='Add "tests": [{"name": "the door opens", "commands": "0s:press:switch-a", '
    '"expect": [{"at": "1s", "get": "door-a.opened", "equals": true}]}].',
)


def run(ctx: Context, docs: Docs) -> Result:
    """Run every document's scenarios, and list which passed. Warn if there are none."""
    documents, errors = load_documents(ctx, docs)
    with_scenarios = [document for document in documents if document.scenarios]
    answers, run_errors = run_on_changed_packs(ctx, with_scenarios, "Testing", _run_scenarios)
    errors += run_errors

    rows = []
    for answer in answers:
        document = answer.loaded
        check = Check.from_json(answer.value)
        errors += map(document.locate, check.findings)
        origin = {"file": str(document.path), "item": document.content.item}
        for scenario in check.rows:
            rows.append({**origin, "name": scenario["scenario"], "passed": scenario["passed"]})
    warnings = []
    if documents and not rows and not run_errors:
        warnings.append(documents[0].locate(_NO_SCENARIOS))
    return Result(
        data={"scenarios": rows, "passed": bool(rows) and not errors},
        errors=errors,
        warnings=warnings,
        text=_describe_rows(rows),
    )


def _run_scenarios(document: LoadedDocument) -> dict[str, Any]:
    """Run one document's scenarios, and return the gate's check of them as JSON."""
    return check_scenarios(scenario_host_for(document.content), document.scenarios).to_json()


def _describe_rows(rows: list[dict[str, Any]]) -> str:
    """Return a line for each scenario, and then the total."""
    lines = []
    passed = 0
    for row in rows:
        if row["passed"]:
            passed += 1
            lines.append(f"pass  {row['item']}: {row['name']}")
        else:
            lines.append(f"FAIL  {row['item']}: {row['name']}")
    lines.append(f"{passed} of {len(rows)} passed")
    return join_lines(lines)
