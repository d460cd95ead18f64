"""The review page shows a map's whole match."""

import re

from registry.intake.previews import render_pending
from registry.models import Preview
from tests.dashboard.scenes import arena, draw_plainly, unchecked
from tests.packs.review.test_moments import late_door
from tests.registry.releases.helpers import EVERYONE, ask, go_live


def test_it_shows_a_door_that_opens_late_and_why_the_other_is_open(agent, page_of):
    release = ask(agent, unchecked(agent, late_door()))
    render_pending()
    page = page_of(release)
    assert "At 90s: late opens. wait (logic.timer) runs for 90s" in page.text
    assert "At 5s: flip opens. beat (logic.tick) fires every 5s" in page.text
    assert "the match ends. Also in the picture: late opens, as at 90s; flip opens, as at 5s." in page.text
    stills = [address for address in page.images if "/moment-" in address]
    assert [page.client.get(address)["Content-Type"] for address in stills] == ["image/jpeg"] * 4


def test_pictures_from_the_first_version_are_named_as_that_and_drawn_again_only_for_a_review(
    agent, approver, page_of
):
    go_live(agent, approver, arena(agent, "live"), plan=EVERYONE)
    release = ask(agent, arena(agent))
    draw_plainly()
    assert "show only the start of a match" in page_of(release).text
    render_pending()
    assert Preview.objects.get(name="match").revision.item.name == "map/arena"
    text = page_of(release).text
    assert "Nothing appears, goes or changes in 180s" in text and "only the start of a match" not in text


def test_it_plays_one_of_the_gates_replays(agent, page_of):
    pack = arena(agent)
    render_pending()
    page = page_of(ask(agent, pack))
    assert re.search(r"A replay from spawn \d to spawn \d, starting at 0s", page.text)
    address = f"/packs/{pack.hash}/previews/replay"
    assert address in page.images
    assert page.client.get(address)["Content-Type"] == "image/webp"
