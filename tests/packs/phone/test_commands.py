import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.packs.phone import server as faults
from tests.packs.phone.publisher import Publisher, noise
from tests.packs.phone.server import Server
from tests.support.studio import ok, printed_by, studio


@pytest.fixture
def publisher():
    return Publisher(now=int(time.time()))


@pytest.fixture
def config(publisher, server, tmp_path):
    file = tmp_path / "phone.json"
    file.write_bytes(publisher.config(server.url + "/", reports=server.url + "/reports").to_bytes())
    return file


def sync(config, *flags, store="store"):
    return ["phone", "sync", "--config", config, "--store", config.parent / store, "--device", "d", *flags]


def test_sync_lists_what_the_phone_can_play(publisher, config):
    items = {
        item: publisher.release(item, required=item == "map/a") for item in ("map/a", "skin/b", "skin/c")
    }
    publisher.release("skin/unasked", required=False)
    data = ok(*sync(config, "--want", "skin/b", "--want", "skin/unknown", "--owned", "skin/c"))
    assert data == {
        "status": "current",
        "items": items,
        "formulas": True,
        "note": None,
        "lacking": ["skin/unknown"],
        "skipped": {},
        "ends": {},
        "preloaded": {},
    }


def test_sync_says_what_it_preloaded(publisher, config):
    playable = publisher.release("map/a")
    coming = publisher.release("map/a", needs={"api": 1, "preload": publisher.now + 50})
    publisher.release("map/others", needs={"api": 1, "preload": publisher.now + 50}, share=0)
    data = ok(*sync(config))
    assert (data["items"], data["preloaded"]) == ({"map/a": playable}, {"map/a": coming})


def test_fill_ships_no_pack_that_ends_is_preloaded_or_is_for_some_phones(publisher, config):
    ordinary = publisher.release("map/a")
    publisher.release("map/a", until=publisher.now + 100)
    publisher.release("map/a", needs={"api": 1, "audience": {"regions": ["DE"]}})
    publisher.release("map/a", needs={"api": 1, "preload": publisher.now + 50})
    publisher.release("map/event", until=publisher.now + 100)
    on_android = publisher.release("map/b", needs={"api": 1, "audience": {"platforms": ["android"]}})
    out = config.parent / "shipped"
    data = ok("phone", "fill", "--config", config, "--out", out, "--platform", "android", "--api", 1)
    assert data["items"] == {"map/a": ordinary, "map/b": on_android}
    assert {file.stem for file in (out / "p").iterdir()} == {ordinary, on_android}


def test_sync_names_the_items_that_a_misspelt_platform_skips(publisher, config):
    for item in ("map/a", "skin/wanted", "skin/unasked"):
        publisher.release(item, required=item == "map/a", assets={"art": {"ios": b"astc"}})
    plain = publisher.release("map/plain")
    words = sync(config, "--platform", "isos", "--want", "skin/wanted")
    data = ok(*words)
    assert (data["status"], data["items"]) == ("current", {"map/plain": plain})
    assert data["skipped"] == {"map/a": "not-on-platform", "skin/wanted": "not-on-platform"}
    assert "map/a  skipped: not-on-platform. It has no files for 'isos'" in printed_by(*words, "--text")[1]
    assert ok(*sync(config, "--platform", "ios"))["skipped"] == {}


def test_sync_says_how_many_items_there_are_even_if_none(publisher, config):
    publisher.release("map/later", api=7)
    assert "0 items" in printed_by(*sync(config, "--api", 6, "--text"))[1]


def test_sync_follows_the_api_and_platform_flags(publisher, config):
    pack = publisher.release("map/a", api=7, assets={"art": {"ios": b"astc"}})
    assert ok(*sync(config))["items"] == ok(*sync(config, "--platform", "ios", "--api", 6))["items"] == {}
    assert ok(*sync(config, "--platform", "ios"))["items"] == {"map/a": pack}


def test_any_other_status_exits_2_with_the_reason(publisher, server, config):
    pack = publisher.release("map/a")
    ok(*sync(config))
    publisher.release("map/a")
    server.faults["p/"] = faults.flips_a_byte
    answer = studio(*sync(config))
    assert (answer.code, answer.rules, answer.data["items"]) == (2, ["phone-untrusted"], {"map/a": pack})
    assert "does not have the hash in its name" in answer.warnings[0]["found"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_by_an_editor_works(config, encoding):
    config.write_bytes(config.read_text().replace("\n", "\r\n").encode(encoding))
    assert ok(*sync(config))["status"] == "current"


@pytest.mark.parametrize(
    "change", [{"cdn": "file:///etc"}, {"head": "../x"}, {"root": {}}, {"format": 2}, {"floor": 1}]
)
def test_a_bad_config_is_a_finding_that_names_the_key(config, change):
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    answer = studio(*sync(config))
    assert (answer.code, answer.rules) == (1, ["bad-phone-config"])
    assert next(iter(change)) in answer.errors[0]["found"]


@pytest.mark.parametrize(
    "flags",
    [["--want", "arena"], ["--owned", "a/b,a/c"], ["--api", "-1"], ["--platform", "*"], ["--device", ""]],
)
def test_a_bad_flag_is_wrong_usage(config, flags):
    answer = studio(*sync(config, *flags))
    assert (answer.code, answer.rules) == (1, ["usage"])


def test_a_store_that_is_a_file_is_wrong_usage(config):
    assert studio(*sync(config, store=config.name)).rules == ["usage"]


def test_the_process_ends_within_15_s_whatever_the_server_does(publisher, config):
    """At the real deadline. Each process has a server with a fault of its own, and they wait together."""
    old = publisher.release("map/a")
    cases = {
        "refused": ("offline", {}),
        "stalled": ("offline", {"": faults.stalls}),
        "dripping": ("waiting", {"b/": faults.drips(1)}),
    }
    for name in cases:
        ok(*sync(config, store=name))
    publisher.release("map/a", assets={"music": noise(1_250_000)})
    with ExitStack() as running, socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        processes = {}
        for name, (_, fault) in cases.items():
            server = running.enter_context(Server(publisher.files))
            server.faults = fault
            url = server.url if fault else "http://{}:{}".format(*closed_port.getsockname())
            file = config.with_name(f"{name}.json")
            file.write_bytes(publisher.config(url).to_bytes())
            words = [sys.executable, "-m", "studio_cli", *map(str, sync(file, store=name))]
            process = subprocess.Popen(
                words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
            )
            processes[name] = (running.enter_context(process), time.monotonic())
            running.callback(process.kill)
            time.sleep(0.5)
        for name, (process, started) in processes.items():
            out, err = process.communicate(timeout=started + 15 - time.monotonic())
            data = json.loads(out)["data"]
            assert time.monotonic() - started > 10
            assert (process.returncode, data["status"], data["items"]) == (2, cases[name][0], {"map/a": old})
    assert "Downloading new content… 0.0 / 1.3 MB" in err


def test_fill_makes_a_store_without_rollouts_that_sync_can_ship(publisher, server, config):
    full, _ = publisher.release("map/a"), publisher.release("map/a", share=9999)
    bundle = config.parent / "bundle"
    filled = ok("phone", "fill", "--config", config, "--out", bundle, "--platform", "android", "--api", 1)
    assert filled["items"] == {"map/a": full}
    server.faults["h/"] = faults.flips_a_byte
    assert studio(*sync(config, "--shipped", bundle)).data["items"] == {"map/a": full}


def test_a_fleet_reports_every_load_at_the_chosen_failure_rate(publisher, server, config):
    old, new = publisher.release("map/a"), publisher.release("map/a", share=5000)
    data = ok("phone", "fleet", "--config", config, "--phones", 40, "--failure-rate", 0.25)
    outcomes = [(report["pack"], report["outcome"]) for report in server.reports]
    assert {row["hash"] for row in data["packs"]} == {old, new}
    for row in data["packs"]:
        assert [row[name] for name in ("loaded", "failed")] == [
            outcomes.count((row["hash"], name)) for name in ("loaded", "failed")
        ]
    assert (data["reports"], data["statuses"]) == (40, {"current": 40})
    assert 4 <= sum(row["failed"] for row in data["packs"]) <= 16


def test_a_fleet_warns_when_no_registry_takes_its_reports(publisher, server, config):
    publisher.release("map/a")
    server.report_status = 404
    answer = studio("phone", "fleet", "--config", config, "--phones", 2)
    assert (answer.rules, answer.data["reports"]) == (["reports-not-sent"], 0)


def test_a_fleet_warns_that_failures_off_live_hold_nothing(publisher, server, config):
    publisher.release("map/a")
    config.write_bytes(publisher.config(server.url, "test", reports=server.url + "/reports").to_bytes())
    fleet = ("phone", "fleet", "--config", config, "--phones", 2)
    assert (studio(*fleet, "--failure-rate", 1).rules, studio(*fleet).rules) == (["fleet-not-live"], [])


def test_sync_tells_a_person_which_wanted_items_it_lacks(publisher, config):
    publisher.release("map/a")
    assert "map/nope  lacking" in printed_by(*sync(config, "--want", "map/nope", "--text"))[1]
