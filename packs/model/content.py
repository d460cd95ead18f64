"""A pack opened against a profile: what the simulation, the gate, previews and review work from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from packs.base.findings import pointer
from packs.engine.kinds import KINDS, KindSpec
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, GoreLevel
from packs.model.document import Document

# Stands for every platform, where an asset has one file for all.
ANY_PLATFORM = "*"


class PackSource(Protocol):
    """Where pinned packs and their assets come from: a folder, the registry over HTTP, or the database."""

    def pack(self, hash: str) -> bytes | None: ...

    def asset(self, hash: str) -> bytes | None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Asset:
    """`type` is what decoding found, as a media type: "image/png", "audio/ogg"."""

    hash: str
    type: str
    data: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class BoundBehaviour:
    """One behaviour of a part. Every slot has a value; `ports` holds the signals that the block exposes."""

    name: str
    slots: Mapping[str, Any]
    ports: Mapping[str, str]
    # The parameter behind each slot that has one, so that a finding can point at it.
    params: Mapping[str, str]

    def pointer(self, slot: str, *steps: str | int) -> str:
        """From its block to the value of a slot, or to something inside that."""
        return pointer("p", self.params.get(slot, slot), *steps)


@dataclass(frozen=True, slots=True, kw_only=True)
class BoundBlock:
    """A block or node with its mode's spec, its defaults filled in at every depth, and behaviours bound."""

    id: str
    # The JSON Pointer to it in the source: "/blocks/3" or "/logic/nodes/0".
    path: str
    spec: BlockSpec
    p: Mapping[str, Any]
    behaviours: tuple[BoundBehaviour, ...]
    gore: tuple[GoreLevel, ...] = ()

    def behaviour(self, name: str) -> BoundBehaviour | None:
        return next((bound for bound in self.behaviours if bound.name == name), None)


@dataclass(frozen=True, kw_only=True, eq=False)
class Content:
    hash: str
    pack: bytes
    api: int
    profile: Profile
    document: Document
    blocks: tuple[BoundBlock, ...]
    nodes: tuple[BoundBlock, ...]
    # Name, then platform or `ANY_PLATFORM`.
    assets: Mapping[str, Mapping[str, Asset]]
    # The packs that this one pins, by item.
    deps: Mapping[str, "Content"]

    @property
    def item(self) -> str:
        return self.document.item

    @property
    def kind(self) -> KindSpec:
        return KINDS[self.document.kind]

    def having(self, behaviour: str) -> Iterator[tuple[BoundBlock, BoundBehaviour]]:
        return iter(self._by_behaviour.get(behaviour, ()))

    @cached_property
    def _by_behaviour(self) -> Mapping[str, list[tuple[BoundBlock, BoundBehaviour]]]:
        index: dict[str, list[tuple[BoundBlock, BoundBehaviour]]] = {}
        for part in self.blocks:
            for bound in part.behaviours:
                index.setdefault(bound.name, []).append((part, bound))
        return index

    def asset(self, name: str) -> Asset:
        """One file of an asset, for uses to which the platform makes no difference."""
        files = self.assets[name]
        return files[min(files)]

    @property
    def asset_files(self) -> dict[str, bytes]:
        """The files of its own assets on every platform, by hash."""
        return {file.hash: file.data for files in self.assets.values() for file in files.values()}

    def closure(self) -> list["Content"]:
        """This pack and all that it pins at any depth, each once, dependencies first."""
        found: dict[str, Content] = {}

        def visit(content: Content) -> None:
            if content.hash not in found:
                for dep in content.deps.values():
                    visit(dep)
                found[content.hash] = content

        visit(self)
        return list(found.values())
