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
    """`summary` is a sentence for a reviewer: what was measured, against what."""

    name: str
    status: Status
    summary: str
    findings: tuple[Finding, ...] = ()
    rows: tuple[Row, ...] = ()

    @classmethod
    def of(cls, name: str, summary: str, findings: Iterable[Finding] = (), rows: Iterable[Row] = ()) -> Self:
        """A check that fails if there is any finding."""
        found = tuple(findings)
        return cls(name, "fail" if found else "pass", summary, found, tuple(rows))

    @classmethod
    def with_fault(
        cls, name: str, summary: str, findings: Iterable[Finding], rows: Iterable[Row] = ()
    ) -> Self:
        """As `of`, for a summary that only takes stock, and would read as a pass: it gains the first fault."""
        found = tuple(findings)
        return cls.of(name, f"{summary} {found[0].found}." if found else summary, found, rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status,
            "summary": self.summary,
            "findings": [finding.to_json() for finding in self.findings],
            "rows": [dict(row) for row in self.rows],
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        findings = tuple(map(Finding.from_json, value["findings"]))
        return cls(value["name"], value["status"], value["summary"], findings, tuple(value["rows"]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    item: str
    pack: str
    gate_version: int
    checks: tuple[Check, ...]
    # What the content uses that only the game can show: a block's id, or "id.parameter".
    not_modelled: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return all(check.status != "fail" for check in self.checks)

    @property
    def findings(self) -> list[Finding]:
        return [finding for check in self.checks for finding in check.findings]

    def check(self, name: str) -> Check:
        return next(check for check in self.checks if check.name == name)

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
        """What a submission and a release envelope name by hash."""
        return json.dumps(self.to_json(), sort_keys=True, separators=(",", ":")).encode()
