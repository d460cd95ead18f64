import json
import signal
import socket
import subprocess
import sys

import pytest
import urllib3
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import media
from tests.support.arenas import arena, block, door, light, node
from tests.support.studio import ok, studio

HOSTILE = "<img src=x onerror=alert(1)> 世界"
TIMED_DOOR = {
    "nodes": [node("wait", "timer", duration="2s", autostart=True)],
    "wires": ["wait.finished>door.open"],
}


class Served:
    def __init__(self, folder):
        self.folder = folder
        self.save(arena(door(), **TIMED_DOOR))
        command = [sys.executable, "-m", "studio_cli", "serve", "--port", "0"]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.printed = json.loads(self.process.stdout.readline())
        self.url = self.printed["data"]["url"]

    def save(self, document, name="arena.json"):
        """As careful editors do: a new file takes the old one's place."""
        (self.folder / ".draft").write_text(
            document if isinstance(document, str) else json.dumps(document, indent=1)
        )
        (self.folder / ".draft").replace(self.folder / name)

    def get(self, path, headers=None, **query):
        return urllib3.request(
            "GET", self.url + path, fields=query, headers=headers, timeout=30, retries=False
        )

    def until(self, holds):
        listing = self.get("documents").json()
        while not holds(listing):
            listing, before = self.get("documents", after=listing["version"]).json(), listing
            assert listing != before, "nothing changed in the time that the server waits"
        return listing

    def frame(self, file="arena.json", **query):
        return self.get("frame", file=file, **query).json()


@pytest.fixture
def served(tmp_path):
    served = Served(tmp_path)
    yield served
    served.process.kill()
    served.process.communicate()


@pytest.fixture
def page(browser, served):
    page, requested = browser.new_page(), []
    expect.set_options(timeout=30_000)
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: requested.append(f"error: {error}"))
    page.goto(served.url)
    expect(page.locator("#clock")).to_have_text("0.00s")
    yield page
    page.close()
    assert [url for url in requested if not url.startswith((served.url, "data:"))] == []


def has_errors(listing):
    return bool(listing["documents"][0]["errors"])


def test_it_prints_one_object_once_it_listens_and_stops_cleanly(served):
    assert (served.printed["ok"], served.printed["data"]["files"]) == (True, ["arena.json"])
    assert served.url.startswith("http://127.0.0.1:")
    assert served.get("").status == 200
    served.process.send_signal(signal.SIGINT)
    assert (served.process.communicate(timeout=30), served.process.returncode) == ((b"", b""), 0)


def test_a_broken_save_keeps_the_last_good_picture_until_it_is_mended(served):
    good = served.frame()
    for broken in '{"format": 1, "kind": "ma', "{}", "":
        version = served.get("documents").json()["version"]
        served.save(broken)
        assert has_errors(served.until(lambda listing, seen=version: listing["version"] > seen))
        assert served.frame() == good
    served.save(arena(light()))
    served.until(lambda listing: not has_errors(listing))
    assert served.frame()["image"] != good["image"]


def test_files_come_and_go_and_a_changed_asset_is_drawn_again(served):
    (served.folder / "wall.png").write_bytes(media.image())
    mural = block("mural", "map.art", kind="image", image="wall", at=["0m", "3m"], width="4m")
    served.save(arena(mural, assets={"wall": "wall.png"}), "b.json")
    (served.folder / "arena.json").unlink()
    (listed,) = served.until(lambda listing: [each["file"] for each in listing["documents"]] == ["b.json"])[
        "documents"
    ]
    before = served.frame("b.json")
    (served.folder / "wall.png").write_bytes(media.image(size=(9, 30)))
    served.until(
        lambda listing: listing["documents"][0]["version"] > listed["version"] and not has_errors(listing)
    )
    assert served.frame("b.json")["image"] != before["image"]


def test_broken_settings_are_reported_and_the_server_goes_on(served):
    served.save("registy = 1", "studio.toml")
    assert served.until(lambda listing: listing["errors"])["errors"][0]["rule"] == "bad-settings"
    served.save("", "studio.toml")
    assert served.until(lambda listing: not listing["errors"])["documents"][0]["item"] == "map/sample"


def test_it_answers_only_its_own_page_and_only_about_its_documents(served):
    assert served.get("documents", {"Host": "elsewhere.example"}).status == 403
    assert served.get("documents", {"Sec-Fetch-Site": "cross-site"}).status == 403
    assert served.get("arena.json").status == 404
    for query in {"file": "../arena.json"}, {"tick": "-1"}, {"gore": "lots"}, {"seed": "9" * 5000}:
        assert served.get("frame", **{"file": "arena.json", **query}).status == 400


def test_a_port_in_use_and_a_missing_folder_are_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert studio("serve", tmp_path, "--port", taken.getsockname()[1]).rules == ["port-in-use"]
    assert studio("serve", tmp_path / "nowhere").rules == ["file-not-found"]


def test_the_scrubber_moves_the_picture_and_the_signals(page):
    wire, first = (
        page.locator('#graph path[data-signal="wait.finished"]'),
        page.get_attribute("#picture", "src"),
    )
    expect(wire).to_have_class("level")
    page.get_by_label("Time in ticks").fill("180")
    expect(page.locator("#clock")).to_have_text("3.00s")
    expect(wire).to_have_class("level on")
    assert page.get_attribute("#picture", "src") != first
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#clock")).not_to_have_text("3.00s")


def test_gore_and_tier_change_the_picture(page, served):
    served.save(arena({**light(), "gore": ["extreme"]}, block("snow", "map.weather", kind="snow")))
    picture = page.locator("#picture")
    expect(picture).to_have_attribute(
        "data-hash", ok("pack", served.folder / "arena.json")["packs"][0]["hash"]
    )
    for group, choice in ("Gore", "Extreme"), ("Tier", "Low"):
        before = picture.get_attribute("src")
        page.get_by_role("group", name=group).get_by_label(choice).check()
        expect(picture).not_to_have_attribute("src", before)


def test_the_page_says_why_a_save_is_broken_and_shows_text_as_text(page, served):
    served.save(arena(title=HOSTILE))
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("#verdict")).to_have_text("The gate passes")
    good = page.get_attribute("#picture", "src")
    served.save(arena(block("a", HOSTILE)))
    expect(page.get_by_role("alert")).to_contain_text("last good one")
    expect(page.locator("#errors")).to_contain_text("<img src=x")
    expect(page.locator("#errors")).to_contain_text("line ")
    assert (page.get_attribute("#picture", "src"), page.locator("img").count()) == (good, 1)
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()


def test_a_failing_gate_is_shown_with_its_findings_even_while_playing(page, served):
    page.get_by_role("button", name="Play").click()
    served.save(arena(block("high", "map.spawns", points=[["0m", "6m"]])))
    expect(page.locator("#verdict")).to_have_text("The gate fails")
    expect(page.locator("#failures")).to_contain_text("high[0]")
