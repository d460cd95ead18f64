"""The calendar, what a phone gets at a time, and the person's time zone."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from packs.wire.audience import Audience
from registry.models import CdnFile
from registry.releases.ending import end_now
from registry.releases.limits import Limits
from registry.releases.rollouts import hold
from tests.dashboard.pages import Visitor
from tests.registry.cast import make_revision
from tests.registry.releases.conftest import clock  # noqa: F401
from tests.registry.releases.helpers import DEVICES, EVERYONE, after, cdn_folder, go_live, reached

START = datetime(2031, 10, 24, 20, tzinfo=UTC)
END = datetime(2031, 10, 31, 20, tzinfo=UTC)


@pytest.fixture
def halloween(agent, approver):
    """Revision 1 is ordinary, and revision 2 lies over it for a week in two regions."""
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    limits = Limits(until=END, audience=Audience(regions=("DE", "FR")))
    event = make_revision(agent)
    return go_live(agent, approver, event, name="Halloween", starts=START, limits=limits, preload=True)


def in_tokyo(principal):
    Visitor(principal).open("/account/").submit("/time-zone/", time_zone="Asia/Tokyo")


def phone_page(principal, **query):
    return Visitor(principal).open("/calendar/phone/?" + urlencode(query))


def answer(principal, **query):
    return phone_page(principal, **query).text.partition("map/arena ")[2]


def test_a_month_lists_what_starts_widens_and_ends_and_for_whom(halloween, viewer):
    text = Visitor(viewer).open("/calendar/?month=2031-10").text
    assert "24 Oct 2031, 20:00 UTC Starts Halloween For 10% of phones in DE or FR. Phones preload it." in text
    assert "25 Oct 2031, 20:00 UTC Widens Halloween To phones in DE or FR, at the earliest." in text
    assert "31 Oct 2031, 20:00 UTC Ends Halloween For phones in DE or FR." in text


def test_this_month_shows_what_has_happened_and_points_to_what_is_next(halloween, viewer):
    text = Visitor(viewer).open("/calendar/").text
    assert "Started map/arena" in text
    assert "“Halloween” starts on 24 Oct 2031, 20:00 UTC" in text


def test_the_chosen_zone_stands_beside_utc_and_decides_the_day(halloween, viewer, approver):
    in_tokyo(viewer)
    day = "/calendar/?day=2031-10-25"
    assert "24 Oct 2031, 20:00 UTC25 Oct, 05:00 in Tokyo Starts" in Visitor(viewer).open(day).text
    assert "20:00 UTC (25 Oct, 05:00 in Tokyo)" in Visitor(viewer).open(f"/releases/{halloween.pk}/").text
    assert "Tokyo" not in Visitor(approver).open(day).text


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../../etc/passwd", "Etc/GMT+5"])
def test_a_zone_that_is_not_in_the_list_is_refused(viewer, zone):
    page = Visitor(viewer).open("/account/").submit("/time-zone/", time_zone=zone)
    assert "Choose a zone from the list" in page.refusal
    viewer.person.refresh_from_db()
    assert viewer.person.time_zone == ""


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"region": "DE"}, "r1 r2: it has not started"),
        ({"region": "de", "at": "2031-10-24T21:00"}, "r2 on 10% of such phones; otherwise r1"),
        ({"region": "DE", "at": "2031-10-28T12:00"}, "r2 until 31 Oct 2031, 20:00 UTC"),
        ({"region": "US", "at": "2031-10-28T12:00"}, "r1 r2: it is for phones in DE or FR"),
        ({"region": "DE", "at": "2031-10-28T12:00", "old_app": "on"}, "r1 r2: an app built with 1.0"),
        (
            {"region": "DE", "at": "2031-10-31T20:00"},
            "r1 r2: its limited release ended on 31 Oct 2031, 20:00",
        ),
    ],
)
def test_what_a_phone_gets_at_a_time(halloween, viewer, query, expected):
    assert answer(viewer, **query).startswith(expected)


def test_an_ended_release_is_the_reason_until_a_newer_revision_is_live(agent, approver, viewer, time_machine):
    event = go_live(agent, approver, make_revision(agent), plan=EVERYONE, limits=Limits(until=END))
    assert "map/arena r1 For everyone. Until 31 Oct 2031" in Visitor(viewer).open("/calendar/").text
    after(time_machine, hours=2)
    end_now(approver, event)

    assert answer(viewer) == "nothing r1: its limited release ended on 1 Mar 2031, 11:00 UTC"
    assert "ended" not in answer(viewer, at="2031-03-01T10:00")
    assert "Limited releases that run now None." in Visitor(viewer).open("/calendar/").text
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    assert answer(viewer) == "r2"


def test_a_time_is_typed_in_the_chosen_zone(halloween, viewer):
    in_tokyo(viewer)
    assert answer(viewer, region="DE", at="2031-11-01T04:59").startswith("r2")
    assert answer(viewer, region="DE", at="2031-11-01T05:00").startswith("r1")


def test_a_device_id_decides_a_rollout_as_the_phone_does(agent, approver, viewer):
    release = go_live(agent, approver, make_revision(agent))
    inside = reached("map/arena", 1)
    outside = set(DEVICES) - inside
    assert answer(viewer, device=min(inside)) == "r1"
    assert answer(viewer, device=min(outside)) == "nothing r1: this device is outside its share"
    hold(approver, release)
    assert answer(viewer, device=min(inside)) == "r1 if it got that before the hold; otherwise nothing"
    assert answer(viewer, device=min(inside), old_app="on") == "r1"


def test_the_past_is_read_from_the_list_of_that_time_while_it_is_kept(agent, approver, viewer, time_machine):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    then = (timezone.now() + timedelta(hours=1)).isoformat()
    after(time_machine, hours=2)
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    assert (answer(viewer, at=then), answer(viewer), answer(viewer, at="2001-01-01")) == (
        "r1",
        "r2",
        "nothing",
    )
    CdnFile.objects.filter(path__startswith="i/").update(data=None)
    for file in (cdn_folder() / "i").iterdir():
        file.unlink()
    assert "has been collected" in phone_page(viewer, at=then).refusal


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"region": "UK"}, "GB"),
        ({"platform": "amiga"}, "amiga"),
        ({"app_version": ">=2"}, "not a range"),
        ({"tags": "No!"}, "cannot be a tag"),
        ({"at": "soon"}, "Time"),
        ({"at": "9999-12-31T23:59"}, "Choose a year"),
    ],
)
def test_a_phone_that_cannot_be_is_refused_by_name_and_the_form_stays(viewer, query, words):
    page = phone_page(viewer, device="kept", **query)
    assert (page.status, words in page.refusal, 'value="kept"' in page.html) == (400, True, True)


@pytest.mark.parametrize("query", ["month=0001-01", "month=9999-12", "day=yesterday"])
def test_a_date_out_of_range_is_refused(viewer, query):
    assert Visitor(viewer).open(f"/calendar/?{query}").status == 400
