"""`packhouse-phone sync`, beside `studio phone sync`."""

import json
import re
import subprocess
import time

import pytest

from packs.wire.paths import pack_path
from packs.wire.regions import REGIONS
from tests.csharp.programs import BUILD, run
from tests.packs.phone import server as faults
from tests.packs.phone.conftest import server  # noqa: F401
from tests.packs.phone.publisher import Publisher, noise
from tests.support.studio import ok, printed_by, studio

# The fixture `server` is imported, and tests name it.
# ruff: noqa: F811


@pytest.fixture
def publisher():
    publisher = Publisher(now=int(time.time()))
    publisher.release("map/a")
    publisher.release("map/a", api=7, assets={"art": {"ios": b"astc"}})
    publisher.release("map/ios", assets={"art": {"ios": b"astc"}})
    publisher.release("map/rolling", share=0)
    publisher.release("map/future", needs={"api": 1, "gpu": "vulkan"})
    publisher.kill(publisher.release("map/killed"))
    audience = {"regions": ["DE"], "appVersion": {"atLeast": [2, 3]}, "tags": ["qa"]}
    publisher.release(
        "map/event", needs={"api": 1, "audience": audience}, until=1_900_000_000, required=False
    )
    for item in ("skin/b", "skin/c", "skin/unasked"):
        publisher.release(item, required=False)
    return publisher


@pytest.fixture
def config(publisher, server, tmp_path):
    file = tmp_path / "phone.json"
    file.write_bytes(publisher.config(server.url + "/").to_bytes())
    return file


def flags_for(config, store):
    return ["--config", config, "--store", config.parent / store, "--device", "폰 1"]


def sync_both(config, *flags, runtime="dotnet"):
    """Run both commands, check that they agree, and return the C# one's result."""
    python = studio("phone", "sync", *flags_for(config, "python"), *flags)
    process = run("Packhouse.Cli", "sync", *flags_for(config, "c sharp é"), *flags, runtime=runtime)
    result = json.loads(process.stdout)
    rules = [finding["rule"] for finding in result["errors"] + result["warnings"]]
    assert (process.returncode, rules, result["data"]) == (python.code, python.rules, python.data)
    return result


@pytest.mark.parametrize(
    "flags",
    [
        ["--want", "skin/b", "--want=skin/unknown", "--owned", "skin/c"],
        ["--platform", "ios", "--api", "6"],
    ],
)
def test_it_prints_the_same_data(config, runtime, flags):
    assert sync_both(config, *flags, runtime=runtime)["data"]["status"] == "current"


def test_both_take_an_audience_and_wait_for_a_preload(config, publisher, runtime):
    coming = publisher.release("map/soon", needs={"api": 1, "preload": 1_900_000_000})
    flags = ["--want", "map/event", "--region", "DE", "--app-version", "2.10f1", "--tag", "vip,qa"]
    data = sync_both(config, *flags, runtime=runtime)["data"]
    assert (data["ends"], data["skipped"]["map/soon"]) == (
        {"map/event": "2030-03-17T17:46:40Z"},
        "not-started",
    )
    assert data["preloaded"] == {"map/soon": coming}
    for store in ("python", "c sharp é"):
        assert (config.parent / store / pack_path(coming)).exists()


def test_both_know_the_same_regions():
    source = (BUILD.parent / "csharp/Packhouse.Cli/AudienceFlags.cs").read_text()
    assert set(re.search(r'RegionCodes = @"(.*?)"', source, re.DOTALL)[1].split()) == REGIONS


def test_a_changed_file_exits_2_with_the_reason(config, server):
    server.faults["p/"] = faults.flips_a_byte
    assert "does not have the hash in its name" in sync_both(config)["warnings"][0]["found"]


def test_it_plays_a_store_that_studio_filled(config, server, runtime):
    shipped = config.parent / "shipped"
    filled = ok("phone", "fill", "--config", config, "--out", shipped, "--platform", "android", "--api", 1)
    server.faults["h/"] = faults.flips_a_byte
    result = sync_both(config, "--shipped", shipped, runtime=runtime)
    assert result["data"]["items"] == filled["items"] != {}


def test_its_text_is_the_same(config, publisher):
    publisher.release("map/soon", needs={"api": 1, "preload": 1_900_000_000})
    flags = ["--want", "skin/unknown", "--want", "map/event", "--text"]
    flags += ["--region", "DE", "--app-version", "3", "--tag", "qa"]
    python = printed_by("phone", "sync", *flags_for(config, "python"), *flags)[1]
    assert run("Packhouse.Cli", "sync", *flags_for(config, "csharp"), *flags).stdout == python


def test_its_help_has_every_flag():
    def find_flags(text):
        return set(re.findall(r"^ +(--[a-z-]+)", text, re.MULTILINE))

    python = find_flags(printed_by("phone", "sync", "--help")[1])
    assert find_flags(run("Packhouse.Cli", "sync", "--help").stdout) == python >= {"--config"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_by_an_editor_works(config, encoding):
    config.write_bytes(config.read_text().replace("\n", "\r\n").encode(encoding))
    assert sync_both(config)["data"]["status"] == "current"


@pytest.mark.parametrize("change", [{"cdn": "file:///etc"}, {"head": "../x"}, {"root": {}}, {"format": 2}])
def test_a_bad_config_is_a_finding_that_names_the_key(config, change):
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    assert next(iter(change)) in sync_both(config)["errors"][0]["found"]


def test_a_config_that_is_missing_or_huge_is_refused(config):
    config.write_text(" " * 1_000_000 + config.read_text())
    assert sync_both(config)["errors"][0]["file"] == str(config)
    config.unlink()
    assert sync_both(config)["errors"][0]["file"] == str(config)


@pytest.mark.parametrize(
    "flags",
    [
        ["--want", "arena"],
        ["--api", "-1"],
        ["--platform", "*"],
        ["--device", ""],
        ["--store", __file__],
        ["--region", "UK"],
        ["--app-version", ">=2.3"],
        ["--tag", "QA"],
    ],
)
def test_a_bad_flag_is_wrong_usage(config, flags):
    assert sync_both(config, *flags)["errors"][0]["rule"] == "usage"


def test_the_process_ends_within_15_s_of_asking_a_server_that_drips(config, publisher, server):
    """At the real deadline, and through the program that `make csharp` leaves."""
    publisher.release("map/slow", assets={"music": noise(1_250_000)})
    asked = []
    server.faults["h/"] = lambda *both: (asked.append(time.monotonic()), faults.honest(*both))
    server.faults["b/"] = faults.drips(1)
    words = [BUILD / "packhouse-phone", "sync", *flags_for(config, "store")]
    process = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=60, check=False)
    assert 10 < time.monotonic() - asked[0] < 15
    data = json.loads(process.stdout)["data"]
    assert (process.returncode, data["status"], list(data["items"])) == (2, "waiting", ["map/a"])
    assert "Downloading new content… 0.0 / 1.3 MB" in process.stderr
