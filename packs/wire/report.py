"""Reads and writes load reports."""

import re
from dataclasses import asdict, dataclass
from typing import Literal, Self

from packs.wire.channels import CHANNELS, Channel
from packs.wire.fields import HASH, Fields, decode, encode

Outcome = Literal["loaded", "failed"]
OUTCOMES: tuple[Outcome, ...] = ("loaded", "failed")
REPORT_ID = re.compile(r"[0-9a-f]{32}")
PLATFORM = re.compile(r"[A-Za-z0-9._-]{1,32}")
MAX_API = 2**31 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadReport:
    """A phone's anonymous message that a pack loaded, or failed to load."""

    pack: str
    # The id is random, and is the same in all of one phone's reports on one pack. So repeats count once,
    # and packs cannot be linked to each other or to a device.
    id: str
    outcome: Outcome
    channel: Channel
    platform: str
    api: int

    def to_bytes(self) -> bytes:
        return encode(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.from_json(decode(data, "the load report"))

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            pack=fields.text("pack", HASH),
            id=fields.text("id", REPORT_ID),
            outcome=fields.choice("outcome", OUTCOMES),
            channel=fields.choice("channel", CHANNELS),
            platform=fields.text("platform", PLATFORM),
            api=fields.integer("api", 0, MAX_API),
        )
