"""What a build of the app embeds: where its content is, and whom it trusts."""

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
    # The base URL of every request for content.
    cdn: str
    channel: Channel
    # NAME in `h/NAME.json`.
    head: str
    # A signed root file.
    root: bytes
    # The (root number, seq) of the head when the app was built. No older head counts.
    floor: tuple[int, int]
    # Where load reports are posted. Without it none is sent.
    reports: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "cdn": self.cdn,
            "channel": self.channel,
            "head": self.head,
            "root": Signed.from_bytes(self.root).to_json(),
            "floor": {"root": self.floor[0], "seq": self.floor[1]},
            "reports": self.reports,
        }

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_json(), indent=2).encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        # People edit this one file by hand, and their editors add byte order marks.
        text = data.decode(json.detect_encoding(data), errors="replace")
        fields = decode(text.encode(), "the config")
        root, floor = Signed.from_json(fields.child("root")).to_bytes(), fields.child("floor")
        Root.trusted(root)
        return cls(
            cdn=fields.text("cdn", _URL),
            channel=fields.choice("channel", CHANNELS),
            head=fields.text("head", HEAD_NAME),
            root=root,
            floor=(floor.integer("root"), floor.integer("seq")),
            reports=fields.text("reports", _URL) if "reports" in fields else None,
        )
