"""A pack: a compiled document with all that it needs, named by hash. Its own hash is its identity."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from packs.names import ITEM
from packs.wire.fields import FORMAT, HASH, Fields, decode

# The key that stands for every platform that has no key of its own.
ANY_PLATFORM = "*"

T = TypeVar("T")


def for_platform(by_platform: Mapping[str, T], platform: str) -> T | None:
    return by_platform.get(platform, by_platform.get(ANY_PLATFORM))


@dataclass(frozen=True, slots=True, kw_only=True)
class AssetFile:
    hash: str
    size: int
    # A media type, such as "image/png".
    type: str

    def to_json(self) -> dict[str, Any]:
        return {"hash": self.hash, "size": self.size, "type": self.type}

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(hash=fields.text("hash", HASH), size=fields.integer("size"), type=fields.text("type"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Pack:
    item: str
    api: int
    # Opaque here: only the game and the authoring tools know what blocks are.
    document: Mapping[str, Any]
    # Item to pack hash.
    deps: Mapping[str, str] = field(default_factory=dict)
    # Name, then platform.
    assets: Mapping[str, Mapping[str, AssetFile]] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        """RFC 8785 JSON, so that any compiler in any language can arrive at the same hash."""
        import rfc8785  # Phones only read.

        assets = {
            name: {platform: file.to_json() for platform, file in files.items()}
            for name, files in self.assets.items()
        }
        return rfc8785.dumps(
            {
                "format": FORMAT,
                "item": self.item,
                "api": self.api,
                "deps": dict(self.deps),
                "assets": assets,
                "document": dict(self.document),
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        fields = decode(data, "the pack")
        deps, assets = fields.child("deps"), fields.child("assets")
        return cls(
            item=fields.text("item", ITEM),
            api=fields.integer("api"),
            document=fields.child("document").raw,
            deps={item: deps.text(item, HASH) for item in deps.names(ITEM)},
            assets={name: _files(assets.child(name)) for name in assets},
        )

    def files_on(self, platform: str) -> dict[str, AssetFile] | None:
        """Each asset's file by name, or None when the platform lacks one of them."""
        files = {name: file for name, by in self.assets.items() if (file := for_platform(by, platform))}
        return files if len(files) == len(self.assets) else None

    def bytes_by_platform(self, size: int) -> dict[str, int]:
        """The pack's own `size` plus its distinct asset files, on each platform that has them all."""
        platforms = {ANY_PLATFORM}.union(*self.assets.values())
        return {
            platform: size + sum({file.hash: file.size for file in files.values()}.values())
            for platform in sorted(platforms)
            if (files := self.files_on(platform)) is not None
        }

    def asset_files(self) -> dict[str, AssetFile]:
        """Every platform's files, by hash."""
        return {file.hash: file for files in self.assets.values() for file in files.values()}


def _files(fields: Fields) -> dict[str, AssetFile]:
    return {platform: AssetFile.from_json(fields.child(platform)) for platform in fields}
