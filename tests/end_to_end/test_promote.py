"""`studio promote`, between two real registries."""

import copy
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from packs.engine.loading import builtin_profile, profile_from_json
from packs.packing.hashes import profile_hash
from packs.system.network import Connections
from registry.demo.demo_registry import running_registry, submit_form
from tests.support.approving import decide
from tests.support.studio import ok, studio


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    with running_registry(tmp_path_factory.mktemp("production")) as production:
        yield production


@pytest.fixture(autouse=True)
def sent(stage, production, write, monkeypatch, tmp_path):
    """The address of each request to an API. Every test fails if a token goes to a registry that is not its own."""
    monkeypatch.setenv("STUDIO_TO_TOKEN", production.token)
    owners = {f"Bearer {each.token}": each.registry for each in (stage, production)}
    urls, request = [], Connections.request

    def record(self, method, url, **options):
        token = (options.get("headers") or {}).get("Authorization")
        if token in owners:
            assert url.startswith(owners[token] + "/")
            urls.append(url)
        return request(self, method, url, **options)

    monkeypatch.setattr(Connections, "request", record)
    return urls


@pytest.fixture
def promote(production):
    return lambda item, *words: studio("promote", item, "--to", production.registry, *words)


def at(registry):
    return "--registry", registry.registry, "--token", registry.token


def publish_pair(write, id, *flags):
    """Publish ID, which pins ID-base, which has an asset. Return their hashes."""
    Image.new("RGB", (2, 2)).save("sign.png")
    files = [write(f"{id}-base", assets={"sign": "sign.png"}), write(id)]
    studio("pin", files[1], f"map/{id}-base")
    packs = studio("publish", *files, "--channel", "test", *flags).data["packs"]
    for file in [*files, "sign.png"]:
        Path(file).unlink()
    return [pack["hash"] for pack in packs]


def refusal(answer):
    [error] = answer.errors
    return error["rule"], f"{error['found']} {error['hint']}"


def execute(registry, statement, *values):
    with (
        closing(sqlite3.connect(registry.folder / "registry/registry.sqlite3", timeout=30)) as database,
        database,
    ):
        database.execute(statement, values)


def kill(registry, item, pack):
    url = f"{registry.registry}/packs/{pack}/"
    submit_form(registry.sign_in(), url, "kill/", confirm=item, reason="It crashes")


def test_a_pack_and_its_pin_reach_live_in_the_other_registry_with_no_sources(
    production, write, promote, sent
):
    hashes = publish_pair(write, "fort", "--on-demand")
    first = promote("map/fort@test")
    assert first.code == 0, first
    assert [(pack["hash"], pack["changed"]) for pack in first.data["packs"]] == [
        (each, True) for each in hashes
    ]

    sent.clear()
    assert [pack["changed"] for pack in promote("map/fort@test").data["packs"]] == [False, False]
    assert sent
    assert not [url for url in sent if "/blobs/" in url or "/submissions/" in url]

    def on(channel):
        items = ok("catalog", "--channel", channel, *at(production))["items"]
        return {item["item"]: item["required"] for item in items if "fort" in item["item"]}

    assert (on("test"), on("live")) == ({"map/fort": False, "map/fort-base": False}, {})
    release = ok("request-live", "map/fort@test", *at(production))
    decide(production, production.sign_in(), release["review_url"], plan="100%")
    assert on("live") == on("test")


def test_a_pin_that_was_pulled_back_or_killed_there_is_refused(stage, production, write, promote):
    base, _ = publish_pair(write, "keep")
    promote("map/keep-base@test")
    ok("pull", "map/keep-base", "--channel", "test", *at(production))
    rule, words = refusal(promote("map/keep@test"))
    assert (rule, "Promote the pinned item" in words) == ("dependency-withdrawn", True)
    for registry in (production, stage):
        kill(registry, "map/keep-base", base)
        rule, words = refusal(promote("map/keep@test"))
        assert rule == "pack-killed"
        assert f"At {registry.registry}: map/keep" in words


def test_a_pin_whose_source_is_lost_is_named(stage, write, promote):
    base, _ = publish_pair(write, "lost")
    execute(stage, "DELETE FROM registry_submission WHERE pack = ?", base)
    rule, words = refusal(promote("map/lost@test"))
    assert (rule, "no source for map/lost-base r1" in words) == ("missing-pack", True)


def test_the_other_gate_decides_and_a_wrong_name_is_refused(production, write, promote):
    failing = [{"name": "no", "commands": "1s:quit", "expect": []}]
    studio("publish", write("draft", tests=failing), "--channel", "internal")
    for operand, expected in {
        "map/draft@test": ("missing-pack", "studio status map/draft"),
        "map/drafy@test": ("not-found", "Did you mean map/draft?"),
        "map/draft@beta": ("usage", "such as map/draft@test"),
        "map/draft": ("usage", "such as map/draft@test"),
        "draft@test": ("usage", "is not an item"),
    }.items():
        rule, words = refusal(promote(operand))
        assert (rule, expected[1] in words) == (expected[0], True), words
    assert f"At {production.registry}: map/draft: " in refusal(promote("map/draft@internal"))[1]
    assert "map/draft" not in json.dumps(ok("catalog", "--channel", "test", *at(production)))


@pytest.fixture
def give_profile(production):
    """Puts a profile in force, even one that the dashboard would refuse now that there are packs."""

    def give_profile(source):
        row = profile_hash(profile_from_json(source)), source["name"], source["api"], json.dumps(source)
        columns = "hash, name, api, source, added_by, added"
        execute(
            production,
            f"INSERT INTO registry_engineprofile ({columns}) VALUES (?, ?, ?, ?, '', date())",
            *row,
        )

    yield give_profile
    execute(production, "DELETE FROM registry_engineprofile")


def test_another_profile_is_refused_unless_it_is_the_same_games_and_the_pack_fits(
    write, promote, give_profile
):
    studio("publish", write("mill"), "--channel", "test")
    source = copy.deepcopy(dict(builtin_profile().source))
    give_profile(source | {"name": "other-game"})
    rule, words = refusal(promote("map/mill@test"))
    assert (rule, "has other-game" in words, "install the same profile" in words) == (
        "profile-mismatch",
        True,
        True,
    )

    give_profile(source | {"limits": source["limits"] | {"sourceBytes": 100}})
    error = promote("map/mill@test").errors[0]
    assert (error["rule"], "install the same profile" in error["hint"]) == ("profile-mismatch", True)

    give_profile(source | {"fighter": source["fighter"] | {"respawnTicks": 61}})
    answer = promote("map/mill@test")
    assert (answer.code, answer.rules) == (2, ["profile-mismatch"])


def test_each_registry_gets_only_its_own_token(stage, production, write, promote, monkeypatch, sent):
    studio("publish", write("hut"), "--channel", "test")
    sent.clear()
    monkeypatch.delenv("STUDIO_TO_TOKEN")
    rule, words = refusal(promote("map/hut@test"))
    assert (rule, f"not logged in to {production.registry} Run `studio login" in words) == ("bad-token", True)
    assert "sent to neither" in refusal(promote("map/hut@test", "--to-token", stage.token))[1]
    assert refusal(promote("map/hut@test", "--registry", production.registry))[0] == "usage"

    monkeypatch.setenv("STUDIO_REGISTRY", production.registry)
    monkeypatch.setenv("STUDIO_TOKEN", production.token)
    assert (
        f"not logged in to {stage.registry}"
        in refusal(promote("map/hut@test", "--registry", stage.registry))[1]
    )
    assert sent == []
    assert f"At {production.registry}" in refusal(promote("map/hut@test", *at(stage), "--to-token", "old"))[1]
    ok("login", *at(stage))
    assert promote("map/hut@test", "--registry", stage.registry).code == 0
