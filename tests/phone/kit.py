"""Writes the signed half of the conformance kit: `python -m tests.phone.kit`. Its cases are plain data."""

import base64
import copy
import json
from dataclasses import replace
from pathlib import Path

from packs.wire.dsse import Signed
from packs.wire.envelope import ENVELOPE_TYPE
from packs.wire.head import HEAD_TYPE
from packs.wire.paths import hash_in, pack_path
from tests.phone.publisher import Publisher, key

KIT = Path(__file__).parents[2] / "conformance"
HEAD = "h/live.json"


class Kit:
    def __init__(self):
        self.files, self.packs = {}, {}
        self.publisher = Publisher(name="conformance", root_keys=3, threshold=2)

    def pack(self, name, item, **contents):
        self.packs[name] = self.publisher.pack(item, text=name, **contents)
        return self.packs[name]

    def offer(self, name, item, *, offer=None, **contents):
        return self.publisher.offer(self.pack(name, item, **contents), **offer or {})

    def save(self, folder, publisher=None, head="live"):
        """A folder gets the head and the later roots. All that the head leads to goes in `common`."""
        files = (publisher or self.publisher).files
        for path, data in files.items():
            if path == f"h/{head}.json" or (path[0] == "r" and path != "r/1.json"):
                self.files[f"cdn/{folder}/{path}"] = data
        by_hash = {hash_in(path): path for path in files if hash_in(path)}
        texts = [Signed.from_bytes(files[f"h/{head}.json"]).payload]
        for text in texts:
            for hash in [hash for hash in by_hash if hash.encode() in text]:
                path = by_hash.pop(hash)
                self.files[f"cdn/common/{path}"] = files[path]
                texts.append(files[path])

    def branch(self):
        """A copy of the publisher that is one head further on."""
        branch = copy.copy(self.publisher)
        for name in ("files", "keys", "killed"):
            setattr(branch, name, copy.copy(getattr(branch, name)))
        branch.entries = {channel: dict(entries) for channel, entries in branch.entries.items()}
        branch.publish()
        return branch


def sign_again(publisher, payload_type=HEAD_TYPE, **changes):
    payload = json.loads(Signed.from_bytes(publisher.files[HEAD]).payload) | changes
    signed = Signed(payload_type, json.dumps(payload).encode())
    publisher.files[HEAD] = signed.signed_by(publisher.keys["head"][0]).to_bytes()


def write_unusually(publisher):
    """Unknown fields, the URL-safe alphabet with no padding, and no keyid."""
    sign_again(publisher, unknown=["???>>>???", 1.5])
    signed = Signed.from_bytes(publisher.files[HEAD])
    payload, sig = (
        base64.urlsafe_b64encode(data).decode().rstrip("=")
        for data in (signed.payload, signed.signatures[0].value)
    )
    file = {"signatures": [{"sig": sig}], "payloadType": HEAD_TYPE, "payload": payload, "unknown": None}
    publisher.files[HEAD] = json.dumps(file, indent=1).encode()


def sign_root_twice(publisher):
    publisher.rotate(signers=publisher.keys["root"][:1])
    signed = Signed.from_bytes(publisher.files["r/2.json"])
    again = replace(signed.signatures[0], keyid=publisher.keys["root"][1].public_key)
    publisher.files["r/2.json"] = replace(signed, signatures=(*signed.signatures, again)).to_bytes()


def rotate_twice(publisher, retired_key_signs=False):
    retired = key("head 2")
    publisher.rotate(head=[retired], root=[key("root 2")], threshold=1)
    publisher.rotate(head=[key("head 3")], root=[key("root 3a"), key("root 3b")], threshold=2)
    if retired_key_signs:
        publisher.publish(signer=retired, root=2)


def variations(packs):
    """Each changes one thing in `widened`, whose newest map is arena-2."""
    arena, new_roots = packs["arena-2"], [key("new a"), key("new b")]

    def seal(**how):
        return lambda p: p.amend(arena, envelope=p.seal(arena, 2, **{k: v(p) for k, v in how.items()}))

    def revoke(p):
        p.rotate(live=[key("live 2")])
        p.amend(arena, envelope=p.seal(arena, 2))

    return {
        "unusual-head": write_unusually,
        "strangers-head": lambda p: p.publish(signer=key("stranger")),
        "other-channels-head": lambda p: p.publish(channel="test"),
        "wrong-type": lambda p: sign_again(p, ENVELOPE_TYPE),
        "unknown-format": lambda p: sign_again(p, format=2),
        "test-envelope": seal(channel=lambda p: "test"),
        "test-key": seal(signer=lambda p: p.keys["test"][0]),
        "other-packs-envelope": lambda p: p.amend(arena, envelope=p.offer_of(packs["arena-1"]).envelope),
        "extra-pin": lambda p: p.amend(arena, pins=(p.pin(packs["bow"]),)),
        "fast-forward": lambda p: (p.killed.add(arena), p.publish(seq=2**53 - 1)),
        "rotated": lambda p: p.rotate(head=[key("head 2")]),
        "rotated-twice": rotate_twice,
        "retired-key": lambda p: rotate_twice(p, retired_key_signs=True),
        "revoked": revoke,
        "root-without-old-keys": lambda p: p.rotate(root=new_roots, signers=new_roots),
        "root-without-new-keys": lambda p: p.rotate(signers=p.keys["root"], root=new_roots),
        "root-below-threshold": lambda p: p.rotate(threshold=1, signers=p.keys["root"][:1]),
        "root-signed-twice": sign_root_twice,
        "root-number-skipped": lambda p: p.rotate(number=3),
    }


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
    publisher.amend(arena, share=None)
    kit.save("widened")
    kit.files[f"cdn/changed-pack/{pack_path(arena)}"] = publisher.files[pack_path(arena)].replace(
        b"-2", b"-9"
    )
    for folder, vary in variations(kit.packs).items():
        branch = kit.branch()
        vary(branch)
        kit.save(folder, branch)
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
    kit.save("test", head="test")
    kit.files["cdn/common/r/1.json"] = publisher.files["r/1.json"]
    for name, channel, floor in (("live", "live", 0), ("test", "test", 0), ("later-build", "live", 3)):
        config = publisher.config("http://127.0.0.1:8000", channel, floor=(1, floor))
        kit.files[f"configs/{name}.json"] = config.to_bytes()
    kit.files["packs.json"] = json.dumps(kit.packs, indent=2).encode() + b"\n"
    return kit.files


if __name__ == "__main__":
    for path, data in build().items():
        (KIT / path).parent.mkdir(parents=True, exist_ok=True)
        (KIT / path).write_bytes(data)
