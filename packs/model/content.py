"""An opened pack, with its blocks bound to a profile. The simulation, the gate, previews and review use this."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from packs.base.findings import pointer
from packs.engine.kinds import KINDS, KindSpec
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, GoreLevel
from packs.model.document import Document

# The platform key of an asset that has one file for all platforms.
ANY_PLATFORM = "*"


class PackSource(Protocol):
    """Where pinned packs and their assets come from: a folder, the registry over HTTP, or the database."""

    def pack(self, hash: str) -> bytes | None:
        """Return the pack with this hash, or None if the source does not have it."""

    def asset(self, hash: str) -> bytes | None:
        """Return the asset file with this hash, or None if the source does not have it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Bundled:
    """A Unity asset bundle, and the object in it that a phone loads in place of a plain file."""

    hash: str
    data: bytes
    # The object's path in the bundle's index.
    address: str
    # "AudioClip" or "Texture2D".
    class_name: str
    unity_version: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Asset:
    """One plain file of an asset. The gate and previews always use this, even if phones get a bundle."""

    hash: str
    # The media type that decoding found, such as "image/png" or "audio/ogg".
    type: str
    data: bytes
    bundled: Bundled | None = None

    @property
    def download(self) -> "Asset | Bundled":
        """Return the file that a phone downloads: the bundle if there is one, or else this file."""
        return self.bundled or self


# A pack's asset files, by the asset's name and then by platform or `ANY_PLATFORM`.
Assets = Mapping[str, Mapping[str, Asset]]
# Reads an asset file, given the asset's name, its platform, and its path from the document.
# It raises a Refusal if the file cannot be read.
ReadAsset = Callable[[str, str, str], bytes]


@dataclass(frozen=True, slots=True, kw_only=True)
class BoundBehaviour:
    """One behaviour of a block, with its slots filled in."""

    name: str
    # The value of every slot.
    slots: Mapping[str, Any]
    # The block's port for each of the behaviour's signals that it exposes.
    ports: Mapping[str, str]
    # The name of the parameter that is bound to each slot, if one is, so that a finding can point at it.
    params: Mapping[str, str]

    def pointer(self, slot: str, *steps: str | int) -> str:
        """Return the JSON Pointer from the block to a slot's value. `steps` lead further into that value."""
        param_name = self.params.get(slot, slot)
        return pointer("p", param_name, *steps)


@dataclass(frozen=True, slots=True, kw_only=True)
class BoundBlock:
    """A block or node that is ready to use: its defaults are filled in at every depth, and its behaviours bound."""

    id: str
    # The JSON Pointer to it in the source: "/blocks/3" or "/logic/nodes/0".
    path: str
    # For a block with modes, this is the spec of its mode.
    spec: BlockSpec
    # The values of its parameters, by name.
    p: Mapping[str, Any]
    behaviours: tuple[BoundBehaviour, ...]
    gore: tuple[GoreLevel, ...] = ()

    def is_for(self, gore: GoreLevel) -> bool:
        """Return whether the block takes part at a gore level."""
        return not self.gore or gore in self.gore

    def behaviour(self, name: str) -> BoundBehaviour | None:
        """Return the block's first behaviour with this name, or None if it has none."""
        for behaviour in self.behaviours:
            if behaviour.name == name:
                return behaviour
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Content:
    """An opened pack: its bytes, its document, its assets and the packs that it pins."""

    hash: str
    pack: bytes
    # The lowest engine API that can load the pack.
    api: int
    profile: Profile
    document: Document
    blocks: tuple[BoundBlock, ...]
    nodes: tuple[BoundBlock, ...]
    assets: Assets
    # The packs that this one pins, by item.
    deps: Mapping[str, "Content"]

    @property
    def item(self) -> str:
        """Return the pack's item name, such as `map/tiny-arena`."""
        return self.document.item

    @property
    def kind(self) -> KindSpec:
        """Return the traits of the document's kind."""
        return KINDS[self.document.kind]

    def having(self, behaviour: str) -> Iterator[tuple[BoundBlock, BoundBehaviour]]:
        """Return each block that has this behaviour, together with that behaviour, in the document's order."""
        return iter(self._blocks_by_behaviour.get(behaviour, ()))

    @cached_property
    def _blocks_by_behaviour(self) -> Mapping[str, list[tuple[BoundBlock, BoundBehaviour]]]:
        index: dict[str, list[tuple[BoundBlock, BoundBehaviour]]] = {}
        for block in self.blocks:
            for behaviour in block.behaviours:
                index.setdefault(behaviour.name, []).append((block, behaviour))
        return index

    def asset(self, name: str) -> Asset:
        """Return one of an asset's files, always the same one. Use this where the platform does not matter."""
        files = self.assets[name]
        first_platform = min(files)
        return files[first_platform]

    @property
    def asset_files(self) -> dict[str, bytes]:
        """Return the bytes of this pack's own plain files and bundles for every platform, by hash."""
        data_by_hash = {}
        for files in self.assets.values():
            for file in files.values():
                data_by_hash[file.hash] = file.data
                data_by_hash[file.download.hash] = file.download.data
        return data_by_hash

    def closure(self) -> list["Content"]:
        """Return this pack and all that it pins at any depth. Each appears once, after the packs that it pins."""
        packs_by_hash: dict[str, Content] = {}

        def visit(content: Content) -> None:
            if content.hash in packs_by_hash:
                return
            for dependency in content.deps.values():
                visit(dependency)
            packs_by_hash[content.hash] = content

        visit(self)
        return list(packs_by_hash.values())
