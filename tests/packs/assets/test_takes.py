import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packs.assets.decoding import identify
from packs.assets.takes import MEDIA_TYPE, Take, is_take, read_take, write_take
from packs.base.findings import Refusal

TAKE = Take(("hips", "head"), ((0, 0, 1, -2), (-32768, 32767, 3, 4)))
DATA = write_take(TAKE)


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        read_take(data)
    (finding,) = caught.value.findings
    assert finding.rule == "broken-take"
    return finding.found


def test_the_bytes_are_as_the_format_says():
    rows = struct.pack("<8h", 0, 0, 1, -2, -32768, 32767, 3, 4)
    assert sealed(b"PHTK\x01\x02\x02\x00\x04hips\x04head" + rows) == DATA
    assert read_take(DATA) == TAKE


def test_a_take_is_recognised_as_an_asset():
    assert identify(DATA) == ("take", MEDIA_TYPE)
    assert not is_take(b"HIERARCHY")


def test_a_take_cut_anywhere_or_with_more_after_it_is_refused():
    for data in (*(DATA[:length] for length in range(len(DATA))), DATA + b"\0"):
        refusal_of(data)


@given(st.integers(0, len(DATA) - 1), st.integers(1, 255))
def test_any_changed_byte_is_refused(index, change):
    refusal_of(DATA[:index] + bytes([DATA[index] ^ change]) + DATA[index + 1 :])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"PHTK\x02\x01\x01\x00\x01a" + bytes(6), "version 2"),
        (b"PHTK\x01\x01\x00\x00\x01a", "0 ticks"),
        (b"PHTK\x01\x01\xff\xff\x01a", "65535 ticks"),
        (b"PHTK\x01\x02\x01\x00\x01a\x01a" + bytes(8), "joint 2"),
        (b"PHTK\x01\x01\x01\x00\x01\xff" + bytes(6), "joint 1"),
    ],
)
def test_a_sealed_file_that_breaks_a_rule_names_it(body, cause):
    assert cause in refusal_of(sealed(body))
