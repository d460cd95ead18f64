"""Writes the signed half of the conformance kit: `python -m tests.packs.phone.kit`. Its cases are plain data."""

import base64
import copy
import itertools
import json
import shutil
from dataclasses import replace
from pathlib import Path

from packs.wire.fields import sha256
from packs.wire.paths import hash_in_path, pack_path
from tests.packs.phone import kit_faults, kit_limited, kit_patches
from tests.packs.phone.kit_offers import offers
from tests.packs.phone.publisher import Publisher

KIT = Path(__file__).parents[3] / "conformance"
ADDRESS = "http://127.0.0.1:8000"


class Kit:
    def __init__(self):
        self.files, self.packs = {}, {}
        self.publisher = Publisher(name="conformance", root_keys=3, threshold=2)

    def pack(self, name, item, **contents):
        self.packs[name] = self.publisher.pack(item, text=name, **contents)
        return self.packs[name]

    def offer(self, name, item, *, offer=None, **contents):
        return self.publisher.offer(self.pack(name, item, **contents), **offer or {})

    def save(self, folder, publisher=None, heads=("live",)):
        """A folder gets the heads, the later roots and what lacks its hash. The rest goes in `common`."""
        files = (publisher or self.publisher).files
        heads = [f"h/{head}.json" for head in heads]
        for path, data in files.items():
            if path in heads or (path[0] == "r" and path != "r/1.json"):
                self.files[f"cdn/{folder}/{path}"] = data
        by_hash = {hash_in_path(path): path for path in files if hash_in_path(path)}
        texts = [payload_of(files[head]) for head in heads]
        for text in texts:
            for hash in [hash for hash in by_hash if hash.encode() in text]:
                path = by_hash.pop(hash)
                place = "common" if sha256(files[path]) == hash else folder
                self.files[f"cdn/{place}/{path}"] = files[path]
                texts.append(files[path])

    def branch(self):
        """A copy of the publisher that is one head further on."""
        branch = copy.copy(self.publisher)
        for name in ("files", "keys", "killed"):
            setattr(branch, name, copy.copy(getattr(branch, name)))
        # Each branch counts from the same number, so adding one changes no file of another.
        branch.serial = itertools.count(1000)
        branch.entries = {channel: dict(entries) for channel, entries in branch.entries.items()}
        branch.publish()
        return branch


def payload_of(data):
    return base64.urlsafe_b64decode(json.loads(data)["payload"] + "==")


def build():
    """The kit's generated files, by path."""
    kit = Kit()
    publisher = kit.publisher

    def publish(folder):
        publisher.publish()
        kit.save(folder)

    kit.offer("arena-1", "map/arena", assets={"music": b"music\r\n"})
    bow = kit.pack("bow", "film/bow", assets={"twang": {"android": b"ogg", "ios": b"caf"}})
    kit.offer("archer", "skin/archer", deps=[bow])
    kit.offer("rare", "skin/rare", offer={"required": False})
    kit.offer("glass", "skin/glass", assets={"art": {"ios": b"astc"}})
    publish("first")
    arena = kit.offer("arena-2", "map/arena", assets={"music": b"music\r\n"}, offer={"share": 1000})
    publish("rollout")
    held = kit.branch()
    held.amend(arena, on_hold=True)
    kit.save("held", held)
    held.amend(arena, on_hold=False)
    kit.save("resumed", held)
    publisher.amend(arena, share=None)
    kit.save("widened")
    kit.files[f"cdn/changed-pack/{pack_path(arena)}"] = publisher.files[pack_path(arena)].replace(
        b"-2", b"-9"
    )
    variations = kit_faults.heads() | kit_faults.roots() | kit_faults.lists(kit.packs)
    for folder, vary in (variations | kit_faults.envelopes(kit.packs) | offers(kit.packs)).items():
        branch = kit.branch()
        vary(branch)
        kit.save(folder, branch, ["test", "internal", "live"] if folder == "every-channel" else ["live"])
    publisher.pull(arena)
    kit.save("pulled")
    publisher.offer(arena)
    publish("approved-again")
    kit.offer("arena-3", "map/arena", api=2)
    kit.offer("arena-4", "map/arena", api=2, offer={"needs": {"api": 2, "gpu": "vulkan"}})
    publish("newer-api")
    publisher.killed, publisher.formulas = {bow, arena}, False
    publish("killed")
    publisher.killed, publisher.formulas = set(), True
    publish("kills-dropped")
    kit.offer("draft", "map/draft", offer={"channel": "test"})
    publisher.publish(seq=10**9)
    kit.save("test", heads=["test"])
    kit.files["cdn/common/r/1.json"] = publisher.files["r/1.json"]
    live = publisher.config(ADDRESS, reports=f"{ADDRESS}/reports")
    for name, changes in {
        "live": {},
        "test": {"channel": "test", "head": "test"},
        "internal": {"channel": "internal", "head": "internal"},
        "later-build": {"floor": (1, 3)},
        "rotated-build": {"root": kit.files["cdn/rotated/r/2.json"], "floor": (2, 0)},
        "other-registry": {"root": Publisher(name="other").files["r/1.json"]},
    }.items():
        kit.files[f"configs/{name}.json"] = replace(live, **changes).to_bytes()
    kit_patches.add_folders(kit)
    kit_limited.add_folders(kit)
    kit.files["packs.json"] = json.dumps(kit.packs, indent=2).encode() + b"\n"
    return kit.files


if __name__ == "__main__":
    files = build()
    for folder in ("cdn", "configs"):
        shutil.rmtree(KIT / folder)
    for path, data in files.items():
        (KIT / path).parent.mkdir(parents=True, exist_ok=True)
        (KIT / path).write_bytes(data)
