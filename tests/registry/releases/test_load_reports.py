from datetime import timedelta

import pytest

from registry.jobs.retention import tidy
from registry.models import Reporter, Sender, SenderLoads, Tally
from registry.releases import load_reports as module
from registry.releases import senders
from registry.releases.load_reports import Counts, Verdict, release_health
from registry.releases.rollouts import resume
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import after, go_live, published, refused, report, state_of

ID = "a" * 32


@pytest.fixture
def pack(agent):
    return make_revision(agent)


@pytest.fixture
def release(agent, approver, pack):
    return go_live(agent, approver, pack, make_revision(agent, "map/other"))


@pytest.mark.parametrize(
    ("loads", "failures", "verdict"),
    [
        (0, 0, Verdict.NO_EVIDENCE),
        (3, 0, Verdict.UNCERTAIN),
        (0, 4, Verdict.UNCERTAIN),
        (0, 5, Verdict.FAILING),
        # (5 - 0.02 n) / sqrt(0.02 * 0.98 n) is 2.353 for 92 phones and 2.3257 for 93; 99% is 2.3263.
        (87, 5, Verdict.FAILING),
        (88, 5, Verdict.UNCERTAIN),
        (9_900, 100, Verdict.HEALTHY),
        (9_750, 250, Verdict.FAILING),
    ],
)
def test_the_verdict(loads, failures, verdict):
    assert Counts(loads, failures).verdict is verdict


def test_silence_is_no_evidence(release):
    assert release_health(release).verdict.value == "no evidence"


def test_the_fifth_failure_holds_the_rollout_and_withdraws_nothing(release, pack, clock):
    for _ in range(4):
        report(pack, "failed")
    assert state_of(release) == "rolling"
    report(pack, "failed")
    after(clock, days=2)
    assert (state_of(release), release.reason) == ("held", "5 of 5 phones failed to load map/arena r1")
    assert published().offers("map/arena") == [(1, 1000)]


def test_a_resume_forgives_the_failures_before_it(release, pack, approver):
    for _ in range(5):
        report(pack, "failed")
    release = resume(approver, release)
    assert release_health(release).verdict is Verdict.NO_EVIDENCE
    for _ in range(4):
        report(pack, "failed")
    assert state_of(release) == "rolling"
    assert [counts for _, counts in release_health(release).hours] == [Counts(0, 9)]


def test_the_good_packs_of_a_season_do_not_hide_a_bad_one(release, pack):
    other = release.members.exclude(revision=pack).get().revision
    for revision, outcome, count in ((other, "loaded", 100), (pack, "failed", 5)):
        for _ in range(count):
            report(revision, outcome)
    assert (state_of(release), release_health(release).verdict) == ("held", Verdict.FAILING)


def test_a_phone_counts_once_and_its_failure_replaces_its_load(release, pack):
    outcomes = ("loaded", "loaded", "failed", "failed", "loaded")
    assert [report(pack, outcome, id=ID) for outcome in outcomes] == [True, False, True, False, False]
    assert release_health(release).counts == Counts(0, 1)


def test_reports_off_live_and_good_loads_of_a_sound_full_release_cost_no_write(
    release, pack, agent, approver
):
    assert not report(pack, "failed", channel="test")
    assert not report(make_revision(agent), "failed")
    widen(approver, release)
    assert not report(pack, "loaded")
    assert not Tally.objects.exists()
    assert not Sender.objects.exists()


def test_one_address_is_limited_for_a_minute_and_others_are_not(release, pack, settings, clock):
    settings.PACKHOUSE_REPORTS_PER_MINUTE = 3
    for _ in range(3):
        report(pack, "loaded")
    with refused("too-many-reports"):
        report(pack, "loaded")
    assert report(pack, "loaded", address="192.0.2.2")
    clock.shift(timedelta(minutes=1))
    assert report(pack, "loaded")


def test_storage_is_bounded_whatever_is_sent(release, pack, approver, clock, monkeypatch):
    monkeypatch.setattr(module, "REPORTER_SLOTS", 4)
    monkeypatch.setattr(senders, "SENDER_SLOTS", 4)
    monkeypatch.setattr(senders, "LOAD_SLOTS", 4)
    for number in range(60):
        report(pack, "loaded", address=f"192.0.2.{number}")
    assert release_health(release).counts.loads == 60
    assert max(table.objects.count() for table in (Reporter, Sender, SenderLoads, Tally)) <= 4
    widen(approver, release)
    after(clock, days=181)
    tidy()
    assert Reporter.objects.count() == SenderLoads.objects.count() == Tally.objects.count() == 0
