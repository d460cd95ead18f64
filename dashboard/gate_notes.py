"""What a release's gate reports say that an approver must read before deciding."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packs.base.findings import Finding
from packs.gate.report import Report
from packs.gate.run import GATE_VERSION
from registry.models import Revision


class PackWarning(NamedTuple):
    """One of the gate's warnings, and the pack that it is about."""

    revision: Revision
    finding: Finding


@dataclass(frozen=True, slots=True, kw_only=True)
class GateNotes:
    """The warnings of all of a release's packs, and the packs that an earlier version of the gate checked."""

    warnings: Sequence[PackWarning]
    checked_by_older_gate: Sequence[Revision]


def read_gate_notes(revisions: Sequence[Revision]) -> GateNotes:
    """Read the stored report of each revision."""
    warnings = []
    checked_by_older_gate = []
    for revision in revisions:
        report = Report.from_json(json.loads(revision.report))
        for finding in report.warnings:
            warnings.append(PackWarning(revision, finding))
        if report.gate_version < GATE_VERSION:
            checked_by_older_gate.append(revision)
    return GateNotes(warnings=warnings, checked_by_older_gate=checked_by_older_gate)
