"""What a command gets from its caller, the command line or the MCP server, besides its arguments."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packs.base.findings import Finding, Refusal

# Long work calls this with what it is doing, the number of steps done, and the number of steps in all.
ProgressCallback = Callable[[str, int, int], None]


def _ignore_progress(_activity: str, _done: int, _total: int) -> None:
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """The surroundings that a command runs in."""

    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    progress: ProgressCallback = _ignore_progress
    # A command that goes on after its result is printed, as `serve` does, adds the rest of its work here.
    after_output: list[Callable[[], None]] = field(default_factory=list)
    # Under MCP, the folder that no path may leave.
    fence: Path | None = None

    def fenced(self, path: Path) -> Path:
        """Return `path`, or raise a Refusal if it leads out of the folder that an MCP server is confined to.

        Call it for a path that comes from inside a text or a file. The server has checked the Path arguments.
        """
        if self.fence is None:
            return path
        if "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.fence):
            return path
        raise Refusal(
            Finding(
                rule="outside-folder",
                found=f"{str(path)!r} is outside the content folder",
                allowed=f"inside {self.fence}",
                hint="Give a path inside it, relative to it. A link that leads out counts as outside.",
            )
        )
