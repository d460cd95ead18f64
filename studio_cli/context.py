"""What an adapter gives a command besides its arguments."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    env: Mapping[str, str] = field(default_factory=lambda: os.environ)
    # Told what long work is doing, how much of it is done, and of how much.
    progress: Callable[[str, int, int], None] = lambda _doing, _done, _total: None
    # A command that goes on after its result is out, as `serve` does, leaves the rest of its work here.
    afterwards: list[Callable[[], None]] = field(default_factory=list)
