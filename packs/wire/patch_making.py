"""Makes the patches of packs and of lists, and decides when one is worth having. The caller supplies the files."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from packs.wire.fields import sha256
from packs.wire.lists import read_page_hashes
from packs.wire.matching import find_pieces
from packs.wire.pack import AssetFile, Pack
from packs.wire.patch import MAX_DELTAS, MAX_PATCH_BYTES, MAX_RESULT_BYTES, Delta, write_patch
from packs.wire.patch_envelopes import EnvelopeChange, choose_envelopes
from packs.wire.patch_refs import ListPatchRef, PackPatchRef

# Returns the file that has a hash, or None.
ReadFile = Callable[[str], bytes | None]

# A delta must be at most this share of the whole file, as each travels.
_MAX_SHARE_OF_WHOLE = 0.75
# Naming a pack's patch costs every phone some bytes of the list, so the patch must save more than this.
_MIN_PACK_SAVING_BYTES = 1024
# Beside the patch from the last version, a head names the longest patch whose deltas fit each of these sizes.
_LIST_PATCH_SIZES = (3_000, 18_000, 108_000)


@dataclass(frozen=True, slots=True, kw_only=True)
class ListChange:
    """The deltas that lead from version `since` of a list to the next version."""

    since: int
    deltas: tuple[Delta, ...]
    envelopes: EnvelopeChange = field(default_factory=EnvelopeChange)


def make_pack_patch(
    base: bytes, result: bytes, platform: str, read_asset: ReadFile
) -> tuple[PackPatchRef, bytes] | None:
    """Return the patch between two pack files and their assets on a platform, or None if it would save little.

    Each changed asset is built from the base's asset of the same name.
    """
    old_assets = Pack.from_bytes(base).files_on(platform) or {}
    new_assets = Pack.from_bytes(result).files_on(platform) or {}
    old_hashes = {file.hash for file in old_assets.values()}
    name_by_new_hash = {}
    size_by_new_hash = {sha256(result): len(result)}
    for name, file in new_assets.items():
        if file.hash not in old_hashes:
            size_by_new_hash[file.hash] = file.size
            if name in old_assets:
                name_by_new_hash[file.hash] = name

    candidates = [_make_delta(base, result, _compressed_size(result))]
    for name in name_by_new_hash.values():
        candidates.append(_make_asset_delta(old_assets[name], new_assets[name], read_asset))
    packs = (sha256(base), sha256(result))
    deltas = _take_while_they_fit(candidates, packs)
    data = write_patch(deltas, packs=packs)

    built_bytes = sum(delta.size for delta in deltas)
    if built_bytes - len(data) < _MIN_PACK_SAVING_BYTES:
        return None
    download_bytes = sum(size_by_new_hash.values()) - built_bytes + len(data)
    ref = PackPatchRef(
        hash=sha256(data), size=len(data), base=sha256(base), platform=platform, bytes=download_bytes
    )
    return ref, data


def make_kill_list_deltas(old: bytes, new: bytes) -> tuple[Delta, ...]:
    """Return the delta between two kill lists, or none if the whole list is about as small."""
    delta = _make_delta(old, new, _compressed_size(new))
    if delta is None:
        return ()
    return (delta,)


def make_content_list_deltas(old: bytes, new: bytes, read_page: ReadFile) -> tuple[Delta, ...]:
    """Return the deltas between two content lists, and between their changed pages.

    The list's own delta is always there: it saves a round trip even where it saves no bytes.
    """
    deltas = [Delta(base=sha256(old), result=sha256(new), pieces=find_pieces(old, new))]
    old_hashes = read_page_hashes(old)
    new_hashes = read_page_hashes(new)
    kept = set(old_hashes).intersection(new_hashes)
    # An item keeps its page, so the pages that went and those that came pair up in order.
    gone = [page_hash for page_hash in old_hashes if page_hash not in kept]
    come = [page_hash for page_hash in new_hashes if page_hash not in kept]
    for old_hash, new_hash in zip(gone, come, strict=False):
        old_page = read_page(old_hash)
        new_page = read_page(new_hash)
        if old_page is not None and new_page is not None:
            deltas.append(Delta(base=old_hash, result=new_hash, pieces=find_pieces(old_page, new_page)))
    return tuple(deltas)


def make_list_patches(
    newest_first: Iterable[ListChange], read_envelope: ReadFile
) -> dict[ListPatchRef, bytes]:
    """Return a few patches to the newest list, each of which reaches further back than the one before it.

    So a phone fetches one patch, of not much more than it needs. Changes are read only as far as they are needed.
    """
    longest_by_limit: dict[int, list[ListChange]] = {}
    changes: list[ListChange] = []
    deltas: list[Delta] = []
    for index, change in enumerate(newest_first):
        deltas = [*change.deltas, *deltas]
        data = write_patch(deltas)
        limits = [limit for limit in _LIST_PATCH_SIZES if len(data) <= limit]
        if index == 0 and len(data) <= MAX_PATCH_BYTES:
            limits.insert(0, 0)
        if not limits or not change.deltas or len(deltas) > MAX_DELTAS:
            break
        if len(data) > max(_LIST_PATCH_SIZES[0], _size_of_last_results(deltas)):
            break
        changes = [*changes, change]
        longest_by_limit[limits[0]] = changes

    patches = {}
    for changes in longest_by_limit.values():
        data = _write_list_patch(changes, read_envelope)
        patches[ListPatchRef(hash=sha256(data), size=len(data), since=changes[-1].since)] = data
    return patches


def _write_list_patch(newest_first: Sequence[ListChange], read_envelope: ReadFile) -> bytes:
    """Return the patch over these changes. It carries their envelopes, unless they would make it too large."""
    deltas: list[Delta] = []
    for change in reversed(newest_first):
        deltas.extend(change.deltas)
    envelopes = []
    for envelope_hash in choose_envelopes(change.envelopes for change in newest_first):
        envelope = read_envelope(envelope_hash)
        if envelope is not None:
            envelopes.append(envelope)
    data = write_patch(deltas, envelopes=envelopes)
    if len(data) > MAX_PATCH_BYTES:
        return write_patch(deltas)
    return data


def _size_of_last_results(deltas: Sequence[Delta]) -> int:
    """Return the size of the files that a phone would download in place of these deltas."""
    bases = {delta.base for delta in deltas}
    return sum(delta.size for delta in deltas if delta.result not in bases)


def _make_asset_delta(old: AssetFile, new: AssetFile, read_asset: ReadFile) -> Delta | None:
    old_data = read_asset(old.hash)
    new_data = read_asset(new.hash)
    if old_data is None or new_data is None:
        return None
    # An asset travels as it is, uncompressed.
    return _make_delta(old_data, new_data, len(new_data))


def _make_delta(old: bytes, new: bytes, whole_bytes: int) -> Delta | None:
    """Return the delta between two files, or None unless it is clearly smaller than `whole_bytes`."""
    if max(len(old), len(new)) > MAX_RESULT_BYTES:
        return None
    delta = Delta(base=sha256(old), result=sha256(new), pieces=find_pieces(old, new))
    data = write_patch([delta])
    if len(data) >= len(new) or _compressed_size(data) > _MAX_SHARE_OF_WHOLE * whole_bytes:
        return None
    return delta


def _take_while_they_fit(candidates: Iterable[Delta | None], packs: Sequence[str]) -> list[Delta]:
    """Return as many of the deltas as one patch may hold."""
    deltas: list[Delta] = []
    room = MAX_PATCH_BYTES - len(write_patch([], packs=packs))
    for delta in candidates:
        if delta is None or len(deltas) == MAX_DELTAS:
            continue
        size = len(write_patch([delta]))
        if size <= room:
            room -= size
            deltas.append(delta)
    return deltas


def _compressed_size(data: bytes) -> int:
    """Return about how many bytes a JSON file takes over HTTP."""
    return len(zlib.compress(data))
