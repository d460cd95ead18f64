"""Runs the gate on documents, in parallel and skipping unchanged ones, and then asks the runner about each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.gate.report import Report
from studio_cli.batch.game_runner import run_runner, runner_checks, runner_findings
from studio_cli.batch.incremental import run_on_changed_packs
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context


@dataclass(frozen=True, slots=True, kw_only=True)
class GatedDocument:
    """A document, with what the gate and the runner said about it."""

    loaded: LoadedDocument
    report: Report
    cached: bool
    # What the runner printed. The registry cannot confirm it, so it stays out of the report.
    evidence: Mapping[str, Any] | None
    # The report's findings and the runner's, each with its file and line.
    errors: Sequence[Finding]

    @property
    def warnings(self) -> list[Finding]:
        """The report's warnings, each with its file and line."""
        return [self.loaded.locate(warning) for warning in self.report.warnings]

    def checks(self) -> list[dict[str, Any]]:
        """Return the report's checks as JSON, with the runner's wherever the gate could not make the check."""
        checks = {check.name: check.to_json() for check in self.report.checks}
        for check in runner_checks(self.evidence or {}):
            name = check["name"]
            if name not in checks or checks[name]["status"] == "not checked":
                checks[name] = {**check, "findings": [], "rows": [], "warnings": [], "by": "runner"}
        return list(checks.values())

    def to_json(self) -> dict[str, Any]:
        return {
            "file": str(self.loaded.path),
            **self.report.to_json(),
            "passed": not self.errors and self.report.passed,
            "checks": self.checks(),
            "evidence": self.evidence,
        }


def gate_documents(ctx: Context, documents: Sequence[LoadedDocument]) -> list[GatedDocument]:
    """Run the gate on every document, and the runner, if there is one, on each that passes."""
    answers, errors = run_on_changed_packs(ctx, documents, "Gating", _gate_report_json)
    if errors:
        raise Refusal(*errors)
    gated: list[GatedDocument] = []
    for answer in answers:
        document = answer.loaded
        report = Report.from_json(answer.value)
        findings = list(report.findings)
        evidence = None
        # The runner gets one pack at a time, because it may have only one phone.
        if document.settings.runner and report.passed:
            ctx.progress(f"The runner is trying {document.content.item}", len(gated), len(answers))
            try:
                evidence = run_runner(ctx, document.settings, document.content, _playthroughs(report))
                findings += runner_findings(evidence)
            except Refusal as refusal:
                findings += refusal.findings
        located = [document.locate(finding) for finding in findings]
        gated.append(
            GatedDocument(
                loaded=document, report=report, cached=answer.unchanged, evidence=evidence, errors=located
            )
        )
    return gated


def _playthroughs(report: Report) -> list[str]:
    """Return the script of each replay that the gate found."""
    scripts = []
    for check in report.checks:
        if check.name == "playthrough":
            scripts += [str(row["commands"]) for row in check.rows]
    return scripts


def _gate_report_json(document: LoadedDocument) -> dict[str, Any]:
    """Run the gate on a document, and return the report in the form that the cache keeps."""
    from packs.gate.run import run_gate

    return run_gate(document.content, document.scenarios).to_json()
