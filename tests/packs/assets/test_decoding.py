import io
import random
import struct
import zlib

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable

from packs.assets.decoding import identify
from packs.assets.takes import MEDIA_TYPE, Take, write_take
from packs.base.findings import Refusal
from tests.support.arenas import arena
from tests.support.documents import findings_of
from tests.support.media import font, image, sound

FILES = {
    "png": (image(), "image", "image/png"),
    "png-palette": (image(mode="P"), "image", "image/png"),
    "png-16-bit": (image(mode="I;16"), "image", "image/png"),
    "png-1-by-1": (image(size=(1, 1), mode="1"), "image", "image/png"),
    "jpeg": (image("JPEG"), "image", "image/jpeg"),
    "jpeg-progressive": (image("JPEG", progressive=True), "image", "image/jpeg"),
    "wav": (sound(), "sound", "audio/wav"),
    "wav-float": (sound(subtype="FLOAT", channels=2), "sound", "audio/wav"),
    "wav-extensible": (sound("WAVEX", "PCM_24"), "sound", "audio/wav"),
    "ogg": (sound("OGG", seconds=3), "sound", "audio/ogg"),
    "mp3": (sound("MP3"), "sound", "audio/mpeg"),
    "mp3-44100": (sound("MP3", rate=44_100, seconds=0.3, channels=2), "sound", "audio/mpeg"),
    "ttf": (font(), "font", "font/ttf"),
    "otf": (font(truetype=False), "font", "font/otf"),
    "take": (write_take(Take(("hips",), ((0, 0, 0), (1, 2, 3)))), "take", MEDIA_TYPE),
}


def refusal_of(data):
    with pytest.raises(Refusal) as refused:
        identify(data)
    (finding,) = refused.value.findings
    return finding


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_recognised(name):
    data, kind, media_type = FILES[name]
    assert identify(data) == (kind, media_type)


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_off_anywhere_is_refused(name):
    data = FILES[name][0]
    # A font's last table may be followed by up to three bytes of padding.
    ends = {*range(12, len(data) - 4, max(len(data) // 60, 1)), len(data) - (4 if "tf" in name else 1)}
    assert {refusal_of(data[:end]).rule for end in ends} <= {"asset-damaged", "broken-take"}


def test_a_sound_cut_between_two_pages_or_frames_is_refused():
    ogg, mp3 = FILES["ogg"][0], FILES["mp3"][0]
    assert "cut off" in refusal_of(ogg[: ogg.rindex(b"OggS")]).found
    assert "of its" in refusal_of(mp3[: mp3.index(mp3[:2], len(mp3) // 2)]).found


def test_an_mp3_may_have_tags():
    tagged = b"ID3\x04\0\0\0\0\x01\0" + bytes(128) + FILES["mp3"][0] + b"TAG" + bytes(125)
    assert identify(tagged) == ("sound", "audio/mpeg")


@pytest.mark.parametrize("name", FILES)
def test_damage_is_refused_or_harmless_and_never_a_traceback(name, capfd):
    draw, (data, kind, _) = random.Random(name), FILES[name]
    for _ in range(40):
        damaged = bytearray(data)
        for _ in range(3):
            damaged[draw.randrange(min(len(data), draw.choice([64, 400, 10**6])))] = draw.randrange(256)
        try:
            assert identify(bytes(damaged))[0] == kind
        except Refusal as refusal:
            assert refusal.findings[0].hint
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"#!/bin/sh\necho hello\n", "a script"),
        (b"using UnityEngine;\nclass Cheat {}\n", "a script"),
        (b"true\n", "a script"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"UnityFS\0", "Unity asset bundle"),
        (image("GIF"), "GIF"),
        (image("WEBP"), "WebP"),
        (image("JPEG", mode="CMYK"), "CMYK"),
        (sound("FLAC"), "FLAC"),
        (sound("OGG", "OPUS"), "Ogg Opus"),
        (bytes(range(256)), "no format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_by_name(data, named):
    finding = refusal_of(data)
    assert finding.rule == "asset-type"
    assert named in finding.found


def test_a_script_renamed_png_is_refused_with_its_name_and_line():
    (finding,) = findings_of(
        arena(assets={"logo": "art/logo.png"}), assets={"logo": b"#!/bin/sh\necho hello\n"}
    )
    assert (finding.rule, finding.path) == ("asset-type", "/assets/logo")
    assert "art/logo.png" in finding.found
    assert finding.line


@pytest.mark.parametrize("name", ["png", "ogg", "mp3"])
def test_nothing_may_ride_behind_a_file(name):
    assert refusal_of(FILES[name][0] + b"PK\x03\x04 an archive").rule == "asset-damaged"


@pytest.mark.parametrize("chunk", [b"IHDR", b"IDAT", b"IEND"])
def test_a_png_with_a_wrong_checksum_is_refused(chunk):
    png = bytearray(FILES["png"][0])
    start = png.index(chunk)
    length = int.from_bytes(png[start - 4 : start])
    png[start + len(chunk) + length] ^= 1
    finding = refusal_of(bytes(png))
    assert finding.rule == "asset-damaged"
    assert "checksum" in finding.found


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return FILES["png"][0][:12] + header + zlib.crc32(header).to_bytes(4) + FILES["png"][0][33:]


def test_an_image_that_would_expand_hugely_is_refused_before_it_is_decoded():
    finding = refusal_of(png_claiming(60_000, 60_000))
    assert finding.rule == "asset-too-large"
    assert "60,000 by 60,000" in finding.found
    assert refusal_of(image("JPEG", size=(4097, 8))).rule == "asset-too-large"
    assert identify(image("JPEG", size=(4096, 8)))


def test_a_png_with_fewer_rows_than_it_claims_is_refused():
    assert refusal_of(png_claiming(48, 64)).rule == "asset-damaged"


def test_a_sound_that_would_expand_hugely_is_refused():
    assert refusal_of(sound(seconds=601, rate=10)).rule == "asset-too-large"
    assert identify(sound(seconds=600, rate=10))
    assert refusal_of(sound(channels=6)).rule == "asset-too-large"


def test_a_font_that_would_expand_hugely_is_refused():
    face, cmap = TTFont(io.BytesIO(font()), recalcTimestamp=False), DefaultTable("cmap")
    cmap.data = struct.pack(">HHHHI HHIII III", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, 0, 0x10FFFF, 1)
    face["cmap"] = cmap
    face.save(out := io.BytesIO())
    assert refusal_of(out.getvalue()).rule == "asset-too-large"
