"""A loaded engine profile."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from packs.engine.specs import BlockSpec


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    name: str
    api: int
    sim_version: int
    platforms: tuple[str, ...]
    blocks: Mapping[str, BlockSpec]
    nodes: Mapping[str, BlockSpec]
    # Group ("weapon") to the names that `builtin:NAME` may use.
    builtins: Mapping[str, tuple[str, ...]]
    # The folder's files merged into one object: what the registry stores, and what identifies the profile.
    source: Mapping[str, Any]

    def section(self, name: str) -> Mapping[str, Any]:
        """`limits`, `budgets`, `fighter`, `rig` or `inputs`. Their numbers are integers in stored units."""
        section: Mapping[str, Any] = self.source[name]
        return section
