"""Patches to start from, and what the Python phone builds from any bytes that claim to be one."""

from itertools import pairwise

from packs.wire.errors import Mismatch
from packs.wire.fields import sha256
from packs.wire.matching import find_pieces
from packs.wire.patch import MAX_RESULT_BYTES, Delta, Patch, read_envelopes, read_patch, write_patch

BASE = bytes(range(256)) * 2
_VERSIONS = [BASE, BASE[:99] + b'new "text"' + BASE[120:], BASE[300:] + b"\xff\x00\x80\n" + BASE[:99], b""]
RESULTS = [sha256(version) for version in _VERSIONS]


def seeds() -> list[bytes]:
    """Return patches of one, two and three chained deltas, with each kind of piece, and one with envelopes."""
    deltas = []
    patches = []
    for old, new in pairwise(_VERSIONS):
        deltas.append(Delta(base=sha256(old), result=sha256(new), pieces=find_pieces(old, new)))
        patches.append(write_patch(deltas))
    patches.append(write_patch(deltas, envelopes=[b'{"payload":"e30="}', b"~"]))
    return patches


def build_results(data: bytes) -> list[str]:
    """Return, for each of `RESULTS`, the hash of what is built, "none" or "refused". Raises WireError."""
    deltas = read_patch(data)
    envelopes = read_envelopes(data)
    rewritten = write_patch(deltas, envelopes=envelopes)
    assert (read_patch(rewritten), read_envelopes(rewritten)) == (deltas, envelopes)
    patch = Patch(deltas)
    outcomes = []
    for result in RESULTS:
        try:
            built = patch.build(result, {sha256(BASE): BASE}.get)
        except Mismatch:
            outcomes.append("refused")
            continue
        if built is None:
            outcomes.append("none")
        else:
            assert len(built) <= MAX_RESULT_BYTES
            outcomes.append(sha256(built))
    return outcomes
