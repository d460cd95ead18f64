"""Builds files from patches, in place of downloading them.

A patch is fetched when the first file that it may build is needed, with one attempt, and is never stored. Whatever
goes wrong with it is no error: the file is then downloaded whole.
"""

import threading
from collections.abc import Callable, Iterable
from functools import cached_property

from packs.phone.errors import Unavailable
from packs.phone.files import Files
from packs.phone.state import State
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.head import ListRef
from packs.wire.offers import Offer, Pin
from packs.wire.pack import ANY_PLATFORM
from packs.wire.patch import Patch, read_envelopes, read_patch
from packs.wire.patch_refs import ListPatchRef, PackPatchRef, PatchRef, choose_list_patch
from packs.wire.paths import envelope_path, hash_in_path, list_path, patch_path

# Makes one attempt to download the file at a path, of at most so many bytes.
FetchOnce = Callable[[str, int], bytes]


class _LazyPatch:
    """A patch that is downloaded at its first use. Threads take turns to use it."""

    def __init__(self, ref: PatchRef, fetch_once: FetchOnce) -> None:
        self._ref = ref
        self._fetch_once = fetch_once
        self._mutex = threading.Lock()
        self._patch: Patch | None = None
        # The envelopes that the patch carries, by path. Only a list's patch has any, once it has arrived.
        self.envelopes: dict[str, bytes] = {}

    def build(self, result: str, read_base: Callable[[str], bytes | None]) -> bytes | None:
        with self._mutex:
            if self._patch is None:
                self._patch = self._download()
            try:
                return self._patch.build(result, read_base)
            except WireError:
                return None

    def has_delta_for(self, result: str | None) -> bool:
        return self._patch is not None and result in self._patch.results

    def _download(self) -> Patch:
        """Return the patch, or an empty one if it is missing or bad."""
        try:
            data = self._fetch_once(patch_path(self._ref.hash), self._ref.size)
            if sha256(data) == self._ref.hash:
                deltas = read_patch(data)
                if isinstance(self._ref, ListPatchRef):
                    self.envelopes = {envelope_path(sha256(file)): file for file in read_envelopes(data)}
                return Patch(deltas)
        except (Unavailable, WireError):
            pass
        return Patch([])


class Patches:
    """The patches that one check may use, by the path of the file that each may build."""

    def __init__(self, files: Files, fetch_once: FetchOnce) -> None:
        self._files = files
        self._fetch_once = fetch_once
        self._patch_by_ref: dict[PatchRef, _LazyPatch] = {}
        self._ref_by_path: dict[str, PatchRef] = {}
        # The store keeps no content list and no kill list. These are written again from the state, by path.
        self._old_lists: dict[str, bytes] = {}

    def expect(self, ref: PatchRef | None, paths: Iterable[str]) -> None:
        """Say that these files should be tried from this patch first. With no patch, do nothing."""
        if ref is None:
            return
        for path in paths:
            self._ref_by_path[path] = ref

    def release(self, refs: Iterable[PatchRef]) -> None:
        """Free the memory of patches whose files are all stored."""
        for ref in refs:
            self._patch_by_ref.pop(ref, None)

    def expect_list(self, new: ListRef, old: bytes, last_named: ListRef | None) -> PatchRef | None:
        """Choose and expect the patch from the phone's list, `old`, to a new one. Return it, or None.

        `last_named` is the list in the head that the phone had before. It gives the version of `old`, unless an
        earlier check stopped before it had that list.
        """
        old_hash = sha256(old)
        version = None
        if last_named is not None and last_named.hash == old_hash:
            version = last_named.version
        ref = choose_list_patch(new.patches, version)
        self._old_lists[list_path(old_hash)] = old
        self.expect(ref, [list_path(new.hash)])
        return ref

    def find_envelope(self, path: str) -> bytes | None:
        """Return the envelope at `path`, if the list's patch carries it. Its hash is checked."""
        for patch in self._patch_by_ref.copy().values():
            if path in patch.envelopes:
                return patch.envelopes[path]
        return None

    def has_delta_for(self, path: str) -> bool:
        """Return whether a patch that has already arrived claims to build the file at `path`."""
        return any(patch.has_delta_for(hash_in_path(path)) for patch in self._patch_by_ref.copy().values())

    def build(self, path: str, size: int) -> bytes | None:
        """Return the file at `path` with its size and hash checked, or None if no patch gives it."""
        ref = self._ref_by_path.get(path)
        result = hash_in_path(path)
        if ref is None or result is None:
            return None

        def read_base(base: str) -> bytes | None:
            # A base is the same kind of file as its result.
            base_path = path.replace(result, base)
            return self._old_lists.get(base_path) or self._files.read(base_path)

        patch = self._patch_by_ref.setdefault(ref, _LazyPatch(ref, self._fetch_once))
        data = patch.build(result, read_base)
        if data is None or len(data) != size or sha256(data) != result:
            return None
        return data


class PackPatchChooser:
    """Chooses among the patches that offers name, by the packs that a state has registered."""

    def __init__(self, state: State, platform: str) -> None:
        self._state = state
        self._platform = platform

    def choose(self, offer: Offer) -> dict[str, PackPatchRef]:
        """Return, by pack hash, the cheapest usable patch to the offered pack and to each pin that has one."""
        chosen = {}
        for listed in offer.with_pins:
            usable = self._find_usable(listed)
            if usable:
                chosen[listed.pack] = min(usable, key=lambda ref: ref.bytes)
        return chosen

    def _find_usable(self, listed: Offer | Pin) -> list[PackPatchRef]:
        platform = ANY_PLATFORM
        if self._platform in listed.bytes:
            platform = self._platform
        return [ref for ref in listed.patches if ref.platform == platform and ref.base in self._bases]

    @cached_property
    def _bases(self) -> set[str]:
        """Return the stored packs that are not killed. The registry deletes the patches of a killed one."""
        return self._state.stored_packs() - self._state.trust.kills.packs
