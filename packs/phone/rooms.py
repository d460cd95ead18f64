"""Defines the messages that a room's members send each other, and works out what they can all play.

The game carries the messages.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from packs.names import ITEM
from packs.wire.fields import HASH, Fields, sha256


@dataclass(frozen=True, slots=True)
class Table:
    """The packs that a room may use: pack hash to item. Two members may wear two revisions of one skin."""

    packs: Mapping[str, str]

    @classmethod
    def of(cls, *items: Mapping[str, str]) -> Self:
        """Make a table from one or more mappings of item to pack hash, such as `Phone.items()`."""
        packs = {}
        for pack_by_item in items:
            for item, pack_hash in pack_by_item.items():
                packs[pack_hash] = item
        return cls(packs)

    @property
    def hash(self) -> str:
        """Return the pack-set hash: SHA-256 of the sorted pack hashes, each followed by a line feed."""
        lines = [f"{pack_hash}\n" for pack_hash in sorted(self.packs)]
        return sha256("".join(lines).encode())

    def to_json(self) -> dict[str, Any]:
        return {"packs": dict(self.packs), "hash": self.hash}

    @classmethod
    def from_json(cls, value: object) -> Self:
        """Read a table that another phone sent. Raises WireError if it is malformed or its hash is wrong."""
        fields = Fields(value, "the table")
        packs = fields.child("packs")
        item_by_pack = {}
        for pack_hash in packs.names(HASH):
            item_by_pack[pack_hash] = packs.text(pack_hash, ITEM)
        table = cls(item_by_pack)
        if fields.text("hash") != table.hash:
            fields.refuse("hash", "the pack-set hash of its packs")
        return table


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """What one phone tells the room."""

    api: int
    sim_version: int
    formulas: bool
    # The hashes of the table's packs that the phone holds and may play.
    packs: frozenset[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "api": self.api,
            "simVersion": self.sim_version,
            "formulas": self.formulas,
            "packs": sorted(self.packs),
        }

    @classmethod
    def from_json(cls, value: object) -> Self:
        """Read a message that another phone sent. Raises WireError if it is malformed."""
        fields = Fields(value, "the member")
        return cls(
            api=fields.integer("api"),
            sim_version=fields.integer("simVersion"),
            formulas=fields.flag("formulas"),
            packs=frozenset(fields.texts("packs", HASH)),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """What a room plays with, beside the built-in content of `api`."""

    table: Table
    api: int
    formulas: bool


def agree(table: Table, members: Collection[Member]) -> Terms:
    """Return what all of the members can play. Nobody is refused: at worst, only built-in content is left."""
    if not members:
        raise ValueError("a room has at least one member: include this phone's own `seat.member`")
    shared_packs = set(table.packs)
    sim_versions = set()
    for member in members:
        shared_packs.intersection_update(member.packs)
        sim_versions.add(member.sim_version)
    if len(sim_versions) > 1:
        shared_packs.clear()
    return Terms(
        table=Table({pack_hash: table.packs[pack_hash] for pack_hash in sorted(shared_packs)}),
        api=min(member.api for member in members),
        formulas=all(member.formulas for member in members),
    )
