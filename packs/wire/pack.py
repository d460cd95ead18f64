"""Reads and writes pack files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from packs.names import ITEM
from packs.wire.errors import Malformed
from packs.wire.fields import FORMAT, HASH, Fields, decode

# The key that stands for every platform that has no key of its own.
ANY_PLATFORM = "*"
BUNDLE_TYPE = "application/vnd.unity.assetbundle"

T = TypeVar("T")


def for_platform(by_platform: Mapping[str, T], platform: str) -> T | None:
    """Return the platform's own value, or else the value for any platform, or else None."""
    if platform in by_platform:
        return by_platform[platform]
    return by_platform.get(ANY_PLATFORM)


@dataclass(frozen=True, slots=True, kw_only=True)
class InBundle:
    """Says which object of a Unity asset bundle is the asset, and which plain file it stands for."""

    # The object's path in the bundle's index.
    address: str
    class_name: str
    unity_version: str
    # Reviewers get this file. A phone never downloads it.
    plain: "AssetFile"


@dataclass(frozen=True, slots=True, kw_only=True)
class AssetFile:
    """Names the file of an asset by its hash."""

    hash: str
    size: int
    # A media type, such as "image/png".
    type: str
    # Only a file of `BUNDLE_TYPE` has this.
    in_bundle: InBundle | None = None

    @property
    def plain(self) -> "AssetFile":
        """Return the plain file that a bundle stands for. Any other file returns itself."""
        if self.in_bundle is None:
            return self
        return self.in_bundle.plain

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"hash": self.hash, "size": self.size, "type": self.type}
        if self.in_bundle is not None:
            fields["object"] = self.in_bundle.address
            fields["class"] = self.in_bundle.class_name
            fields["unityVersion"] = self.in_bundle.unity_version
            fields["plain"] = self.in_bundle.plain.to_json()
        return fields

    @classmethod
    def from_json(cls, fields: Fields) -> "AssetFile":
        file = _read_file(fields)
        if file.type != BUNDLE_TYPE:
            return file
        return replace(file, in_bundle=_read_in_bundle(fields))


def _read_file(fields: Fields) -> AssetFile:
    return AssetFile(hash=fields.text("hash", HASH), size=fields.integer("size"), type=fields.text("type"))


def _read_in_bundle(fields: Fields) -> InBundle | None:
    """Read a bundle's extra fields, or return None if they are malformed.

    A client that knows nothing of bundles ignores these fields, so no client may refuse a pack over them.
    """
    try:
        return InBundle(
            address=fields.text("object"),
            class_name=fields.text("class"),
            unity_version=fields.text("unityVersion"),
            plain=_read_file(fields.child("plain")),
        )
    except Malformed:
        return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Pack:
    """A compiled document, with the hashes of all that it needs. The hash of its file is its identity."""

    item: str
    api: int
    # This package does not look inside the document: only the game and the authoring tools know what blocks are.
    document: Mapping[str, Any]
    # The packs that this one depends on directly, as item to pack hash.
    deps: Mapping[str, str] = field(default_factory=dict)
    # The asset files, by asset name and then by platform.
    assets: Mapping[str, Mapping[str, AssetFile]] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        """Return the pack file as RFC 8785 JSON, so that a compiler in any language gets the same hash."""
        import rfc8785  # Imported here because phones only read packs, and do not need it.

        assets = {}
        for name, files in self.assets.items():
            assets[name] = {platform: file.to_json() for platform, file in files.items()}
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
        deps = fields.child("deps")
        assets = fields.child("assets")
        return cls(
            item=fields.text("item", ITEM),
            api=fields.integer("api"),
            document=fields.child("document").raw,
            deps={item: deps.text(item, HASH) for item in deps.names(ITEM)},
            assets={name: _read_files_by_platform(assets.child(name)) for name in assets},
        )

    def files_on(self, platform: str) -> dict[str, AssetFile] | None:
        """Return each asset's file by asset name, or None if the platform lacks one of the assets."""
        files = {}
        for name, files_by_platform in self.assets.items():
            file = for_platform(files_by_platform, platform)
            if file is None:
                return None
            files[name] = file
        return files

    def bytes_by_platform(self, size: int) -> dict[str, int]:
        """Return the download size on each platform that has all of the assets.

        It is `size`, the length of the pack's own file, plus the size of each distinct asset file.
        """
        platforms = {ANY_PLATFORM}
        for files_by_platform in self.assets.values():
            platforms.update(files_by_platform)
        totals = {}
        for platform in sorted(platforms):
            files = self.files_on(platform)
            if files is not None:
                size_by_hash = {file.hash: file.size for file in files.values()}
                totals[platform] = size + sum(size_by_hash.values())
        return totals

    def asset_files(self) -> dict[str, AssetFile]:
        """Return the asset files of all platforms by hash, with the plain files that bundles stand for."""
        files = {}
        for files_by_platform in self.assets.values():
            for file in files_by_platform.values():
                files[file.hash] = file
                files[file.plain.hash] = file.plain
        return files

    def unity_version(self) -> str | None:
        """Return the version of Unity that built the pack's own bundles, or None if it has none."""
        for file in self.asset_files().values():
            if file.in_bundle is not None:
                return file.in_bundle.unity_version
        return None


def _read_files_by_platform(fields: Fields) -> dict[str, AssetFile]:
    return {platform: AssetFile.from_json(fields.child(platform)) for platform in fields}
