"""What every command returns, the exit code that follows from it, and the result that an exception becomes."""

import errno
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from packs.base.findings import Failure, Finding, Problem

# The exit codes.
OK = 0
ERRORS = 1
WARNINGS = 2
TOOL_FAILURE = 3

# The file errors that come from the path that the user gave. Any other is a fault of the machine.
_WRONG_PATH_HINTS: Mapping[int | None, str] = {
    errno.EISDIR: "Name a file here, not a folder.",
    errno.ENOTDIR: "A file stands where this path needs a folder. Give another path.",
    errno.EEXIST: "A file stands where this path needs a folder. Give another path.",
    errno.ENAMETOOLONG: "Give a shorter path.",
    errno.ELOOP: "Its links lead in a circle. Give the real path.",
    errno.EACCES: "Give a path that you may use for this.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The outcome of one command."""

    data: Mapping[str, Any] = field(default_factory=dict)
    errors: Sequence[Finding] = ()
    warnings: Sequence[Finding] = ()
    # The files that the command wrote.
    outputs: Sequence[str] = ()
    seed: int | None = None
    # `data` in words, for `--text`.
    text: str = ""
    # The errors come from the tool, the machine or the network, and not from the user's input.
    tool_failed: bool = False
    # Print nothing. Only `mcp` sets this, because its stdout carries another protocol.
    silent: bool = False

    @property
    def exit_code(self) -> int:
        if self.tool_failed:
            return TOOL_FAILURE
        if self.errors:
            return ERRORS
        if self.warnings:
            return WARNINGS
        return OK

    def to_json(self, *, cmd: str, ms: int) -> dict[str, Any]:
        """Return the object to print. `cmd` is the command's name, and `ms` is how long it took."""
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


def result_for_error(error: Exception) -> Result:
    """Return the result that reports an exception. For an unexpected one, also print its traceback."""
    if isinstance(error, Problem):
        return Result(errors=error.findings, tool_failed=isinstance(error, Failure))
    if isinstance(error, OSError):
        return _result_for_file_error(error)
    sys.excepthook(type(error), error, error.__traceback__)
    finding = Finding(
        rule="internal-error",
        found=f"{type(error).__name__}: {error}",
        hint="This is a fault in Packhouse. Report it with the traceback on stderr and the input.",
    )
    return Result(errors=[finding], tool_failed=True)


def _result_for_file_error(error: OSError) -> Result:
    """Report a wrong path as the user's error, and any other file error as a failure of the tool."""
    file = None if error.filename is None else str(error.filename)
    if error.errno == errno.ENOENT:
        hint = "Check the path's spelling. A relative path starts at the current folder."
        finding = Finding(rule="file-not-found", file=file, found=f"{file} does not exist", hint=hint)
        return Result(errors=[finding])
    found = str(error)
    if file:
        found = f"{file}: {error.strerror}"
    hint = _WRONG_PATH_HINTS.get(error.errno, "Check the disk's free space, and try again.")
    finding = Finding(rule="file-access", file=file, found=found, hint=hint)
    return Result(errors=[finding], tool_failed=error.errno not in _WRONG_PATH_HINTS)
