"""A registry in miniature: it holds the CDN's files in memory, and really signs them."""

import hashlib
import itertools
from dataclasses import replace

from packs.wire.config import Config
from packs.wire.envelope import Approval, Envelope, signing_role
from packs.wire.fields import sha256
from packs.wire.head import LIFETIME_SECONDS, Head, ListRef
from packs.wire.keys import PrivateKey
from packs.wire.lists import PAGE_ITEMS, PageRef, write_content_list, write_kill_list, write_page
from packs.wire.offers import Entry, Offer, Pin
from packs.wire.pack import AssetFile, Pack
from packs.wire.paths import asset_path, envelope_path, head_path, list_path, pack_path, root_path
from packs.wire.root import ROLES, Root
from tests.packs.phone.patcher import Patcher

NOW = 1_800_000_000


def key(name):
    return PrivateKey(hashlib.sha256(name.encode()).digest())


def noise(size, seed=""):
    """Bytes that do not compress."""
    return hashlib.shake_128(seed.encode()).digest(size)


class Publisher:
    def __init__(self, *, name="", now=NOW, root_keys=1, threshold=1, patches=False):
        self.files = {}
        # With `patches`, every head and offer names the patches that the registry's patch job would make.
        self.patcher = Patcher(self.files) if patches else None
        self.now = now
        self.seq = 0
        # By channel, then item.
        self.entries = {"live": {}, "test": {}, "internal": {}}
        self.killed = set()
        self.formulas = True
        self._name, self.serial = name, itertools.count(1)
        self.keys = {role: [self.new_key()] for role in ROLES}
        self.keys["root"] += [self.new_key() for _ in range(root_keys - 1)]
        self.root = self._root(1, threshold)
        self.files[root_path(1)] = self.root.sign(*self.keys["root"])
        self.publish()

    def new_key(self):
        return key(f"{self._name}{next(self.serial)}")

    def config(self, cdn, channel="live", *, root=1, floor=(1, 0), reports=None):
        return Config(
            cdn=cdn,
            channel=channel,
            head=channel,
            root=self.files[root_path(root)],
            floor=floor,
            reports=reports,
        )

    def put(self, path_of, data):
        self.files[path_of(sha256(data))] = data
        return sha256(data)

    def pack(self, item, *, api=1, deps=(), assets=None, text=""):
        """Upload a pack. `assets` maps a name to bytes, or to bytes by platform."""
        files = {
            name: {
                platform: AssetFile(hash=self.put(asset_path, data), size=len(data), type="audio/ogg")
                for platform, data in (given if isinstance(given, dict) else {"*": given}).items()
            }
            for name, given in (assets or {}).items()
        }
        document = {"serial": next(self.serial), "text": text}
        pinned = {self.read(dep).item: dep for dep in deps}
        return self.put(
            pack_path, Pack(item=item, api=api, deps=pinned, assets=files, document=document).to_bytes()
        )

    def read(self, pack):
        return Pack.from_bytes(self.files[pack_path(pack)])

    def pin(self, pack):
        size, value = len(self.files[pack_path(pack)]), self.read(pack)
        return Pin(item=value.item, pack=pack, size=size, bytes=value.bytes_by_platform(size))

    def closure(self, pack):
        return {deeper for dep in self.read(pack).deps.values() for deeper in (dep, *self.closure(dep))}

    def seal(self, pack, revision, channel="live", signer=None, **changes):
        approval = Approval(release=str(next(self.serial)), approvers=("1",), at=self.now)
        value = self.read(pack)
        envelope = Envelope(
            item=value.item,
            revision=revision,
            pack=pack,
            channel=channel,
            report=sha256(b"report"),
            api=value.api,
            formats=tuple(sorted({file.type for file in value.asset_files().values()})),
            author=key("author").public_key,
            approval=approval if channel == "live" else None,
        )
        return self.put(
            envelope_path, replace(envelope, **changes).sign(signer or self.keys[signing_role(channel)][0])
        )

    def offer(self, pack, *, channel="live", required=True, share=None, salt="salt", **changes):
        """Put a pack at the front of its item's offers, unpublished."""
        own = self.pin(pack)
        entry = self.entries[channel].get(own.item, Entry(item=own.item, required=required, offers=()))
        revision = 1 + max((offer.revision for offer in entry.offers), default=0)
        offer = Offer(
            pack=pack,
            size=own.size,
            envelope=self.seal(pack, revision, channel),
            revision=revision,
            needs={"api": self.read(pack).api},
            bytes=own.bytes,
            pins=tuple(map(self.pin, sorted(self.closure(pack)))),
            share=share,
            salt=salt if share is not None else "",
        )
        if self.patcher:
            offer = self.patcher.patch_offer(offer, entry.offers)
        self.entries[channel][own.item] = replace(entry, offers=(replace(offer, **changes), *entry.offers))
        return pack

    def release(self, item, *, api=1, deps=(), assets=None, text="", **offer):
        """Upload, offer and publish. The result is the pack's hash."""
        pack = self.offer(self.pack(item, api=api, deps=deps, assets=assets, text=text), **offer)
        self.publish()
        return pack

    def offer_of(self, pack, channel="live"):
        return next(
            offer for offer in self.entries[channel][self.read(pack).item].offers if offer.pack == pack
        )

    def amend(self, target, channel="live", /, **changes):
        item = self.read(target).item
        entry = self.entries[channel][item]
        offers = tuple(replace(offer, **changes) if offer.pack == target else offer for offer in entry.offers)
        self.entries[channel][item] = replace(entry, offers=offers)
        self.publish()

    def put_first(self, pack):
        """Move a live offer to the front, where the registry keeps a limited one."""
        item = self.read(pack).item
        entry = self.entries["live"][item]
        offers = sorted(entry.offers, key=lambda offer: offer.pack != pack)
        self.entries["live"][item] = replace(entry, offers=tuple(offers))
        self.publish()

    def pull(self, pack):
        for entries in self.entries.values():
            for item, entry in entries.items():
                entries[item] = replace(entry, offers=tuple(o for o in entry.offers if pack not in o.closure))
        self.publish()

    def kill(self, pack):
        """The offers stay listed, so that only the kill list can stop a phone."""
        self.killed.add(pack)
        self.publish()

    def rotate(self, *, threshold=None, signers=None, number=None, **keys):
        """Publish the next root with these roles' keys replaced, signed by the old root keys and the new."""
        old, path = self.keys["root"], root_path(self.root.number + 1)
        self.keys |= keys
        self.root = self._root(number or self.root.number + 1, threshold or self.root.threshold)
        self.files[path] = self.root.sign(*(old + self.keys["root"] if signers is None else signers))
        self.publish()

    def publish(self, channels=("live", "test"), *, signer=None, **changes):
        self.seq += 1
        kills = write_kill_list(self.killed)
        self.put(list_path, kills)
        for channel in channels:
            head = Head(
                channel=channel,
                root=self.root.number,
                seq=self.seq,
                issued=self.now,
                expires=self.now + LIFETIME_SECONDS,
                content=ListRef.of(self._list(channel), self.seq),
                kills=ListRef.of(kills, len(self.killed)),
                formulas=self.formulas,
            )
            if self.patcher:
                head = self.patcher.patch_head(head)
            self.files[head_path(channel)] = replace(head, **changes).sign(signer or self.keys["head"][0])

    def _list(self, channel):
        merged = dict(self.entries["live"])
        if channel != "live":
            for item, entry in self.entries[channel].items():
                merged[item] = replace(
                    entry, offers=entry.offers + (merged[item].offers if item in merged else ())
                )
        entries = list(merged.values())
        pages = [
            write_page(entries[start : start + PAGE_ITEMS]) for start in range(0, len(entries), PAGE_ITEMS)
        ]
        content = write_content_list(map(PageRef.of, pages))
        for data in (*pages, content):
            self.put(list_path, data)
        return content

    def _root(self, number, threshold):
        keys = {role: tuple(key.public_key for key in keys) for role, keys in self.keys.items()}
        return Root(number=number, threshold=threshold, keys=keys)
