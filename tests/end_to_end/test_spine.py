"""From an author's file to a phone, and what that leaves on the CDN."""

import json
import shutil
import stat
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from PIL import Image
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey

from packs.wire.fields import sha256
from packs.wire.root import Root
from registry.demo.demo_registry import running_registry
from tests.registry.cast import tiny_arena
from tests.support.approving import decide
from tests.support.content_folder import write
from tests.support.studio import studio

ITEM = "map/tiny-arena"
PACKHOUSE = (sys.executable, "-m", "registry.site")


@pytest.fixture(scope="module")
def left(tmp_path_factory):
    """What a registry leaves behind when it is stopped with one map live."""
    folder = tmp_path_factory.mktemp("spine")
    Image.new("RGB", (4, 4), "teal").save(folder / "sign.png")
    (folder / "map.json").write_text(json.dumps(tiny_arena(assets={"sign": "sign.png"})))
    with running_registry(folder) as stage:
        [pack] = stage.studio("publish", "map.json", "--channel", "test")["packs"]
        decide(stage, stage.sign_in(), stage.studio("request-live", "map.json")["review_url"], plan="100%")
        stage.studio("phone", "config", "--channel", "live", "--out", "live.json")
    return SimpleNamespace(stage=stage, folder=folder, cdn=folder / "registry/cdn", pack=pack["hash"])


def sync_from(cdn, left, tmp_path):
    """A new phone, against Python's own static file server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=cdn)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        config = json.loads((left.folder / "live.json").read_text())
        config["cdn"] = f"http://127.0.0.1:{server.server_port}"
        file = write(tmp_path / "config.json", config)
        answer = studio("phone", "sync", "--config", file, "--store", tmp_path / "store", "--device", "new")
        server.shutdown()
    return answer


def test_with_the_registry_stopped_a_new_phone_syncs_from_any_static_server(left, tmp_path):
    answer = sync_from(left.cdn, left, tmp_path)
    assert (answer.code, answer.data["status"], answer.data["items"]) == (0, "current", {ITEM: left.pack})


@pytest.mark.parametrize("folder", "pbei")
def test_every_immutable_file_hashes_to_its_name(left, folder):
    files = list((left.cdn / folder).iterdir())
    assert files
    assert [sha256(file.read_bytes()) for file in files] == [file.stem for file in files]


def test_securesystemslib_verifies_every_signed_file(left):
    root = Root.trusted((left.cdn / "r/1.json").read_bytes())
    keys = [
        SSlibKey(key, "ed25519", "ed25519", {"public": key}) for role in root.keys.values() for key in role
    ]
    files = list(left.cdn.glob("[ehr]/*"))
    assert len(files) == 2 + 3 + 1
    for file in files:
        assert len(Envelope.from_dict(json.loads(file.read_bytes())).verify(keys, 1)) == 1


@pytest.mark.parametrize("folder", "pbe")
def test_a_phone_refuses_a_file_with_one_byte_changed(left, tmp_path, folder):
    cdn = shutil.copytree(left.cdn, tmp_path / "cdn")
    for file in (cdn / folder).iterdir():
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 1
        file.write_bytes(data)
    answer = sync_from(cdn, left, tmp_path)
    assert (answer.code, answer.data["status"], answer.data["items"]) == (2, "untrusted", {})


def test_secrets_are_readable_by_their_owner_alone(left):
    for name in (
        "registry/first-run.json",
        "registry/secret",
        "registry/keys/live.pem",
        "home/keys/agent.pem",
    ):
        assert stat.S_IMODE((left.folder / name).stat().st_mode) == 0o600


def test_a_second_start_keeps_everything_and_a_third_beside_it_is_refused(left):
    with running_registry(left.folder) as stage:
        assert (stage.token, stage.password) == (left.stage.token, left.stage.password)
        assert stage.studio("status", ITEM)["revisions"][0]["status"] == "live"
        words = [*PACKHOUSE, "up", "--data", left.folder / "registry", "--port", "0"]
        beside = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert (beside.returncode, "A registry is running on" in beside.stderr) == (1, True)


@pytest.mark.parametrize(
    "words", [["verify-cdn"], ["collect"], ["add-person", "someone"], ["keys", "export", "x"]]
)
def test_a_command_on_a_folder_with_no_registry_says_so(tmp_path, words):
    done = subprocess.run([*PACKHOUSE, *words], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Run `packhouse up`" in done.stderr
    assert "Traceback" not in done.stderr
