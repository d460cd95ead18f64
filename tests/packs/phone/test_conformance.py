"""Runs the conformance kit as conformance/README.md describes it."""

import json
from dataclasses import replace

import pytest

from packs.phone import Config, Device, Member, NotPlayable, Phone, Table, agree
from packs.wire.offers import bucket
from tests.packs.phone import kit
from tests.packs.phone.server import hangs_up
from tests.packs.phone.world import QUICK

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
    server.reports.clear()


def damage(store, starts):
    for start in starts:
        files = list(store.glob(start + "*"))
        assert files
        for file in files:
            data = file.read_bytes()
            file.write_bytes(bytes([data[0] ^ 1]) + data[1:])


def take(step, server, store):
    """All that can be observed of one step."""
    config = Config.from_bytes((kit.KIT / "configs" / f"{step['config']}.json").read_bytes())
    config = replace(config, cdn=server.url, reports=f"{server.url}/reports")
    device = Device(
        id=step["device"],
        platform=step["platform"],
        api=step["api"],
        region=step.get("region"),
        app_version=step.get("appVersion"),
        tags=step.get("tags", ()),
    )
    launch = {"owned": step.get("owned", ()), "limits": QUICK, "clock": lambda: step["now"]}
    with Phone(config, store, device, **launch) as phone:
        seen = (load if "load" in step else join if "join" in step else splash)(phone, step)
        phone.wait()
    reports = [[NAMES[report["pack"]], report["outcome"]] for report in server.reports]
    return seen | {"requests": len(server.requests), "reports": reports}


def load(phone, step):
    try:
        loading = phone.load(step["load"])
    except NotPlayable:
        return {"pack": None}
    with loading:
        if step["then"] != "exit":
            getattr(loading, step["then"])()
        return {
            "pack": NAMES[loading.pack.hash],
            "revision": loading.revision,
            "until": loading.until,
            "assets": {name: file.read_bytes().decode() for name, file in loading.pack.assets.items()},
            "deps": {item: NAMES[dep.hash] for item, dep in loading.pack.deps.items()},
        }


def join(phone, step):
    table = Table.of({item: PACKS[name] for item, name in step["join"].items()})
    with phone.join(table, sim_version=1) as seat:
        return {"packs": sorted(NAMES[pack] for pack in seat.member.packs)}


def splash(phone, step):
    shown = []
    outcome = phone.splash(want=step.get("want", ()), progress=shown.append)
    return {
        "status": outcome.status,
        "items": {item: NAMES[pack] for item, pack in outcome.items.items()},
        "formulas": outcome.formulas,
        "total": shown[0].total if shown else 0,
    }


@pytest.mark.parametrize("case", CASES)
def test_case(case, server, tmp_path):
    for number, step in enumerate(CASES[case], 1):
        serve(server, step)
        damage(tmp_path, step.get("damage", ()))
        seen = take(DEFAULTS | step, server, tmp_path)
        assert {key: seen[key] for key in step["expect"]} == step["expect"], f"step {number}"


@pytest.mark.parametrize("vector", read("buckets.json"))
def test_bucket(vector):
    assert bucket(vector["salt"], vector["device"]) == vector["bucket"]


@pytest.mark.parametrize("vector", read("pack-sets.json"))
def test_pack_set_hash(vector):
    assert Table(dict.fromkeys(vector["packs"], "map/any")).hash == vector["hash"]


@pytest.mark.parametrize("vector", read("rooms.json"))
def test_room_terms(vector):
    terms = agree(Table.from_json(vector["table"]), list(map(Member.from_json, vector["members"])))
    assert {"packs": sorted(terms.table.packs), "api": terms.api, "formulas": terms.formulas} == vector[
        "terms"
    ]


def test_our_writers_still_give_the_kits_bytes():
    files = [kit.KIT / "packs.json", *kit.KIT.glob("configs/*"), *kit.KIT.glob("cdn/*/*/*")]
    assert {file.relative_to(kit.KIT).as_posix(): file.read_bytes() for file in files} == kit.build()


def test_every_cdn_folder_is_used():
    used = {folder for steps in CASES.values() for step in steps for folder in step["cdn"] or ()}
    assert used | {"common"} == {folder.name for folder in kit.KIT.glob("cdn/*")}
