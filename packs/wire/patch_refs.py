"""Defines how heads and offers name patches, and which of them a phone takes.

A client that knows nothing of patches ignores these fields, so no client may refuse a file over them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

from packs.wire.errors import Malformed
from packs.wire.fields import HASH, Fields
from packs.wire.patch import MAX_PATCH_BYTES

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class PatchRef:
    """Names a patch file by its hash."""

    hash: str
    size: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ListPatchRef(PatchRef):
    """Names a patch to a head's content list or kill list, from version `since` and from each later one."""

    since: int

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            hash=fields.text("hash", HASH),
            size=fields.integer("size", 0, MAX_PATCH_BYTES),
            since=fields.integer("since"),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class PackPatchRef(PatchRef):
    """Names a patch to a pack and its own assets, from the pack `base` and its assets."""

    base: str
    # A key of the pack's `bytes`.
    platform: str
    # What a phone that has the base downloads: the patch, and the new files that the patch does not build.
    bytes: int

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            hash=fields.text("hash", HASH),
            size=fields.integer("size", 0, MAX_PATCH_BYTES),
            base=fields.text("base", HASH),
            platform=fields.text("platform"),
            bytes=fields.integer("bytes"),
        )


def read_patch_refs(fields: Fields, read_ref: Callable[[Fields], T]) -> tuple[T, ...]:
    """Read an object's `patches`. If the field is absent or any part of it is malformed, there are none."""
    if "patches" not in fields:
        return ()
    try:
        return tuple(map(read_ref, fields.children("patches")))
    except Malformed:
        return ()


def choose_list_patch(refs: Iterable[ListPatchRef], version: int | None) -> ListPatchRef | None:
    """Return the shortest patch that reaches back to the phone's version, or the longest if that is not known."""
    shortest_first = sorted(refs, key=lambda ref: -ref.since)
    if version is None:
        return shortest_first[-1] if shortest_first else None
    for ref in shortest_first:
        if ref.since <= version:
            return ref
    return None
