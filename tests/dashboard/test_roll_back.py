import re
from datetime import timedelta

from django.utils import timezone

from registry.models import ListVersion
from registry.publishing.publisher import publish_pending
from registry.releases.pull_back import pull_back_release
from registry.releases.widening import widen
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.releases.helpers import EVERYONE, go_live, published, state_of


def newest_version(approver):
    versions = Visitor(approver).open("/channels/live/")
    return f"/channels/live/{ListVersion.objects.filter(channel='live').first().version}/", versions


def test_the_page_says_what_goes_and_what_narrows_and_the_form_does_it(agent, approver, rolling):
    path, versions = newest_version(approver)
    assert path in versions.links
    widen(approver, rolling)
    go_live(agent, approver, arena(agent, "later"))
    page = Visitor(approver).open(path)
    assert "map/later r1 leaves live. There is nothing to fall back to" in page.text
    assert "map/arena r1 goes back from 100% to 10% of phones" in page.text
    page.submit("roll-back/")
    assert (published().offers("map/arena"), published().offers("map/later")) == ([(1, 1000)], [])


def test_the_page_warns_of_a_scheduled_release_which_a_rollback_leaves_alone(agent, approver, rolling):
    path, _ = newest_version(approver)
    go_live(agent, approver, arena(agent, "later"))
    season = go_live(agent, approver, arena(agent, "season"), starts=timezone.now() + timedelta(days=3))
    page = Visitor(approver).open(path)
    assert "map/season r1 is on no list yet, and still starts in 3 days" in page.text
    page.submit("roll-back/")
    assert state_of(season) == "scheduled"


def test_a_scheduled_release_that_goes_with_what_it_pins_is_not_said_to_start(agent, approver, rolling):
    path, _ = newest_version(approver)
    go_live(agent, approver, later := arena(agent, "later"), plan=EVERYONE)
    sequel = arena(agent, "sequel", pins=[later])
    go_live(agent, approver, sequel, starts=timezone.now() + timedelta(days=3))
    text = Visitor(approver).open(path).text
    assert "map/sequel r1 does not start on live" in text
    assert "still starts" not in text


def test_each_version_says_what_its_items_became(approver, rolling):
    for step in (widen, pull_back_release):
        publish_pending()
        step(approver, rolling)
    publish_pending()
    said = re.findall(r"map/arena (r1 at 10%|r1|gone)", Visitor(approver).open("/channels/live/").text)
    assert said == ["gone", "r1", "r1 at 10%"]


def test_the_newest_version_has_nothing_to_roll_back(approver, rolling):
    page = Visitor(approver).open(newest_version(approver)[0])
    assert page.forms == []
    assert "Choose an earlier version" in page.text
