"""A page that was left open while someone else acted, or while the sign-in ended."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from registry.access.people import set_roles
from registry.models import Kill, ListVersion, Recovery
from registry.publishing.publisher import publish_pending
from registry.releases.pull_back import pull_back
from tests.dashboard.codes import enrol
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.cast import PASSWORD
from tests.registry.publishing.mishaps import forge_head, rotate
from tests.registry.releases.helpers import EVERYONE, go_live, published, state_of


@pytest.fixture
def pack(agent, approver):
    pack = arena(agent)
    go_live(agent, approver, pack, plan=EVERYONE)
    return pack


@pytest.fixture
def a_week_later():
    return time_machine.travel(timezone.now() + timedelta(days=8))


def tap_retry(page):
    """Send the form in the note at the top, with nothing typed."""
    return page.submit(page.forms[0].action, hidden_only=True)


def test_a_kill_names_what_it_would_newly_take_and_is_one_tap_from_done(agent, pack, page_of):
    stale = page_of(pack)
    sequel = arena(agent, "sequel", pins=[pack])
    page = stale.submit("kill/", confirm="map/arena", reason="It crashes")
    assert (page.status, Kill.objects.count()) == (409, 0)
    assert "Your page did not show this: map/sequel r1 would be killed for good." in page.refusal
    assert "Killed, for good" in tap_retry(page).text
    assert set(Kill.objects.values_list("hash", "reason")) == {
        (pack.hash, "It crashes"),
        (sequel.hash, "It crashes"),
    }


def test_the_one_tap_is_bound_to_what_it_showed_too(agent, pack, page_of):
    stale = page_of(pack)
    arena(agent, "second", pins=[pack])
    page = stale.submit("kill/", confirm="map/arena")
    arena(agent, "third", pins=[pack])
    page = tap_retry(page)
    assert (page.status, Kill.objects.count()) == (409, 0)
    assert "map/third" in page.refusal and "map/second" not in page.refusal


def test_a_rollback_takes_a_newer_release_only_once_it_has_named_it(agent, approver, pack):
    version = ListVersion.objects.filter(channel="live").first()
    go_live(agent, approver, arena(agent, "bad"), plan=EVERYONE)
    stale = Visitor(approver).open(f"/channels/live/{version.version}/")
    go_live(agent, approver, arena(agent, "newer"), plan=EVERYONE)
    page = stale.submit("roll-back/")
    assert (page.status, len(published().entries)) == (409, 3)
    tap_retry(page)
    assert published().taken() == {"map/arena": 1}


def test_a_pull_back_whose_fallback_has_gone_says_so(agent, approver, pack, page_of):
    update = arena(agent, ladder="5m")
    stale = page_of(go_live(agent, approver, update))
    pull_back(approver, pack, "live")
    refusal = stale.submit("pull/").refusal
    assert "did not show this: map/arena r2 would leave live, with nothing to fall back to." in refusal
    assert "no longer holds: map/arena r2 would leave live, and phones would get r1." in refusal


def test_a_change_to_something_else_refuses_nothing(agent, approver, rolling, page_of):
    page = page_of(rolling)
    go_live(agent, approver, arena(agent, "other"))
    assert "Pulled back from live" in page.submit("pull/").text


def test_an_old_roles_form_does_not_make_a_person_active_again(admin, approver):
    stale = Visitor(admin).open(f"/admin/people/{approver.person.pk}/")
    set_roles(admin, approver.person, approver=True, admin=False, active=False)
    page = stale.submit("roles/", admin="on")
    approver.person.refresh_from_db()
    assert (page.status, approver.person.is_active, approver.person.is_admin) == (409, False, False)
    assert "active" not in page.form("roles/").defaults


def test_a_head_is_declared_forged_from_its_page(pack, admin):
    forge_head(killing=[pack.hash], seq=2**40)
    publish_pending()
    rotate("head", revoke=True)
    page = Visitor(admin).open("/admin/restore/")
    page.submit("reconcile/", **page.forms[1].hidden)
    assert (Recovery.pending(), Kill.objects.count()) == (None, 0)


@pytest.mark.parametrize("shown", ["", "damaged", "WyJoaSJd:unsigned"])
def test_facts_that_the_registry_did_not_sign_count_as_none(rolling, page_of, shown):
    page = page_of(rolling).submit("pull/", shown=shown)
    assert (page.status, state_of(rolling), "no longer holds" in page.text) == (409, "rolling", False)


def test_a_script_needs_neither_new_field_and_may_repeat_itself(rolling, approver):
    page = Visitor(approver).open(f"/releases/{rolling.pk}/")
    token = {"csrfmiddlewaretoken": page.forms[0].hidden["csrfmiddlewaretoken"]}
    for action, state in [("hold", "held"), ("resume", "rolling"), ("hold", "held"), ("pull", "withdrawn")]:
        answer = page.client.post(f"{page.path}{action}/", token)
        assert (answer.status_code, answer.url, state_of(rolling)) == (302, page.path, state)


def test_a_pull_back_after_the_sign_in_ended_says_so_and_is_one_tap_from_done(
    rolling, approver, a_week_later
):
    visitor = Visitor(approver)
    _, codes = enrol(visitor)
    page = visitor.open(f"/releases/{rolling.pk}/")
    with a_week_later:
        page = page.submit("pull/", reason="It crashes")
        assert (page.path, "was not carried out" in page.refusal) == ("/login/", True)
        page = page.submit("/login/", username="approver", password=PASSWORD)
        assert "was not carried out" in page.refusal
        page = page.submit(page.forms[0].action, code=codes[0])
        assert (page.path, state_of(rolling)) == (f"/releases/{rolling.pk}/", "rolling")
        assert "map/arena r1 would leave live" in page.refusal
        page = tap_retry(page)
    assert (state_of(rolling), rolling.reason, page.refusal) == ("withdrawn", "It crashes", "")


def test_a_form_with_a_password_is_not_kept_over_a_sign_in(approver, a_week_later):
    page = Visitor(approver).open("/account/")
    with a_week_later:
        page = page.submit("password/", password=PASSWORD, new_password="new phrase", again="new phrase")
        assert "phrase" not in str(page.client.session.load())
        page = page.submit("/login/", username="approver", password=PASSWORD)
    assert (page.path, "Fill it in and send it again" in page.refusal) == ("/account/", True)
