"""The gate's report. It holds no timings, so the same pack gives the same bytes on any machine."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from packs.base.findings import Finding

Status = Literal["pass", "fail", "not checked"]
# One line of a check's table: a platform and its bytes, an arena and whether the film fits it.
Row = Mapping[str, str | int | bool]

SCOPE = (
    "The gate models the content's parts and the fighter's movement from the profile's numbers. "
    "It is not the game's physics or combat."
)


@dataclass(frozen=True, slots=True)
class Check:
    """The outcome of one of the gate's checks."""

    name: str
    status: Status
    # A sentence for a reviewer: what was measured, and against what.
    summary: str
    findings: tuple[Finding, ...] = ()
    rows: tuple[Row, ...] = ()
    # What an author and an approver should know, though it does not fail the check.
    warnings: tuple[Finding, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        summary: str,
        findings: Iterable[Finding] = (),
        rows: Iterable[Row] = (),
        *,
        warnings: Iterable[Finding] = (),
    ) -> Self:
        """Return a check that fails if there is any finding, and passes if there is none."""
        findings = tuple(findings)
        status: Status = "pass"
        if findings:
            status = "fail"
        return cls(name, status, summary, findings, tuple(rows), tuple(warnings))

    @classmethod
    def with_fault(
        cls, name: str, summary: str, findings: Iterable[Finding], rows: Iterable[Row] = ()
    ) -> Self:
        """Return a check as `of` does, with the first finding added to its summary.

        Use it for a summary that only counts things, and so would read as a pass.
        """
        findings = tuple(findings)
        if findings:
            summary = f"{summary} {findings[0].found}."
        return cls.of(name, summary, findings, rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status,
            "summary": self.summary,
            "findings": [finding.to_json() for finding in self.findings],
            "rows": [dict(row) for row in self.rows],
            "warnings": [warning.to_json() for warning in self.warnings],
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        findings = tuple(map(Finding.from_json, value["findings"]))
        # A report of gate version 1 has no warnings.
        warnings = tuple(map(Finding.from_json, value.get("warnings", ())))
        return cls(value["name"], value["status"], value["summary"], findings, tuple(value["rows"]), warnings)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The outcome of every check of one pack."""

    item: str
    # The pack's hash.
    pack: str
    gate_version: int
    checks: tuple[Check, ...]
    # What the content uses that only the game can show: a block's id, or "id.parameter".
    not_modelled: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether no check failed. A check that was not made does not fail the pack."""
        return all(check.status != "fail" for check in self.checks)

    @property
    def findings(self) -> list[Finding]:
        """The findings of all the checks, in order."""
        findings: list[Finding] = []
        for check in self.checks:
            findings.extend(check.findings)
        return findings

    @property
    def warnings(self) -> list[Finding]:
        """The warnings of all the checks, in order."""
        warnings: list[Finding] = []
        for check in self.checks:
            warnings.extend(check.warnings)
        return warnings

    def check(self, name: str) -> Check:
        """Return the check of this name. Raises KeyError if the report has none."""
        for check in self.checks:
            if check.name == name:
                return check
        raise KeyError(name)

    def to_json(self) -> dict[str, Any]:
        return {
            "item": self.item,
            "hash": self.pack,
            "gateVersion": self.gate_version,
            "passed": self.passed,
            "checks": [check.to_json() for check in self.checks],
            "notModelled": list(self.not_modelled),
            "scope": SCOPE,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(
            item=value["item"],
            pack=value["hash"],
            gate_version=value["gateVersion"],
            checks=tuple(map(Check.from_json, value["checks"])),
            not_modelled=tuple(value["notModelled"]),
        )

    def to_bytes(self) -> bytes:
        """Return the report as canonical JSON. A submission and a release envelope hold the hash of these bytes."""
        return json.dumps(self.to_json(), sort_keys=True, separators=(",", ":")).encode()
