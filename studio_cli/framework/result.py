"""The output contract: what every command returns, and the exit code that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from packs.base.findings import Finding

OK, ERRORS, WARNINGS, TOOL_FAILURE = 0, 1, 2, 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    data: Mapping[str, Any] = field(default_factory=dict)
    errors: Sequence[Finding] = ()
    warnings: Sequence[Finding] = ()
    # The files that the command wrote.
    outputs: Sequence[str] = ()
    seed: int | None = None
    # `data` in words, for `--text`.
    text: str = ""
    tool_failed: bool = False
    # Only `mcp` is: its stdout carries another protocol.
    silent: bool = False

    @property
    def exit_code(self) -> int:
        if self.tool_failed:
            return TOOL_FAILURE
        if self.errors:
            return ERRORS
        return WARNINGS if self.warnings else OK

    def to_json(self, *, cmd: str, ms: int) -> dict[str, Any]:
        return {
            "ok": self.exit_code in (OK, WARNINGS),
            "cmd": cmd,
            "errors": [finding.to_json() for finding in self.errors],
            "warnings": [finding.to_json() for finding in self.warnings],
            "outputs": list(self.outputs),
            "ms": ms,
            "seed": self.seed,
            "data": dict(self.data),
        }
