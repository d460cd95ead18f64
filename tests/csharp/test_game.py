"""The sample game, played with real key presses against a real registry."""

import json
import socket
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest
from PIL import Image, ImageChops

from packs.preview.lettering import render_text
from packs.preview.scene import Text
from registry.demo.demo_registry import running_registry, submit_form
from registry.demo.game import put_live, write_app_folder
from tests.csharp.game_window import reserved_port, running_game
from tests.csharp.programs import run
from tests.drills.processes import PATIENCE_SECONDS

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

DARK_STRIPE, OTHER_STRIPE, TILE, INK = (120, 0, 0), (0, 0, 120), (0, 200, 0), (0, 0, 255)
# It reads from right to left, but its number and its Hindi do not. Both scripts need shaping.
TRANSLATED_SIGN = "سلام 42 क्षि عليكم"
TEXTURED_MAP = {
    "format": 1,
    "kind": "map",
    "id": "mosaic",
    "title": "Mosaic",
    "assets": {"stripes": "stripes.png", "tile": "tile.png"},
    "blocks": [
        *NEW_MAP["blocks"][:2],
        block("floor", "solid", x0="-8m", y0="-3m", x1="8m", y1="0m"),
        block("spawns", "spawns", points=[["-7m", "0m"], ["7m", "0m"]]),
        block("paint", "texture", parts=["floor"], image="stripes", pixelsPerMetre=1, pixelated=True),
        block(
            "tiles",
            "art",
            kind="tiles",
            image="tile",
            sheet={"width": 4, "height": 4},
            at=["-2m", "0m"],
            rows=[". 0 0 .", "0 0 0 0"],
            pixelated=True,
        ),
        block("sign", "art", kind="sign", text="Hello", at=["0m", "4.5m"], size="2.4m", colour="#0000ff"),
        {
            "id": "words",
            "type": "strings",
            "p": {
                "entries": [
                    {
                        "name": "title",
                        "text": "Mosaic",
                        "translations": [{"language": "ar", "text": "فسيفساء"}],
                    },
                    {
                        "name": "sign",
                        "text": "Hello",
                        "translations": [{"language": "ar", "text": TRANSLATED_SIGN}],
                    },
                ]
            },
        },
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
    with reserved_port() as number:
        yield number


@pytest.fixture
def start(app_folder, tmp_path, port):
    """Starts a copy of the game with the store of this name."""
    with ExitStack() as stack:

        def start_copy(name, *flags, **variables):
            game = running_game(app_folder, tmp_path / name, "--port", str(port), *flags, **variables)
            return stack.enter_context(game)

        yield start_copy


def test_a_new_map_is_downloaded_played_killed_during_a_match_and_then_gone(registry, start):
    guest = start("guest")
    host = start("host")
    for player in guest, host:
        assert player.wait_for("menu:").split() == OTHER_ITEMS
    host.quit()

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
    registry.wait_for_cdn()

    with guest.holding("Left"):
        host.wait_for("death: player 2 by lava")
        last_state = host.wait_for("result: You win")
        assert guest.wait_for("result: You lose") == last_state
    for player in host, guest:
        player.press("Return")
        assert player.wait_for("menu:").split() == OTHER_ITEMS
        player.wait_for_colour(MENU_BACKGROUND)


def test_an_event_in_one_region_is_drawn_with_its_textures_and_in_the_players_language(registry, start):
    stripes = Image.new("RGB", (2, 1))
    stripes.putdata([DARK_STRIPE, OTHER_STRIPE])
    stripes.save(registry.folder / "stripes.png")
    Image.new("RGB", (4, 4), TILE).save(registry.folder / "tile.png")
    (registry.folder / "textured.json").write_text(json.dumps(TEXTURED_MAP))
    end = datetime.now(UTC) + timedelta(days=7)
    put_live(registry, "textured.json", limits=["--region", "EG", "--until", f"{end:%Y-%m-%dT%H:%M}:00Z"])

    player = start("player", "--region", "EG", "--language", "ar-EG", TZ="UTC")
    assert player.wait_for("event:") == f"map/mosaic ends {end.day} {end:%b %Y, %H:%M}"
    assert player.wait_for("titles:").startswith("فسيفساء |")
    player.press("Return")
    player.wait_for("room: map/mosaic")
    player.wait_for_colour(SKY)
    screen = player.screenshot()
    player.press("Escape")
    player.wait_for("menu:")
    player.quit()

    # The map is 12 m high, so a metre is 15 pixels. The floor has 16 stripes of 1 m, and the layer has 6 tiles.
    row = [screen.getpixel((x, 145)) for x in range(screen.width)]
    stripes_seen = [colour for colour, _ in groupby(row) if colour in (DARK_STRIPE, OTHER_STRIPE)]
    assert stripes_seen == [DARK_STRIPE, OTHER_STRIPE] * 8
    assert mask_of(screen, TILE).histogram()[255] == pytest.approx(6 * 15 * 15, rel=0.15)
    previewed, _ = render_text(Text(TRANSLATED_SIGN, (0, 0), 1, "#ffffff", language="ar"), 64)
    previewed_ink = previewed.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    assert overlap(mask_of(screen, INK), previewed_ink) > 0.6

    elsewhere = start("elsewhere", "--region", "DE")
    assert elsewhere.wait_for("splash:").startswith("Current")
    assert "map/mosaic" not in elsewhere.wait_for("menu:")
    elsewhere.quit()
    by_system = start("by-system", "--region", "EG", LANG="ar_EG.UTF-8", LANGUAGE="")
    assert by_system.wait_for("titles:").startswith("فسيفساء |")


def mask_of(screen, colour):
    """Return an image that is white where the screen is near a colour."""
    difference = ImageChops.difference(screen, Image.new("RGB", screen.size, colour))
    red, green, blue = difference.split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 255 * (level < 100))


def overlap(mask, other):
    """Return the share of their ink that two masks have in common, once both are cropped and of one size."""
    mask = mask.crop(mask.getbbox())
    other = other.crop(other.getbbox()).resize(mask.size, Image.Resampling.NEAREST)
    return ImageChops.darker(mask, other).histogram()[255] / ImageChops.lighter(mask, other).histogram()[255]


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
        listener.settimeout(PATIENCE_SECONDS)
        guest.press("j")
        connection, _ = listener.accept()
    connection.settimeout(PATIENCE_SECONDS)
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
        (["--language", "in Arabic"], "--language takes a language tag"),
        (["--app", "nowhere", "--store", "unused"], "profile.json"),
    ],
)
def test_wrong_flags_are_named(flags, message):
    process = run("Packhouse.Game", *flags)
    assert process.returncode == 1
    assert message in process.stderr
    assert "Exception" not in process.stderr
