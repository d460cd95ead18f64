"""A short, seeded run of the comparison that `make fuzz ARGS=csharp_readers` runs at length."""

from collections import Counter, defaultdict
from itertools import cycle
from random import Random

import pytest

from tests.csharp.readers import MAX_DEPTH, compare, seeds
from tests.fuzz.oddities import with_an_odd_number, with_an_odd_value

NOT_JSON = [
    *rb"{ [1,] [,1] {1:2} {'a':1} [1]] 01 -01 +1 - 1. .5 1e 1e+ 0x1 NaN -Infinity True nul".split(),
    *rb'"a "\x41" "\u12" "\u12g4" "\ "\" {"a"} {"a":} {"a":1,} [1]//c /*c*/1'.split(),
    *[b"", b" ", b"1 2", b'"a\nb"', b'"\x00"', b"\x0c1", b"1\x00", b"\xc2\xa01", b"\xef\xbb\xbf{}"],
    # Bad UTF-8: cut short, too long for its character, a surrogate, and past the last character.
    *[b'"\xc3"', b'"\xc3\\u00a9"', b'"\xc0\x80"', b'"\xed\xa0\x80"', b'"\xf4\x90\x80\x80"', b'"\xff"'],
]
JSON = [
    *rb'0 -0 -0.0 1e999 9007199254740991 9007199254740992 -9223372036854775809 "\ud800" "\u0000"'.split(),
    *[b'"\x7f"', b'"\xef\xbf\xbf"', b'"\xef\xbb\xbf"', b'{"a":1,"A":2}', b'{"\xc3\xa9":1,"e\xcc\x81":2}'],
]
PIECES = [*NOT_JSON, *JSON, *(bytes([mark]) for mark in b'{}[]",:\\ \n\t-.eE0')]


def with_changed_bytes(data, random):
    start = random.randrange(len(data))
    end = start + random.choice([0, 0, 1, 1, 5, len(data)])
    piece = random.choice([b"", random.randbytes(1), random.choice(PIECES), data[start - 8 : end]])
    return data[:start] + piece + data[end:]


def test_both_refuse_what_is_not_json(driver):
    assert [data for data in NOT_JSON if compare(driver, data) is not None] == []


def test_both_read_the_edges_of_json_alike(driver):
    assert [data for data in JSON if compare(driver, data) is None] == []


def test_csharp_refuses_a_duplicate_key_however_it_is_spelled(driver):
    assert compare(driver, rb'{"a":1,"\u0061":1}') is None


@pytest.mark.parametrize(("opening", "closing"), [(b"[", b"]"), (b'{"a":', b"}")])
def test_deep_nesting_is_refused_without_overflowing_the_stack(driver, opening, closing):
    for depth, is_taken in ((MAX_DEPTH, True), (MAX_DEPTH + 1, False), (100_000, False)):
        assert (compare(driver, opening * depth + b"1" + closing * depth) is not None) == is_taken


def test_changed_files_are_read_alike(driver):
    random = Random(8259)
    grammar, *protocol_files = seeds()
    files_by_reader = defaultdict(list)
    for file in protocol_files:
        for reader in sorted(compare(driver, file)):
            files_by_reader[reader].append(file)
    # There are few heads and roots, so each reader gets its turn.
    turns = cycle(files_by_reader.values())
    taken_by = Counter()
    for _ in range(1000):
        compare(driver, with_changed_bytes(grammar, random))
        change = random.choice([with_changed_bytes, with_an_odd_number, with_an_odd_value, with_an_odd_value])
        changed = change(random.choice(next(turns)), random)
        taken_by.update(compare(driver, changed or b"") or ["none"])
    assert len(taken_by) == 9, "some reader took no file, so it was not compared"
