"""Reads and writes the config that is built into the app."""

import json
import re
from dataclasses import dataclass
from typing import Any, Self

from packs.wire.channels import CHANNELS, Channel
from packs.wire.dsse import Signed
from packs.wire.fields import FORMAT, decode
from packs.wire.paths import HEAD_NAME
from packs.wire.root import Root

_URL = re.compile(r"https?://[^\s/?#]+[^\s?#]*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    """Tells a phone where its content is, and which keys to trust."""

    # The base URL of every request for content.
    cdn: str
    channel: Channel
    # The name of the head file: NAME in `h/NAME.json`.
    head: str
    # A signed root file.
    root: bytes
    # The (root number, seq) of the head when the app was built. The phone accepts no older head.
    floor: tuple[int, int]
    # Where load reports are posted. Without this URL, no report is sent.
    reports: str | None = None

    def to_json(self) -> dict[str, Any]:
        floor_root, floor_seq = self.floor
        return {
            "format": FORMAT,
            "cdn": self.cdn,
            "channel": self.channel,
            "head": self.head,
            "root": Signed.from_bytes(self.root).to_json(),
            "floor": {"root": floor_root, "seq": floor_seq},
            "reports": self.reports,
        }

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_json(), indent=2).encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Parse a config file, and check that its root has signed itself. Raises WireError."""
        # People edit this one file by hand, and their editors add byte order marks.
        text = data.decode(json.detect_encoding(data), errors="replace")
        fields = decode(text.encode(), "the config")
        root = Signed.from_json(fields.child("root")).to_bytes()
        floor = fields.child("floor")
        Root.trusted(root)
        return cls(
            cdn=fields.text("cdn", _URL),
            channel=fields.choice("channel", CHANNELS),
            head=fields.text("head", HEAD_NAME),
            root=root,
            floor=(floor.integer("root"), floor.integer("seq")),
            reports=fields.optional_text("reports", _URL),
        )
