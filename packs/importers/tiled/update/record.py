"""Reads and writes the record of the last import, which a document keeps under `studio.tiled`.

Nothing under `studio` is packed, so the record leaves the pack's hash alone, and it goes wherever the document goes.
It holds a checksum of each value, and not the value. That keeps it short, and a search and replace cannot change it.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from packs.base.findings import Finding, Refusal
from packs.base.units import parse_quantity
from packs.importers.tiled.blocks import MadeBlock
from packs.importers.tiled.drafting import Choices
from packs.runtime.maps.geometry import Box

RECORD_KEYS = ("studio", "tiled")
# The name under which a block's type is compared, beside its parameters. No parameter can have it.
TYPE = "$type"
# Stands for the checksum of a value that the last import may or may not have given.
UNKNOWN = "?"
_FORMAT = 1
_CHECKSUM_LENGTH = 8

# By the name of a parameter or of an asset.
Checksums = Mapping[str, str]


def checksum(value: Any) -> str:
    """Return a short text that is the same for equal values. "150cm" equals "1.5m"."""
    text = json.dumps(_normalise(value), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_CHECKSUM_LENGTH]


def checksums_of(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: checksum(value) for name, value in values.items()}


def values_of(block: Mapping[str, Any]) -> dict[str, Any]:
    """Return what is merged of a block: its type and its parameters."""
    return {TYPE: block.get("type"), **block.get("p", {})}


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedBlock:
    """A block as the last import made it. The document may since have changed it, or lost it."""

    id: str
    source: str
    box: Box | None
    checksums: Checksums

    @classmethod
    def of(cls, block: MadeBlock) -> Self:
        checksums = checksums_of(values_of(block.to_json()))
        return cls(id=block.id, source=block.source, box=block.box, checksums=checksums)


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """What the last import was told, and what it made."""

    file_name: str
    # Its `tile` and its `origin` are always set.
    choices: Choices
    # The Tiled map's columns and rows.
    map_size: tuple[int, int]
    blocks: list[RecordedBlock]
    assets: Checksums

    def to_json(self) -> dict[str, Any]:
        choices = self.choices
        flags = {"ground": list(choices.ground), "spawns": list(choices.spawns), "art": choices.art}
        return {
            "note": "Written by `studio import tiled`, for --update. Do not edit it.",
            "format": _FORMAT,
            "file": self.file_name,
            "flags": flags,
            "grid": {"tile": choices.tile, "origin": choices.origin, "size": self.map_size},
            "assets": dict(self.assets),
            "made": [_write_block(block) for block in self.blocks],
        }


def read_record(document: Mapping[str, Any]) -> Record | None:
    """Return a document's record, or None if it has none. Raises Refusal if the record cannot be read."""
    notes = document.get(RECORD_KEYS[0], {})
    if not isinstance(notes, dict):
        hint = 'Make it an object, such as "studio": {"notes": ...}. The record of the import goes there.'
        raise Refusal(
            Finding(rule="tiled-bad-record", path="/studio", found='"studio" is not an object', hint=hint)
        )
    if RECORD_KEYS[1] not in notes:
        return None
    try:
        return _read_record(notes[RECORD_KEYS[1]])
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        found = "The record of the last import is damaged, or a later Packhouse wrote it"
        hint = 'Restore "tiled" under "studio" from git, or delete it. Without it, every difference is a conflict.'
        raise Refusal(
            Finding(rule="tiled-bad-record", path="/studio/tiled", found=found, hint=hint)
        ) from None


def _read_record(record: Mapping[str, Any]) -> Record:
    flags = record["flags"]
    grid = record["grid"]
    column, row = map(int, grid["origin"])
    columns, rows = map(int, grid["size"])
    if record["format"] != _FORMAT or int(grid["tile"]) <= 0:
        raise ValueError
    blocks = [_read_block(entry) for entry in record["made"]]
    choices = Choices(
        ground=[str(name) for name in flags["ground"]],
        spawns=[str(name) for name in flags["spawns"]],
        art=bool(flags["art"]),
        tile=int(grid["tile"]),
        origin=(column, row),
    )
    assets = {name: str(text) for name, text in record["assets"].items()}
    return Record(
        file_name=str(record["file"]), choices=choices, map_size=(columns, rows), blocks=blocks, assets=assets
    )


def _write_block(block: RecordedBlock) -> str:
    """Return a block as one line: `ID|BOX|CHECKSUMS|SOURCE`. The source is last, because it may hold any text."""
    box = " ".join(map(str, block.box or ()))
    checksums = " ".join(f"{name}={text}" for name, text in block.checksums.items())
    return f"{block.id}|{box}|{checksums}|{block.source}"


def _read_block(line: str) -> RecordedBlock:
    block_id, box_text, checksums_text, source = line.split("|", 3)
    box = None
    if box_text:
        box = Box(*map(int, box_text.split()))
    checksums = dict(pair.split("=") for pair in checksums_text.split())
    return RecordedBlock(id=block_id, source=source, box=box, checksums=checksums)


def _normalise(value: Any) -> Any:
    """Return a value in a form that does not depend on how a length or a whole number is written."""
    if isinstance(value, list | tuple):
        return [_normalise(item) for item in value]
    if isinstance(value, dict):
        return {name: _normalise(member) for name, member in value.items()}
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.endswith("m"):
        with suppress(Refusal):
            return f"{parse_quantity(value, 'length')}mm"
    return value
