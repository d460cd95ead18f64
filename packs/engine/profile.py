"""A loaded engine profile."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packs.base.findings import pointer
from packs.engine.parse import Specs
from packs.engine.specs import BlockSpec


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    name: str
    api: int
    sim_version: int
    platforms: tuple[str, ...]
    blocks: Specs
    nodes: Specs
    # Group ("weapon") to the names that `builtin:NAME` may use.
    builtins: Mapping[str, tuple[str, ...]]
    # The `since` of later built-ins, by group and name.
    builtins_since: Mapping[str, Mapping[str, int]]
    # The folder's files merged into one object: what the registry stores, and what identifies the profile.
    source: Mapping[str, Any]

    def section(self, name: str) -> Mapping[str, Any]:
        """`limits`, `budgets`, `fighter`, `rig` or `inputs`. Their numbers are integers in stored units."""
        section: Mapping[str, Any] = self.source[name]
        return section

    def limit(self, name: str) -> int:
        return int(self.source["limits"][name])

    @property
    def joints(self) -> list[str]:
        return [joint["name"] for joint in self.source["rig"]["joints"]]

    def every_spec(self) -> Iterator[tuple[BlockSpec, str]]:
        """Each block and node, or each of its modes, with the path of its declaration in `source`."""
        for key, specs in (("blocks", self.blocks), ("nodes", self.nodes)):
            for index, spec in enumerate(specs.values()):
                if not spec.modes:
                    yield spec, pointer(key, index)
                yield from ((mode, pointer(key, index, "modes", name)) for name, mode in spec.modes.items())
