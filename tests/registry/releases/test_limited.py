"""Releases with an end, an audience or a preload, as phones meet them on the CDN."""

from datetime import timedelta
from itertools import product

import pytest

from packs.wire.audience import Audience
from registry.models import Event, ListVersion, Release
from registry.publishing.garbage_collection import collect
from registry.publishing.verifying import verify
from registry.releases.internal_and_test import release_to_channel, tag_warnings
from registry.releases.limits import Limits, read_audience
from registry.releases.pull_back import pull_back, pull_back_release, pull_back_tag
from registry.releases.requesting import request_live
from registry.releases.review import review
from registry.releases.revision_status import statuses
from registry.releases.rollback import roll_back
from registry.releases.rollouts import hold
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import (
    EVERYONE,
    after,
    approve_now,
    ask,
    go_live,
    in_days,
    kill_now,
    limits,
    published,
    reached,
    refused,
    state_of,
)

ARENA = "map/arena"


@pytest.fixture
def base(agent, approver):
    """Revision 1 of the arena, live for everyone."""
    revision = make_revision(agent)
    go_live(agent, approver, revision, plan=EVERYONE)
    return revision


@pytest.fixture
def launch(agent, approver):
    """Put a new revision of the arena live, by default for all its audience at once."""

    def launch(plan=EVERYONE, api=1, **request):
        return go_live(agent, approver, make_revision(agent, api=api), plan=plan, **request)

    return launch


def plays(channel="live", **phone):
    return published(channel).taken("phone", **phone).get(ARENA)


def test_an_event_outlives_a_fix_and_then_gives_way_to_it(base, launch, clock):
    event = launch(limits=limits(days=7, regions=["DE", "FR"]))
    assert [plays(region="DE"), plays(region="US"), plays()] == [2, 1, 1]
    assert published().entries[ARENA].offers[0].until == event.until.timestamp()

    after(clock, days=3)
    launch()
    assert [plays(region="FR"), plays(region="US"), state_of(event)] == [2, 3, "full"]

    after(clock, days=4, seconds=-1)
    assert plays(region="DE") == 2
    after(clock, seconds=1)
    assert [plays(region="DE"), plays(region="US"), state_of(event)] == [3, 3, "ended"]
    assert Event.objects.get(action="ended").actor == "packhouse"


def test_limited_offers_do_not_count_towards_the_two_full_offers(base, launch):
    launch()
    for region in ("DE", "FR", "US"):
        launch(limits=limits(regions=[region]))
    assert [number for number, _ in published().offers(ARENA)] == [5, 4, 3, 2, 1]
    assert [status.state for status in statuses(list(base.item.revisions.order_by("number")))] == [
        "replaced",
        *["live"] * 4,
    ]


def test_one_audience_has_two_full_offers_listed_and_an_older_one_returns(base, launch, clock):
    for days in (9, 2, 1):
        launch(limits=limits(days=days, regions=["DE"]))
    assert [number for number, _ in published().offers(ARENA)] == [4, 3, 1]
    after(clock, days=2)
    assert plays(region="DE") == 2


def test_the_newest_wins_whatever_the_api(base, launch, clock):
    launch(api=2, limits=limits(days=7))
    launch(limits=limits(days=1, regions=["DE"]))
    launch(api=2)
    assert [plays(api=2, region="DE"), plays(api=2), plays(api=1)] == [3, 2, 1]
    after(clock, days=1)
    assert plays(api=2, region="DE") == 2


def test_rollouts_and_schedules_of_the_two_kinds_leave_each_other_alone(agent, base, launch):
    waiting = ask(agent, make_revision(agent), limits=limits(days=7))
    scheduled_event = launch(starts=in_days(1), limits=limits(days=7))
    rolling_event = launch("10% for 24h, 100%", limits=limits(days=7))
    fix = launch("10% for 24h, 100%")
    scheduled = launch(starts=in_days(2))
    second_event = launch("10% for 24h, 100%", limits=limits(days=7))
    states = map(state_of, (waiting, scheduled_event, rolling_event, fix, scheduled, second_event))
    assert list(states) == ["waiting", "scheduled", "rolling", "rolling", "scheduled", "rolling"]


def test_an_experiment_stays_at_its_share_until_its_end(approver, base, launch, clock):
    experiment = launch("10% for 1h, 50%", limits=limits(days=7))
    after(clock, hours=1)
    phones = reached(ARENA, 2)
    assert 450 < len(phones) < 550
    with refused("bad-share", "an experiment on 50%"):
        widen(approver, experiment)
    after(clock, days=6)
    assert reached(ARENA, 2) == phones
    after(clock, days=1)
    assert len(reached(ARENA, 1)) == 1000


def test_the_fix_of_an_experiment_reaches_the_same_phones_and_another_experiment_does_not(base, launch):
    launch("50%", limits=limits(days=7))
    phones = reached(ARENA, 2)
    launch("50%", limits=limits(days=7))
    assert (reached(ARENA, 3), reached(ARENA, 2)) == (phones, set())
    launch("50%", limits=limits(days=8))
    assert 150 < len(reached(ARENA, 4) & phones) < 350


@pytest.mark.parametrize("regions", [[], ["DE"]])
def test_only_a_release_with_an_end_may_stop_short(launch, regions):
    with refused("bad-plan", "does not end with everyone"):
        launch("50%", limits=limits(regions=regions))


def test_a_held_event_ends_on_time(approver, base, launch, clock):
    event = hold(approver, launch("10% for 24h, 100%", limits=limits(days=7)))
    after(clock, days=7)
    assert (state_of(event), published().offers(ARENA)) == ("ended", [(1, 10_000)])


def test_a_limited_offer_does_not_make_an_ordinary_item_required(agent, approver, launch):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE, on_demand=True)
    launch(limits=limits(regions=["DE"]))
    launch(starts=in_days(1), preload=True)
    assert not published().entries[ARENA].required


@pytest.mark.parametrize("days", [None, 7])
def test_a_preload_is_listed_unplayable_and_starts_on_the_same_envelope(base, launch, clock, days):
    release = launch("10% for 24h, 100%", starts=in_days(1), preload=True, limits=limits(days=days))
    preload, _ = published().entries[ARENA].offers
    assert (preload.preload_start, preload.share) == (release.starts.timestamp(), None)
    assert not reached(ARENA, 2)
    collect(grace=timedelta(0), dry_run=False)
    assert verify().findings == []

    after(clock, days=1)
    started, _ = published().entries[ARENA].offers
    assert (started.needs, started.share, started.envelope) == ({"api": 1}, 1000, preload.envelope)


def test_only_the_phones_of_an_experiment_preload_it(base, launch, clock):
    launch("20%", starts=in_days(1), preload=True, limits=limits(days=7))
    preload = published().entries[ARENA].offers[0]
    after(clock, days=1)
    started = published().entries[ARENA].offers[0]
    assert (preload.share, preload.salt) == (2000, started.salt)


def test_a_preload_leaves_the_list_when_it_is_cancelled_or_superseded(approver, base, launch):
    pull_back_release(approver, launch(starts=in_days(1), preload=True))
    assert published().offers(ARENA) == [(1, 10_000)]
    launch(starts=in_days(1), preload=True)
    launch()
    assert published().offers(ARENA) == [(4, 10_000), (1, 10_000)]


@pytest.mark.parametrize("how", ["kill", "pull back", "roll back"])
def test_an_event_is_taken_away_like_any_release(approver, base, launch, how):
    version = ListVersion.objects.filter(channel="live").first()
    event = launch(limits=limits(days=7, regions=["DE"]))
    if how == "kill":
        kill_now(approver, event.members.get().revision)
    elif how == "pull back":
        [loss] = pull_back_release(approver, event)
        assert loss.fallback == base
    else:
        roll_back(approver, version)
    assert (state_of(event), plays(region="DE")) == ("withdrawn", 1)


def test_an_event_is_nobodys_fallback_and_stays_when_the_ordinary_offer_goes(approver, base, launch):
    launch(limits=limits(regions=["DE"]))
    [loss] = pull_back(approver, base, "live")
    assert (loss.fallback, loss.keeps_limited, plays(region="DE"), plays()) == (None, True, 2, None)


def test_an_event_cannot_be_approved_after_its_end(agent, approver, clock):
    release = ask(agent, make_revision(agent), limits=limits(days=1))
    after(clock, days=1)
    with refused("bad-end", "has passed"):
        approve_now(approver, release)


def test_an_approval_is_bound_to_the_events_that_would_hide_the_fix(agent, base, launch):
    fix = ask(agent, make_revision(agent))
    seen = review(fix).fingerprint
    launch(limits=limits(days=7))
    assert review(fix).fingerprint != seen


def test_asking_again_corrects_a_request_unless_it_is_a_second_event(agent, approver):
    pack = make_revision(agent)
    forgot_the_end = ask(agent, pack)
    week = request_live(agent, [pack], limits=limits(days=7))
    assert request_live(agent, [pack], limits=limits(days=7)) == week
    in_germany = request_live(agent, [pack], limits=limits(days=7, regions=["DE"]))
    next_week = request_live(agent, [pack], starts=in_days(7), limits=limits(days=14))
    states = map(state_of, (forgot_the_end, week, in_germany, next_week))
    assert list(states) == ["closed", "waiting", "waiting", "waiting"]
    approve_now(approver, week, EVERYONE)
    assert request_live(agent, [pack], limits=limits(days=7)) == week


def test_an_event_can_be_made_permanent(agent, approver, base, launch, clock):
    event = launch(limits=limits(days=7))
    approve_now(approver, request_live(agent, [event.members.get().revision]), EVERYONE)
    after(clock, days=7)
    assert plays() == 2


@pytest.mark.parametrize(
    ("rule", "saying", "start", "end", "preload"),
    [
        ("bad-end", "is not after the start", 5, 4, False),
        ("bad-end", "is not after the start", 5, 5, False),
        ("bad-end", "has already passed", None, -1, False),
        ("bad-end", "cannot end at", None, 5000, False),
        ("bad-start", "has no start time", None, 7, True),
    ],
)
def test_times_that_cannot_be_are_refused(agent, rule, saying, start, end, preload):
    starts = start and in_days(start)
    with refused(rule, saying):
        ask(agent, make_revision(agent), starts=starts, limits=limits(days=end), preload=preload)
    assert not Release.objects.exists()


def test_a_platform_that_a_pack_or_its_pin_has_no_files_for_is_refused(agent, approver):
    skin = make_revision(agent, "skin/ghost", assets={"art": {"android": b"art"}})
    go_live(agent, approver, skin, plan=EVERYONE)
    with refused("bad-audience", "skin/ghost r1 has no files for ios"):
        ask(agent, make_revision(agent, deps=[skin]), limits=limits(platforms=["ios"]))


def test_one_audience_covers_another_just_when_it_has_all_its_phones(root):
    ranges = [None, ">=2", ">2", "<=3", "<3", ">=2,<3", ">2,<=3", "==2", "==3", "2.*", ">=2.10"]
    regions = [(), ["DE"], ["DE", "FR"]]
    versions = [None, "1", "2", "2.0.1", "2.3", "2.10", "2.11", "3", "3.0.1"]
    phones = list(product(versions, [None, "DE", "FR"]))

    def members(audience):
        return {
            (version, region)
            for version, region in phones
            if not audience.unmet_facets(platform="ios", region=region, app_version=version, tags=())
        }

    audiences = [read_audience(app_version=each, regions=names) for each, names in product(ranges, regions)]
    phones_of = {audience: members(audience) for audience in audiences}
    for outer, inner in product(audiences, repeat=2):
        covers = Limits(audience=outer).covers(Limits(audience=inner))
        assert covers == (phones_of[inner] <= phones_of[outer]), (outer, inner)


def test_a_tag_keeps_some_testers_on_one_revision_until_it_is_pulled_back(agent, base):
    qa = Audience(tags=("qa",))
    tagged, later = make_revision(agent), make_revision(agent)
    release_to_channel(agent, [tagged], "test", audience=qa)
    assert release_to_channel(agent, [tagged], "test", audience=qa) == []
    assert [plays("test", tags=["qa"]), plays("test"), plays(tags=["qa"])] == [2, 1, 1]

    release_to_channel(agent, [later], "test")
    assert release_to_channel(agent, [later], "test") == []
    assert [plays("test", tags=["qa"]), plays("test")] == [2, 3]
    [warning] = tag_warnings([later], "test")
    assert warning.found == "On test, phones tagged qa stay on map/arena r2"

    with refused("not-offered", "the tag 'beta'"):
        pull_back_tag(agent, base.item, "test", "beta")
    pull_back_tag(agent, base.item, "test", "qa")
    assert plays("test", tags=["qa"]) == 3


def test_testers_get_a_fix_during_an_event(agent, base, launch):
    launch(limits=limits(days=7))
    assert published("test").entries[ARENA].offers[0].until == in_days(7).timestamp()
    release_to_channel(agent, [make_revision(agent)], "test")
    assert [plays("test"), plays()] == [3, 2]


def test_an_event_counts_towards_the_size_of_the_required_packs(agent, approver, monkeypatch):
    monkeypatch.setattr("registry.releases.budget.REQUIRED_BYTES", 15_000)
    large = make_revision(agent, assets={"art": b"a" * 10_000})
    go_live(agent, approver, large, plan=EVERYONE, limits=limits(days=7, regions=["DE"]))
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    with refused("required-too-large"):
        ask(agent, make_revision(agent, "map/other", assets={"art": b"b" * 10_000}))
