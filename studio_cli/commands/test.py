"""Run the scenarios in documents' own `tests`."""

from typing import Any

from packs.base.findings import Finding
from packs.gate.scenarios import check_scenarios
from studio_cli.batches import each_loaded
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.scenarios import theatre_of
from studio_cli.workspace import Docs, Loaded, load_documents

_NO_SCENARIOS = Finding(
    rule="no-scenarios",
    found="There are no scenarios, so nothing was tested",
    hint='Add "tests": [{"name": "the door opens", "commands": "0s:press:switch-a", '
    '"expect": [{"at": "1s", "get": "door-a.opened", "equals": true}]}].',
)


def run(ctx: Context, docs: Docs) -> Result:
    loaded, errors = load_documents(ctx, docs)
    checked, refusals = each_loaded(ctx, [each for each in loaded if each.scenarios], "Testing", _test)
    rows = [row for own, _ in checked for row in own]
    errors += [*refusals, *(finding for _, findings in checked for finding in findings)]
    passed = sum(bool(row["passed"]) for row in rows)
    lines = [f"{'pass' if row['passed'] else 'FAIL'}  {row['item']}: {row['name']}" for row in rows]
    return Result(
        data={"scenarios": rows, "passed": passed, "failed": len(rows) - passed},
        errors=errors,
        warnings=[loaded[0].locate(_NO_SCENARIOS)] if loaded and not (rows or refusals) else [],
        text="\n".join([*lines, f"{passed} of {len(rows)} passed"]),
    )


def _test(_ctx: Context, loaded: Loaded) -> tuple[list[dict[str, Any]], list[Finding]]:
    check = check_scenarios(theatre_of(loaded.content), loaded.scenarios)
    rows = [
        {"item": loaded.content.item, "name": row["scenario"], "passed": row["passed"]} for row in check.rows
    ]
    return rows, [loaded.locate(finding) for finding in check.findings]
