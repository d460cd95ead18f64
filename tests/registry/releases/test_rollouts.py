from datetime import timedelta

from django.utils import timezone

from registry.releases.pull_back import pull_back_release
from registry.releases.rollouts import hold, resume
from registry.releases.timer import run_timer
from registry.releases.widening import Wait, progress, widen
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import (
    EVERYONE,
    after,
    approve_now,
    ask,
    go_live,
    on_cdn,
    published,
    reached,
    refused,
    report,
    state_of,
)

TEN_THOUSAND = [f"device-{number}" for number in range(10_000)]


def test_a_tenth_of_devices_are_included_and_all_of_them_stay_when_it_widens(agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    first = reached("map/arena", 1, TEN_THOUSAND)
    widen(approver, release, 5000)
    assert 900 <= len(first) <= 1100
    assert first < reached("map/arena", 1, TEN_THOUSAND)


def test_two_rollouts_have_different_first_groups(agent, approver):
    for item in ("map/a", "map/b"):
        go_live(agent, approver, make_revision(agent, item))
    # About 100 are expected, give or take 10.
    assert 40 < len(reached("map/a", 1, TEN_THOUSAND) & reached("map/b", 1, TEN_THOUSAND)) < 170


def test_the_default_plan_reaches_everyone_after_a_day(agent, approver, clock):
    release = go_live(agent, approver, make_revision(agent))
    after(clock, hours=23, minutes=59)
    assert (on_cdn().offers("map/arena"), progress(release).time_left) == ([(1, 1000)], timedelta(minutes=1))
    after(clock, minutes=1)
    assert (on_cdn().offers("map/arena"), state_of(release)) == ([(1, 10000)], "full")


def test_a_stage_counts_only_published_time(agent, approver, clock):
    release = approve_now(approver, ask(agent, make_revision(agent)))
    clock.shift(timedelta(days=3))
    run_timer()
    assert progress(release).waiting_for is Wait.PUBLISHER
    assert published().offers("map/arena") == [(1, 1000)]
    after(clock, hours=23)
    assert state_of(release) == "rolling"
    after(clock, hours=1)
    assert state_of(release) == "full"


def test_a_timer_that_was_down_for_a_week_skips_no_stage(agent, approver, clock):
    go_live(agent, approver, make_revision(agent), plan="1% for 1h, 20% for 1h, 100%")
    after(clock, days=7)
    after(clock, minutes=59)
    assert on_cdn().offers("map/arena") == [(1, 2000)]


def test_held_time_does_not_count_and_the_time_before_it_does(agent, approver, clock):
    release = go_live(agent, approver, make_revision(agent))
    after(clock, hours=20)
    hold(approver, release, "Looking into a report")
    after(clock, days=5)
    assert on_cdn().offers("map/arena") == [(1, 1000)]
    resume(approver, release)
    after(clock, hours=3)
    assert state_of(release) == "rolling"
    after(clock, hours=1)
    assert state_of(release) == "full"


def test_a_resume_does_not_start_the_clock_of_an_unpublished_stage(agent, approver):
    release = approve_now(approver, ask(agent, make_revision(agent)))
    hold(approver, release)
    assert progress(resume(approver, release)).waiting_for is Wait.PUBLISHER


def test_widening_between_stages_starts_the_stage_again_and_the_plan_goes_on(agent, approver, clock):
    release = go_live(agent, approver, make_revision(agent), plan="10% for 10h, 50% for 1h, 100%")
    after(clock, hours=9)
    widen(approver, release, 2500)
    after(clock, hours=0)
    after(clock, hours=9)
    assert on_cdn().offers("map/arena") == [(1, 2500)]
    after(clock, hours=1)
    assert on_cdn().offers("map/arena") == [(1, 5000)]


def test_widening_only_widens_and_does_not_override_a_hold(agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    with refused("not-wider"):
        widen(approver, release, 1000)
    with refused("bad-share"):
        widen(approver, release, 10_001)
    hold(approver, release)
    with refused("release-state", "Resume it first"):
        widen(approver, release)


def test_a_release_that_waits_for_review_cannot_be_widened_or_resumed(agent, approver):
    release = ask(agent, make_revision(agent))
    for rule in (widen, resume, hold):
        with refused("release-state", "waiting for review"):
            rule(approver, release)


def test_only_an_approver_moves_a_rollout(agent, approver, viewer):
    release = go_live(agent, approver, make_revision(agent))
    for rule in (hold, resume, widen):
        for principal in (agent, viewer):
            with refused("not-allowed"):
                rule(principal, release)
        rule(approver, release)


def test_a_plan_that_demands_loads_does_not_advance_on_silence(agent, approver, clock):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision, plan="10% for 1h and 2 loads, 100%")
    report(revision, "loaded")
    after(clock, days=1)
    assert (state_of(release), progress(release).waiting_for) == ("rolling", Wait.LOADS)
    report(revision, "loaded")
    after(clock, seconds=1)
    assert state_of(release) == "full"


def test_good_loads_never_hurry_a_stage(agent, approver, clock):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision, plan="10% for 1h and 1 load, 100%")
    report(revision, "loaded")
    after(clock, minutes=59)
    assert state_of(release) == "rolling"


def test_a_fix_takes_the_same_phones_and_starts_the_day_again(agent, approver, clock):
    broken = go_live(agent, approver, make_revision(agent))
    group = reached("map/arena", 1)
    after(clock, hours=23)
    fix = go_live(agent, approver, make_revision(agent))
    after(clock, hours=23)
    assert (state_of(broken), state_of(fix)) == ("superseded", "rolling")
    assert on_cdn().offers("map/arena") == [(2, 1000)]
    assert reached("map/arena", 2) == group


def test_a_superseded_rollout_does_not_return_when_its_fix_is_pulled_back(agent, approver):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    hold(approver, go_live(agent, approver, make_revision(agent)))
    pull_back_release(approver, go_live(agent, approver, make_revision(agent)))
    assert published().offers("map/arena") == [(1, 10000)]


def test_a_fix_for_old_apps_neither_downgrades_new_ones_nor_ends_their_rollout(agent, approver):
    go_live(agent, approver, make_revision(agent, api=1), plan=EVERYONE)
    go_live(agent, approver, make_revision(agent, api=2), plan=EVERYONE)
    rollout = go_live(agent, approver, make_revision(agent, api=2))
    go_live(agent, approver, make_revision(agent, api=1), plan=EVERYONE)
    assert on_cdn().offers("map/arena") == [(3, 1000), (2, 10000), (4, 10000), (1, 10000)]
    assert [on_cdn().taken(api=api) for api in (1, 2)] == [{"map/arena": 4}, {"map/arena": 2}]
    assert state_of(rollout) == "rolling"


def test_going_back_to_an_earlier_revision_is_a_rollout_like_any_other(agent, approver):
    first = make_revision(agent)
    go_live(agent, approver, first, plan=EVERYONE)
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    revert = go_live(agent, approver, first)
    assert on_cdn().offers("map/arena") == [(1, 1000), (2, 10000), (1, 10000)]
    pull_back_release(approver, revert)
    assert published().offers("map/arena") == [(2, 10000), (1, 10000)]


def test_an_item_becomes_required_only_when_its_rollout_is_complete(agent, approver):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE, on_demand=True)
    release = go_live(agent, approver, make_revision(agent))
    assert not on_cdn().entries["map/arena"].required
    widen(approver, release)
    assert published().entries["map/arena"].required


def test_a_start_that_passed_during_review_means_at_once(agent, approver, clock):
    release = ask(agent, make_revision(agent), starts=timezone.now() + timedelta(hours=1))
    after(clock, hours=2)
    assert state_of(release) == "waiting"
    assert approve_now(approver, release).state == "rolling"


def test_a_release_approved_again_returns_to_the_phones_that_had_it(agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    before = published().entries["map/arena"].offers[0].salt
    pull_back_release(approver, release)
    approve_now(approver, release)
    assert published().entries["map/arena"].offers[0].salt == before
