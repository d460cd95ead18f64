import pytest

from packs.wire.envelope import Envelope
from packs.wire.paths import envelope_path
from registry.models import Event, Offer, Person
from registry.policy import OPERATOR, SYSTEM
from registry.publishing.roots import newest_root
from registry.releases.approving import approve, reject
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.requesting import request_live
from registry.releases.review import review
from registry.releases.revision_status import statuses
from tests.registry.cast import make_author, make_person, make_revision
from tests.registry.releases.helpers import (
    EVERYONE,
    approve_now,
    ask,
    cdn_file,
    go_live,
    kill_now,
    published,
    refused,
    state_of,
)


def test_a_first_upload_reaches_a_tenth_and_its_envelope_names_the_approval(agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    [listed] = published().entries["map/arena"].offers
    approval = Envelope.verify(cdn_file(envelope_path(listed.envelope)), newest_root()).approval
    assert listed.share == 1000
    assert (approval.release, approval.approvers) == (str(release.id), (str(approver.person.id),))


def test_a_plan_of_one_stage_goes_to_everyone(agent, approver):
    assert go_live(agent, approver, make_revision(agent), plan=EVERYONE).state == "full"
    assert published().taken() == {"map/arena": 1}


def test_only_an_approver_approves_or_rejects(agent, approver, viewer, admin):
    release = ask(agent, make_revision(agent))
    approvers_token = make_author("approvers-token", person=approver.person)
    for principal in (agent, viewer, admin, approvers_token, SYSTEM, OPERATOR):
        with refused("not-allowed", "an approver"):
            approve_now(principal, release)
        with refused("not-allowed"):
            reject(principal, release, "no")
    assert approve_now(approver, release).state == "rolling"


def test_nobody_approves_their_own_upload_or_request(agent, approver):
    own = make_author("own", person=approver.person)
    uploaded, asked = make_revision(own, "map/uploaded"), make_revision(agent, "map/asked")
    uploaded.item.grants.create(author=agent.author)
    asked.item.grants.create(author=own.author)
    for release in (ask(agent, uploaded), ask(own, asked)):
        with refused("self-approval", "another approver"):
            approve_now(approver, release)


def test_an_upload_between_opening_the_page_and_approving_never_ships(agent, approver):
    release = ask(agent, make_revision(agent))
    seen = review(release).fingerprint
    ask(agent, make_revision(agent))
    approve(approver, release, seen=seen)
    assert published().offers("map/arena") == [(1, 1000)]


def test_an_approval_is_refused_if_what_it_replaces_has_changed(agent, approver):
    first, second = ask(agent, make_revision(agent)), ask(agent, make_revision(agent))
    seen = review(second).fingerprint
    approve_now(approver, first)
    with refused("stale-review"):
        approve(approver, second, seen=seen)
    assert approve_now(approver, second).state == "rolling"


def test_a_fingerprint_is_good_for_its_own_release_only(agent, approver):
    seen = review(ask(agent, make_revision(agent, "map/seen"))).fingerprint
    with refused("stale-review"):
        approve(approver, ask(agent, make_revision(agent, "map/unseen")), seen=seen)


def test_an_approval_without_a_fingerprint_is_told_which_field_it_lacks(agent, approver):
    with refused("stale-review", "does not say which review was read"):
        approve(approver, ask(agent, make_revision(agent)), seen="")


def test_a_second_click_says_who_was_first_and_changes_nothing(agent, approver):
    release = ask(agent, make_revision(agent))
    seen = review(release).fingerprint
    approve(approver, release, seen=seen)
    events = Event.objects.count()
    with refused("release-state", "approver started"):
        approve(approver, release, seen=seen)
    assert (Event.objects.count(), Offer.objects.filter(channel="live").count()) == (events, 1)


def test_the_conditions_for_live_are_checked_again_at_approval(agent, approver):
    skin = make_revision(agent, "skin/gold")
    go_live(agent, approver, skin, plan=EVERYONE)
    film, arena = make_revision(agent, "film/shine", deps=[skin]), make_revision(agent)
    needs_skin, untested = ask(agent, film), ask(agent, arena)
    pull_back(approver, skin, "live")
    pull_back(agent, arena, "test")
    with refused("dependency-not-live"):
        approve_now(approver, needs_skin)
    with refused("not-on-test"):
        approve_now(approver, untested)


def test_approving_a_later_request_closes_the_earlier_one_but_not_a_season(agent, approver):
    first = make_revision(agent)
    single, season = ask(agent, first), ask(agent, first, make_revision(agent, "map/other"))
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    assert (state_of(single), state_of(season)) == ("closed", "waiting")
    assert [change.is_downgrade for change in review(season).changes] == [True, False]


def test_a_rejection_needs_a_reason_which_the_author_sees(agent, approver):
    revision = make_revision(agent)
    release = ask(agent, revision)
    with refused("bad-text"):
        reject(approver, release, " ")
    reject(approver, release, "The ladder leads nowhere")
    [status] = statuses([revision])
    assert (status.state, status.release.reason) == ("rejected", "The ladder leads nowhere")
    with refused("release-state", "rejected"):
        approve_now(approver, release)
    assert request_live(agent, [revision]) != release


@pytest.mark.parametrize(
    "again", [lambda agent, revision, release: release, lambda agent, revision, release: ask(agent, revision)]
)
def test_a_release_that_was_pulled_back_can_be_approved_again(agent, approver, again):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    pull_back_release(approver, release)
    assert published().entries == {}
    approve_now(approver, again(agent, revision, release), EVERYONE)
    assert published().taken() == {"map/arena": 1}


def test_a_page_drawn_before_a_pull_back_cannot_undo_it(agent, approver):
    release = ask(agent, make_revision(agent))
    seen = review(release).fingerprint
    approve(approver, release, seen=seen)
    pull_back_release(approver, release)
    with refused("stale-review"):
        approve(approver, release, seen=seen)


def test_a_release_with_a_killed_pack_cannot_be_approved_again(agent, approver):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    kill_now(approver, revision)
    with refused("pack-killed"):
        approve_now(approver, release)


def test_the_review_says_what_each_app_version_will_get(agent, approver):
    old, new = make_revision(agent, api=1), make_revision(agent, api=3)
    go_live(agent, approver, old, new, plan=EVERYONE)
    middle = make_revision(agent, api=2)
    [change] = review(ask(agent, middle)).changes
    assert change.replaces.revision == old
    assert change.by_api == [(1, old), (2, middle), (3, new)]


class TestTwoApprovals:
    @pytest.fixture
    def second(self, settings, root):
        settings.PACKHOUSE_APPROVALS = 2
        return make_person("second", approver=True)

    @pytest.fixture
    def release(self, second, agent):
        return ask(agent, make_revision(agent))

    def test_it_takes_two_different_people(self, release, approver, second):
        assert approve_now(approver, release).state == "waiting"
        with refused("already-approved"):
            approve_now(approver, release)
        assert published().entries == {}
        assert approve_now(second, release).state == "rolling"

    def test_both_must_approve_the_same_plan(self, release, approver, second):
        approve_now(approver, release, "1% for 48h, 100%")
        assert approve_now(second, release, EVERYONE).state == "waiting"
        assert approve_now(approver, release).state == "full"

    def test_the_second_is_refused_if_the_first_chose_a_plan_that_they_have_not_seen(
        self, release, approver, second
    ):
        seen = review(release).fingerprint
        approve_now(approver, release, EVERYONE)
        with refused("stale-review"):
            approve(second, release, seen=seen)

    def test_an_approval_lapses_with_its_approvers_role(self, release, approver, second):
        approve_now(approver, release)
        Person.objects.filter(id=approver.person.id).update(is_approver=False)
        assert approve_now(second, release).state == "waiting"

    def test_approving_again_takes_two_again_and_pulling_back_takes_one(self, release, approver, second):
        approve_now(approver, release)
        approve_now(second, release)
        pull_back_release(second, release)
        assert approve_now(approver, release).state == "withdrawn"
        assert approve_now(second, release).state == "rolling"
