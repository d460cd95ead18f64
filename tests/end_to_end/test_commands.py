"""The commands that talk to a registry, against a real one."""

import json
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from filelock import FileLock

from registry.demo.demo_registry import submit_form
from tests.registry.cast import tiny_arena
from tests.support.approving import decide
from tests.support.studio import ok, printed_by, studio


@pytest.fixture(scope="module")
def person(stage):
    return stage.sign_in()


@pytest.fixture
def nowhere():
    """An address that refuses connections. Its port is held, so that no other test can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def publish(*words, channel="test"):
    return {pack["item"]: pack["hash"] for pack in ok("publish", *words, "--channel", channel)["packs"]}


def device_in_half(item, *, first):
    """A device in the first or the second half of the item's rollout, whose salt is random."""
    for number in range(200):
        bucket = ok("why", item, "--device", f"phone-{number}")["offers"][0]["bucket"]
        if (bucket < 5000) == first:
            return f"phone-{number}"
    pytest.fail("Every device is in the same half")


def offered(channel):
    return {row["item"]: row["hash"] for row in ok("catalog", "--channel", channel)["items"]}


def test_after_login_no_variable_is_needed(stage, write, monkeypatch):
    monkeypatch.delenv("STUDIO_REGISTRY")
    monkeypatch.delenv("STUDIO_TOKEN")
    assert studio("whoami").rules == ["no-registry"]
    assert studio("login", "--registry", stage.registry, "--token", "ph_wrong").rules == ["bad-token"]
    enrolled = ok("login", "--registry", stage.registry + "/", "--token", stage.token)
    assert ok("whoami") == enrolled
    assert (enrolled["author"], enrolled["namespaces"], Path(enrolled["keyFile"]).is_file()) == (
        "agent",
        ["*"],
        True,
    )


def test_a_flag_beats_the_environment_which_beats_studio_toml(stage, write, nowhere, monkeypatch):
    Path("studio.toml").write_text(f'registry = "{nowhere}"')
    assert ok("whoami")["registry"] == stage.registry
    monkeypatch.delenv("STUDIO_REGISTRY")
    unreachable = studio("whoami")
    assert (unreachable.code, unreachable.rules) == (3, ["registry-unreachable"])
    assert ok("whoami", "--registry", stage.registry)["registry"] == stage.registry


def test_something_that_is_not_a_registry_is_a_tool_failure(stage, write):
    answer = studio("status", "--registry", stage.cdn)
    assert (answer.code, answer.rules) == (3, ["registry-unreachable"])


def test_a_token_cannot_publish_with_a_second_key(stage, write, monkeypatch):
    publish(write("keyed"))
    assert studio("publish", "keyed.json", "--channel", "test", "--key", "other.pem").rules == ["wrong-key"]
    monkeypatch.setenv("STUDIO_KEY", (stage.folder / "home/keys/agent.pem").read_text())
    monkeypatch.setenv("STUDIO_HOME", "elsewhere")
    assert "map/keyed" in publish("keyed.json")


def test_a_publish_that_stops_waiting_for_the_check_says_to_run_it_again(stage, write):
    words = ("publish", write("slow"), "--channel", "test")
    # The item's lock stands for a worker that is busy with it.
    with FileLock(stage.folder / "registry/locks/intake-map-slow"):
        answer = studio(*words, "--wait", 0)
    [error] = answer.errors
    assert (answer.code, error["rule"]) == (3, "registry-slow")
    assert error["found"].startswith("Nothing was released")
    assert error["hint"].startswith("Run the same command again")
    assert "map/slow" not in offered("test")
    assert ok(*words)["packs"][0]["revision"] == 1


def test_publishing_again_changes_nothing(write):
    first, again = (ok("publish", write("twice"), "--channel", "test")["packs"][0] for _ in range(2))
    assert (first["changed"], again) == (True, first | {"changed": False})
    assert offered("test")["map/twice"] == first["hash"]
    assert "map/twice" not in offered("live")


@pytest.mark.parametrize("words", [("publish", "x.json"), ("pull", "map/x")])
def test_live_is_refused_with_the_way_to_it(write, words):
    answer = studio(*words, "--channel", "live")
    assert (answer.code, answer.rules) == (1, ["not-allowed"])


def test_a_failed_gate_stops_test_and_only_warns_on_internal(write):
    blocks = tiny_arena()["blocks"]
    blocks[5]["p"]["points"] = [["-6m", "0m"], ["6m", "8m"]]
    stopped = studio("publish", write("floating", blocks=blocks), write("sound"), "--channel", "test")
    assert (stopped.code, stopped.errors[0]["file"]) == (1, "floating.json")
    assert studio("status", "map/sound").rules == ["not-found"]
    advised = studio("publish", "floating.json", "--channel", "internal")
    assert (advised.code, advised.warnings) == (2, stopped.errors)
    assert "map/floating" in offered("internal").keys() - offered("test").keys()


def test_a_folder_publishes_its_dependencies_first_and_a_stale_pin_is_pointed_out(write):
    [pinned] = ok("pack", write("z-pinned"))["packs"]
    write("a-pinning", deps={"map/z-pinned": pinned["hash"]})
    assert list(publish(".")) == ["map/z-pinned", "map/a-pinning"]
    moved = studio("publish", write("z-pinned", title="Moved on"), "--channel", "test")
    assert (moved.code, moved.rules) == (2, ["older-pin"])
    assert [each["item"] for each in ok("status", "map/z-pinned")["dependents"]] == ["map/a-pinning"]
    assert ok("diff", "map/z-pinned@test", pinned["hash"])


def test_a_pull_back_returns_to_the_revision_before(write):
    first = publish(write("pulled"))
    publish(write("pulled", title="Second"))
    [loss] = ok("pull", "map/pulled", "--channel", "test")["withdrawn"]
    assert (loss["revision"], loss["fallback"]) == (2, 1)
    assert first.items() <= offered("test").items()


def test_asking_for_a_document_that_changed_since_it_was_published_says_so(write):
    publish(write("edited"))
    [finding] = studio("request-live", write("edited", title="Edited")).errors
    assert (finding["rule"], finding["file"]) == ("not-uploaded", "edited.json")
    publish("edited.json", channel="internal")
    [finding] = studio("request-live", "edited.json").errors
    assert (finding["rule"], finding["file"]) == ("not-on-test", "edited.json")


@pytest.mark.parametrize("at", ["tomorrow", "2031-03-01T09:00"])
def test_a_start_time_is_never_guessed(write, at):
    assert studio("request-live", write("timed"), "--at", at).rules == ["bad-start"]


def test_a_start_that_has_passed_is_warned_of_and_can_be_replaced(write):
    def ask(days):
        return studio("request-live", "late.json", "--at", (datetime.now(UTC) + timedelta(days)).isoformat())

    publish(write("late"))
    late, mended = ask(-1), ask(1)
    assert (late.code, late.rules, mended.code, mended.data["alsoWaiting"]) == (2, ["start-passed"], 0, [])


def test_the_agent_reads_why_it_was_rejected(write, person):
    publish(write("rejected"))
    submit_form(
        person,
        ok("request-live", "rejected.json", "--name", "Spring")["review_url"],
        "reject/",
        reason="Too bare",
    )
    [revision] = ok("status", "map/rejected")["revisions"]
    assert (revision["status"], revision["release"]["reason"]) == ("rejected", "Too bare")
    assert "rejected: Too bare" in printed_by("status", "--text")[1]
    again = printed_by("request-live", "rejected.json", "--text")[1]
    assert "was in “Spring”, which was rejected: Too bare" in " ".join(again.split())


def test_an_agent_is_told_what_is_still_waiting(write):
    publish(write("patient"))
    first = ok("request-live", "patient.json")
    assert (
        f"waiting for approval at {first['review_url']} (on test)"
        in ok("why", "map/patient", "--device", "a")["why"]
    )
    publish(write("patient", title="Second"))
    assert [other["id"] for other in ok("request-live", "patient.json")["alsoWaiting"]] == [first["id"]]


def test_why_agrees_with_the_phone(stage, write, person):
    packs = publish(write("halved"))
    decide(stage, person, ok("request-live", "halved.json")["review_url"], plan="50% for 1h, 100%")
    ok("phone", "config", "--channel", "live", "--out", "live.json")
    seen = set()
    one_in_each_half = [device_in_half("map/halved", first=first) for first in (True, False)]
    for device in [*one_in_each_half, *(f"other-{number}" for number in range(22))]:
        why = ok("why", "map/halved", "--device", device)
        items = ok("phone", "sync", "--config", "live.json", "--store", device, "--device", device)["items"]
        assert why["hash"] == items.get("map/halved")
        seen.add((why["hash"], why["offers"][0]["skipped"]))
    assert seen == {(packs["map/halved"], None), (None, "outside-share")}
    assert ok("why", "map/halved", "--device", "old", "--api", 0)["offers"][0]["skipped"] == "needs-newer-app"


def test_why_and_catalog_agree_with_a_phone_in_or_outside_an_audience(stage, write, person):
    end = datetime.now(UTC).replace(microsecond=0) + timedelta(days=7)
    limits = ["--region", "DE,FR", "--app-version", ">=2.3", "--tag", "qa", "--until", end.isoformat()]
    packs = []
    for title, flags in (("Ordinary", []), ("Spooky", limits)):
        packs.append(publish(write("festive", title=title))["map/festive"])
        decide(stage, person, ok("request-live", "festive.json", *flags)["review_url"], plan="100%")
    ok("phone", "config", "--channel", "live", "--out", "live.json")
    inside = ["--region", "FR", "--app-version", "2.10", "--tag", "qa"]
    for pack, told in zip(packs, (inside[:4], inside), strict=True):
        why = ok("why", "map/festive", "--device", "a", *told)
        catalog = {row["item"]: row["hash"] for row in ok("catalog", "--channel", "live", *told)["items"]}
        synced = ok("phone", "sync", "--config", "live.json", "--store", "festive", "--device", "a", *told)
        assert why["hash"] == catalog["map/festive"] == synced["items"]["map/festive"] == pack
    assert why["why"].endswith("it then gets r1.")
    assert datetime.fromisoformat(why["offers"][0]["until"]) == end
    assert synced["ends"] == {"map/festive": why["offers"][0]["until"]}
    assert studio("why", "map/festive", "--device", "a", "--region", "UK").rules == ["usage"]


def test_a_held_rollout_stays_with_the_phones_that_have_it(stage, write, person):
    pack = publish(write("paused"))["map/paused"]
    url = ok("request-live", "paused.json")["review_url"]
    decide(stage, person, url, plan="50% for 1h, 100%")

    def rollout():
        rows = ok("catalog", "--channel", "live")["rolling"]
        return next((row for row in rows if row["hash"] == pack), {})

    def why(device):
        return ok("why", "map/paused", "--device", device)

    def sync(store):
        return ok("phone", "sync", "--config", "live.json", "--store", store, "--device", device)

    ok("phone", "config", "--channel", "live", "--out", "live.json")
    device = device_in_half("map/paused", first=True)
    assert sync("early")["items"]["map/paused"] == pack
    decide(stage, person, url, "hold/")
    assert rollout()["held"]
    assert (why(device)["hash"], why(device)["offers"][0]["skipped"]) == (None, "on-hold")
    assert sync("early")["items"]["map/paused"] == pack
    assert sync("late")["skipped"]["map/paused"] == "on-hold"
    decide(stage, person, url, "resume/")
    assert not rollout()["held"]
    assert sync("late")["items"]["map/paused"] == pack


def test_an_on_demand_item_waits_to_be_wanted(write):
    publish(write("later"), "--on-demand")
    ok("phone", "config", "--channel", "test", "--out", "test.json")
    sync = ("phone", "sync", "--config", "test.json", "--store", "store", "--device", "one")
    assert "map/later" not in ok(*sync)["items"]
    assert "map/later" in ok(*sync, "--want", "map/later")["items"]


def test_a_pulled_profile_gives_the_same_packs(write):
    before = ok("pack", write("same"))["packs"][0]["hash"]
    ok("profile", "pull")
    Path("studio.toml").write_text('profile = "profile"')
    assert ok("pack", "same.json")["packs"][0]["hash"] == before
    Path("profile/mine.json").write_text(json.dumps({"blocks": []}))
    assert studio("profile", "pull").rules == ["file-exists"]


def test_the_catalogue_is_by_default_that_of_an_app_with_every_addition(write):
    blocks = [*tiny_arena()["blocks"], {"id": "end", "type": "map.ending", "p": {"at": "60s"}}]
    publish(write("ends", blocks=blocks))
    assert "map/ends" in offered("test")
    oldest = ok("catalog", "--channel", "test", "--api", "1")["items"]
    assert "map/ends" not in [row["item"] for row in oldest]


def test_an_owner_grants_an_item_to_another_author(stage, write, person):
    publish(write("shared"))
    assert studio("grant", "map/shared", "second").rules == ["not-found"]
    submit_form(person, f"{stage.registry}/admin/authors/", "add/", name="second", namespaces="*")
    assert ok("grant", "map/shared", "second")["grants"] == ["second"]
    assert ok("grant", "map/shared", "second", "--revoke")["grants"] == []


def test_a_reason_stays_on_its_row(write, person):
    file = write("forgery")
    publish(file)
    review_url = ok("request-live", file)["review_url"]
    submit_form(person, review_url, "reject/", reason="Too dark\r\nmap/forgery r2  0123456789ab  live")
    _code, text = printed_by("status", "map/forgery", "--text")
    (row,) = [line for line in text.splitlines() if line.startswith("map/forgery")]
    assert r"rejected: Too dark\nmap/forgery r2" in row
