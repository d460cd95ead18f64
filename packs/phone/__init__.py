"""The reference phone: what a game runs to get its content. See docs/phone.md.

    config = Config.from_bytes(Path("phone.json").read_bytes())
    with Phone(config, Path("store"), Device(id="a-random-id", platform="android", api=1)) as phone:
        outcome = phone.splash(progress=lambda progress: print(progress.text))
        with phone.load("map/tiny-arena") as load:
            start_match(load.pack.document)
            load.confirm()

To port it, read `trust` (whom to believe), `check`, `refresh` and `install` (a check, step by step),
`playable` (what may be played) and `eviction_rules` (what is removed). Only the names below are public.
"""

from packs.phone.app import Limits
from packs.phone.errors import Cancelled, NotPlayable
from packs.phone.loads import Load
from packs.phone.open_pack import OpenPack
from packs.phone.outcome import Outcome, Progress, Status
from packs.phone.phone import Phone
from packs.phone.rooms import Member, Table, Terms, agree
from packs.phone.seat import Seat
from packs.wire.config import Config
from packs.wire.errors import WireError
from packs.wire.offers import Device

__all__ = [
    "Cancelled",
    "Config",
    "Device",
    "Limits",
    "Load",
    "Member",
    "NotPlayable",
    "OpenPack",
    "Outcome",
    "Phone",
    "Progress",
    "Seat",
    "Status",
    "Table",
    "Terms",
    "WireError",
    "agree",
]
