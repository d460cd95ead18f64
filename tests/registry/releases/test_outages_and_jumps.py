"""A stage counts only time in which a failure could be reported, and a jump of the clock hurries nothing."""

from datetime import timedelta
from importlib import import_module
from unittest.mock import patch

import pytest
from celery.beat import ScheduleEntry
from django.apps import apps
from django.db import OperationalError
from django.utils import timezone

from registry import clock as registry_clock
from registry.jobs.periodic import sweep
from registry.jobs.retention import tidy
from registry.models import Controls, Event, Tally, Uptime
from registry.releases.heartbeat import Heartbeat
from registry.releases.rollouts import hold, resume
from registry.releases.widening import progress, widen
from tests.compatibility.test_queued_jobs import celery_app  # noqa: F401
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import after, approve_now, ask, go_live, limits, on_cdn, report, state_of

YEAR = timedelta(days=365)


@pytest.fixture
def pack(agent):
    return make_revision(agent)


@pytest.fixture
def release(agent, approver, pack):
    return go_live(agent, approver, pack, plan="10% for 20s, 50% for 20s, 100%")


@pytest.fixture
def run(clock):
    """Let seconds pass, in which these web processes beat and the sweep runs."""

    def run_for(seconds, *heartbeats):
        for heartbeat in heartbeats:
            heartbeat.beat()
        for _ in range(seconds):
            for heartbeat in heartbeats:
                clock.shift(timedelta(seconds=1) / len(heartbeats))
                heartbeat.beat()
        sweep()

    return run_for


@pytest.fixture
def jump(clock, monkeypatch):
    """Set the system's clock, while no time passes."""

    def jump_by(distance):
        before = registry_clock.monotonic
        clock.shift(distance)
        monkeypatch.setattr(registry_clock, "monotonic", lambda: before() - distance.total_seconds())

    return jump_by


def seconds_left(release):
    release.refresh_from_db()
    return progress(release).time_left.total_seconds()


def test_a_stage_ends_after_its_time_of_beats(release, run):
    web = Heartbeat()
    run(19, web)
    assert on_cdn().offers("map/arena") == [(1, 1000)]
    run(1, web)
    assert on_cdn().offers("map/arena") == [(1, 5000)]


def test_failures_queued_during_an_outage_still_hold_the_rollout(release, pack, run, clock):
    run(2, Heartbeat())
    clock.shift(timedelta(hours=1))
    # The workers ran all along. Only the web process was down.
    sweep()
    run(1, Heartbeat())
    assert seconds_left(release) == 17
    for _ in range(5):
        report(pack, "failed")
    assert (state_of(release), on_cdn().offers("map/arena")) == ("held", [(1, 1000)])


@pytest.mark.parametrize(("stall", "left"), [(9, 9), (10, 18)])
def test_a_stall_of_ten_seconds_does_not_count(release, run, clock, stall, left):
    web = Heartbeat()
    run(2, web)
    clock.shift(timedelta(seconds=stall))
    run(0, web)
    assert seconds_left(release) == left


def test_time_without_the_database_does_not_count(release, run, clock):
    web = Heartbeat()
    run(2, web)
    clock.shift(timedelta(seconds=5))
    with patch.object(Uptime, "save", side_effect=OperationalError), pytest.raises(OperationalError):
        web.beat()
    run(1, web)
    assert seconds_left(release) == 17


def test_several_web_processes_count_each_second_once(release, run):
    first, second = Heartbeat(), Heartbeat()
    run(6, first, second)
    run(4, second)
    assert seconds_left(release) == 10


def test_the_uptime_of_another_rollout_does_not_count_for_a_held_one(release, agent, approver, run):
    go_live(agent, approver, make_revision(agent, "map/other"))
    web = Heartbeat()
    run(2, web)
    hold(approver, release)
    run(7, web)
    resume(approver, release)
    run(3, web)
    assert seconds_left(release) == 15


def test_with_no_rollout_a_beat_writes_nothing(root, run):
    run(2, Heartbeat())
    assert not Uptime.objects.exists()


@pytest.mark.parametrize("distance", [YEAR, -YEAR])
def test_a_jump_and_its_return_start_and_widen_nothing(release, agent, approver, run, jump, clock, distance):
    starts = timezone.now() + timedelta(days=30)
    scheduled = go_live(agent, approver, make_revision(agent, "map/later"), starts=starts)
    web = Heartbeat()
    run(1, web)
    jump(distance)
    run(12, web)
    jump(-distance)
    run(1, web)
    assert (state_of(scheduled), on_cdn().offers("map/arena")) == ("scheduled", [(1, 1000)])
    assert seconds_left(release) == 6
    after(clock, days=30)
    assert state_of(scheduled) == "rolling"


@pytest.mark.parametrize("distance", [YEAR, -YEAR])
def test_a_stage_that_begins_during_a_jump_lasts_its_own_time(release, approver, run, jump, distance):
    jump(distance)
    widen(approver, release, 5000)
    sweep()
    jump(-distance)
    run(3, Heartbeat())
    assert seconds_left(release) == 17


def test_an_approval_during_a_jump_keeps_the_start_time(agent, approver, pack, jump):
    waiting = ask(agent, pack, starts=timezone.now() + timedelta(days=30))
    jump(YEAR)
    assert approve_now(approver, waiting).state == "scheduled"


def test_a_restart_believes_the_clock_and_starts_what_is_due(agent, approver, pack, jump, monkeypatch):
    scheduled = go_live(agent, approver, pack, starts=timezone.now() + timedelta(days=30))
    jump(YEAR)
    sweep()
    assert state_of(scheduled) == "scheduled"
    monkeypatch.setattr(registry_clock, "_origin", registry_clock.origin() + YEAR)
    sweep()
    assert state_of(scheduled) == "rolling"


@pytest.mark.parametrize("distance", [YEAR, -YEAR])
def test_a_jump_and_its_return_end_nothing(agent, approver, pack, jump, clock, distance):
    event = go_live(agent, approver, pack, plan="100%", limits=limits(days=7))
    for each in (distance, -distance):
        jump(each)
        sweep()
        assert on_cdn().offers("map/arena") == [(1, 10_000)]
    after(clock, days=7)
    assert state_of(event) == "ended"


def test_people_are_told_once_of_a_jump_and_not_of_a_small_correction(root, jump):
    for distance in (timedelta(seconds=5), YEAR, timedelta(0)):
        jump(distance)
        sweep()
    assert "saw its clock jump a year ahead" in Event.objects.get(action="clock-jumped").summary


def test_a_jump_tidies_nothing_away_and_does_not_put_off_collection(release, pack, jump):
    report(pack, "failed")
    collected = Controls.current().collected
    jump(YEAR)
    tidy()
    assert (Tally.objects.get().failures, Controls.current().collected) == (1, collected)


def test_a_head_signed_during_a_jump_is_signed_again_afterwards(release, jump):
    jump(YEAR)
    sweep()
    during = on_cdn().head
    jump(-YEAR)
    sweep()
    assert (on_cdn().head.issued, on_cdn().head.seq > during.seq) == (timezone.now().timestamp(), True)


def test_beat_keeps_its_pace_after_a_jump_back(celery_app, jump, clock):  # noqa: F811
    timer = ScheduleEntry(schedule=celery_app.conf.beat_schedule["INTAKE"]["schedule"], app=celery_app)
    jump(-YEAR)
    assert not timer.is_due().is_due
    clock.shift(timedelta(seconds=5))
    assert timer.is_due().is_due


def test_an_upgrade_keeps_a_stages_time_up_to_the_last_report(agent, approver, pack, clock):
    release = go_live(agent, approver, pack)
    clock.shift(timedelta(hours=5))
    report(pack, "loaded")
    clock.shift(timedelta(days=3))
    import_module("registry.migrations.0003_rollout_evidence").keep_time_in_stage(apps, None)
    assert seconds_left(release) == 19 * 3600
