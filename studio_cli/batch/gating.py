"""The gate over documents on disk: side by side, skipping those that have not changed, and then the runner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.gate.report import Report
from studio_cli.batch.game_runner import checks_in, objections, run_runner
from studio_cli.batch.incremental import each_pack
from studio_cli.folder.workspace import Loaded
from studio_cli.framework.context import Context


@dataclass(frozen=True, slots=True, kw_only=True)
class Gated:
    loaded: Loaded
    report: Report
    cached: bool
    # What the runner printed. It is the author's word, so it stays out of the report.
    evidence: Mapping[str, Any] | None
    # The report's findings and the runner's, each with its file and line.
    errors: Sequence[Finding]

    def checks(self) -> list[dict[str, Any]]:
        """The report's checks, with the runner's in the place of those that the gate could not make."""
        checks = {check.name: check.to_json() for check in self.report.checks}
        for check in checks_in(self.evidence or {}):
            if checks.get(check["name"], {"status": "not checked"})["status"] == "not checked":
                checks[check["name"]] = {**check, "findings": [], "rows": [], "by": "runner"}
        return list(checks.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "file": str(self.loaded.path),
            **self.report.to_json(),
            "passed": not self.errors and self.report.passed,
            "checks": self.checks(),
            "evidence": self.evidence,
        }


def gate_documents(ctx: Context, loaded: Sequence[Loaded]) -> list[Gated]:
    answers, refusals = each_pack(ctx, loaded, "Gating", _report)
    if refusals:
        raise Refusal(*refusals)
    gated = []
    for done, (each, value, unchanged) in enumerate(answers):
        report, evidence, complaints = Report.from_json(value), None, list[Finding]()
        # One at a time: a runner may have only one phone.
        if each.settings.runner and report.passed:
            ctx.progress(f"The runner is trying {each.content.item}", done, len(answers))
            evidence, complaints = _ask_runner(ctx, each)
        errors = [each.locate(finding) for finding in (*report.findings, *complaints)]
        gated.append(Gated(loaded=each, report=report, cached=unchanged, evidence=evidence, errors=errors))
    return gated


def _report(loaded: Loaded) -> dict[str, Any]:
    from packs.gate.run import run_gate

    return run_gate(loaded.content, loaded.scenarios).to_json()


def _ask_runner(ctx: Context, loaded: Loaded) -> tuple[Mapping[str, Any] | None, list[Finding]]:
    try:
        evidence = run_runner(ctx, loaded.settings, loaded.content)
    except Refusal as refusal:
        return None, list(refusal.findings)
    return evidence, objections(evidence)
