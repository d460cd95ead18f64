"""Hands a pack to a worker process.

A `Content` fills its caches as the server's threads use it, so it cannot be pickled safely. Its bytes can.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from packs.engine.loading import profile_from_json
from packs.model.content import Content
from packs.packing.opening import open_pack


@dataclass(frozen=True, slots=True)
class Parcel:
    """A pack with all that it needs. It is its own `PackSource`."""

    hash: str
    # The packs and the assets, by hash.
    files: Mapping[str, bytes]
    profile_source: Mapping[str, Any]

    @classmethod
    def of(cls, content: Content) -> Self:
        files = {}
        for each in content.closure():
            files[each.hash] = each.pack
            files.update(each.asset_files)
        return cls(content.hash, files, content.profile.source)

    def open(self) -> Content:
        """Return the pack, opened as the registry opens it."""
        return open_pack(self.hash, profile=profile_from_json(self.profile_source), packs=self)

    def pack(self, hash: str) -> bytes | None:
        return self.files.get(hash)

    def asset(self, hash: str) -> bytes | None:
        return self.files.get(hash)
