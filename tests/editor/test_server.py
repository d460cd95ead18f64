"""Who may talk to the server, and what its paths may reach."""

import base64
import json

import pytest
import urllib3
from websockets.exceptions import InvalidStatus

from studio_cli.editor.routes import ROUTES
from tests.support import media
from tests.support.arenas import arena
from tests.support.editor import PATIENCE_SECONDS, Editor, Refused, files_in

RETITLE = {"op": "set", "key": "title", "value": "Changed"}


def get(editor, path, headers=None, **query):
    return urllib3.request("GET", editor.origin + path, fields=query, headers=headers, retries=False)


def rules_of(editor, route, **args):
    with pytest.raises(Refused) as refused:
        editor.call(route, **args)
    return refused.value.rules


def test_only_its_own_page_with_the_token_may_connect(editor):
    assert editor.server.listener.socket.getsockname()[0] == "127.0.0.1"
    for wrong in (
        {"token": ""},
        {"token": "%C3%A9"},
        {"origin": None},
        {"origin": "null"},
        {"origin": "https://elsewhere.example"},
        {"origin": "http://127.0.0.1:1"},
    ):
        with pytest.raises(InvalidStatus, match="403"):
            editor.connect(**wrong)
    assert json.loads(editor.connect().recv()) == {"event": "hello", "data": {"readOnly": False}}


def test_a_download_needs_the_token_and_the_page_cannot_be_framed(editor):
    assert get(editor, "/documents", token=editor.token).status == 200
    assert get(editor, "/documents").status == 403
    for headers in {"Host": "elsewhere.example"}, {"Sec-Fetch-Site": "same-site"}:
        assert get(editor, "/documents", headers, token=editor.token).status == 403
    page = get(editor, "/")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert editor.token.encode() not in page.data
    for path in "/%2e%2e/server.py", "/core/%2e%2e/%2e%2e/server.py", "/arena.json":
        assert get(editor, path, token=editor.token).status == 404


def test_a_message_of_the_wrong_shape_is_refused_and_the_socket_goes_on(editor):
    editor.save(arena())
    socket = editor.connect()
    for text in "nonsense", "[]", '{"id": 1, "route": "nowhere", "args": {}}', "[" * 100_000:
        socket.send(text)
        answer = {}
        while "errors" not in answer:
            answer = json.loads(socket.recv(PATIENCE_SECONDS))
        assert answer["errors"][0]["rule"] == "usage"
    for route in "edit", "new", "rename", "duplicate", "add-asset-file", "publish", "formula-values", "gate":
        assert rules_of(editor, route, file=["arena.json"]) == ["usage"]


def test_no_path_leaves_the_folder(editor, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "theirs.json").write_text(json.dumps(arena(id="theirs")))
    (editor.folder / "link.json").symlink_to(outside / "theirs.json")
    for name in "maps", "assets":
        (editor.folder / name).symlink_to(outside)
    editor.save(arena())
    before = files_in(outside)
    image = {"type": "image", "data": base64.b64encode(media.image()).decode()}

    for name in "../outside/theirs.json", str(outside / "theirs.json"):
        assert rules_of(editor, "document", file=name) == ["file-not-found"]
    linked = editor.call("document", file="link.json")
    assert linked["readOnly"]
    assert rules_of(editor, "edit", file="link.json", base=linked["hash"], commands=[RETITLE]) == [
        "outside-folder"
    ]
    assert rules_of(editor, "new", kind="map", id="one", title="One") == ["outside-folder"]
    assert rules_of(editor, "duplicate", file="arena.json", id="../one", title="One") == ["bad-id"]
    assert rules_of(editor, "add-asset-file", file="arena.json", name="a.png", **image) == ["outside-folder"]
    assert files_in(outside) == before

    (editor.folder / "assets").unlink()
    assert editor.call("add-asset-file", file="arena.json", name="../../a.png", **image) == "assets/a.png"


def test_serve_refuses_every_route_that_writes(tmp_path):
    with Editor(tmp_path, read_only=True) as served:
        served.save(arena())
        before = files_in(tmp_path)
        document = served.call("document", file="arena.json")
        writing = [name for name, route in ROUTES.items() if route.writes]
        assert {"edit", "undo", "new", "rename", "publish", "ask-for-live"} <= set(writing)
        for route in writing:
            with pytest.raises(Refused, match="only shows"):
                served.call(route, file="arena.json", base=document["hash"], commands=[RETITLE])
    assert document["readOnly"]
    assert files_in(tmp_path) == before
