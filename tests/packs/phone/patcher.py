"""The patch job in miniature. It makes patches with the registry's own code, and puts them among a CDN's files."""

from collections import defaultdict
from dataclasses import replace

from packs.wire.patch_envelopes import find_envelope_change
from packs.wire.patch_making import (
    ListChange,
    make_content_list_deltas,
    make_kill_list_deltas,
    make_list_patches,
    make_pack_patch,
)
from packs.wire.paths import asset_path, envelope_path, list_path, pack_path, patch_path


class Patcher:
    def __init__(self, files):
        self.files = files
        # Both are by channel and kind of list.
        self._newest = {}
        self._changes = defaultdict(list)

    def patch_offer(self, offer, earlier_offers):
        """Return the offer with patches from the three offers before it, and from their pins."""
        bases = earlier_offers[:3]
        pins = []
        for pin in offer.pins:
            old_pins = {old.pack for base in bases for old in base.pins if old.item == pin.item}
            pins.append(self._patch_pack(pin, sorted(old_pins)))
        return self._patch_pack(replace(offer, pins=tuple(pins)), [base.pack for base in bases])

    def patch_head(self, head):
        content = self._patch_list(head.channel, "content", head.content)
        kills = self._patch_list(head.channel, "kills", head.kills)
        return replace(head, content=content, kills=kills)

    def _patch_pack(self, listed, bases):
        refs = []
        for base in bases:
            if base == listed.pack:
                continue
            for platform in listed.bytes:
                old, new = self.files[pack_path(base)], self.files[pack_path(listed.pack)]
                made = make_pack_patch(old, new, platform, lambda hash: self.files.get(asset_path(hash)))
                if made:
                    ref, data = made
                    self.files[patch_path(ref.hash)] = data
                    refs.append(ref)
        return replace(listed, patches=tuple(refs))

    def _patch_list(self, channel, kind, new):
        old = self._newest.get((channel, kind))
        if old and old.hash == new.hash:
            return old
        changes = self._changes[channel, kind]
        if old:
            changes.insert(0, self._make_change(kind, old, new))
        patches = make_list_patches(changes, lambda hash: self.files.get(envelope_path(hash)))
        for ref, data in patches.items():
            self.files[patch_path(ref.hash)] = data
        self._newest[channel, kind] = replace(new, patches=tuple(patches))
        return self._newest[channel, kind]

    def _make_change(self, kind, old, new):
        old_data, new_data = self._read_list(old.hash), self._read_list(new.hash)
        if kind == "kills":
            return ListChange(since=old.version, deltas=make_kill_list_deltas(old_data, new_data))
        return ListChange(
            since=old.version,
            deltas=make_content_list_deltas(old_data, new_data, self._read_list),
            envelopes=find_envelope_change(old_data, new_data, self._read_list),
        )

    def _read_list(self, list_hash):
        return self.files.get(list_path(list_hash))
