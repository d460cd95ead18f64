import subprocess
import sys

import pytest

from packs.wire.pack import AssetFile, Pack
from packs.wire.paths import find_serving_headers


def file(letter, size):
    return AssetFile(hash=letter * 64, size=size, type="image/png")


def test_a_pack_is_rfc_8785_json():
    # Keys sort by UTF-16 code units, which puts the emoji before U+FB33.
    pack = Pack(item="map/a", api=1, document={"\ufb33": -1, "😀": 'é\n"', "a": [True]})
    document = '{"a":[true],"😀":"é\\n\\"","\ufb33":-1}'
    expected = '{"api":1,"assets":{},"deps":{},"document":' + document + ',"format":1,"item":"map/a"}'
    assert pack.to_bytes() == expected.encode()
    assert Pack.from_bytes(pack.to_bytes()) == pack


@pytest.mark.parametrize(
    ("assets", "expected"),
    [
        ({}, {"*": 100}),
        ({"one": {"*": file("a", 1)}, "same": {"*": file("a", 1)}}, {"*": 101}),
        ({"one": {"*": file("a", 1), "ios": file("b", 2)}}, {"*": 101, "ios": 102}),
        ({"one": {"android": file("a", 1), "ios": file("b", 2)}, "two": {"ios": file("c", 4)}}, {"ios": 106}),
    ],
)
def test_bytes_by_platform(assets, expected):
    assert Pack(item="map/a", api=1, document={}, assets=assets).bytes_by_platform(100) == expected


def test_building_a_pack_imports_no_cryptography():
    check = "import sys, packs.wire.pack; sys.exit('cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("path", "cache_control"),
    [
        *(
            (path, "public, max-age=31536000, immutable")
            for path in ("p/H.sbp", "e/H.sbe", "i/H.json", "r/12.json")
        ),
        ("b/H.bin", "public, max-age=31536000, immutable, no-transform"),
        ("h/live.json", "public, max-age=15"),
    ],
)
def test_each_path_has_its_cache_control(path, cache_control):
    assert find_serving_headers(path.replace("H", "a" * 64)).cache_control == cache_control


@pytest.mark.parametrize(
    "path", ["", "p/", "p/H.json", "p/H.sbp\n", "r/01.json", "h/../keys.json", "h/.json"]
)
def test_any_other_path_is_not_served(path):
    assert find_serving_headers(path.replace("H", "a" * 64)) is None
