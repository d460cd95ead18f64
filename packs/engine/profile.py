"""The `Profile` class, which holds an engine profile once it is loaded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packs.base.findings import pointer
from packs.engine.bundles import BundleSettings, read_bundle_settings
from packs.engine.parse import Specs
from packs.engine.specs import BlockSpec


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    """The blocks, nodes, built-ins and limits that a game offers to its documents."""

    name: str
    api: int
    sim_version: int
    platforms: tuple[str, ...]
    # For each release of Packhouse whose additions it has, the api at which it has them.
    adopts: Mapping[str, int]
    blocks: Specs
    nodes: Specs
    # The names that `builtin:NAME` may use, by group (such as "weapon").
    builtins: Mapping[str, tuple[str, ...]]
    # The `since` of each built-in that has one, by group and name.
    builtins_since: Mapping[str, Mapping[str, int]]
    # The folder's files merged into one object. The registry stores this, and the profile's hash covers it.
    source: Mapping[str, Any]
    # The same, with the numbers that it leaves out and the additions that it adopts.
    complete: Mapping[str, Any]

    def section(self, name: str) -> Mapping[str, Any]:
        """Return `limits`, `budgets`, `fighter`, `rig` or `inputs`. Their numbers are integers in stored units."""
        section: Mapping[str, Any] = self.complete[name]
        return section

    def limit(self, name: str) -> int:
        """Return one of the profile's `limits`, such as "packBytes"."""
        return int(self.complete["limits"][name])

    @property
    def bundles(self) -> BundleSettings | None:
        """Return which asset bundles a pack may hold, or None if it may hold none."""
        return read_bundle_settings(self.source)

    @property
    def joints(self) -> list[str]:
        """Return the names of the rig's joints."""
        return [joint["name"] for joint in self.complete["rig"]["joints"]]

    def every_spec(self) -> Iterator[tuple[BlockSpec, str]]:
        """Yield every block and node type, with its path in `complete`. A type with modes yields each mode instead."""
        for key, specs in (("blocks", self.blocks), ("nodes", self.nodes)):
            for index, spec in enumerate(specs.values()):
                if not spec.modes:
                    yield spec, pointer(key, index)
                for name, mode in spec.modes.items():
                    yield mode, pointer(key, index, "modes", name)
