"""What the members of a room tell each other, and what follows from it. The game carries the messages."""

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
        """From one or more mappings of item to pack hash, such as `Phone.items()`."""
        return cls({pack: item for chosen in items for item, pack in chosen.items()})

    @property
    def hash(self) -> str:
        """The pack-set hash: SHA-256 of the pack hashes in ascending order, each followed by a line feed."""
        return sha256("".join(f"{pack}\n" for pack in sorted(self.packs)).encode())

    def to_json(self) -> dict[str, Any]:
        return {"packs": dict(self.packs), "hash": self.hash}

    @classmethod
    def from_json(cls, value: object) -> Self:
        """Raises WireError for anything but a table with its own hash: it comes from another phone."""
        fields = Fields(value, "the table")
        packs = fields.child("packs")
        table = cls({pack: packs.text(pack, ITEM) for pack in packs.names(HASH)})
        if fields.text("hash") != table.hash:
            fields.refuse("hash", "the pack-set hash of its packs")
        return table


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """What one phone tells the room."""

    api: int
    sim_version: int
    formulas: bool
    # Those of the table's packs that it holds and may play.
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
        """Raises WireError."""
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
    """What one or more members can all play. Nobody is refused: at worst, only built-ins are left."""
    if not members:
        raise ValueError("a room has at least one member: include this phone's own `seat.member`")
    in_step = len({member.sim_version for member in members}) == 1
    shared = set(table.packs).intersection(*(member.packs for member in members)) if in_step else set()
    return Terms(
        table=Table({pack: table.packs[pack] for pack in sorted(shared)}),
        api=min(member.api for member in members),
        formulas=all(member.formulas for member in members),
    )
