"""What a small change to a large file costs a phone, beside bsdiff's patch of that file alone.

The registry is real, and its jobs run on their timers. Our bytes are every body that the phone's check receives.
"""

import io
import os
import tempfile
import time
import wave
from collections.abc import Iterator
from pathlib import Path
from random import Random

import bsdiff4
import django
from django.db import transaction
from django.utils import timezone

from benchmarks.measure import Row, ms
from packs.phone import Config, Device, Phone
from packs.wire.matching import find_pieces
from packs.wire.pack import Pack
from tests.compatibility.mixed_versions import CdnFolder
from tests.packs.phone.server import Server, compresses

_ITEMS = 1_000
_ALLOWANCE_BYTES = 4_000
_MAX_DELAY_SECONDS = 10


def _map_of_500_kb(height: int) -> dict[str, object]:
    """Return a compiled map in which one block has this height."""
    chance = Random(1)
    blocks = []
    for number in range(5_700):
        box = {name: chance.randrange(100_000) for name in ("x0", "x1", "y0", "y1")}
        if number == 2_850:
            box["y1"] = height
        blocks.append({"id": f"b{number}", "type": "map.solid", "p": box})
    return {"title": "Large", "blocks": blocks}


def _wav_of_2_mb(sample: bytes) -> bytes:
    """Return a sound of noise that has this sample in its middle."""
    chance = Random(2)
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 44_100, 0, "NONE", ""))
        sound.writeframes(chance.randbytes(1_000_000) + sample + chance.randbytes(1_000_000))
    return file.getvalue()


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PACKHOUSE_DATA=folder, DJANGO_SETTINGS_MODULE="registry.site.settings")
        os.environ.pop("PACKHOUSE_DATABASE_URL", None)
        os.environ["PACKHOUSE_STORAGE"] = str(Path(folder, "cdn"))
        django.setup()
        yield from _measure(Path(folder))


def _measure(folder: Path) -> Iterator[Row]:
    # These import models, which takes Django set up.
    from benchmarks.catalogue import Catalogue
    from registry.jobs.threads import running_jobs
    from registry.models import Revision
    from registry.queries import catalogue, channel
    from tests.registry.cast import make_author, make_revision
    from tests.registry.releases.helpers import EVERYONE, approve_now, ask

    registry = Catalogue(required=False)
    registry.grow_to(_ITEMS)
    author = make_author("writer")
    cdn = CdnFolder(folder / "cdn")

    def skip_previews() -> None:
        """Keep the preview job from these packs, which hold nothing that it can draw."""
        Revision.objects.filter(previewed=None).update(previewed=timezone.now())

    def release(item: str, *, is_update: bool, **content: object) -> float:
        """Put a revision on live, and return the seconds from its approval until the head leads to its patches."""
        with transaction.atomic():
            revision = make_revision(author, item, **content)
            skip_previews()
        approve_now(registry.approver, ask(author, revision), EVERYONE)
        started = time.perf_counter()
        while True:
            time.sleep(0.2)
            live = channel("live")
            if not live.is_published or not live.head or not live.head.payload.content.patches:
                continue
            (entry,) = [entry for entry in catalogue("live") if entry.item == item]
            has_patches = bool(entry.offers[0].patches)
            if has_patches == is_update and channel("live").head == live.head:
                return time.perf_counter() - started

    def sync() -> int:
        """Run a splash, and return the bytes that it received."""
        config = Config(cdn=server.url, channel="live", head="live", root=cdn.get("r/1.json"), floor=(1, 0))
        server.forget()
        with Phone(config, folder / "store", Device(id="a", platform="android", api=1)) as phone:
            outcome = phone.splash()
        assert outcome.status == "current", outcome.problems
        return server.sent

    maps = [_map_of_500_kb(1_000), _map_of_500_kb(2_500)]
    packs = [Pack(item="map/large", api=1, document=document).to_bytes() for document in maps]
    sounds = [_wav_of_2_mb(b"\1\0"), _wav_of_2_mb(b"\2\7")]
    cases = {
        "One value in a 500 kB pack": ("map/large", packs, [{"document": document} for document in maps]),
        "One sample in a 2 MB WAV": ("map/loud", sounds, [{"assets": {"music": sound}} for sound in sounds]),
    }
    delays = []
    skip_previews()
    with Server(cdn) as server, running_jobs():
        server.faults[""] = compresses
        for what, (item, files, (before, after)) in cases.items():
            release(item, is_update=False, **before)
            sync()
            delays.append(release(item, is_update=True, **after))
            ours = sync()
            theirs = len(bsdiff4.diff(*files))
            figure = f"{ours:,} bytes in {len(server.requests)} requests, against {theirs:,}"
            yield Row(what, figure, "at most 4 KB more", ours <= theirs + _ALLOWANCE_BYTES)
    what = "From an approval to a head that leads to its patches (slower of 2)"
    yield Row(what, ms(max(delays)), f"{_MAX_DELAY_SECONDS} s", max(delays) <= _MAX_DELAY_SECONDS)

    seconds = []
    for match in (find_pieces, bsdiff4.diff):
        started = time.process_time()
        match(sounds[0], sounds[0][::-1])
        seconds.append(time.process_time() - started)
    yield Row("Processor time to compare two unrelated files of 2 MB", " against ".join(map(ms, seconds)))
