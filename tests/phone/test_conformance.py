"""Runs the conformance kit as conformance/README.md describes it."""

import json
from dataclasses import replace

import pytest

from packs.phone import Config, Device, Phone, Table
from packs.wire.offers import bucket
from tests.phone import kit
from tests.phone.server import hangs_up
from tests.phone.world import QUICK

DEFAULTS = {"config": "live", "device": "phone-0", "platform": "android", "api": 1, "now": 1_800_000_000}


def read(name):
    return json.loads((kit.KIT / name).read_bytes())


CASES, PACKS = read("cases.json"), read("packs.json")
NAMES = {hash: name for name, hash in PACKS.items()}


def serve(server, step):
    folders = [kit.KIT / "cdn" / name for name in [*(step["cdn"] or []), "common"]]
    files = {
        file.relative_to(folder).as_posix(): file
        for folder in reversed(folders)
        for file in folder.glob("*/*")
    }
    missing = tuple(step.get("missing", ()))
    server.files = {path: file.read_bytes() for path, file in files.items() if not path.startswith(missing)}
    server.faults = {} if step["cdn"] else {"": hangs_up}
    server.forget()


def take(step, server, store):
    """All that can be observed of one step."""
    config = Config.from_bytes((kit.KIT / "configs" / f"{step['config']}.json").read_bytes())
    device = Device(id=step["device"], platform=step["platform"], api=step["api"])
    launch = {"owned": step.get("owned", ()), "limits": QUICK, "clock": lambda: step["now"]}
    with Phone(replace(config, cdn=server.url), store, device, **launch) as phone:
        if "load" in step:
            with phone.load(step["load"]) as load:
                if step["then"] != "exit":
                    getattr(load, step["then"])()
                return {"pack": NAMES[load.pack.hash]}
        if "join" in step:
            table = Table.of({item: PACKS[name] for item, name in step["join"].items()})
            with phone.join(table, sim_version=1) as seat:
                return {"packs": sorted(NAMES[pack] for pack in seat.member.packs)}
        outcome = phone.splash(want=step.get("want", ()))
    items = {item: NAMES[pack] for item, pack in outcome.items.items()}
    return {
        "status": outcome.status,
        "items": items,
        "formulas": outcome.formulas,
        "requests": len(server.requests),
    }


@pytest.mark.parametrize("case", CASES)
def test_case(case, server, tmp_path):
    for number, step in enumerate(CASES[case], 1):
        serve(server, step)
        seen = take(DEFAULTS | step, server, tmp_path)
        assert {key: seen[key] for key in step["expect"]} == step["expect"], f"step {number}"


@pytest.mark.parametrize("vector", read("buckets.json"))
def test_bucket(vector):
    assert bucket(vector["salt"], vector["device"]) == vector["bucket"]


@pytest.mark.parametrize("vector", read("pack-sets.json"))
def test_pack_set_hash(vector):
    assert Table(dict.fromkeys(vector["packs"], "map/any")).hash == vector["hash"]


def test_our_writers_still_give_the_kits_bytes():
    files = [kit.KIT / "packs.json", *kit.KIT.glob("configs/*"), *kit.KIT.glob("cdn/*/*/*")]
    assert {file.relative_to(kit.KIT).as_posix(): file.read_bytes() for file in files} == kit.build()


def test_every_cdn_folder_is_used():
    used = {folder for steps in CASES.values() for step in steps for folder in step["cdn"] or ()}
    assert used | {"common"} == {folder.name for folder in kit.KIT.glob("cdn/*")}
