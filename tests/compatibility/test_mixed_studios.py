"""The `studio` of release 1.0 with today's registry, and today's `studio` with the registry of release 1.0."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from registry.demo.demo_registry import DemoRegistry, running_registry, submit_form
from tests.compatibility.mixed_versions import packhouse_up, running
from tests.drills.processes import until
from tests.support.studio import ok, studio

ITEM = "taunt/wave"
TOMORROW = (datetime.now(UTC) + timedelta(days=1)).isoformat()
SYNC = ("phone", "sync", "--config", "live.json", "--device", "one", "--store")


@pytest.fixture
def old_studio(old_code, tmp_path, monkeypatch):
    """Return the `data` of a command of 1.0, which runs in the test's folder and shares its login."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUDIO_HOME", str(tmp_path / "home"))
    with running("run_studio.py", old_code, tmp_path) as call:

        def data_of(*words, fails_with=()):
            answer = call(*words)
            assert [error["rule"] for error in answer["errors"]] == list(fails_with), answer
            return answer["data"]

        yield data_of


def retitle(title):
    file = Path("wave.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"title": title}))


def write_map_with_a_tiny_hazard(old_code):
    """Write a map that passes the gate of 1.0, and fails today's."""
    arena = json.loads((old_code / "examples/maps/tiny-arena.json").read_bytes())
    box = {"x0": "0m", "y0": "7m", "x1": "0.05m", "y1": "7.05m"}
    arena["blocks"].append({"id": "speck", "type": "map.hazard", "p": box | {"kind": "damage"}})
    Path("tiny.json").write_text(json.dumps(arena))


def publish(any_studio, file="wave.json"):
    return any_studio("publish", file, "--channel", "test")["packs"][0]["hash"]


def approve(person, release):
    submit_form(person, release["review_url"], "approve/", plan="100%")
    until("it is published", lambda: all(c["published"] >= c["wanted"] for c in ok("status")["channels"]))


def offered(catalogue):
    return {row["item"]: row["hash"] for row in catalogue["items"]}


def test_the_examples_and_templates_of_1_0_keep_their_hashes(old_code, old_studio):
    shutil.copytree(old_code / "examples", "documents")
    templates = sorted(old_code.glob("packs/engine/builtin/templates/*/*.json"))
    for template in templates:
        name = f"{template.parent.name}-{template.stem}"
        old_studio("new", template.parent.name, name, "--template", template.stem, "--out", "documents")
    then = {pack["item"]: pack["hash"] for pack in old_studio("pack", "documents")["packs"]}
    assert (len(templates), len(then)) == (15, 30)
    assert {pack["item"]: pack["hash"] for pack in ok("pack", "documents")["packs"]} == then


def test_the_old_studio_and_its_phone_work_with_todays_registry(old_code, old_studio, tmp_path):
    with running_registry(tmp_path) as stage:
        person = stage.sign_in()
        assert old_studio("login", "--registry", stage.registry, "--token", stage.token)["author"] == "agent"
        old_studio("new", "taunt", "wave")
        ordinary = publish(old_studio)
        approve(person, old_studio("request-live", "wave.json"))
        old_studio("phone", "config", "--channel", "live", "--out", "live.json")
        assert old_studio(*SYNC, "store", "--api", "1")["items"] == {ITEM: ordinary}

        retitle("For Germany")
        for_germany = publish(ok)
        approve(person, ok("request-live", "wave.json", "--region", "DE", "--until", TOMORROW))
        ok("new", "data", "texts")
        needs_1_1 = publish(ok, "texts.json")
        approve(person, ok("request-live", "texts.json"))
        ok("new", "taunt", "soon")
        publish(ok, "soon.json")
        approve(person, ok("request-live", "soon.json", "--at", TOMORROW, "--preload"))

        assert old_studio("profile", "pull")["api"] == 1
        assert {for_germany, needs_1_1} <= {row["hash"] for row in old_studio("status")["revisions"]}
        assert {row["hash"] for row in old_studio("status", ITEM)["revisions"]} == {ordinary, for_germany}
        assert offered(old_studio("catalog", "--channel", "live")) == {ITEM: ordinary}
        assert old_studio("why", ITEM, "--device", "one")["hash"] == ordinary
        assert old_studio("why", "data/texts", "--device", "one")["hash"] is None
        for store in ("store", "new-store"):
            synced = old_studio(*SYNC, store, "--api", "1")
            assert (synced["status"], synced["items"]) == ("current", {ITEM: ordinary})

        # The app is updated. Its store still holds the page that 1.0 could use only a part of.
        updated = ok(*SYNC, "store", "--region", "DE", "--api", "2")
        assert updated["items"] == {ITEM: for_germany, "data/texts": needs_1_1}

        retitle("Mended")
        mended = publish(old_studio)
        assert offered(old_studio("catalog", "--channel", "test"))[ITEM] == mended
        old_studio("pull", ITEM, "--channel", "test")
        assert offered(old_studio("catalog", "--channel", "test"))[ITEM] == for_germany

        write_map_with_a_tiny_hazard(old_code)
        old_studio("publish", "tiny.json", "--channel", "test", fails_with=["hazard-not-visible"])


def test_todays_studio_works_with_the_old_registry_and_drops_no_flag(old_code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUDIO_HOME", str(tmp_path / "home"))
    with packhouse_up(old_code, PACKHOUSE_DATA=str(tmp_path / "data")):
        stage = DemoRegistry(folder=tmp_path, **json.loads(Path("data/first-run.json").read_bytes()))
        ok("login", "--registry", stage.registry, "--token", stage.token)
        ok("new", "taunt", "wave")
        pack = publish(ok)

        before = ok("status", ITEM)["history"]
        for words in (
            ("request-live", "wave.json", "--until", TOMORROW),
            ("request-live", "wave.json", "--platform", "ios"),
            ("request-live", "wave.json", "--region", "DE"),
            ("request-live", "wave.json", "--app-version", ">=2"),
            ("request-live", "wave.json", "--tag", "qa"),
            ("request-live", "wave.json", "--at", TOMORROW, "--preload"),
            ("publish", "wave.json", "--channel", "internal", "--tag", "qa"),
            ("pull", ITEM, "--channel", "test", "--tag", "qa"),
        ):
            assert studio(*words).rules == ["registry-too-old"], words
        assert ok("status", ITEM)["history"] == before

        approve(stage.sign_in(), ok("request-live", f"{ITEM}@test"))
        assert offered(ok("catalog", "--channel", "live")) == {ITEM: pack}
        assert ok("why", ITEM, "--device", "one")["hash"] == pack
        ok("phone", "config", "--channel", "live", "--out", "live.json")
        assert ok(*SYNC, "store")["items"] == {ITEM: pack}
        assert studio("profile", "pull").data["api"] == 1
        ok("pull", ITEM, "--channel", "test")
        assert offered(ok("catalog", "--channel", "test")) == {ITEM: pack}
