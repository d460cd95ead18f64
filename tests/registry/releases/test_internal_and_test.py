from registry.models import Event, Offer
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back
from tests.registry.cast import make_author, make_revision
from tests.registry.releases.helpers import EVERYONE, approve_now, ask, go_live, kill_now, published, refused


def test_internal_holds_all_and_test_holds_live(agent, approver):
    release_to_channel(agent, [make_revision(agent, "map/draft")], "internal")
    release_to_channel(agent, [make_revision(agent, "map/beta")], "test")
    shipped = make_revision(agent, "map/shipped")
    go_live(agent, approver, shipped, plan=EVERYONE)
    pull_back(agent, shipped, "test")

    assert set(published("internal").taken()) == {"map/draft", "map/beta", "map/shipped"}
    assert set(published("test").taken()) == {"map/beta", "map/shipped"}
    assert set(published("live").taken()) == {"map/shipped"}


def test_nobody_releases_straight_to_live(agent, approver):
    revision = make_revision(agent)
    with refused("bad-channel", "request-live"):
        release_to_channel(agent, [revision], "live")
    with refused("not-allowed", "token"):
        release_to_channel(approver, [revision], "test")
    assert not Offer.objects.exists()


def test_an_author_cannot_release_another_authors_item(agent):
    with refused("not-owner"):
        release_to_channel(make_author("other"), [make_revision(agent)], "test")


def test_a_failed_gate_is_advice_on_internal_and_a_bar_on_test(agent):
    broken = make_revision(agent, "skin/broken", passed=False)
    release_to_channel(agent, [broken], "internal")
    with refused("gate-not-passed"):
        release_to_channel(agent, [broken], "test")
    with refused("gate-not-passed", "skin/broken"):
        release_to_channel(agent, [make_revision(agent, "film/pins-it", deps=[broken])], "test")
    assert published("internal").taken() == {"skin/broken": 1}
    assert published("test").taken() == {}


def test_a_set_is_released_whole_or_not_at_all(agent):
    with refused("gate-not-passed"):
        release_to_channel(
            agent, [make_revision(agent, "map/good"), make_revision(agent, "map/bad", passed=False)], "test"
        )
    assert not Offer.objects.exists()


def test_releasing_twice_changes_nothing(agent):
    revision = make_revision(agent)
    release_to_channel(agent, [revision], "test")
    before = published("test").head, Event.objects.count()
    assert release_to_channel(agent, [revision], "test") == []
    assert (published("test").head, Event.objects.count()) == before


def test_releasing_an_earlier_revision_again_puts_it_first(agent):
    first, second = make_revision(agent), make_revision(agent)
    for revision in (first, second, first):
        release_to_channel(agent, [revision], "test")
    assert published("test").offers("map/arena") == [(1, 10000), (2, 10000)]


def test_the_same_pack_can_become_on_demand(agent):
    revision = make_revision(agent)
    release_to_channel(agent, [revision], "test")
    assert published("test").entries["map/arena"].required
    release_to_channel(agent, [revision], "test", on_demand=True)
    assert not published("test").entries["map/arena"].required


def test_approving_an_old_revision_does_not_downgrade_the_testers(agent, approver):
    release = ask(agent, make_revision(agent))
    release_to_channel(agent, [make_revision(agent)], "test")
    approve_now(approver, release, EVERYONE)
    assert published("live").taken() == {"map/arena": 1}
    assert published("test").taken() == {"map/arena": 2}


def test_a_pinned_pack_reaches_the_cdn_without_an_offer_of_its_own(agent):
    skin = make_revision(agent, "skin/gold", assets={"art": b"gold"})
    film = make_revision(agent, "film/shine", deps=[skin])
    release_to_channel(agent, [make_revision(agent, "taunt/bow", deps=[film])], "test")
    [listed] = published("test").entries["taunt/bow"].offers
    assert {pin.pack for pin in listed.pins} == {skin.hash, film.hash}


def test_a_pack_that_pins_a_withdrawn_one_is_refused_until_that_returns(agent):
    skin = make_revision(agent, "skin/gold")
    release_to_channel(agent, [skin], "test")
    pull_back(agent, skin, "test")
    film = make_revision(agent, "film/shine", deps=[skin])
    with refused("dependency-withdrawn", "studio pin --update"):
        release_to_channel(agent, [film], "test")
    release_to_channel(agent, [film, skin], "test")
    assert set(published("test").taken()) == {"skin/gold", "film/shine"}


def test_a_killed_pack_and_whatever_pins_it_are_refused(agent, approver):
    skin = make_revision(agent, "skin/gold")
    kill_now(approver, skin, "stolen art")
    for revision in (skin, make_revision(agent, "film/shine", deps=[skin])):
        with refused("pack-killed", "stolen art"):
            release_to_channel(agent, [revision], "internal")


def test_a_set_must_name_each_item_once_for_an_api(agent):
    with refused("pack-count"):
        release_to_channel(agent, [], "test")
    with refused("item-twice"):
        release_to_channel(agent, [make_revision(agent), make_revision(agent)], "test")
    assert len(release_to_channel(agent, [make_revision(agent), make_revision(agent, api=2)], "test")) == 2
