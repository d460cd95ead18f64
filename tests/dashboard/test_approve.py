from datetime import timedelta

import pytest
from django.utils import timezone

from registry.models import Event
from registry.releases.review import review
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.cast import make_author, make_person
from tests.registry.releases.helpers import EVERYONE, ask, go_live, published, state_of


@pytest.mark.parametrize("hidden_only", [False, True])
def test_the_form_as_it_stands_starts_the_default_plan(waiting, page_of, hidden_only):
    page = page_of(waiting).submit("approve/", hidden_only=hidden_only)
    assert f"Approved: “{waiting}”. It is on its way to 10% of phones." in page.text
    assert published().offers("map/arena") == [(1, 1000)]


@pytest.mark.parametrize(
    ("values", "share"), [({"plan": "100%"}, 10_000), ({"own_plan": "5% for 2h, 100%"}, 500)]
)
def test_the_approver_may_choose_another_plan(waiting, page_of, values, share):
    page_of(waiting).submit("approve/", **values)
    assert published().offers("map/arena") == [(1, share)]


def test_a_plan_that_makes_no_sense_is_explained_and_kept_for_mending(waiting, page_of):
    page = page_of(waiting).submit("approve/", own_plan="50% for 1h, 10% for 1h, 100%")
    assert (page.status, state_of(waiting)) == (400, "waiting")
    assert "Make the shares rise" in page.text
    assert page.form("approve/").defaults["own_plan"] == "50% for 1h, 10% for 1h, 100%"


def test_a_release_with_a_start_time_is_scheduled(agent, page_of):
    starts = timezone.now() + timedelta(days=3)
    page = page_of(ask(agent, arena(agent), starts=starts))
    assert f"{starts:%H:%M} UTC" in page.text
    assert "No phone has it yet" in page.submit("approve/").text
    assert published().entries == {}


def test_a_stale_page_approves_nothing_and_shows_how_things_now_stand(agent, approver, page_of):
    older, newer = arena(agent), arena(agent, ladder="5m")
    release = ask(agent, newer)
    stale = page_of(release)
    go_live(agent, approver, older, plan=EVERYONE)
    page = stale.submit("approve/")
    assert (page.status, state_of(release)) == (409, "waiting")
    assert "has changed since the page was drawn" in page.text
    assert "What changes from r1" in page.text


def test_a_form_with_no_fingerprint_approves_nothing(waiting, page_of):
    assert page_of(waiting).submit("approve/", seen=None).status == 409
    assert state_of(waiting) == "waiting"


def test_a_double_click_approves_once_and_says_so(waiting, page_of):
    page = page_of(waiting)
    page.submit("approve/")
    second = page.submit("approve/")
    assert f"Approved: “{waiting}”" in second.text and "Nothing was changed" not in second.text
    assert Event.objects.filter(action="approved").count() == 1
    assert published().offers("map/arena") == [(1, 1000)]


def test_nobody_approves_their_own_upload(approver, page_of):
    own = make_author("own", person=approver.person)
    release = ask(own, arena(own))
    assert page_of(release).form("approve/") is None
    page = Visitor(approver).post(f"/releases/{release.pk}/approve/", seen=review(release).fingerprint)
    assert (page.status, state_of(release)) == (403, "waiting")
    assert "Nobody approves their own upload or request. Ask another approver." in page.text


def test_a_viewer_is_told_who_can(waiting, viewer, page_of):
    assert page_of(waiting, viewer).forms == []
    page = Visitor(viewer).post(f"/releases/{waiting.pk}/approve/", seen=review(waiting).fingerprint)
    assert (page.status, state_of(waiting)) == (403, "waiting")
    assert "That takes an approver" in page.text


def test_where_two_must_approve_the_first_is_only_counted(waiting, page_of, settings):
    settings.PACKHOUSE_APPROVALS = 2
    page = page_of(waiting).submit("approve/")
    assert "1 of 2: approver" in page.text
    assert (state_of(waiting), page.form("approve/")) == ("waiting", None)
    page_of(waiting, make_person("second", approver=True)).submit("approve/")
    assert state_of(waiting) == "rolling"
