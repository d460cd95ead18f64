"""Every reader of a file that travels. Each input is also signed, to reach what lies behind a signature."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, is_dataclass

from packs.wire.config import Config
from packs.wire.dsse import Signed
from packs.wire.envelope import ENVELOPE_TYPE, Envelope
from packs.wire.errors import WireError
from packs.wire.head import HEAD_TYPE, Head
from packs.wire.keys import PrivateKey
from packs.wire.lists import Page, read_content_list, read_kill_list
from packs.wire.offers import Device, usable_offers
from packs.wire.pack import Pack
from packs.wire.report import LoadReport
from packs.wire.root import ROLES, ROOT_TYPE, Root
from packs.wire.submission import SUBMISSION_TYPE, Submission
from tests.fuzz.target import Target, files

TRACED = ("packs.wire.",)
_KEY = PrivateKey(bytes(32))
_ROOT = Root(
    number=1,
    threshold=1,
    keys={role: (PrivateKey(bytes([n] * 32)).public_key,) for n, role in enumerate(ROLES, 1)}
    | {"live": (_KEY.public_key,)},
)
_HASH = "0" * 64


def _signed(type: str, payload: bytes) -> bytes:
    return Signed(type, payload).signed_by(_KEY, limit=1 << 20).to_bytes()


def _page(data: bytes) -> None:
    page = Page(data)
    page.required()
    for entry in page.values():
        list(usable_offers(entry, Device(id="phone-0", platform="android", api=1), killed=frozenset()))


def _pack(data: bytes) -> None:
    pack = Pack.from_bytes(data)
    pack.bytes_by_platform(len(data))
    pack.asset_files()


_READERS: tuple[Callable[[bytes], object], ...] = (
    _page,
    _pack,
    read_content_list,
    read_kill_list,
    Config.from_bytes,
    LoadReport.from_bytes,
    Root.trusted,
    lambda data: Root.unverified(Signed(ROOT_TYPE, data).to_bytes()),
    lambda data: Head.verify(_signed(HEAD_TYPE, data), [_KEY.public_key]),
    lambda data: Envelope.verify(_signed(ENVELOPE_TYPE, data), _ROOT),
    lambda data: Submission.verify(_signed(SUBMISSION_TYPE, data), _KEY.public_key),
)


def run(data: bytes) -> None:
    for read in _READERS:
        with suppress(WireError):
            value = read(data)
            if is_dataclass(value) and not isinstance(value, Pack | type):
                # What a reader gives may be stored or shown. A pack's document is opaque to it.
                json.dumps(asdict(value), ensure_ascii=False, default=repr).encode()


def seeds() -> Iterator[bytes]:
    submission = Submission(
        item="map/a", pack=_HASH, source=_HASH, compiler=1, profile=_HASH, report=_HASH, evidence="{}"
    )
    yield LoadReport(
        pack=_HASH, id="0" * 32, outcome="loaded", channel="live", platform="ios", api=1
    ).to_bytes()
    kit = files(
        "conformance/configs/live.json", "conformance/cdn/common/[eipr]/*", "conformance/cdn/first/h/*"
    )
    for data in (submission.sign(_KEY), *kit):
        yield data
        with suppress(WireError):
            yield Signed.from_bytes(data).payload


TARGET = Target(run=run, seeds=seeds)
