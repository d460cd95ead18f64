"""The conformance kit's faulty and unusual files, which our writers would refuse to make.

Each variation changes a publisher whose newest map is arena-2, and becomes a folder of the kit.
"""

import base64
import json
from dataclasses import replace

from packs.wire.dsse import MAX_SIGNATURES, MAX_SIGNED_FILE_BYTES, Signature, Signed
from packs.wire.envelope import ENVELOPE_TYPE
from packs.wire.fields import sha256
from packs.wire.head import HEAD_TYPE
from packs.wire.lists import MAX_LIST_BYTES, PAGE_ITEMS
from packs.wire.paths import list_path
from tests.packs.phone.publisher import key

HEAD, ROOT_2 = "h/live.json", "r/2.json"
UNKNOWN = {"unknown": {"text": "???>>>??? 전화기", "values": [1.5, None]}}


def as_file(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def resigned(data, signers, payload_type=None, **changes):
    signed = Signed.from_bytes(data)
    payload = as_file(json.loads(signed.payload) | changes)
    return Signed(payload_type or signed.payload_type, payload).signed_by(*signers).to_bytes()


def forged(data, keys=None):
    """The signatures of these keys, or of all, keep their `keyid` and are a stranger's."""
    signed = Signed.from_bytes(data)
    ids, false = keys and [each.public_key for each in keys], key("stranger").sign(signed.message)
    signatures = (replace(s, value=false) if not ids or s.keyid in ids else s for s in signed.signatures)
    return replace(signed, signatures=tuple(signatures)).to_bytes()


def too_long(data):
    return data.ljust(MAX_SIGNED_FILE_BYTES + 1)


def reordered(data):
    """The same length and meaning, so that only the hash tells."""
    return as_file(dict(reversed(json.loads(data).items())))


def change(p, path, how):
    p.files[path] = how(p.files[path])


def sign_head(p, payload_type=HEAD_TYPE, **changes):
    p.files[HEAD] = resigned(p.files[HEAD], p.keys["head"], payload_type, **changes)


def head_of(p):
    return json.loads(Signed.from_bytes(p.files[HEAD]).payload)


def named(p, ref):
    return json.loads(p.files[list_path(ref["hash"])])


def ref_to(p, value):
    data = as_file(value)
    return {"hash": p.put(list_path, data), "size": len(data)}


def set_list(p, field, value, **changes):
    sign_head(p, **{field: head_of(p)[field] | ref_to(p, value) | changes})


def set_pages(p, *pages, **changes):
    refs = [ref_to(p, {"format": 1} | page) | changes for page in pages]
    set_list(p, "content", {"format": 1, "pages": refs})


def page_ref(p):
    return named(p, head_of(p)["content"])["pages"][0]


def items_of(p):
    return named(p, page_ref(p))["items"]


def heads():
    def unusual(p):
        sign_head(p, **UNKNOWN)
        signed = Signed.from_bytes(p.files[HEAD])
        payload, sig = (
            base64.urlsafe_b64encode(data).decode().rstrip("=")
            for data in (signed.payload, signed.signatures[0].value)
        )
        file = {"signatures": [{"sig": sig}], "payloadType": HEAD_TYPE, "payload": payload, "unknown": None}
        p.files[HEAD] = json.dumps(file, indent=1).encode()

    def with_signatures(p, count):
        """The good one is last, under a wrong `keyid`. The others are of no algorithm that a client knows."""
        signed = Signed.from_bytes(p.files[HEAD])
        others = [Signature(p.keys["head"][0].public_key, b"other")] * (count - 1)
        good = replace(signed.signatures[0], keyid="wrong")
        p.files[HEAD] = replace(signed, signatures=(*others, good)).to_bytes()

    def largest(p):
        with_signatures(p, MAX_SIGNATURES)
        change(p, HEAD, lambda data: data.ljust(MAX_SIGNED_FILE_BYTES))

    def by_other_roles(p):
        change(p, HEAD, lambda data: resigned(data, p.keys["root"] + p.keys["live"] + p.keys["test"]))

    return {
        "unusual-head": unusual,
        "largest-head": largest,
        "head-too-long": lambda p: change(p, HEAD, too_long),
        "head-33-signatures": lambda p: with_signatures(p, MAX_SIGNATURES + 1),
        "head-forged": lambda p: change(p, HEAD, forged),
        "head-by-other-roles": by_other_roles,
        "head-malformed": lambda p: sign_head(p, formulas="false"),
        "head-same-seq": lambda p: p.publish(seq=p.seq - 1, formulas=False),
        "strangers-head": lambda p: p.publish(signer=key("stranger")),
        "other-channels-head": lambda p: p.publish(channel="test"),
        "wrong-type": lambda p: sign_head(p, ENVELOPE_TYPE),
        "unknown-format": lambda p: sign_head(p, format=2),
    }


def roots():
    new = [key("new a"), key("new b")]

    def rotated(how, **keys):
        """`how` is given root 2 and the root keys of root 1."""

        def vary(p):
            old = p.keys["root"]
            p.rotate(**keys)
            change(p, ROOT_2, lambda data: how(data, old))

        return vary

    def sign_twice(data, old):
        signed = Signed.from_bytes(data)
        first = signed.signatures[0]
        return replace(signed, signatures=(first, replace(first, keyid=old[1].public_key))).to_bytes()

    def twice(p, retired_key_signs=False):
        retired = key("head 2")
        p.rotate(head=[retired], root=[key("root 2")], threshold=1)
        p.rotate(head=[key("head 3")], root=[key("root 3a"), key("root 3b")], threshold=2)
        if retired_key_signs:
            p.publish(signer=retired, root=2)

    def by_other_roles(p):
        p.rotate(root=new, signers=new + p.keys["head"] + p.keys["live"] + p.keys["test"])

    return {
        "rotated": lambda p: p.rotate(head=[key("head 2")]),
        "rotated-root-keys": lambda p: (p.rotate(root=new), p.publish(seq=1)),
        "rotated-twice": twice,
        "retired-key": lambda p: twice(p, retired_key_signs=True),
        "root-without-old-keys": lambda p: p.rotate(root=new, signers=new),
        "root-without-new-keys": lambda p: p.rotate(signers=p.keys["root"], root=new),
        "root-old-keys-forged": rotated(forged, root=new),
        "root-new-keys-forged": rotated(lambda data, old: forged(data, new), root=new),
        "root-by-other-roles": by_other_roles,
        "root-below-threshold": lambda p: p.rotate(threshold=1, signers=p.keys["root"][:1]),
        "root-below-own-threshold": lambda p: p.rotate(threshold=3, signers=p.keys["root"][:2]),
        "root-threshold-zero": rotated(lambda data, old: resigned(data, old, threshold=0)),
        "root-signed-twice": rotated(sign_twice),
        "root-key-listed-twice": lambda p: p.rotate(root=new[:1] * 2),
        "root-number-skipped": lambda p: p.rotate(number=3),
        "root-wrong-type": rotated(lambda data, old: resigned(data, old, HEAD_TYPE)),
        "root-unknown-format": rotated(lambda data, old: resigned(data, old, format=2)),
        "root-too-long": rotated(lambda data, old: too_long(data)),
    }


def lists(packs):
    absent, nothing = {"hash": sha256(b"absent"), "size": 6}, {"required": False, "offers": []}

    def kills(p, **changes):
        set_list(p, "kills", {"format": 1, "killed": [packs["bow"]]}, **changes)

    def understated(p, field):
        sign_head(p, **{field: head_of(p)[field] | {"size": head_of(p)[field]["size"] - 1}})

    def reorder(p, ref):
        change(p, list_path(ref["hash"]), reordered)

    def add_pages(p, *refs):
        set_list(p, "content", {"format": 1, "pages": [page_ref(p), *refs]})

    def malformed_offer(p):
        items = items_of(p)
        items["skin/rare"]["offers"][0]["share"] = 1000
        set_pages(p, {"items": items})

    def too_many_items(p):
        items = items_of(p)
        set_pages(p, {"items": items | {f"map/m{n}": nothing for n in range(len(items), PAGE_ITEMS + 1)}})

    return {
        "fast-forward": lambda p: (p.killed.add(packs["arena-2"]), p.publish(seq=2**53 - 1)),
        "relisted": lambda p: p.publish(seq=1000),
        "kills-absent": lambda p: kills(p, **absent),
        "kills-changed": lambda p: reorder(p, head_of(p)["kills"]),
        "kills-too-long": lambda p: understated(p, "kills"),
        "kills-unknown-format": lambda p: set_list(p, "kills", {"format": 2, "killed": []}),
        "kills-malformed": lambda p: set_list(p, "kills", {"format": 1, "killed": [packs["bow"].upper()]}),
        "list-absent": lambda p: (kills(p), sign_head(p, content=absent | {"version": 9}, formulas=False)),
        "list-changed": lambda p: reorder(p, head_of(p)["content"]),
        "list-too-long": lambda p: understated(p, "content"),
        "list-unknown-format": lambda p: set_list(p, "content", {"format": 2, "pages": [page_ref(p)]}),
        "list-over-64-mib": lambda p: add_pages(p, *[absent | {"size": MAX_LIST_BYTES}] * 4),
        "two-pages": lambda p: set_pages(p, *({"items": dict(part)} for part in halves(items_of(p)))),
        "page-absent": lambda p: add_pages(p, absent),
        "page-changed": lambda p: reorder(p, page_ref(p)),
        "page-too-long": lambda p: set_pages(p, {"items": items_of(p)}, size=page_ref(p)["size"] - 1),
        "page-unknown-format": lambda p: set_pages(p, {"format": 2, "items": items_of(p)}),
        "page-malformed-offer": malformed_offer,
        "page-129-items": too_many_items,
        "item-on-two-pages": lambda p: add_pages(
            p, ref_to(p, {"format": 1, "items": {"skin/rare": nothing}})
        ),
    }


def halves(items):
    pairs = list(items.items())
    return pairs[:1], pairs[1:]


def envelopes(packs):
    arena = packs["arena-2"]

    def revoke(p):
        p.rotate(live=[key("live 2")])
        p.amend(arena, envelope=p.seal(arena, 2))

    def sign_all_again(p, then_revoke=False):
        p.rotate(live=[key("live 2"), *p.keys["live"]])
        for entry in list(p.entries["live"].values()):
            for offer in entry.offers:
                p.amend(offer.pack, envelope=p.seal(offer.pack, offer.revision))
        if then_revoke:
            p.rotate(live=p.keys["live"][:1])

    return {
        "test-envelope": lambda p: p.amend(arena, envelope=p.seal(arena, 2, "test")),
        "revoked": revoke,
        "signed-again": sign_all_again,
        "signed-again-and-revoked": lambda p: sign_all_again(p, then_revoke=True),
    }
