"""What an adapter gives a command besides its arguments."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packs.base.findings import Finding, Refusal


def _unheard(_doing: str, _done: int, _total: int) -> None:
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    # Told what long work is doing, how much of it is done, and of how much.
    progress: Callable[[str, int, int], None] = _unheard
    # A command that goes on after its result is out, as `serve` does, leaves the rest of its work here.
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    # Under MCP, the folder that no path may leave.
    fence: Path | None = None

    def fenced(self, path: Path) -> Path:
        """For a path that comes from inside a text or a file. The adapter has checked the Path arguments."""
        if self.fence and ("\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(self.fence)):
            found = f"{str(path)!r} is outside the content folder"
            hint = "Give a path inside it, relative to it. A link that leads out counts as outside."
            raise Refusal(
                Finding(rule="outside-folder", found=found, allowed=f"inside {self.fence}", hint=hint)
            )
        return path
