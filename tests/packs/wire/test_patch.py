import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs.wire.errors import Malformed, Mismatch
from packs.wire.fields import Fields, sha256
from packs.wire.head import ListRef
from packs.wire.matching import find_pieces
from packs.wire.pack import AssetFile, Pack
from packs.wire.patch import MAX_DELTAS, MAX_PATCH_BYTES, Copy, Delta, Patch, read_patch, write_patch
from packs.wire.patch_making import ListChange, make_list_patches, make_pack_patch
from packs.wire.patch_refs import ListPatchRef, choose_list_patch
from tests.packs.phone.publisher import noise

A, B = "a" * 64, "b" * 64
PARTS = st.lists(
    st.sampled_from([noise(40), noise(17, "b"), bytes(33), b"text ", b'"\\', b"\xff"]), max_size=12
)


def delta_of(old, new):
    return Delta(base=sha256(old), result=sha256(new), pieces=find_pieces(old, new))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(PARTS.map(b"".join), PARTS.map(b"".join))
def test_any_file_is_built_from_any_other(old, new):
    patch = Patch(read_patch(write_patch([delta_of(old, new)])))
    assert patch.build(sha256(new), {sha256(old): old}.get) == new


def test_one_change_is_one_new_piece():
    assert find_pieces(b"a" * 50 + b"1" + b"z" * 50, b"a" * 50 + b"23" + b"z" * 50) == (
        Copy(0, 50),
        b"23",
        Copy(51, 50),
    )


def test_moved_parts_are_found_after_a_long_new_part():
    old = noise(100_000)
    pieces = find_pieces(old, noise(200_001, "new") + old[50_003:] + old[:50_003])
    assert pieces[1:] == (Copy(50_003, 49_997), Copy(0, 50_003))


def test_scattered_changes_in_a_repeating_file_cost_little():
    old = b'{"x":1000,"y":2000},' * 5_000
    new = bytearray(old)
    for position in random.Random(1).sample(range(len(old)), 20):
        new[position] = ord("7")
    assert len(write_patch([delta_of(old, bytes(new))])) < 800


@pytest.mark.parametrize(
    "piece",
    [
        [-1, 1],
        [0, -1],
        [0],
        [0, 1, 2],
        [0, True],
        [0, 1.5],
        [0, 2**25 + 1],
        "é",
        "\n",
        {"base64": "QQ"},
        {},
        7,
    ],
)
def test_a_malformed_piece_is_refused(piece):
    with pytest.raises(Malformed):
        read_patch(
            json.dumps({"format": 1, "deltas": [{"base": A, "result": B, "pieces": [piece]}]}).encode()
        )


def test_too_many_deltas_and_too_large_a_result_are_refused():
    with pytest.raises(Malformed):
        read_patch(write_patch([Delta(base=A, result=B, pieces=())] * (MAX_DELTAS + 1)))
    with pytest.raises(Malformed):
        read_patch(write_patch([Delta(base=A, result=B, pieces=(Copy(0, 2**25), b"x"))]))


def test_a_long_chain_of_large_results_is_refused_before_any_is_built():
    patch = Patch([Delta(base=B, result=B, pieces=(Copy(0, 2**25),))] * 100)
    with pytest.raises(Mismatch, match="too much work"):
        patch.build(B, lambda base: None)
    assert patch.build(B, lambda base: b"") is None


def test_empty_pieces_count_as_work():
    patch = Patch([Delta(base=B, result=B, pieces=(b"",) * 10_000)] * 1_000)
    with pytest.raises(Mismatch, match="too much work"):
        patch.build(B, lambda base: None)


def test_each_list_patch_reaches_further_back_and_the_shortest_that_serves_is_chosen():
    changes = []
    for version in range(99, 0, -1):
        pieces = (Copy(0, 200_000), b"x" * 1000)
        delta = Delta(base=f"{version:064}", result=f"{version + 1:064}", pieces=pieces)
        changes.append(ListChange(since=version, deltas=(delta,)))
    refs = list(make_list_patches(changes, {}.get))

    assert [ref.since for ref in refs] == [99, 98, 85, 9]
    chosen = [choose_list_patch(refs, version) for version in (99, 97, 9, None, 8)]
    assert chosen == [refs[0], refs[2], refs[3], refs[3], None]


def test_malformed_names_are_ignored():
    sound = {"hash": A, "size": 5, "since": 1}

    def read(patches):
        return ListRef.from_json(Fields({"hash": B, "size": 1, "version": 2, "patches": patches}, "")).patches

    assert read([sound]) == (ListPatchRef(**sound),)
    for patches in (7, [7], [sound, {}], [sound | {"size": MAX_PATCH_BYTES + 1}]):
        assert read(patches) == ()


def test_a_wholly_new_asset_gets_no_delta():
    files = {sha256(data): data for data in (noise(9_000, "old"), noise(9_000, "new"))}
    old, new = (
        Pack(
            item="map/a",
            api=1,
            document={},
            assets={"hit": {"*": AssetFile(hash=hash, size=9_000, type="x")}},
        ).to_bytes()
        for hash in files
    )
    assert make_pack_patch(old, new, "*", files.get) is None
