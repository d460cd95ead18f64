"""Run every release check.

A pack enters `test` or `live` only with a passed gate. The gate models the content's parts and the fighter's
movement; it is not the game's physics or combat.
"""

from collections import Counter
from collections.abc import Sequence

from packs.base.hints import listed
from packs.base.plain_text import join_lines
from packs.gate.report import SCOPE
from studio_cli.batch.gating import GatedDocument, gate_documents
from studio_cli.batch.run import load_documents
from studio_cli.folder.workspace import Docs
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_STATUS_WIDTH = len("not checked")


def run(ctx: Context, docs: Docs) -> Result:
    """Build and gate the documents, and return a report for each that builds."""
    documents, errors = load_documents(ctx, docs)
    results = gate_documents(ctx, documents)
    reports = []
    warnings = []
    for gated in results:
        reports.append(gated.to_json())
        errors += gated.errors
        warnings += gated.warnings
    return Result(
        data={"reports": reports}, errors=errors, warnings=warnings, text=_describe_results(results)
    )


def _describe_results(results: Sequence[GatedDocument]) -> str:
    """Return each document's checks and then the totals, as lines for people."""
    if not results:
        return ""
    lines = []
    passed = 0
    unchanged = 0
    files_per_item = Counter(gated.report.item for gated in results)
    for gated in results:
        name = gated.report.item
        if files_per_item[name] > 1:
            name += f" ({gated.loaded.path})"
        # Among many documents, only the checks that failed or warned are worth a line each.
        lines += _describe_checks(gated, name, only_failures=len(results) > 1)
        if not gated.errors:
            passed += 1
        if gated.cached:
            unchanged += 1
    totals = f"{passed} of {len(results)} passed"
    if unchanged:
        totals += f", {unchanged} unchanged"
    lines.append(f"{totals}. {SCOPE}")
    return join_lines(lines)


def _describe_checks(gated: GatedDocument, name: str, *, only_failures: bool) -> list[str]:
    """Return a document's verdict under this name, followed by a table of its checks."""
    checks = gated.checks()
    if only_failures:
        checks = [check for check in checks if check["status"] == "fail" or check["warnings"]]
    name_width = max((len(check["name"]) for check in checks), default=0)
    verdict = "FAILED" if gated.errors else "passed"
    lines = [f"{name}: {verdict}"]
    for check in checks:
        status = check["status"]
        if status == "pass" and check["warnings"]:
            status = "warning"
        line = f"  {status:<{_STATUS_WIDTH}}  {check['name']:<{name_width}}  {check['summary']}"
        if "by" in check:
            line += " (by the runner)"
        lines.append(line)
    if gated.report.not_modelled and not only_failures:
        names = listed(gated.report.not_modelled)
        lines.append(f"  Blocks and parameters that are checked, but that only the game acts on: {names}.")
    return lines
