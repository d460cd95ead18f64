import json
import signal
import socket
import subprocess
import sys

import pytest
import urllib3

from tests.support import media
from tests.support.arenas import arena, block, door, light, node
from tests.support.studio import studio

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
        served.until(lambda listing, seen=version: listing["version"] > seen and has_errors(listing))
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


def test_a_script_gets_the_signals_the_logic_and_the_gates_verdict(served):
    assert [served.frame(tick=tick)["signals"]["wait.finished"] for tick in (0, 180)] == [0, 1]
    assert served.get("logic", file="arena.json").json()["wires"] == [["wait.finished", "door.open"]]
    assert served.get("gate", file="arena.json").json()["passed"]
