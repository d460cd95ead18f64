import pytest

from registry.models import Recovery
from registry.publishing.publisher import publish_pending
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.publishing.mishaps import lost_in_a_restore
from tests.registry.releases.helpers import EVERYONE, go_live, kill_now


@pytest.fixture
def restored(agent, approver, rolling):
    with lost_in_a_restore():
        kill_now(approver, rolling.members.get().revision)
        go_live(agent, approver, arena(agent, "today"))
    publish_pending()


def test_an_admin_sees_what_differs_and_ends_the_freeze(restored, admin):
    home = Visitor(admin).open("/")
    assert "Releases are frozen" in home.text and "/admin/restore/" in home.links
    page = home.follow("/admin/restore/")
    assert "Kills learnt from the CDN: 1 map/arena r1" in page.text
    assert "map/today r1 leaves live" in page.text
    assert "Nothing to reconcile" in page.submit("reconcile/").text
    assert Recovery.pending() is None


def test_the_head_cannot_be_called_forged_while_its_key_is_trusted(restored, admin):
    page = Visitor(admin).post("/admin/restore/reconcile/", forged="true")
    assert (page.status, bool(Recovery.pending())) == (409, True)
    assert "revokes the head key" in page.text


def test_a_kill_that_only_the_cdn_knows_can_be_made_a_persons_own(restored, rolling, page_of):
    page = page_of(rolling.members.get().revision)
    assert "Only the CDN's kill list has this pack" in page.text
    assert "approver killed this pack" in page.submit("kill/", confirm="map/arena").text


def test_whoever_pulls_back_meanwhile_is_told_that_it_must_wait(restored, rolling, page_of):
    page = page_of(rolling)
    assert "a pull-back reaches no phone until" in page.text
    assert (
        f"Pulled back from live: “{rolling}”. Releases are frozen, so no phone follows"
        in page.submit("pull/").text
    )


def test_a_release_whose_pack_the_cdn_has_killed_is_not_shown_as_live(agent, approver):
    killed = arena(agent)
    release = go_live(agent, approver, killed, plan=EVERYONE)
    with lost_in_a_restore():
        kill_now(approver, killed)
        publish_pending()
    publish_pending()
    for path in ("/", "/releases/", f"/releases/{release.pk}/", f"/packs/{killed.hash}/"):
        page = Visitor(approver).open(path).response.text
        assert ('good">Live<' in page, 'bad">Killed<' in page) == (False, True)
