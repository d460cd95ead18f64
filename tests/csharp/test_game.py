"""The sample game, played with real key presses against a real registry."""

import json
import socket
from contextlib import ExitStack

import pytest

from registry.demo.demo_registry import running_registry, submit_form
from registry.demo.game import put_live, wait_for_cdn, write_app_folder
from tests.csharp.game_window import running_game
from tests.csharp.programs import run
from tests.drills.processes import free_port

OTHER_ITEMS = ["map/old-arena", "skin/coat", "taunt/wave", "film/finisher"]
SKY = (250, 180, 240)
MENU_BACKGROUND = (0x19, 0x1B, 0x33)


def block(name, block_type, **parameters):
    return {"id": name, "type": f"map.{block_type}", "p": parameters}


# Whoever holds Left ends in the lava. Whoever holds Right ends at the wall, where the second player starts.
NEW_MAP = {
    "format": 1,
    "kind": "map",
    "id": "lava-corner",
    "title": "Lava Corner",
    "blocks": [
        block("frame", "frame", x0="-10m", y0="-3m", x1="10m", y1="9m"),
        block("look", "look", theme="meadow", sky="#fab4f0", horizon="#fab4f0", skyline="none"),
        block("floor", "solid", x0="-4m", y0="-3m", x1="4m", y1="0m"),
        block("wall", "solid", x0="4m", y0="-3m", x1="5m", y1="9m"),
        block("lava", "liquid", kind="lava", x0="-10m", y0="-3m", x1="-4m", y1="-0.3m"),
        block("spawns", "spawns", points=[["-1m", "0m"], ["3.7m", "0m"]]),
    ],
}


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    """A registry with one item of each kind live."""
    with running_registry(tmp_path_factory.mktemp("game")) as registry:
        files = [registry.studio("new", *item.split("/"))["file"] for item in OTHER_ITEMS]
        put_live(registry, *files)
        yield registry


@pytest.fixture(scope="module")
def app_folder(registry):
    return write_app_folder(registry)


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def start(app_folder, tmp_path, port):
    """Starts a copy of the game with the store of this name."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(running_game(app_folder, tmp_path / name, port))


def test_a_new_map_is_downloaded_played_killed_during_a_match_and_then_gone(registry, start):
    guest = start("guest")
    host = start("host")
    for player in guest, host:
        assert player.wait_for("menu:").split() == OTHER_ITEMS
    host.press("Escape")
    assert host.process.wait(timeout=120) == 0

    (registry.folder / "new.json").write_text(json.dumps(NEW_MAP))
    put_live(registry, "new.json")
    host = start("host")
    status, _, done, _, total, _ = host.wait_for("splash:").split()
    assert status == "Current,"
    assert int(done) == int(total) > 0
    assert host.wait_for("menu:").split() == ["map/lava-corner", *OTHER_ITEMS]

    # The guest has been at its menu since before the map came, so it fetches the map as it joins.
    host.press("h")
    guest.press("j")
    assert host.wait_for("room:") == "map/lava-corner, downloaded 0 bytes"
    assert guest.wait_for("room:") == f"map/lava-corner, downloaded {total} bytes"
    for player in host, guest:
        assert player.wait_for("player 1 wears") == "skin/coat"
        player.wait_for_colour(SKY)
    with host.holding("t"):
        assert guest.wait_for("taunt:") == "player 1 plays taunt/wave"
    with host.holding("Right", "x"):
        guest.wait_for("death: player 2 by a fall or a punch")
        assert host.wait_for("film:") == "film/finisher"

    [revision] = registry.studio("status", "map/lava-corner")["revisions"]
    submit_form(registry.sign_in(), revision["url"], "kill/", confirm="map/lava-corner")
    wait_for_cdn(registry)

    with guest.holding("Left"):
        host.wait_for("death: player 2 by lava")
        last_state = host.wait_for("result: You win")
        assert guest.wait_for("result: You lose") == last_state
    for player in host, guest:
        player.press("Return")
        assert player.wait_for("menu:").split() == OTHER_ITEMS
        player.wait_for_colour(MENU_BACKGROUND)


def test_a_player_whose_rival_leaves_is_told_and_can_play_on(start):
    host = start("host")
    guest = start("guest")
    for player, key in (guest, "j"), (host, "h"):
        player.wait_for("menu:")
        player.press(key)
    host.wait_for("room:")
    guest.process.kill()
    assert host.wait_for("message:") == "The other player has left."

    host.press("Return")
    host.wait_for("menu:")
    host.press("Return")
    host.wait_for("room:")
    with host.holding("Left"):
        host.wait_for("death: player 1")


def test_a_rival_whose_state_differs_ends_the_match(start, port):
    guest = start("guest")
    guest.wait_for("menu:")
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.settimeout(120)
        guest.press("j")
        connection, _ = listener.accept()
    with connection, connection.makefile("rb") as received:
        # The rival agrees with the seed, the picks, the member and the first 30 ticks.
        for _ in range(3 + 30):
            connection.sendall(received.readline())
        controls, state = received.readline().split()
        connection.sendall(b"%s %d\n" % (controls, int(state) ^ 1))
        assert "out of step" in guest.wait_for("message:")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Usage: packhouse-game"),
        (["--colour", "red"], "There is no flag --colour"),
        (["--port", "many"], "--port takes a whole number from 1024 to 65535"),
        (["--app", "nowhere", "--store", "unused"], "profile.json"),
    ],
)
def test_wrong_flags_are_named(flags, message):
    process = run("Packhouse.Game", *flags)
    assert process.returncode == 1
    assert message in process.stderr
    assert "Exception" not in process.stderr
