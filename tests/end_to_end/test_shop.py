"""A shop's server reads the catalogue, and fetches pictures with its token."""

import io
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import urllib3
from PIL import Image

from tests.drills.processes import until
from tests.support.approving import decide
from tests.support.studio import ok

SOON = datetime.now(UTC) + timedelta(days=2)
STARTS = f"{SOON:%Y-%m-%d}T09:00:00Z"
ENDS = f"{SOON + timedelta(days=7):%Y-%m-%d}T09:00:00Z"


def go_live(stage, person, file, *flags):
    ok("publish", file, "--channel", "test")
    decide(stage, person, ok("request-live", file, *flags)["review_url"], plan="100%")


def rows_of(name, item, *flags):
    return [row for row in ok("catalog", "--channel", "live", *flags)[name] if row["item"] == item]


def test_an_item_has_its_rarity_its_tags_and_a_picture_that_needs_a_token(stage, write):
    ok("new", "skin", "gilded", "--template", "weapon")
    document = json.loads(Path("gilded.json").read_text()) | {"tags": ["winter", "gold"]}
    Path("gilded.json").write_text(json.dumps(document))
    go_live(stage, stage.sign_in(), "gilded.json")
    until("it is drawn", lambda: any(row["picture"] for row in rows_of("items", "skin/gilded")))

    [row] = rows_of("items", "skin/gilded")
    assert (row["rarity"], row["tags"], row["until"]) == ("rare", ["gold", "winter"], None)
    assert urllib3.request("GET", row["picture"]).status == 401
    answer = urllib3.request("GET", row["picture"], headers={"Authorization": f"Bearer {stage.token}"})
    assert Image.open(io.BytesIO(answer.data)).size == (320, 180)


def test_what_is_coming_and_ending_is_listed_for_its_audience(stage, write):
    person = stage.sign_in()
    go_live(stage, person, write("manor"))
    go_live(stage, person, write("manor", title="Haunted"), "--until", ENDS, "--region", "DE")
    go_live(stage, person, write("crypt"), "--at", STARTS, "--until", ENDS, "--region", "DE")

    [ending] = rows_of("ending", "map/manor", "--region", "DE")
    assert (ending["revision"], ending["until"], ending["then"]) == (2, ENDS, 1)
    [coming] = rows_of("coming", "map/crypt", "--region", "DE")
    assert (coming["starts"], coming["reachesAll"], coming["until"]) == (STARTS, STARTS, ENDS)
    elsewhere = ok("catalog", "--channel", "live", "--region", "US")
    assert (elsewhere["coming"], elsewhere["ending"]) == ([], [])
