"""What the reader of asset bundles admits, and how it names what it refuses."""

import tracemalloc
from dataclasses import astuple

import pytest

from packs.assets.bundles.admission import admit_bundle, find_object
from packs.base.findings import Refusal
from packs.engine.bundles import BundleSettings
from tests.support.bundles import (
    CAB,
    IOS,
    LZ4,
    LZMA,
    PLAIN,
    RAW_BYTES,
    RAW_FILE,
    SOUND,
    SPRITE,
    UNITY,
    archive,
    bundle,
    clip,
    named,
    serialized,
    texture,
)

SETTINGS = BundleSettings(unity_version=UNITY, build_targets={"android": "Android"}, api=2)
FILES = {CAB: serialized([clip()]), RAW_FILE: RAW_BYTES}


def admit(data):
    return admit_bundle(data, SETTINGS, "android")


def refusal_of(data):
    with pytest.raises(Refusal) as raised:
        admit(data)
    [finding] = raised.value.findings
    assert finding.hint
    return finding


@pytest.mark.parametrize("compression", [PLAIN, LZ4, LZMA])
@pytest.mark.parametrize("version", [17, 19, 21, 22])
def test_sounds_images_and_sprites_are_listed(compression, version):
    assert list(map(astuple, admit(bundle(compression=compression, version=version)))) == [
        ("AudioClip", "hit", "assets/0/hit"),
        ("Sprite", "sign", "assets/2/sign"),
        ("Texture2D", "sign", "assets/1/sign"),
    ]


@pytest.mark.parametrize(("version", "flags"), [(6, 0), (7, 0x80), (8, 0x200), (8, 0x280)])
def test_each_layout_of_the_archive_is_read(version, flags):
    assert [each.name for each in admit(archive(FILES, version=version, flags=flags))] == ["hit"]


REFUSED = {
    "a script: 1 MonoScript": ("bundle-content", bundle(clip(), named(115))),
    "a script: 2 MonoBehaviour": ("bundle-content", bundle(named(114), named(114))),
    "a shader: 1 Shader": ("bundle-content", bundle(named(48))),
    "a material: 1 Material": ("bundle-content", bundle(named(21))),
    "a prefab or scene: 1 GameObject": ("bundle-content", bundle(named(1))),
    "1 class 9999": ("bundle-content", bundle(named(9999))),
    'the file "game.dll"': ("bundle-content", archive(FILES | {"game.dll": b"MZ"})),
    "1 Shader": ("bundle-content", archive(FILES | {"second": serialized([named(48)])})),
    "2 serialized files": ("bundle-format", archive(FILES | {"second": FILES[CAB]})),
    "does not begin with UnityFS": ("bundle-format", b"UnityWeb\0"),
    "an empty file": ("bundle-format", b""),
    "a Git LFS pointer": ("bundle-format", b"version https://git-lfs.github.com/spec/v1\n"),
    "the manifest that Unity writes": ("bundle-format", b"ManifestFileVersion: 0\n"),
    "UnityFS version 9": ("bundle-format", archive(FILES, version=9)),
    "serialized file version 23": ("bundle-format", bundle(version=23)),
    "compression method 4": ("bundle-format", bundle(compression=4)),
    "may be encrypted": ("bundle-format", archive(FILES, flags=0x400)),
    "DisableWriteTypeTree": ("bundle-format", bundle(trees=False)),
    "lacks the field m_Resource": ("bundle-format", bundle(named(SOUND))),
    "unity default resources": ("bundle-reference", bundle(outside=["Library/unity default resources"])),
    '"shared-art"': ("bundle-reference", bundle(needs=["shared-art"])),
    '"/saves/player"': ("bundle-reference", bundle(clip(path="/saves/player"))),
    '"archive:/CAB-9/a.resS"': ("bundle-reference", bundle(texture(path="archive:/CAB-9/a.resS"))),
    "a sound or image in it is cut off": ("asset-damaged", bundle(clip(offset=1))),
    "1 bytes follow its end": ("asset-damaged", bundle() + b"\n"),
    "a block is cut off": ("asset-damaged", archive(FILES, claimed_size=100_000)),
    "inflates to 67,108,865 bytes": ("asset-too-large", archive(FILES, claimed_size=2**26 + 1)),
    '"sign" is 4,097 by 8 pixels': ("asset-too-large", bundle(texture(width=4097))),
    "lists 4,097 objects": ("asset-too-large", bundle(*[named(SPRITE)] * 4096)),
    'built by Unity "6000.0.36f2"': ("bundle-mismatch", bundle(unity="6000.0.36f2")),
    "built for iOS, and is listed under android": ("bundle-mismatch", bundle(target=IOS)),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_names_its_cause(words):
    rule, data = REFUSED[words]
    finding = refusal_of(data)
    assert finding.rule == rule
    assert words in finding.found


@pytest.mark.parametrize("name", ["a\0b", "a\nb", "\udcff", "a" * 513])
def test_a_name_must_be_short_plain_text(name):
    assert refusal_of(bundle(clip(name))).rule == "bundle-object"


def test_a_bundle_that_is_cut_off_anywhere_is_called_so():
    whole = bundle()
    for size in range(len(b"UnityFS\0"), len(whole)):
        assert "cut off" in refusal_of(whole[:size]).found
    for size in range(len(FILES[CAB])):
        assert "cut off" in refusal_of(archive(FILES | {CAB: FILES[CAB][:size]})).found


@pytest.mark.parametrize("compression", [LZ4, LZMA])
def test_a_block_is_never_inflated_past_its_size(compression):
    data = archive({CAB: bytes(8_000_000)}, compression, claimed_size=1000)
    tracemalloc.start()
    found = refusal_of(data).found
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "inflates past its size of 1,000 bytes" in found
    assert peak_bytes < 1_000_000


def test_an_endless_array_of_empty_values_is_refused():
    data = serialized([(SPRITE, {"m_Name": "mark", "many": [b""]})])
    endless = data.replace(b"mark\x01\0\0\0", b"mark\xff\xff\xff\xff")
    assert "too many values" in refusal_of(archive({CAB: endless})).found


def test_an_object_is_found_by_its_name_or_its_address():
    objects = admit(bundle(clip("Hit"), clip("twin"), clip("twin"), clip("cafe\u0301\u3000"), texture("Hit")))
    for name, id in {"Hit": "0", "Assets/2/Twin": "2", "caf\u00e9\u3000": "3"}.items():
        assert find_object(objects, name, "AudioClip").address.split("/")[1] == id
    with pytest.raises(Refusal) as raised:
        find_object(objects, "twin", "AudioClip")
    assert "assets/1/twin" in raised.value.findings[0].allowed
