import json

import pytest

from registry.intake.previews import render_pending
from registry.models import Revision
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena, beep, draw_plainly
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, ask, go_live


def test_an_update_shows_before_and_after_and_the_change_in_words(agent, approver, page_of):
    old, new = arena(agent), arena(agent, ladder="5m")
    go_live(agent, approver, old, plan=EVERYONE)
    render_pending()
    page = page_of(ask(agent, new))
    assert page.images[1:3] == [f"/packs/{old.hash}/previews/still", f"/packs/{new.hash}/previews/still"]
    assert f"/packs/{new.hash}/previews/animation" in page.images
    assert all(page.client.get(image)["Content-Type"].startswith("image/") for image in page.images[1:])
    changes = page.text.partition("Changes play")[2].partition("What it does")[0]
    assert "ladder" in changes and "4m" in changes.replace(" ", "") and "5m" in changes.replace(" ", "")


def test_it_says_who_made_it_what_it_needs_and_what_was_not_checked(agent, page_of):
    pinned = arena(agent, "base")
    pack = arena(agent, pins=[pinned], assets={"theme": beep()})
    Revision.objects.filter(pk=pack.pk).update(evidence=json.dumps({"summary": "58 frames a second"}))
    page = page_of(ask(agent, pinned, pack, on_demand=True))
    for said in (
        "agent (an agent)",
        "Depends on map/base r1",
        "Sound: theme",
        "on demand",
        "58 frames a second",
    ):
        assert said in page.text
    assert "Not checked" in page.text and "It is not the game's physics" in page.text


def test_it_says_what_each_app_version_gets(agent, approver, page_of):
    go_live(agent, approver, make_revision(agent, api=2), plan=EVERYONE)
    page = page_of(ask(agent, make_revision(agent, api=4)))
    assert "Before API 2: nothing From API 2: r1, as now From API 4: r2, this one" in page.text


def test_it_warns_of_a_downgrade_and_of_a_rollout_that_it_ends(agent, approver, page_of):
    old, new = arena(agent), arena(agent, ladder="5m")
    go_live(agent, approver, new)
    text = page_of(ask(agent, old)).text
    assert "map/arena r1 is older than r2" in text
    assert "ends the rollout of map/arena r2" in text


def test_missing_pictures_are_explained(agent, page_of):
    release = ask(agent, arena(agent))
    assert "still drawing" in page_of(release).text
    Revision.objects.update(previewed=release.requested, preview_error="It took too long")
    assert "could not draw this pack: It took too long" in page_of(release).text


def test_a_season_lists_every_pack_under_one_decision(agent, page_of):
    page = page_of(ask(agent, *(arena(agent, f"map-{n}") for n in range(30))))
    assert all(f"map/map-{n} r1" in page.text for n in range(30))
    assert [form.action.split("/")[-2] for form in page.forms] == ["approve", "reject"]


def test_the_queue_starts_with_whoever_has_waited_longest(agent, viewer):
    first, second = (ask(agent, arena(agent, id)) for id in "ab")
    page = Visitor(viewer).open("/")
    assert "2 releases wait for review" in page.text
    assert page.links.index(f"/releases/{first.pk}/") < page.links.index(f"/releases/{second.pk}/")


@pytest.mark.parametrize(
    ("evidence", "shown"),
    [
        ('{"ok": false, "summary": "It stutters"}', "Reports a failure It stutters"),
        ("[1]", "[ 1 ]"),
        ('{"summary": "\\ud800"}', "\\ud800"),
        ("[" * 5000, "[[[["),
    ],
    ids=["failure", "list", "surrogate", "deep"],
)
def test_the_authors_evidence_is_shown_whatever_it_holds(waiting, evidence, shown, page_of):
    Revision.objects.update(evidence=evidence)
    assert shown in page_of(waiting).text


def test_a_seasons_rows_say_which_pictures_are_still_to_come(agent, page_of):
    drawn = arena(agent)
    draw_plainly()
    assert page_of(ask(agent, drawn, arena(agent, "later"))).text.count("Still being drawn") == 1


def test_game_data_has_no_plural(agent, page_of):
    page = page_of(ask(agent, make_revision(agent, "data/prices"), make_revision(agent, "data/weapons")))

    assert "Contains 2 data packs" in page.text
    assert "Datas" not in page.follow("/library/").text
