"""How limited releases end and are extended, and what that does to the packs that depend on them."""

import pytest

from registry.jobs.periodic import sweep
from registry.models import Event, Step
from registry.policy import OPERATOR
from registry.publishing.publisher import publish_pending
from registry.publishing.reconciling import declare_restored, reconcile
from registry.releases.ending import end_now, extend
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.requesting import request_live
from tests.registry.cast import make_author, make_person, make_revision
from tests.registry.publishing.mishaps import lost_in_a_restore
from tests.registry.releases.helpers import (
    EVERYONE,
    after,
    approve_now,
    ask,
    go_live,
    in_days,
    limits,
    on_cdn,
    published,
    refused,
    state_of,
)


@pytest.fixture
def ghost(agent):
    return make_revision(agent, "skin/ghost")


@pytest.fixture
def event(agent, approver, ghost):
    """A skin that Germany and France have for a week."""
    return go_live(agent, approver, ghost, plan=EVERYONE, limits=limits(days=7, regions=["DE", "FR"]))


@pytest.fixture
def crypt(agent, ghost):
    return make_revision(agent, "map/crypt", deps=[ghost])


def items():
    return set(published().taken(region="DE"))


def test_one_approver_ends_it_early_for_good(agent, approver, event, settings):
    settings.PACKHOUSE_APPROVALS = 2
    with refused("not-allowed"):
        end_now(agent, event)
    end_now(approver, event, "Too scary")
    assert (state_of(event), items()) == ("ended", set())
    assert Event.objects.get(action="ended").summary == "ended “skin/ghost r1” early: Too scary"
    for act in (end_now, approve_now, lambda by, release: extend(by, release, in_days(9))):
        with refused("release-state", "it has ended"):
            act(approver, event)


def test_an_ordinary_release_has_no_end_to_move(agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    with refused("not-limited"):
        end_now(approver, release)
    with refused("not-limited"):
        extend(approver, release, in_days(9))


def test_an_extension_is_published_and_kept_to(approver, event, clock):
    with refused("bad-end", "is not after the present end"):
        extend(approver, event, in_days(6))
    extend(approver, event, in_days(9))
    assert published().entries["skin/ghost"].offers[0].until == in_days(9).timestamp()
    after(clock, days=8)
    assert items() == {"skin/ghost"}
    after(clock, days=1)
    assert items() == set()


def test_an_extension_needs_as_many_approvals_of_one_end_as_a_release(approver, event, settings):
    settings.PACKHOUSE_APPROVALS = 2
    second, leaver = make_person("second", approver=True), make_person("leaver", approver=True)
    extend(leaver, event, in_days(9))
    leaver.person.is_active = False
    leaver.person.save()
    extend(approver, event, in_days(9))
    with refused("already-approved"):
        extend(approver, event, in_days(9))
    assert extend(second, event, in_days(30)).until == in_days(7)
    assert extend(second, event, in_days(9)).until == in_days(9)
    assert extend(approver, event, in_days(30)).until == in_days(9)


def test_nobody_extends_their_own_event(agent, approver):
    maker = make_person("maker", approver=True)
    author = make_author("maker-author", person=maker.person)
    release = go_live(author, approver, make_revision(author), limits=limits(days=7))
    with refused("self-approval"):
        extend(maker, release, in_days(9))
    with refused("not-allowed"):
        extend(agent, release, in_days(9))


@pytest.mark.parametrize(
    ("days", "regions", "rule"),
    [
        (None, [], "dependent-stranded"),
        (8, ["DE"], "dependent-stranded"),
        (7, [], "dependency-not-live"),
        (7, ["DE", "US"], "dependency-not-live"),
    ],
)
def test_a_dependent_may_not_outlast_or_outreach_its_pin(agent, event, crypt, days, regions, rule):
    with refused(rule, "map/crypt r1 pins skin/ghost r1"):
        ask(agent, crypt, limits=limits(days=days, regions=regions))


def test_no_end_strands_a_dependent(agent, approver, event, crypt, clock):
    dependent = go_live(agent, approver, crypt, plan=EVERYONE, limits=limits(days=7, regions=["DE"]))
    with refused("dependent-stranded", "map/crypt r1"):
        end_now(approver, event)
    with refused("dependent-stranded"):
        extend(approver, dependent, in_days(8))
    extend(approver, event, in_days(8))
    extend(approver, dependent, in_days(8))
    assert items() == {"skin/ghost", "map/crypt"}
    after(clock, days=8)
    assert (items(), state_of(event), state_of(dependent)) == (set(), "ended", "ended")


def test_a_pull_back_takes_the_dependent_too(agent, approver, event, crypt):
    go_live(agent, approver, crypt, plan=EVERYONE, limits=limits(days=7, regions=["DE"]))
    pull_back_release(approver, event)
    assert items() == set()


def test_an_ordinary_dependent_rests_on_the_ordinary_offer_alone(agent, approver, event, ghost, crypt):
    permanent = approve_now(approver, request_live(agent, [ghost]), EVERYONE)
    go_live(agent, approver, crypt, plan=EVERYONE)
    pull_back_release(approver, permanent)
    assert items() == {"skin/ghost"}
    end_now(approver, event)


def test_what_has_ended_stays_ended_when_its_pin_goes(agent, approver, ghost, crypt, clock):
    go_live(agent, approver, ghost, plan=EVERYONE)
    dependent = go_live(agent, approver, crypt, limits=limits(days=1))
    after(clock, days=1)
    pull_back(approver, ghost, "live")
    assert dependent.offers.get().state == "ended"


def test_an_event_that_fell_wholly_in_an_outage_never_starts(agent, approver, ghost, clock):
    release = go_live(agent, approver, ghost, starts=in_days(1), preload=True, limits=limits(days=2))
    clock.move_to(in_days(3), tick=False)
    sweep()
    assert (state_of(release), on_cdn().entries, Step.objects.count()) == ("ended", {}, 0)


def test_an_end_waits_for_a_freeze_and_is_carried_out_after_it(approver, admin, event, clock):
    declare_restored(OPERATOR)
    with refused("frozen"):
        extend(approver, event, in_days(9))
    after(clock, days=8)
    reconcile(admin)
    sweep()
    assert (state_of(event), on_cdn().entries) == ("ended", {})


def test_a_restore_does_not_bring_back_what_was_ended(approver, admin, event):
    with lost_in_a_restore():
        end_now(approver, event)
        publish_pending()
    publish_pending()
    reconcile(admin)
    assert items() == set()


def test_a_restore_forgets_an_extension_and_says_so(approver, admin, event):
    with lost_in_a_restore():
        extend(approver, event, in_days(9))
        publish_pending()
    publish_pending()
    [dropped] = reconcile(admin).cdn_only_offers
    assert (dropped.until_kept, dropped.share_kept) == (in_days(7), 10_000)
    assert published().entries["skin/ghost"].offers[0].until == in_days(7).timestamp()


def test_a_limited_offer_on_the_cdn_does_not_vouch_for_an_ordinary_one(agent, approver, admin, event, ghost):
    permanent = approve_now(approver, request_live(agent, [ghost]), EVERYONE)
    publish_pending()
    with lost_in_a_restore():
        pull_back_release(approver, permanent)
        publish_pending()
    publish_pending()
    reconcile(admin)
    assert (published().taken(region="US"), items()) == ({}, {"skin/ghost"})
