import pytest

from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import preview_pull_back, pull_back, pull_back_item, pull_back_release
from tests.registry.cast import make_author, make_revision
from tests.registry.releases.helpers import EVERYONE, go_live, published, refused, state_of


def told(going):
    return {
        (str(x.offer.revision), x.offer.channel, x.asked, x.fallback and x.fallback.number) for x in going
    }


@pytest.fixture
def chain(agent):
    skin = make_revision(agent, "skin/gold")
    film = make_revision(agent, "film/shine", deps=[skin])
    return skin, film, make_revision(agent, "taunt/bow", deps=[film])


def test_each_pull_back_returns_to_the_revision_before_until_there_is_none(agent, approver):
    releases = [go_live(agent, approver, make_revision(agent), plan=EVERYONE) for _ in range(3)]
    seen = []
    for release in reversed(releases):
        pull_back_release(approver, release)
        seen.append(published().taken().get("map/arena"))
    assert seen == [2, 1, None]


def test_the_preview_names_what_else_goes_and_what_phones_fall_back_to(agent, approver, chain):
    skin, film, taunt = chain
    go_live(agent, approver, skin, make_revision(agent, "film/shine"), plan=EVERYONE)
    later = go_live(agent, approver, film, taunt)
    expected = {
        ("skin/gold r1", "live", True, None),
        ("film/shine r1", "live", False, 2),
        ("taunt/bow r1", "live", False, None),
    }
    assert told(preview_pull_back(skin, "live")) == expected
    assert len(published().entries) == 3
    assert told(pull_back(approver, skin, "live")) == expected
    assert (published().offers("film/shine"), len(published().entries)) == ([(2, 10000)], 1)
    assert state_of(later) == "withdrawn"


def test_testers_keep_a_pack_that_is_pulled_back_from_live(agent, approver, chain):
    go_live(agent, approver, *chain, plan=EVERYONE)
    pull_back(approver, chain[0], "live")
    assert (len(published("live").taken()), len(published("test").taken())) == (0, 3)


def test_testers_keep_a_pack_that_is_pulled_back_from_test_while_it_is_live(agent, approver, chain):
    skin, film, _ = chain
    go_live(agent, approver, skin, plan=EVERYONE)
    release_to_channel(agent, [film], "test")
    assert told(pull_back(agent, skin, "test")) == {("skin/gold r1", "test", True, 1)}
    assert set(published("test").taken()) == {"skin/gold", "film/shine"}
    pull_back(approver, skin, "live")
    assert published("test").taken() == {}


def test_a_tester_is_in_the_live_rollout_once_the_test_offer_is_gone(agent, approver):
    revision = make_revision(agent)
    go_live(agent, approver, revision)
    assert published("test").offers("map/arena") == [(1, 10000)]
    pull_back(agent, revision, "test")
    assert published("test").offers("map/arena") == [(1, 1000)]


def test_a_pull_back_from_test_reaches_internal_through_a_pack_that_has_no_offer(agent, chain):
    skin, _, taunt = chain
    release_to_channel(agent, [skin], "test")
    release_to_channel(agent, [taunt], "internal")
    pull_back(agent, skin, "test")
    assert published("internal").taken() == {}


def test_internal_keeps_what_it_was_given_itself(agent, chain):
    for channel in ("internal", "test"):
        release_to_channel(agent, chain, channel)
    pull_back(agent, chain[0], "test")
    assert (len(published("test").taken()), len(published("internal").taken())) == (0, 3)


def test_pulling_an_item_takes_its_newest_release_on_that_channel(agent):
    revisions = [make_revision(agent) for _ in range(3)]
    for revision, channel in zip(revisions, ("test", "test", "internal"), strict=True):
        release_to_channel(agent, [revision], channel)
    pull_back_item(agent, revisions[0].item, "test")
    assert (published("test").taken(), published("internal").taken()) == ({"map/arena": 1}, {"map/arena": 3})


def test_pulling_from_the_wrong_channel_names_the_right_one(agent):
    revision = make_revision(agent)
    release_to_channel(agent, [revision], "test")
    with refused("not-offered", "get it from test"):
        pull_back_item(agent, revision.item, "internal")


def test_a_second_click_says_who_was_first(agent, approver):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    pull_back(approver, revision, "live")
    with refused("not-offered", "approver withdrew"):
        pull_back(approver, revision, "live")
    with refused("release-state", "was pulled back"):
        pull_back_release(approver, release)


def test_an_author_pulls_back_only_its_own_items_and_never_from_live(agent, approver):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    with refused("not-allowed", "an approver"):
        pull_back_item(agent, revision.item, "live")
    with refused("not-allowed"):
        pull_back_release(agent, release)
    with refused("not-owner"):
        pull_back_item(make_author("other"), revision.item, "test")
    assert pull_back_item(agent, revision.item, "test")
