"""No one sender outvotes failures, a person can overrule reports, and failures at 100 % raise an alert."""

import json
from datetime import timedelta

import pytest

from registry.jobs.retention import tidy
from registry.models import Event, Notice
from registry.releases.load_reports import Counts, Verdict, failing_full_releases, release_health
from registry.releases.pull_back import pull_back_release
from registry.releases.rollouts import hold, overrule_reports, resume
from registry.releases.senders import sender_of
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import after, approve_now, go_live, refused, report, state_of


@pytest.fixture(autouse=True)
def _settings(settings):
    settings.SECRET_KEY = "fixed, as it picks the slots"
    settings.PACKHOUSE_WEBHOOK_URL = "http://127.0.0.1:1/never-called"


@pytest.fixture
def pack(agent):
    return make_revision(agent)


@pytest.fixture
def release(agent, approver, pack):
    return go_live(agent, approver, pack)


def send(pack, outcome, count, address="192.0.2.1"):
    for number in range(count):
        report(pack, outcome, address=address.format(number))


def webhooks(kind):
    bodies = [json.loads(notice.body) for notice in Notice.objects.all()]
    return [body["data"]["summary"] for body in bodies if body["type"] == kind]


def test_570_good_loads_from_one_address_are_not_health_and_outvote_nothing(release, pack):
    send(pack, "loaded", 570)
    assert release_health(release).verdict is Verdict.UNCERTAIN
    send(pack, "failed", 5)
    assert state_of(release) == "held"
    assert release.reason == (
        "5 of 25 phones failed to load map/arena r1, not counting 550 good loads that came from very few addresses"
    )


def test_an_ipv6_customer_is_one_sender(release, pack):
    send(pack, "loaded", 100, "2001:db8:1:{0:x}::{0:x}")
    assert release_health(release).counts == Counts(100, 0, excess_loads=80)


@pytest.mark.parametrize(
    ("address", "sender"),
    [("::ffff:192.0.2.7", "192.0.2.7"), ("fe80::1%eth0", "fe80::/48"), ("192.0.2.7", "192.0.2.7"), ("", "")],
)
def test_the_sender_of_an_address(address, sender):
    assert sender_of(address) == sender


def test_phones_behind_a_few_carriers_addresses_all_count_and_a_flood_counts_as_one_of_those(release, pack):
    for carrier in range(5):
        send(pack, "loaded", 30, f"198.51.100.{carrier}")
    send(pack, "failed", 5, "198.51.100.{}")
    assert (state_of(release), release_health(release).counts) == ("rolling", Counts(150, 5))
    send(pack, "loaded", 50)
    assert release_health(release).counts == Counts(200, 5, excess_loads=20)


def test_a_good_load_that_turns_into_a_failure_leaves_its_senders_count(release, pack):
    send(pack, "loaded", 21)
    for outcome in ("loaded", "failed"):
        report(pack, outcome, id="a" * 32)
    assert release_health(release).counts == Counts(21, 1, excess_loads=1)


def test_a_flood_of_good_loads_does_not_shut_out_failures_from_the_same_address(release, pack, settings):
    settings.PACKHOUSE_REPORTS_PER_MINUTE = 5
    with refused("too-many-reports"):
        send(pack, "loaded", 6)
    send(pack, "failed", 5)
    assert state_of(release) == "held"


def test_overruled_reports_hold_nothing_and_the_plan_goes_on(release, pack, approver, clock):
    send(pack, "failed", 5)
    overrule_reports(approver, release, "They all come from one prankster")
    send(pack, "failed", 10)
    widen(approver, release, 5000)
    send(pack, "failed", 10)
    after(clock, seconds=0)
    after(clock, days=1)
    assert state_of(release) == "full"
    event = Event.objects.get(action="overruled")
    assert (event.actor, webhooks("overruled")) == (approver.name, [event.summary])
    assert event.summary.endswith(": They all come from one prankster")
    assert event.details == {"held_because": "5 of 5 phones failed to load map/arena r1"}


def test_overruling_takes_an_approver_a_reason_and_a_held_rollout(release, agent, approver, viewer):
    with refused("release-state"):
        overrule_reports(approver, release, "False")
    hold(approver, release)
    for principal in (agent, viewer):
        with refused("not-allowed"):
            overrule_reports(principal, release, "False")
    with refused("bad-text"):
        overrule_reports(approver, release, " ")
    assert state_of(release) == "held"


@pytest.mark.parametrize(("stop", "go_on"), [(hold, resume), (pull_back_release, approve_now)])
def test_reports_count_again_after_a_resume_or_a_new_approval(release, pack, approver, stop, go_on):
    overrule_reports(approver, hold(approver, release), "False")
    stop(approver, release)
    go_on(approver, release)
    send(pack, "failed", 5)
    assert state_of(release) == "held"


def test_failures_after_a_release_reached_everyone_alert_once_a_day(release, pack, approver, clock):
    widen(approver, release)
    send(pack, "failed", 4)
    assert webhooks("failing") == []
    send(pack, "failed", 4)
    [summary] = webhooks("failing")
    assert summary.endswith("5 of 5 phones failed to load map/arena r1")
    assert (state_of(release), list(failing_full_releases())) == ("full", [release])
    clock.shift(timedelta(hours=25))
    assert not failing_full_releases()
    send(pack, "failed", 2)
    assert len(webhooks("failing")) == 2


def test_rare_failures_among_good_loads_raise_no_alert(release, pack, approver):
    widen(approver, release)
    send(pack, "failed", 1)
    send(pack, "loaded", 90, "198.51.100.{}")
    send(pack, "failed", 4)
    assert webhooks("failing") == []


def test_old_good_loads_do_not_hide_that_a_pack_has_begun_to_fail(release, pack, approver, clock):
    send(pack, "loaded", 100, "198.51.100.{}")
    widen(approver, release)
    clock.shift(timedelta(days=30))
    send(pack, "failed", 5)
    release.refresh_from_db()
    assert (len(webhooks("failing")), release_health(release).verdict) == (1, Verdict.FAILING)


def test_a_repeat_at_100_percent_counts_once_across_a_tidy(release, pack, approver):
    widen(approver, release)
    assert report(pack, "failed", id="a" * 32)
    tidy()
    assert not report(pack, "failed", id="a" * 32)
