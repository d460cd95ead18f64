"""What an approver reads and presses on the pages of limited releases."""

from datetime import UTC, datetime

import pytest

from registry.releases.ending import extend
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.cast import make_person
from tests.registry.releases.conftest import clock  # noqa: F401
from tests.registry.releases.helpers import EVERYONE, ask, go_live, in_days, limits, state_of


@pytest.fixture
def event(agent, approver):
    go_live(agent, approver, arena(agent), plan=EVERYONE)
    week = limits(days=7, regions=["DE", "FR"])
    return go_live(agent, approver, arena(agent, ladder="5m"), plan=EVERYONE, name="Halloween", limits=week)


def test_the_review_shows_the_end_the_audience_and_what_a_preload_gives_away(agent, page_of):
    terms = limits(days=1.5, platforms=["ios"], app_version=">=2.3", tags=["vip"])
    page = page_of(ask(agent, arena(agent), starts=in_days(1), preload=True, limits=terms))
    for words in (
        "Ends 2 Mar 2031, 21:00 UTC",
        "For Phones on ios, with app version >=2.3, tagged vip",
        "the newest wins",
        "A preload makes it public now.",
        "An audience is no secret",
        "It would end before this plan reaches its last stage.",
        "map/arena has no ordinary revision. At the end it disappears, also for players who own it.",
    ):
        assert words in page.text
    assert "Phones are fetching it" in page.submit("approve/", plan="100%").text


def test_an_ordinary_review_says_none_of_that(waiting, page_of):
    page = page_of(waiting)
    assert not any(words in page.text for words in ("limited", "preload", "audience", "Ends"))
    assert "does not end with everyone" in page.submit("approve/", own_plan="50%").refusal


def test_a_fixs_review_says_who_will_not_see_it_and_until_when(agent, approver, event, page_of):
    page = page_of(ask(agent, arena(agent, ladder="6m")))
    assert "Phones in DE or FR will not see this until 8 Mar 2031, 09:00 UTC." in page.text
    assert "They get map/arena r2 from Halloween" in page.text
    extend(approver, event, in_days(9))
    page = page.submit("approve/")
    assert (page.status, "until 10 Mar 2031" in page.text) == (409, True)


def test_the_fix_of_an_event_is_compared_with_that_event_too(agent, approver, event, page_of):
    go_live(agent, approver, arena(agent, ladder="3m"), limits=limits(days=7, regions=["US"]))
    fix = arena(agent, ladder="6m")

    text = page_of(ask(agent, fix, limits=limits(days=7, regions=["DE", "FR"]))).text

    ordinary, _, since_event = text.partition("What changes from r2, in “Halloween” for phones in DE or FR")
    assert "4m is now 6m" in ordinary
    assert "5m is now 6m" in since_event
    next_week = ask(agent, fix, starts=in_days(7), limits=limits(days=14, regions=["DE", "FR"]))
    assert "What changes from r2" not in page_of(next_week).text


def test_a_request_that_makes_an_event_permanent_says_so(agent, event, page_of):
    page = page_of(ask(agent, event.members.get().revision))
    assert "A limited release offers map/arena r2. This one has no limits" in page.text


def test_both_pages_say_which_of_two_limited_releases_wins(agent, event, page_of):
    page = page_of(ask(agent, arena(agent, ladder="6m"), limits=limits(days=2)))
    assert "a phone that both reach gets this one" in page.text
    assert "a phone that both reach gets this one" in page.submit("approve/").text
    assert "a phone that both reach gets that one" in page_of(event).text


def test_an_experiment_widens_no_further_than_its_plan(agent, page_of):
    page = page_of(ask(agent, arena(agent), limits=limits(days=7)))
    page = page.submit("approve/", own_plan="10% for 1h, 32.5%")
    assert "10% for 1 h, then 32.5% of phones until the end" in page.text
    page = page.submit("widen/")
    assert "Widened to 32.5% of phones" in page.text
    assert "stays at this share until its end" in page.text
    assert not page.form("widen/")


def test_end_now_does_what_its_page_showed(agent, approver, event, page_of):
    page = page_of(event)
    assert "Today that is r1" in page.text
    go_live(agent, approver, arena(agent, ladder="6m"), plan=EVERYONE)
    page = page.submit("end-now/", reason="Over already")
    assert ("would give way to r3" in page.refusal, state_of(event)) == (True, "full")
    page = page.submit("end-now/")
    assert ("Why it was ended Over already" in page.text, state_of(event)) == (True, "ended")


def test_an_end_that_would_strand_a_dependent_is_not_offered(agent, approver, event, page_of):
    dependent = arena(agent, "crypt", pins=[event.members.get().revision])
    go_live(agent, approver, dependent, limits=limits(days=2, regions=["DE"]))
    page = page_of(event)
    assert "map/crypt r1" in page.text and "would be stranded" in page.text
    assert not page.form("end-now/")


def test_a_second_approver_confirms_the_same_extension_in_their_own_zone(event, page_of, settings):
    settings.PACKHOUSE_APPROVALS = 2
    assert "is recorded" in page_of(event).submit("extend/", until="2031-03-20T18:30").text

    second = make_person("second", approver=True)
    Visitor(second).open("/account/").submit("/time-zone/", time_zone="Asia/Tokyo")
    page = page_of(event, by=second)
    assert "approver has approved extending it to 20 Mar 2031, 18:30 UTC" in page.text
    assert "A later end, in Tokyo" in page.text
    assert page.form("extend/").defaults["until"] == "2031-03-21T03:30:00"
    assert "Extended to 20 Mar 2031, 18:30 UTC (21 Mar, 03:30 in Tokyo)" in page.submit("extend/").text
    event.refresh_from_db()
    assert event.until == datetime(2031, 3, 20, 18, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "typed", ["", "soon", "2031-03-02T09:00", "9999-12-31T23:59-12:00", "0001-01-01T00:00+12:00"]
)
def test_an_end_that_is_not_a_later_time_is_refused(event, page_of, typed):
    assert page_of(event).submit("extend/", until=typed).status == 400
