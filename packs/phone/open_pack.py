"""Reads a stored pack, with its assets and dependencies, into the form that the game uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packs.phone.data_rows import read_rows
from packs.phone.files import Files
from packs.wire.offers import Offer
from packs.wire.pack import Pack
from packs.wire.paths import asset_path, pack_path


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenPack:
    """A pack that is ready for the game to use."""

    item: str
    hash: str
    # The compiled document.
    document: Mapping[str, Any]
    # Each asset's file for this platform, by name. It stays in place until the load is closed.
    assets: Mapping[str, Path]
    # The packs that it pins, by item.
    deps: Mapping[str, "OpenPack"]

    def rows(self, table: str, profile: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """Return the rows of a data pack's table by key, in order. Raises KeyError if there is no such table.

        `profile` is the JSON that `studio profile export` wrote. It gives the cells that are left at their defaults.
        """
        return read_rows(self.document, table, profile)


def open_pack(offer: Offer, files: Files, platform: str) -> OpenPack | None:
    """Open an offer's pack and its pins, hashing every file again. Return None if one is absent or damaged."""
    packs: dict[str, Pack] = {}
    opened: dict[str, OpenPack] = {}
    deps_by_pack: dict[str, dict[str, OpenPack]] = {}
    for pack_hash in offer.closure:
        data = files.read(pack_path(pack_hash))
        if data is None:
            return None
        pack = Pack.from_bytes(data)
        assets = _locate_assets(pack, files, platform)
        if assets is None:
            return None
        packs[pack_hash] = pack
        deps_by_pack[pack_hash] = {}
        opened[pack_hash] = OpenPack(
            item=pack.item,
            hash=pack_hash,
            document=pack.document,
            assets=assets,
            deps=deps_by_pack[pack_hash],
        )
    # Each pack's `deps` can be filled in only when all of the packs are open.
    for pack_hash, pack in packs.items():
        for item, dep_hash in pack.deps.items():
            deps_by_pack[pack_hash][item] = opened[dep_hash]
    return opened[offer.pack]


def _locate_assets(pack: Pack, files: Files, platform: str) -> dict[str, Path] | None:
    """Return each asset's file by name, or None if one is absent or damaged."""
    assets = pack.files_on(platform) or {}
    locations = {}
    for name, asset in assets.items():
        location = files.verify_and_locate(asset_path(asset.hash))
        if location is None:
            return None
        locations[name] = location
    return locations
