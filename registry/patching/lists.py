"""Makes the patches to a channel's published content list and kill list, from the lists of its earlier heads."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import pairwise

from packs.wire.head import ListRef
from packs.wire.patch_envelopes import find_envelope_change
from packs.wire.patch_making import (
    ListChange,
    make_content_list_deltas,
    make_kill_list_deltas,
    make_list_patches,
)
from packs.wire.paths import envelope_path, list_path, patch_path
from registry.jobs import Job, nudge
from registry.models import CdnFile, Channel, Head
from registry.publishing.files import upload
from registry.publishing.patch_names import LIST_KINDS, ListKind, are_patches_made
from registry.storage.interface import Storage

# A patch reaches back over at most this many versions, which are looked for among this many heads.
_MAX_VERSIONS = 64
_MAX_HEADS = 512


class _Collected(Exception):
    """The database no longer has an old list."""


def patch_lists(storage: Storage, channel: Channel) -> None:
    """Make the patches to the two lists of the channel's head, unless that is done, and wake the publisher."""
    assert channel.head
    for kind in LIST_KINDS:
        newest: ListRef = getattr(channel.head.payload, kind)
        if are_patches_made(channel, kind, newest):
            continue
        patches = make_list_patches(_find_changes(kind, _read_history(channel, kind)), _read_envelope)
        files = []
        for ref, data in patches.items():
            files.append(CdnFile(path=patch_path(ref.hash), size=ref.size, data=data))
        upload(storage, files)
        refs = [asdict(ref) for ref in patches]
        channel.patches[kind] = {"hash": newest.hash, "version": newest.version, "patches": refs}
        channel.save(update_fields=["patches"])
        if patches:
            nudge(Job.PUBLISH)


def _read_history(channel: Channel, kind: ListKind) -> list[ListRef]:
    """Return the versions of a list that the channel's heads have named, newest first."""
    heads = Head.objects.filter(channel=channel.name, id__lte=channel.head_id or 0).order_by("-id")
    history: list[ListRef] = []
    for head in heads[:_MAX_HEADS]:
        ref = getattr(head.payload, kind)
        if not history or ref.version < history[-1].version:
            history.append(ref)
        if len(history) > _MAX_VERSIONS:
            break
    return history


def _find_changes(kind: ListKind, newest_first: Sequence[ListRef]) -> Iterator[ListChange]:
    """Yield each version's change from the one before it, as far back as the lists are kept."""
    for new, old in pairwise(newest_first):
        try:
            change = _make_change(kind, old.version, old.hash, new.hash)
        except _Collected:
            return
        yield change


# Each new version's patches repeat the deltas of the versions before it.
@lru_cache(maxsize=4 * _MAX_VERSIONS)
def _make_change(kind: ListKind, since: int, old_hash: str, new_hash: str) -> ListChange:
    old = _read_list(old_hash)
    new = _read_list(new_hash)
    if old is None or new is None:
        raise _Collected
    if kind == "kills":
        return ListChange(since=since, deltas=make_kill_list_deltas(old, new))
    deltas = make_content_list_deltas(old, new, _read_list)
    return ListChange(since=since, deltas=deltas, envelopes=find_envelope_change(old, new, _read_list))


def _read_list(list_hash: str) -> bytes | None:
    return _read_recorded_file(list_path(list_hash))


def _read_envelope(envelope_hash: str) -> bytes | None:
    return _read_recorded_file(envelope_path(envelope_hash))


def _read_recorded_file(path: str) -> bytes | None:
    data = CdnFile.objects.filter(path=path).values_list("data", flat=True).first()
    if data is None:
        return None
    return bytes(data)
