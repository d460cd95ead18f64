from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from registry.models import Release
from registry.releases import budget
from registry.releases.internal_and_test import release_to_channel
from registry.releases.requesting import request_live
from registry.releases.widening import widen
from tests.registry.cast import make_author, make_revision
from tests.registry.releases.helpers import EVERYONE, approve_now, ask, go_live, published, refused, state_of


def test_a_request_puts_nothing_on_live(agent):
    release = ask(agent, make_revision(agent))
    assert (release.state, release.name) == ("waiting", "map/arena r1")
    assert published().entries == {}


def test_live_needs_an_offer_on_test_and_a_passed_gate(agent):
    revision = make_revision(agent)
    release_to_channel(agent, [revision], "internal")
    with refused("not-on-test", "--channel test"):
        request_live(agent, [revision])
    with refused("gate-not-passed"):
        request_live(agent, [make_revision(agent, passed=False)])


def test_only_an_author_of_the_item_asks(agent, approver):
    revision = make_revision(agent)
    release_to_channel(agent, [revision], "test")
    with refused("outside-namespace"):
        request_live(make_author("other", prefix="other-"), [revision])
    with refused("not-allowed"):
        request_live(approver, [revision])


def test_a_dependency_must_be_fully_live_or_in_the_same_release(agent, approver):
    skin = make_revision(agent, "skin/gold")
    film = make_revision(agent, "film/shine", deps=[skin])
    with refused("dependency-not-live", "skin/gold r1"):
        ask(agent, film)
    assert ask(agent, film, skin).members.count() == 2
    rollout = go_live(agent, approver, skin)
    with refused("dependency-not-live"):
        ask(agent, film)
    widen(approver, rollout)
    assert ask(agent, film).members.count() == 1


def test_a_dependency_stays_live_when_newer_revisions_push_it_off_the_list(agent, approver):
    skins = [make_revision(agent, "skin/gold") for _ in range(3)]
    for skin in skins:
        go_live(agent, approver, skin, plan=EVERYONE)
    go_live(agent, approver, make_revision(agent, "film/shine", deps=skins[:1]), plan=EVERYONE)
    assert published().offers("skin/gold") == [(3, 10000), (2, 10000)]
    assert published().entries["film/shine"].offers[0].pins[0].pack == skins[0].hash


def test_asking_twice_gives_the_same_release_before_and_after_its_approval(agent, approver):
    revision = make_revision(agent)
    release = ask(agent, revision)
    assert ask(agent, revision) == release
    approve_now(approver, release)
    assert ask(agent, revision) == release
    widen(approver, release)
    with refused("already-live"):
        ask(agent, revision)


def test_asking_again_with_another_start_replaces_the_request(agent):
    revision = make_revision(agent)
    first = ask(agent, revision)
    second = ask(agent, revision, starts=timezone.now() + timedelta(days=1))
    assert (state_of(first), state_of(second)) == ("closed", "waiting")


def test_packs_that_are_already_live_are_left_out(agent, approver):
    old, new = make_revision(agent, "map/old"), make_revision(agent, "map/new")
    go_live(agent, approver, old, plan=EVERYONE)
    assert [member.revision for member in ask(agent, old, new).members.all()] == [new]


def test_on_demand_carries_over_from_test(agent, approver):
    go_live(agent, approver, make_revision(agent), on_demand=True)
    assert not published().entries["map/arena"].required


@pytest.mark.parametrize(
    "starts", ["2031-04-01T09:00", "9999-12-31T23:59:59-12:00", "0001-01-01T00:00+12:00"]
)
def test_a_start_needs_a_zone_and_a_likely_year(agent, starts):
    with refused("bad-start"):
        ask(agent, make_revision(agent), starts=datetime.fromisoformat(starts))


def test_a_name_is_one_bounded_line_that_any_database_can_store(agent):
    assert ask(agent, make_revision(agent), name=" 겨울\0\n season \ud800").name == "겨울 season ?"
    with refused("bad-text"):
        ask(agent, make_revision(agent), name="x" * 121)
    assert Release.objects.count() == 1


class TestRequiredBytes:
    @pytest.fixture(autouse=True)
    def _small_cap(self, monkeypatch):
        monkeypatch.setattr(budget, "REQUIRED_BYTES", 25_000)

    def heavy(self, agent, name, fill=None, **more):
        return make_revision(agent, f"map/{name}", assets={"art": (fill or name).encode() * 10_000}, **more)

    def test_required_packs_may_not_pass_the_cap_and_on_demand_ones_may(self, agent, approver):
        go_live(agent, approver, self.heavy(agent, "a"), self.heavy(agent, "b"))
        third = self.heavy(agent, "c")
        with refused("required-too-large", "--on-demand"):
            ask(agent, third)
        assert ask(agent, third, on_demand=True).state == "waiting"

    def test_two_requests_that_each_fit_cannot_both_be_approved(self, agent, approver):
        first, second = (
            ask(agent, self.heavy(agent, "a"), self.heavy(agent, "b")),
            ask(agent, self.heavy(agent, "c")),
        )
        approve_now(approver, first)
        with refused("required-too-large"):
            approve_now(approver, second)

    def test_a_shared_asset_counts_once(self, agent):
        assert ask(agent, *(self.heavy(agent, name, fill="x") for name in "abcde")).state == "waiting"

    def test_a_new_revision_counts_in_place_of_the_old(self, agent, approver):
        go_live(agent, approver, self.heavy(agent, "a"), self.heavy(agent, "b"), plan=EVERYONE)
        assert ask(agent, self.heavy(agent, "a", fill="z")).state == "waiting"

    def test_an_on_demand_pack_counts_when_a_required_one_pins_it(self, agent, approver):
        pins = [self.heavy(agent, name) for name in "abc"]
        go_live(agent, approver, *pins, on_demand=True, plan=EVERYONE)
        with refused("required-too-large"):
            ask(agent, make_revision(agent, "film/all", deps=pins))

    def test_each_platform_has_a_total_of_its_own(self, agent):
        split = make_revision(agent, assets={"art": {"android": b"a" * 20_000, "ios": b"i" * 20_000}})
        assert ask(agent, split).state == "waiting"
        with refused("required-too-large", "on ios"):
            ask(agent, make_revision(agent, assets={"art": {"android": b"a", "ios": b"i" * 30_000}}))

    def test_over_the_cap_a_release_that_adds_nothing_is_still_allowed(self, agent, approver, monkeypatch):
        go_live(agent, approver, self.heavy(agent, "a"), self.heavy(agent, "b"), plan=EVERYONE)
        monkeypatch.setattr(budget, "REQUIRED_BYTES", 5_000)
        assert ask(agent, make_revision(agent, "map/a")).state == "waiting"
