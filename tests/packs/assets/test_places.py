"""Metadata that says where a file was made, WAVs from a pipe, and `studio clean-asset`."""

import io
import json
import shlex
import struct

import pytest
import soundfile
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from packs.assets.decoding import identify
from packs.assets.places import names_place, remove_metadata
from packs.base.findings import Refusal
from tests.support.arenas import arena, block
from tests.support.media import font, image, sound
from tests.support.studio import ok, studio

ORIENTATION = 0x0112
IPTC = b"8BIM\4\4\0\0\0\0\0\x09\x1c\x02\x5a\0\4Oslo"
XMP = '<rdf:Description exif:GPSLatitude="1,2.05N" exif:GPSLongitude="4,5.1E"/>'


def exif(*, with_place=True):
    data = Image.Exif()
    data[ORIENTATION] = 6
    data[0x8825] = {1: "N", 2: (1.0, 2.0, 3.0)} if with_place else {0: b"\2\2\0\0"}
    return data.tobytes()


def png_with(key, text, method="add_text", **options):
    info = PngInfo()
    getattr(info, method)(key, text, **options)
    return image(pnginfo=info)


def jpeg_with(marker, body):
    plain = image("JPEG")
    return plain[:2] + bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body + plain[2:]


def wav_with(chunk_type, body):
    chunks = sound()[8:] + struct.pack("<4sI", chunk_type, len(body)) + body + bytes(len(body) % 2)
    return b"RIFF" + struct.pack("<I", len(chunks)) + chunks


def id3(frame_type, body):
    frame = frame_type + len(body).to_bytes(4) + b"\0\0" + body
    return b"ID3\3\0\0" + bytes(len(frame) >> shift & 0x7F for shift in (21, 14, 7, 0)) + frame


def ogg_with(comment):
    stream = io.BytesIO()
    with soundfile.SoundFile(stream, "w", 16_000, 1, format="OGG") as file:
        file.comment = comment
        file.buffer_write(bytes(range(256)) * 64, "int16")
    return stream.getvalue()


PHOTO = image("JPEG", exif=exif())
WITH_PLACE = {
    "jpeg exif": PHOTO,
    "jpeg progressive": image("JPEG", exif=exif(), progressive=True),
    "jpeg xmp": jpeg_with(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + XMP.encode()),
    "jpeg iptc": jpeg_with(0xED, b"Photoshop 3.0\0" + IPTC),
    "jpeg with a second photo": image("JPEG") + PHOTO,
    "png exif": image(exif=exif()),
    "png xmp": png_with("XML:com.adobe.xmp", XMP, "add_itxt", zip=True),
    "png text": png_with("exif:GPSLatitude", "1/1, 2/1, 3/1"),
    "png hex": png_with("Raw profile type exif", f"\nexif\n  99\n{exif().hex()}\n", zip=True),
    "png iptc": png_with("Raw profile type iptc", f"\nIPTC profile\n  21\n{IPTC.hex()}\n"),
    "wav ixml": wav_with(b"iXML", b"<BWFXML><LOCATION><LOCATION_GPS>1.03, 4.08</LOCATION_GPS></LOCATION>"),
    "wav guano": wav_with(b"guan", b"GUANO|Version: 1.0\nLoc Position: 1.03 4.08\n"),
    "wav xmp": wav_with(b"_PMX", XMP.encode()),
    "mp3": id3(b"TXXX", b"\0location\0+01.03+004.08/") + sound("MP3"),
    "mp3 utf-16": id3(b"TXXX", b"\1" + "GPS\0".encode("utf-16") + "1.03".encode("utf-16")) + sound("MP3"),
    "mp3 cover": id3(b"APIC", b"\0image/jpeg\0\3\0" + PHOTO) + sound("MP3"),
    "ogg": ogg_with("GPS: 1.03, 4.08"),
    "ogg over two pages": ogg_with("GPS: 1.03, 4.08" + " " * 70_000),
}
WITHOUT = {
    "jpeg with no fix": image("JPEG", exif=exif(with_place=False)),
    "png": png_with("Comment", "Drawn on location by the GPS team"),
    "wav with an empty field": wav_with(b"iXML", b"<LOCATION_GPS></LOCATION_GPS>"),
    "mp3": id3(b"TIT2", b"\0Location") + sound("MP3"),
    "ogg": ogg_with("Rain"),
    "font": font(),
}


def decoded(data):
    if identify(data)[0] == "image":
        return Image.open(io.BytesIO(data)).tobytes()
    with soundfile.SoundFile(io.BytesIO(data)) as file:
        return bytes(file.buffer_read(dtype="int16"))


@pytest.mark.parametrize("name", WITH_PLACE)
def test_a_place_is_found_and_removed_and_the_content_stays(name):
    data = WITH_PLACE[name]
    cleaned = remove_metadata(data)
    assert (names_place(data), names_place(cleaned)) == (True, False)
    assert (decoded(cleaned), remove_metadata(cleaned)) == (decoded(data), cleaned)


@pytest.mark.parametrize("name", WITHOUT)
def test_other_metadata_is_no_place(name):
    assert not names_place(WITHOUT[name])


def test_a_photo_keeps_which_way_up_it_is():
    assert dict(Image.open(io.BytesIO(remove_metadata(PHOTO))).getexif()) == {ORIENTATION: 6}


def run_hint(finding):
    return ok(*shlex.split(finding["hint"].split("`")[1])[1:])


@pytest.mark.parametrize("command", ["lint", "gate"])
@pytest.mark.parametrize("listing", ["my view.jpg", {"android": "plain.jpg", "ios": "my view.jpg"}])
def test_lint_and_the_gate_warn_until_the_hints_command_is_run(tmp_path, command, listing):
    art = block("art", "map.art", kind="image", image="view", at=["0m", "6m"], width="1m")
    file = tmp_path / "map.json"
    file.write_text(json.dumps(arena(art) | {"assets": {"view": listing}}))
    (tmp_path / "my view.jpg").write_bytes(PHOTO)
    (tmp_path / "plain.jpg").write_bytes(image("JPEG"))
    answer = studio(command, file)
    assert (answer.code, answer.rules) == (2, ["asset-reveals-location"])
    assert run_hint(answer.warnings[0])["hadPlace"]
    assert studio(command, file).code == 0


def test_the_hint_for_a_wav_from_a_pipe_names_its_file(tmp_path):
    whole = sound()
    (tmp_path / "piped.wav").write_bytes(whole[:40] + b"\xff" * 4 + whole[44:])
    file = tmp_path / "map.json"
    file.write_text(json.dumps(arena() | {"assets": {"hum": "piped.wav"}}))
    run_hint(studio("validate", file).errors[0])
    assert studio("validate", file).code == 0


@pytest.mark.parametrize("length", [0xFFFFFFFF, 0x7FFFF000, 0x80000000, 0])
def test_a_wav_from_a_pipe_is_refused_by_name_and_can_be_mended(tmp_path, length):
    whole = sound()
    size = length.to_bytes(4, "little")
    piped = b"RIFF" + size + whole[8:40] + size + whole[44:]
    with pytest.raises(Refusal, match=r"streamed header.*studio clean-asset"):
        identify(piped)
    (tmp_path / "piped.wav").write_bytes(piped)
    ok("clean-asset", tmp_path / "piped.wav", "--out", tmp_path / "whole.wav")
    assert ((tmp_path / "whole.wav").read_bytes(), (tmp_path / "piped.wav").read_bytes()) == (whole, piped)


@pytest.mark.parametrize(
    ("data", "rule"), [(PHOTO[:-40], "asset-damaged"), (font(), "usage")], ids=["cut", "font"]
)
def test_a_file_that_cannot_be_cleaned_is_left_alone(tmp_path, data, rule):
    (tmp_path / "file").write_bytes(data)
    assert (studio("clean-asset", tmp_path / "file").rules, (tmp_path / "file").read_bytes()) == (
        [rule],
        data,
    )
