"""Runs the gate for the page, behind its edits."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from packs.base.findings import Finding
from packs.base.jsonc.source import steps_of
from packs.gate.report import Report
from packs.model.scenario import Scenario
from studio_cli.editor.calls import Call
from studio_cli.editor.documents import hash_of_profile
from studio_cli.editor.parcels import Parcel
from studio_cli.editor.workers import Abandoned, Worker
from studio_cli.folder.workspace import LoadedDocument

_WORKER = Worker(remembers=128)


class _LatestRequest:
    """The gate run that a tab asked for last. It no longer wants any other."""

    call: Call | None = None


def get_gate(call: Call) -> dict[str, Any] | None:
    """Return the gate's verdict on the document `file`, or None if the tab has since asked for another."""
    document = call.document()
    latest = call.page.keep(_LatestRequest)
    latest.call = call
    try:
        report = gate_report(document, lambda: latest.call is call and not call.page.closed.is_set())
    except Abandoned:
        return None
    findings = []
    for check in report.checks:
        findings += [_describe(document, finding, check.name, "error") for finding in check.findings]
    for check in report.checks:
        findings += [_describe(document, warning, check.name, "warning") for warning in check.warnings]
    return {
        "status": "passed" if report.passed else "failed",
        "pack": report.pack,
        "checks": [check.to_json() for check in report.checks],
        "findings": findings,
    }


def gate_report(document: LoadedDocument, is_wanted: Callable[[], bool]) -> Report:
    """Return the gate's report. Raise Abandoned once `is_wanted` says no."""
    content = document.content
    key = content.hash, hash_of_profile(content.profile), repr(document.scenarios)
    return _WORKER.run(key, partial(_run_gate, Parcel.of(content), document.scenarios), is_wanted)


def _run_gate(parcel: Parcel, scenarios: Sequence[Scenario]) -> Report:
    # Only the worker needs the gate's code.
    from packs.gate.run import run_gate

    return run_gate(parcel.open(), scenarios)


def _describe(document: LoadedDocument, finding: Finding, check: str, level: str) -> dict[str, Any]:
    """Return a finding with its line, its check, and the id of the block that it is about."""
    block = None
    match steps_of(finding.path or ""):
        case ["blocks", index, *_]:
            block = document.content.blocks[int(index)].id
        case ["logic", "nodes", index, *_]:
            block = document.content.nodes[int(index)].id
    return document.locate(finding).to_json() | {"check": check, "level": level, "block": block}
