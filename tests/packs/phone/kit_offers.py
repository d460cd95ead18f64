"""The conformance kit's lists of faulty and unusual offers. Each item is named after what it tests."""

import json

from packs.wire.dsse import Signed
from packs.wire.envelope import ENVELOPE_TYPE, signing_role
from packs.wire.fields import sha256
from packs.wire.head import HEAD_TYPE
from packs.wire.paths import asset_path, envelope_path, head_path, pack_path
from tests.packs.phone import kit_faults as faults
from tests.packs.phone.kit_faults import UNKNOWN, as_file, change, forged, reordered, too_long
from tests.packs.phone.publisher import NOW, key

APPROVAL = {"release": "1", "approvers": ["1"], "at": NOW}


class Offers:
    """A page of required items, written as plain JSON."""

    def __init__(self, publisher, names):
        self.publisher, self.names, self.items = publisher, names, {}

    def asset(self, text, **changes):
        data = text.encode()
        return {
            "hash": self.publisher.put(asset_path, data),
            "size": len(data),
            "type": "audio/ogg",
        } | changes

    def pack(self, name, *, kind="map", needs=(), **changes):
        """The result is a pin."""
        item, deps = f"{kind}/{name}", {pin["item"]: pin["pack"] for pin in needs}
        pack = {"format": 1, "item": item, "api": 1, "deps": deps, "assets": {}, "document": {"text": name}}
        data, assets = as_file(pack | changes), changes.get("assets", {}).values()
        sizes = {}
        for platform in sorted({each for files in assets for each in files}) or ["*"]:
            chosen = {files[platform]["hash"]: files[platform]["size"] for files in assets}
            sizes[platform] = len(data) + sum(chosen.values())
        self.names[name] = self.publisher.put(pack_path, data)
        return {"item": item, "pack": self.names[name], "size": len(data), "bytes": sizes}

    def seal(self, pack, *, role=None, payload_type=ENVELOPE_TYPE, then=bytes, **changes):
        fields = {"format": 1, "item": pack["item"], "revision": 1, "pack": pack["pack"], "channel": "live"}
        fields |= {"report": sha256(b"report"), "api": 1, "formats": [], "author": key("author").public_key}
        fields |= {"approval": APPROVAL} | changes
        payload = as_file({name: value for name, value in fields.items() if value is not None})
        signer = self.publisher.keys[role or signing_role(fields["channel"])][0]
        return self.publisher.put(
            envelope_path, then(Signed(payload_type, payload).signed_by(signer).to_bytes())
        )

    def offer(self, pack, *pins, sealed=None, **changes):
        offer = {name: pack[name] for name in ("pack", "size", "bytes")}
        offer |= {
            "envelope": self.seal(pack, **sealed or {}),
            "revision": 1,
            "needs": {"api": 1},
            "pins": pins,
        }
        self.items[pack["item"]] = {"required": True, "offers": [offer | changes]}
        return offer

    def offer_with_pin(self, name, then=dict, **changes):
        pin = self.pack(f"{name}-film", kind="film", **changes)
        self.offer(self.pack(name, needs=[pin]), then(pin))
        return pin


def understated(pack):
    return pack | {"size": pack["size"] - 1, "bytes": {"*": pack["size"] - 1}}


def overstated(pack):
    return pack | {"bytes": {"*": pack["size"] + 1}}


def bad_envelopes(p, names):
    page = Offers(p, names)
    for name, sealed in {
        "envelope-forged": {"then": forged},
        "envelope-too-long": {"then": too_long},
        "envelope-by-test-key": {"role": "test"},
        "envelope-by-head-key": {"role": "head"},
        "envelope-wrong-type": {"payload_type": HEAD_TYPE},
        "envelope-unknown-format": {"format": 2},
        "envelope-no-approval": {"approval": None},
        "envelope-no-approver": {"approval": APPROVAL | {"approvers": []}},
        "envelope-other-item": {"item": "map/arena"},
        "envelope-other-revision": {"revision": 2},
    }.items():
        page.offer(page.pack(name), sealed=sealed)
    pack = page.pack("envelope-other-pack")
    page.offer(pack, envelope=page.seal(pack | {"pack": names["arena-1"]}))
    change(p, envelope_path(page.offer(page.pack("envelope-changed"))["envelope"]), reordered)
    page.offer(page.pack("sound"))
    faults.set_pages(p, {"items": page.items})


def bad_packs(p, names):
    page = Offers(p, names)
    page.offer(understated(page.pack("pack-too-long")))
    page.offer(overstated(page.pack("pack-other-bytes")))
    page.offer(page.pack("pack-unknown-format", format=2))
    page.offer(page.pack("pack-other-item", item="map/arena"))
    page.offer(page.pack("pack-higher-api", api=2))
    page.offer(page.pack("asset-too-long", assets={"art": {"*": page.asset("too long", size=7)}}))
    page.offer(page.pack("asset-changed", assets={"art": {"*": (asset := page.asset("changed"))}}))
    change(p, asset_path(asset["hash"]), bytes.upper)
    page.offer_with_pin("pin-too-long", understated)
    page.offer_with_pin("pin-other-bytes", overstated)
    page.offer_with_pin("pin-unknown-format", format=2)
    page.offer_with_pin("pin-other-item", item="film/bow")
    page.offer_with_pin("pin-higher-api", api=2)
    change(p, pack_path(page.offer_with_pin("pin-changed")["pack"]), reordered)
    spare = page.pack("spare", kind="film")
    page.offer(page.pack("pin-not-needed"), spare)
    page.offer(page.pack("pin-left-out", needs=[spare]))
    page.offer_with_pin("pins-pin-left-out", needs=[spare])
    page.offer(page.pack("sound"))
    faults.set_pages(p, {"items": page.items})


def unusual_offers(p, names):
    page = Offers(p, names)
    art = {"*": page.asset("for any"), "android": page.asset("for android")}
    page.offer(page.pack("own-platform", assets={"art": art}))
    twice, empty = {"*": page.asset("twice")}, {"*": page.asset("")}
    page.offer(page.pack("one-file-twice", assets={"a": twice, "b": twice, "빈": empty}))
    inner = page.pack("inner", kind="film")
    outer = page.pack("outer", kind="film", needs=[inner])
    page.offer(page.pack("deep-pins", needs=[outer]), inner, outer)
    page.offer_with_pin("pin-on-ios-only", assets={"art": {"ios": page.asset("for ios")}})
    for share in (0, 1799, 1800):
        page.offer(page.pack(f"share-{share}"), share=share, salt="salt")
    page.items["map/no-offers"] = {"required": True, "offers": []}
    faults.set_pages(p, {"items": page.items})


def later_registry(p, names):
    """Every object has a field that no client knows, the root has a new role, and the item is of a new kind."""
    p.rotate()
    keys = json.loads(Signed.from_bytes(p.files[faults.ROOT_2]).payload)["keys"] | {"later": ["not hex"]}
    change(p, faults.ROOT_2, lambda data: faults.resigned(data, p.keys["root"], keys=keys, **UNKNOWN))
    page = Offers(p, names)
    pin, art = page.pack("later-pin", kind="film"), page.asset("later", type="model/later", **UNKNOWN)
    pack = page.pack("later", kind="pet", needs=[pin], assets={"art": {"*": art, "vr": art}}, **UNKNOWN)
    page.offer(pack, pin | UNKNOWN, sealed={"approval": APPROVAL | UNKNOWN, **UNKNOWN}, **UNKNOWN)
    ref = faults.ref_to(p, {"format": 1, "items": {"pet/later": page.items["pet/later"] | UNKNOWN}} | UNKNOWN)
    faults.set_list(p, "content", {"format": 1, "pages": [ref | UNKNOWN]} | UNKNOWN, **UNKNOWN)
    faults.set_list(p, "kills", {"format": 1, "killed": []} | UNKNOWN, **UNKNOWN)


def every_channel(p, names):
    """One list, under the heads of all three channels."""
    page = Offers(p, names)
    page.offer(page.pack("for-live"))
    for channel in ("test", "internal", "unknown"):
        page.offer(page.pack(f"for-{channel}"), sealed={"channel": channel, "approval": None})
    page.offer(page.pack("for-test-by-live-key"), sealed={"channel": "test", "role": "live"})
    faults.set_pages(p, {"items": page.items})
    for channel in ("test", "internal"):
        p.files[head_path(channel)] = faults.resigned(p.files[faults.HEAD], p.keys["head"], channel=channel)


def offers(names):
    return {
        write.__name__.replace("_", "-"): lambda p, write=write: write(p, names)
        for write in (bad_envelopes, bad_packs, unusual_offers, later_registry, every_channel)
    }
