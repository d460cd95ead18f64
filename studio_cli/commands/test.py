"""Run the scenarios in documents' own `tests`."""

from typing import Any

from packs.base.findings import Finding
from packs.gate.report import Check
from packs.gate.scenarios import check_scenarios
from packs.playtest.kinds import scenario_host_for
from studio_cli.batch.incremental import each_pack
from studio_cli.folder.workspace import Docs, Loaded, load_documents
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_NO_SCENARIOS = Finding(
    rule="no-scenarios",
    found="There are no scenarios, so nothing was tested",
    hint='Add "tests": [{"name": "the door opens", "commands": "0s:press:switch-a", '
    '"expect": [{"at": "1s", "get": "door-a.opened", "equals": true}]}].',
)


def run(ctx: Context, docs: Docs) -> Result:
    loaded, errors = load_documents(ctx, docs)
    tested, refusals = each_pack(ctx, [each for each in loaded if each.scenarios], "Testing", _test)
    checks = [(each.loaded, Check.from_json(each.value)) for each in tested]
    rows = [
        {"file": str(each.path), "item": each.content.item, "name": row["scenario"], "passed": row["passed"]}
        for each, check in checks
        for row in check.rows
    ]
    errors += [*refusals, *(each.locate(finding) for each, check in checks for finding in check.findings)]
    passed = sum(bool(row["passed"]) for row in rows)
    lines = [f"{'pass' if row['passed'] else 'FAIL'}  {row['item']}: {row['name']}" for row in rows]
    return Result(
        data={"scenarios": rows, "passed": bool(rows) and not errors},
        errors=errors,
        warnings=[loaded[0].locate(_NO_SCENARIOS)] if loaded and not (rows or refusals) else [],
        text="\n".join([*lines, f"{passed} of {len(rows)} passed"]),
    )


def _test(loaded: Loaded) -> dict[str, Any]:
    return check_scenarios(scenario_host_for(loaded.content), loaded.scenarios).to_json()
