"""The gate over documents on disk: side by side, skipping those that have not changed, and then the runner."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.gate.report import Report
from studio_cli.cache import Cache
from studio_cli.context import Context
from studio_cli.runner import checks_in, objections, run_runner
from studio_cli.workspace import Loaded

# Starting a worker takes about as long as gating a small document.
_DOCUMENTS_A_WORKER = 2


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
    cache = Cache(ctx, "reports")
    kept = [cache.get(each.path, each) for each in loaded]
    fresh = _reports([each for each, report in zip(loaded, kept, strict=True) if report is None])
    gated = []
    for done, (each, known) in enumerate(zip(loaded, kept, strict=True)):
        ctx.progress(f"Gating {each.content.item}", done, len(loaded))
        report = Report.from_json(known) if known else next(fresh)
        if known is None:
            cache.put(each.path, each, report.to_json())
        evidence, complaints = (
            _ask_runner(ctx, each) if each.settings.runner and report.passed else (None, [])
        )
        errors = [each.locate(finding) for finding in (*report.findings, *complaints)]
        gated.append(
            Gated(loaded=each, report=report, cached=known is not None, evidence=evidence, errors=errors)
        )
    ctx.progress("Gated", len(loaded), len(loaded))
    return gated


def _reports(loaded: Sequence[Loaded]) -> Iterator[Report]:
    from packs.gate.running import run_gate

    contents, scenarios = [each.content for each in loaded], [each.scenarios for each in loaded]
    workers = min(os.cpu_count() or 1, len(loaded) // _DOCUMENTS_A_WORKER)
    if workers < 2:
        yield from map(run_gate, contents, scenarios)
    else:
        from studio_cli.workers import in_processes

        yield from in_processes(workers, run_gate, contents, scenarios)


def _ask_runner(ctx: Context, loaded: Loaded) -> tuple[Mapping[str, Any] | None, Sequence[Finding]]:
    try:
        evidence = run_runner(ctx, loaded.settings, loaded.content)
    except Refusal as refusal:
        return None, refusal.findings
    return evidence, objections(evidence)
