import pytest

from tests.dashboard.scenes import arena
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, go_live, published


@pytest.fixture
def pack(rolling):
    return rolling.members.get().revision


def test_a_killed_pack_is_on_the_kill_list_and_has_no_more_forms(pack, page_of):
    page = page_of(pack).submit("kill/", confirm="map/arena", reason="It crashes")
    assert (published().killed, page.forms) == ({pack.hash}, [])
    assert "map/arena r1 It crashes Killed by approver" in page.follow("/kills/").text


def test_a_release_reads_killed_once_all_its_packs_are(agent, approver, page_of):
    first, second = arena(agent), arena(agent, "second")
    season = go_live(agent, approver, first, second, name="Winter")
    page_of(first).submit("kill/", confirm="map/arena")
    page = page_of(season)
    assert ("WinterKilled" in page.text, page.response.text.count('bad">Killed<')) == (False, 1)
    page_of(second).submit("kill/", confirm="map/second")
    assert "WinterKilled" in page_of(season).text


def test_a_packs_history_says_who_let_it_out_and_leaves_out_other_packs(agent, approver, pack, page_of):
    go_live(agent, approver, arena(agent, "other"))
    text = page_of(pack).text
    assert "approver approved “map/arena r1”" in text
    assert "map/other" not in text


@pytest.mark.parametrize("typed", [None, "", "arena", "map/other", "yes"])
def test_it_needs_the_item_typed_out(pack, page_of, typed):
    page = page_of(pack).submit("kill/", confirm=typed)
    assert (page.status, published().killed) == (400, set())
    assert "Type map/arena to confirm it" in page.text


def test_the_page_first_says_what_is_killed_with_it(agent, approver, page_of):
    pack = arena(agent)
    sequel = arena(agent, "sequel", pins=[pack])
    go_live(agent, approver, pack, sequel, plan=EVERYONE)
    page = page_of(pack)
    assert "killed with it: map/sequel r1" in page.text
    page.submit("kill/", confirm="map/arena")
    assert published().killed == {pack.hash, sequel.hash}


def test_a_second_click_says_that_it_is_done(pack, page_of):
    page = page_of(pack)
    page.submit("kill/", confirm="map/arena")
    assert (
        "Killed, for good and on every channel: map/arena r" in page.submit("kill/", confirm="map/arena").text
    )
    assert (
        "has already been killed, by approver" in page.submit("kill/", confirm="map/arena", form_id=None).text
    )


def test_a_pack_that_cannot_be_opened_can_still_be_killed(agent, page_of):
    unreadable = make_revision(agent)
    page = page_of(unreadable)
    assert "could not describe this pack" in page.text
    page.submit("kill/", confirm="map/arena")
    assert published().killed == {unreadable.hash}


def test_the_page_says_when_the_kill_has_not_reached_the_cdn(pack, page_of):
    assert "Not published yet" in page_of(pack).submit("kill/", confirm="map/arena").text
    published()
    assert "Not published yet" not in page_of(pack).text
