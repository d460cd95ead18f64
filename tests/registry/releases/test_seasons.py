import pytest

from registry.models import Approval
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.review import review
from registry.releases.rollouts import hold, resume
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import (
    DEVICES,
    EVERYONE,
    after,
    ask,
    go_live,
    in_days,
    kill_now,
    on_cdn,
    published,
    refused,
    state_of,
)


def sizes_taken(**device):
    """How many items devices are offered, each different number once."""
    live = published()
    return {len(live.taken(id, **device)) for id in DEVICES[:300]}


@pytest.fixture
def packs(agent):
    skin = make_revision(agent, "skin/gold")
    return skin, make_revision(agent, "film/shine", deps=[skin]), make_revision(agent, "map/arena")


def test_a_season_of_thirty_is_approved_once_and_appears_whole_at_its_time(
    agent, approver, clock, monkeypatch
):
    monkeypatch.setattr("registry.publishing.lists.PAGE_ITEMS", 8)
    season = [make_revision(agent, f"map/winter-{n}", api=1 if n < 25 else 2) for n in range(30)]
    go_live(agent, approver, *season, name="Winter", starts=in_days(7))
    after(clock, days=7, seconds=-1)
    assert on_cdn().entries == {}
    after(clock, seconds=1)
    assert (sizes_taken(api=1), sizes_taken(api=2)) == ({0, 25}, {0, 30})
    after(clock, days=1)
    assert (sizes_taken(api=1), sizes_taken(api=2)) == ({25}, {30})
    assert Approval.objects.count() == 1


def test_one_pull_back_takes_the_whole_season(agent, approver, packs):
    assert len(pull_back_release(approver, go_live(agent, approver, *packs))) == 3
    assert published().entries == {}


def test_a_scheduled_season_can_be_cancelled(agent, approver, packs, clock):
    release = go_live(agent, approver, *packs, starts=in_days(1))
    pull_back_release(approver, release)
    after(clock, days=2)
    assert (state_of(release), on_cdn().entries) == ("withdrawn", {})


@pytest.mark.parametrize("days", [0, 1])
def test_a_season_goes_on_without_a_killed_pack_and_what_pins_it(agent, approver, packs, clock, days):
    go_live(agent, approver, *packs, starts=in_days(days))
    kill_now(approver, packs[0])
    after(clock, days=1)
    after(clock, days=1)
    assert on_cdn().taken() == {"map/arena": 1}


def test_a_scheduled_pack_goes_when_its_dependency_is_pulled_back(agent, approver, packs, clock):
    skin, film, _ = packs
    go_live(agent, approver, skin, plan=EVERYONE)
    release = go_live(agent, approver, film, starts=in_days(1))
    pull_back(approver, skin, "live")
    after(clock, days=2)
    assert (state_of(release), on_cdn().entries) == ("withdrawn", {})


def test_the_rest_of_a_season_waits_for_the_fix_of_one_pack(agent, approver, packs, clock):
    go_live(agent, approver, *packs)
    after(clock, hours=20)
    go_live(agent, approver, make_revision(agent, "map/arena"))
    after(clock, hours=20)
    assert sizes_taken() == {0, 3}
    go_live(agent, approver, make_revision(agent, "map/arena"))
    after(clock, hours=20)
    assert sizes_taken() == {0, 3}
    after(clock, hours=4)
    assert on_cdn().taken() == {"skin/gold": 1, "film/shine": 1, "map/arena": 3}


def test_a_fix_does_not_resume_its_held_season(agent, approver, packs, clock):
    season = go_live(agent, approver, *packs)
    hold(approver, season)
    go_live(agent, approver, make_revision(agent, "map/arena"))
    assert state_of(season) == "held"
    assert resume(approver, season).state == "rolling"


def test_a_superseded_dependency_stays_pinned_and_can_still_be_pulled_back(agent, approver, packs):
    skin, film, _ = packs
    go_live(agent, approver, *packs)
    go_live(agent, approver, make_revision(agent, "skin/gold"))
    assert on_cdn().offers("skin/gold") == [(2, 1000)]
    assert on_cdn().entries["film/shine"].offers[0].closure == (film.hash, skin.hash)
    with refused("dependency-not-live", "studio pin --update"):
        ask(agent, make_revision(agent, "taunt/bow", deps=[skin]))
    pull_back(approver, skin, "live")
    assert set(published().entries) == {"skin/gold", "map/arena"}


def test_asking_for_the_whole_folder_again_supersedes_the_whole_season(agent, approver, packs):
    skin, _, arena = packs
    season = go_live(agent, approver, *packs)
    fix = go_live(agent, approver, skin, make_revision(agent, "film/shine", deps=[skin]), arena)
    assert (state_of(season), fix.salt) == ("superseded", season.salt)
    assert sizes_taken() == {0, 3}


def test_a_pack_pulled_back_from_phones_does_not_return_in_a_scheduled_season(agent, approver, packs, clock):
    early = go_live(agent, approver, packs[2])
    go_live(agent, approver, *packs, starts=in_days(0.5), plan=EVERYONE)
    pull_back_release(approver, early)
    after(clock, days=1)
    assert set(on_cdn().entries) == {"skin/gold", "film/shine"}


def test_cancelling_a_season_leaves_a_rollout_of_one_of_its_packs(agent, approver, packs):
    go_live(agent, approver, packs[2])
    pull_back_release(approver, go_live(agent, approver, *packs, starts=in_days(1)))
    assert set(published().entries) == {"map/arena"}


def test_a_scheduled_pack_never_replaces_a_fix_that_its_approver_did_not_see(agent, approver, packs, clock):
    go_live(agent, approver, *packs, starts=in_days(7), plan=EVERYONE)
    fix = make_revision(agent, "map/arena")
    assert [offer.revision for offer in review(ask(agent, fix)).changes[0].supersedes] == [packs[2]]
    go_live(agent, approver, fix, plan=EVERYONE)
    after(clock, days=7)
    assert on_cdn().taken() == {"skin/gold": 1, "film/shine": 1, "map/arena": 2}


@pytest.mark.parametrize("waits", [(1, 1), (2,)])
def test_two_scheduled_releases_of_one_item_follow_each_other(agent, approver, clock, waits):
    for days in (1, 2):
        go_live(agent, approver, make_revision(agent), starts=in_days(days), plan=EVERYONE)
    for days in waits:
        after(clock, days=days)
    assert on_cdn().offers("map/arena") == [(2, 10000), (1, 10000)]
