"""Find what is valid but probably wrong: an unwired switch, an unused asset, a formula that is constant.

Its findings are warnings, so it exits 2 when it has any.
"""

from typing import Any

from packs.base.findings import Finding
from packs.base.hints import counted
from packs.review.lint import lint
from studio_cli.batch.incremental import each_source
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import Docs, Loaded
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(ctx: Context, docs: Docs) -> Result:
    linted, errors = each_source(ctx, docs, "Linting", _lint)
    warnings = [Finding.from_json(finding) for each in linted for finding in each["warnings"]]
    documents = [each | {"warnings": len(each["warnings"])} for each in linted]
    text = f"{counted(len(warnings), 'warning')} in {counted(len(documents), 'document')}."
    return Result(data={"documents": documents}, errors=errors, warnings=warnings, text=text)


def _lint(loaded: Loaded) -> dict[str, Any]:
    require_valid_scenarios(loaded)
    found = sorted(map(loaded.locate, lint(loaded.content)), key=lambda finding: finding.line or 0)
    return {"warnings": [finding.to_json() for finding in found]}
