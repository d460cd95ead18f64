"""A game that has only tables, from `studio init` to a phone."""

import json
import urllib.request
from pathlib import Path

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from packs.phone import Config, Device, Phone
from tests.support.approving import decide
from tests.support.studio import ok
from tests.support.tables import card_game


def install_profile(stage, file):
    browser = stage.sign_in()
    form = browser.open(f"{stage.registry}/admin/profiles/").form("install/")
    with file.open("rb") as upload:
        body = encode_multipart(BOUNDARY, form.fields | {"files": upload})
    headers = {"Referer": form.action, "Content-Type": MULTIPART_CONTENT}
    assert "is in force" in browser._fetch(urllib.request.Request(form.action, body, headers)).text


def put_live(stage):
    """Return the review page that the approver saw."""
    ok("publish", "data/deck.json", "--channel", "test")
    url = ok("request-live", "data/deck.json")["review_url"]
    browser = stage.sign_in()
    page = browser.open(url)
    decide(stage, browser, url, plan="100%")
    return page


def test_a_spreadsheets_change_is_reviewed_by_key_and_reaches_a_phone(stage, write):
    Path("profile").mkdir()
    Path("profile/game.json").write_text(json.dumps(card_game()))
    ok("init", ".", "--profile", "profile")
    ok("profile", "export", "--out", "exported.json")
    install_profile(stage, Path("profile/game.json"))
    ok("new", "data", "deck", "--out", "data")
    assert "cards[fireball]: id" in put_live(stage).text

    Path("cards.csv").write_text("id;cost;rarity\nfrost;2;Rare\nfireball;4;\n")
    ok("import", "csv", "cards.csv", "--out", "data/deck.json")
    assert "cards[fireball].cost" in put_live(stage).text

    ok("phone", "config", "--channel", "live", "--out", "phone.json")
    config = Config.from_bytes(Path("phone.json").read_bytes())
    profile = json.loads(Path("exported.json").read_bytes())
    with Phone(config, Path("store"), Device(id="one", platform="ios", api=1)) as phone:
        phone.splash()
        with phone.load("data/deck") as load:
            assert list(load.pack.rows("cards", profile).items()) == [
                ("frost", {"id": "frost", "cost": 2, "rarity": "rare"}),
                ("fireball", {"id": "fireball", "cost": 4, "rarity": "common"}),
            ]
            with pytest.raises(KeyError, match="no table called weapons"):
                load.pack.rows("weapons", profile)
