"""Run every release check.

A pack enters `test` or `live` only with a passed gate. The gate models the content's parts and the fighter's
movement; it is not the game's physics or combat.
"""

from packs.base.hints import listed
from packs.gate.report import SCOPE
from studio_cli.batch.gating import Gated, gate_documents
from studio_cli.folder.workspace import Docs, load_documents
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(ctx: Context, docs: Docs) -> Result:
    loaded, mistakes = load_documents(ctx, docs)
    gated = gate_documents(ctx, loaded)
    passed = sum(not each.errors for each in gated)
    unchanged = [str(each.loaded.path) for each in gated if each.cached]
    tables = [_in_words(each, whole=len(gated) == 1) for each in gated]
    tally = f"{passed} of {len(gated)} passed" + (f", {len(unchanged)} unchanged" if unchanged else "")
    return Result(
        data={"reports": [each.to_json() for each in gated]},
        errors=[*mistakes, *(finding for each in gated for finding in each.errors)],
        text="\n".join([*tables, f"{tally}. {SCOPE}"]) if gated else "",
    )


def _in_words(gated: Gated, *, whole: bool) -> str:
    """Among many documents, only the checks that failed are worth a line each."""
    checks = [check for check in gated.checks() if whole or check["status"] == "fail"]
    width = max((len(check["name"]) for check in checks), default=0)
    lines = [f"{gated.report.item}: {'FAILED' if gated.errors else 'passed'}"]
    for check in checks:
        by = " (by the runner)" if "by" in check else ""
        lines.append(f"  {check['status']:<11}  {check['name']:<{width}}  {check['summary']}{by}")
    if whole and gated.report.not_modelled:
        names = listed(gated.report.not_modelled)
        lines.append(f"  Blocks and parameters that are checked, but that only the game acts on: {names}.")
    return "\n".join(lines)
