"""The phone against a real registry, in a process of its own."""

import json

from jsonschema import Draft202012Validator

from packs.wire.dsse import Signed
from packs.wire.fields import sha256
from packs.wire.paths import hash_in_path
from registry.demo.demo_registry import running_registry, submit_form
from tests.packs.phone.world import eventually
from tests.packs.wire.test_schemas import SCHEMAS
from tests.support.studio import ok

LISTS = {"pages": "content-list", "items": "page", "killed": "kill-list"}
PAYLOADS = {"h": "head", "r": "root", "e": "envelope"}


def validate(name, data):
    Draft202012Validator(json.loads((SCHEMAS / f"{name}.json").read_bytes())).validate(json.loads(data))
    return name


def schema_met_by(file):
    folder, data = file.parent.name, file.read_bytes()
    assert hash_in_path(f"{folder}/{file.name}") in (None, sha256(data))
    if folder in PAYLOADS:
        validate("signed", data)
        return validate(PAYLOADS[folder], Signed.from_bytes(data).payload)
    return validate(next((LISTS[key] for key in json.loads(data) if key in LISTS), "pack"), data)


def test_a_failing_fleet_holds_a_rollout_and_the_cdn_meets_the_schemas(tmp_path, monkeypatch):
    with running_registry(tmp_path) as stage:
        monkeypatch.chdir(tmp_path)
        for name, value in stage.environment.items():
            monkeypatch.setenv(name, value)
        ok("new", "map", "arena", "--out", "arena.json")
        ok("publish", "arena.json", "--channel", "test")
        submit_form(
            stage.sign_in(),
            ok("request-live", "arena.json")["review_url"],
            "approve/",
            plan="50% for 24h, 100%",
        )
        eventually(lambda: all(c["published"] >= c["wanted"] for c in ok("status", "map/arena")["channels"]))
        ok("phone", "config", "--channel", "live", "--out", "phone.json")
        # The salt is random. Fewer than the five failures that hold it come once in 10^18 runs.
        ok("phone", "fleet", "--config", "phone.json", "--phones", 80, "--failure-rate", 1)
        eventually(lambda: ok("status", "map/arena")["revisions"][0]["status"] == "held")
    validate("config", (tmp_path / "phone.json").read_bytes())
    files = (tmp_path / "registry").glob("cdn/[pehir]/[!.]*")
    assert set(map(schema_met_by, files)) == {"pack", *LISTS.values(), *PAYLOADS.values()}
