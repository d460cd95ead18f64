"""`packhouse-phone play`, beside `studio play`."""

import json
import time
from dataclasses import replace

import pytest

from packs.engine.loading import BUILTIN_FOLDER
from packs.wire.pack import Pack
from packs.wire.paths import pack_path
from tests.csharp.programs import run
from tests.packs.phone.publisher import Publisher
from tests.packs.phone.server import Server
from tests.support.documents import content_of
from tests.support.studio import ok

TEMPLATES = BUILTIN_FOLDER / "templates"
RUN_AND_JUMP = "0s:input:0:right;0.5s:input:0:right+jump;250ms:input:1:left+use;2s:get:fighter.0.x;3s:quit"


class Channel:
    """A CDN, and the phone's command that reads it."""

    def __init__(self, publisher, server, folder, runtime):
        self.publisher, self.server, self.runtime = publisher, server, runtime
        config = folder / "phone.json"
        config.write_text(json.dumps(publisher.config(server.url, reports=server.url + "/reports").to_json()))
        self.flags = ["--config", config, "--store", folder / "store", "--device", "phone"]

    def offer(self, pack):
        """Offer a pack on demand, so that only the command's own wish fetches it."""
        self.publisher.offer(self.publisher.put(pack_path, pack), required=False)
        self.publisher.publish()

    def play(self, *words):
        process = run("Packhouse.Cli", "play", *words, *self.flags, runtime=self.runtime)
        return process.returncode, json.loads(process.stdout)

    @property
    def outcomes(self):
        return [report["outcome"] for report in self.server.reports]


@pytest.fixture
def channel(runtime, tmp_path):
    publisher = Publisher(now=int(time.time()))
    with Server(publisher.files) as server:
        yield Channel(publisher, server, tmp_path, runtime)


def template(name):
    file = TEMPLATES / f"{name}.json"
    return file, content_of(file.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("map/follow", ["--seed", -3, "--commands", RUN_AND_JUMP, "--tier", "low"]),
        ("map/follow", ["--commands", RUN_AND_JUMP, "--formulas", "off"]),
        ("film/basic", ["--seed", 5, "--commands", "1s:quit", "--gore", "extreme"]),
        ("skin/basic", ["--commands", "0s:show:running", "--length", "1s"]),
        ("taunt/prop", ["--commands", "90t:quit"]),
    ],
)
def test_a_synced_pack_plays_to_the_hashes_of_studio_play(channel, name, flags):
    file, content = template(name)
    channel.offer(content.pack)
    code, answer = channel.play(content.item, *flags)
    expected = ok("play", file, *flags)
    assert (code, answer["cmd"]) == (0, "phone play"), answer
    for key in ("item", "ticks", "stateHash", "lookHash"):
        assert answer["data"].get(key) == expected.get(key)
    assert channel.outcomes == ["loaded"]


def test_a_malformed_pack_is_reported_and_the_one_before_it_plays(channel):
    _, content = template("map/arena")
    channel.offer(content.pack)
    malformed = Pack.from_bytes(content.pack)
    blocks = [block for block in malformed.document["blocks"] if block["type"] != "map.frame"]
    channel.offer(replace(malformed, document={**malformed.document, "blocks": blocks}).to_bytes())

    code, answer = channel.play(content.item, "--length", "1t")
    assert (code, [error["rule"] for error in answer["errors"]]) == (1, ["unreadable-pack"])
    assert "frame" in answer["errors"][0]["found"]
    assert channel.outcomes == ["failed"]
    assert channel.play(content.item, "--length", "1t")[1]["data"]["pack"] == content.hash


@pytest.mark.parametrize(
    ("words", "rule", "found"),
    [
        ([], "usage", "ITEM"),
        (["map/absent"], "not-playable", "map/absent"),
        (["map/arena", "--seed", "x"], "usage", "--seed"),
        (["map/arena", "--tier", "huge"], "usage", "--tier"),
        (["map/arena", "--profile", "absent.json"], "bad-profile", "absent.json"),
        (["map/arena", "--commands", "1:quit"], "bad-script", "not a time"),
        (["map/arena", "--commands", "0s:input:99:left"], "bad-script", "spawn"),
        (["map/arena", "--commands", "0s:input:0:sideways"], "bad-script", "sideways"),
    ],
)
def test_a_mistake_is_named(channel, words, rule, found):
    channel.offer(template("map/arena")[1].pack)
    code, answer = channel.play(*words)
    assert (code, answer["errors"][0]["rule"]) == (1, rule)
    assert found in answer["errors"][0]["found"]


@pytest.mark.parametrize(
    ("name", "script", "named"),
    [
        ("map/arena", "0s:input:9:left;1s:press:nope;2s:press:nope;3s:input:0:rigth", ["9", "nope", "rigth"]),
        ("map/arena", "soon:quit;1s:input:0:left;jump", ["soon", "jump"]),
        ("skin/basic", "0s:event:sneeze;1s:show:running;2s:set:luck:1", ["sneeze", "luck"]),
    ],
)
def test_each_mistake_in_a_script_is_named_once(channel, name, script, named):
    content = template(name)[1]
    channel.offer(content.pack)
    errors = channel.play(content.item, "--commands", script)[1]["errors"]
    assert [error["found"].split('"')[1] for error in errors] == named


def test_a_script_with_a_screenshot_plays_as_it_does_without(channel):
    channel.offer(template("map/arena")[1].pack)
    plain = channel.play("map/arena", "--commands", "0s:input:0:left;1s:quit")[1]
    pictured = channel.play("map/arena", "--commands", "0s:input:0:left;1s:screenshot:a.png;1s:quit")[1]
    assert pictured["data"]["stateHash"] == plain["data"]["stateHash"]
