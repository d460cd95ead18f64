"""`studio mcp` in a process of its own, driven by the SDK's client."""

import base64
import io
import json
import shutil
import sys
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.registry.cast import TINY_ARENA


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    outside = tmp_path_factory.mktemp("mcp")
    (folder := outside / "content").mkdir()
    shutil.copy(TINY_ARENA, folder / "arena.json")
    shutil.copy(TINY_ARENA, outside / "secret.json")
    (folder / "linked").mkdir()
    (folder / "linked/link.json").symlink_to(outside / "secret.json")
    launch = StdioServerParameters(
        command=sys.executable,
        args=["-m", "studio_cli", "mcp"],
        cwd=folder,
        env={"STUDIO_HOME": str(outside / "home")},
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(launch)) as client:
        yield SimpleNamespace(
            folder=folder,
            tools={tool.name: tool for tool in portal.call(client.list_tools).tools},
            call=lambda name, **arguments: portal.call(client.call_tool, name, arguments),
        )


def data(result):
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content["data"]


def rules(result):
    return [finding["rule"] for kind in ("errors", "warnings") for finding in result.structured_content[kind]]


def test_the_commands_are_tools_and_none_takes_an_address_or_a_secret(server):
    assert {
        "validate",
        "apply",
        "preview",
        "publish",
        "request_live",
        "phone_sync",
        "import_tiled",
    } <= server.tools.keys()
    assert not {"serve", "mcp", "login", "promote"} & server.tools.keys()
    assert not {"registry", "token", "key"} & server.tools["publish"].input_schema["properties"].keys()


def test_a_client_edits_a_map_and_gets_its_picture(server):
    def picture():
        [image] = server.call("preview", docs=["arena.json"]).content[1:]
        return Image.open(io.BytesIO(base64.b64decode(image.data))).tobytes()

    before, hash = picture(), data(server.call("observe", docs=["arena.json"]))["hash"]
    edit = {"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"}
    data(server.call("apply", docs=["arena.json"], tx={"format": 1, "baseHash": hash, "commands": [edit]}))
    assert '"y1": "3.5m"' in (server.folder / "arena.json").read_text()
    assert picture() != before


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("validate", {"docs": ["../secret.json"]}),
        ("validate", {"docs": "linked/link.json"}),
        ("validate", {"docs": ["linked"]}),
        ("validate", {"docs": ["a\0b"]}),
        ("explain", {"what": ["../secret.json"]}),
        ("diff", {"old": "arena.json", "new": "../secret.json"}),
        ("apply", {"docs": "arena.json", "tx": "../secret.json"}),
        ("new", {"kind": "map", "id": "x", "out": "../x.json"}),
        ("preview", {"docs": ["arena.json"], "out": "../x.png"}),
        ("play", {"docs": ["arena.json"], "commands": "1t:screenshot:../x.png;2t:quit"}),
    ],
)
def test_no_path_leaves_the_content_folder(server, name, arguments):
    assert rules(server.call(name, **arguments)) == ["outside-folder"]
    assert not list(server.folder.parent.glob("x.*"))


def test_a_large_answer_is_outlined_and_can_be_narrowed(server):
    whole = server.call("schema", kind="map")
    assert (rules(whole), list(data(whole)["outline"])[-1:]) == (["answer-too-large"], ["/schema"])
    assert data(server.call("schema", kind="map", select="/schema/type"))["selected"] == "object"
    two = data(server.call("blocks", select="/blocks", offset=1, limit=2))
    assert len(two["selected"]) == 2 < two["total"]
    assert data(server.call("blocks", select="/blocks/1"))["selected"] == two["selected"][0]


@pytest.mark.parametrize(
    ("name", "arguments"), [("valdate", {}), ("validate", {}), ("new", {"kind": "level", "id": "x"})]
)
def test_wrong_usage_is_a_finding(server, name, arguments):
    result = server.call(name, **arguments)
    assert (result.is_error, rules(result)) == (True, ["usage"])
