"""Run the scenarios in documents' own `tests`."""

from packs.base.findings import Finding
from packs.gate.scenarios import check_scenarios
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.scenarios import theatre_of
from studio_cli.workspace import Docs, load_documents

_NO_SCENARIOS = Finding(
    rule="no-scenarios",
    found="There are no scenarios, so nothing was tested",
    hint='Add "tests": [{"name": "the door opens", "commands": "0s:press:switch-a", '
    '"expect": [{"at": "1s", "get": "door-a.opened", "equals": true}]}].',
)


def run(ctx: Context, docs: Docs) -> Result:
    loaded, errors = load_documents(ctx, docs)
    rows = []
    for each in (each for each in loaded if each.scenarios):
        check = check_scenarios(theatre_of(each.content), each.scenarios)
        rows += [
            {"item": each.content.item, "name": row["scenario"], "passed": row["passed"]}
            for row in check.rows
        ]
        errors += map(each.locate, check.findings)
    passed = sum(bool(row["passed"]) for row in rows)
    lines = [f"{'pass' if row['passed'] else 'FAIL'}  {row['item']}: {row['name']}" for row in rows]
    return Result(
        data={"scenarios": rows, "passed": passed, "failed": len(rows) - passed},
        errors=errors,
        warnings=[loaded[0].locate(_NO_SCENARIOS)] if loaded and not rows else [],
        text="\n".join([*lines, f"{passed} of {len(rows)} passed"]),
    )
