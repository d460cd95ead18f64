import re

from registry.models import Person
from tests.dashboard.pages import Visitor


def secret_in(page):
    return re.search(r'class="secret">([^<]+)<', page.html)[1]


def test_a_new_person_signs_in_with_the_password_shown(admin):
    shown = Visitor(admin).open("/admin/people/").submit("add/", name="producer", approver="on")
    assert "no-store" in shown.response["Cache-Control"]
    account = Visitor().open("/account/").submit("/login/", username="producer", password=secret_in(shown))
    assert "Your account: producer" in account.text
    assert Person.objects.get(username="producer").is_approver


def test_a_taken_name_is_refused_and_the_form_keeps_what_was_typed(admin, viewer):
    page = Visitor(admin).open("/admin/people/").submit("add/", name="Viewer", approver="on")
    assert (page.status, page.form("add/").defaults) == (409, {"name": "Viewer", "approver": "on"})
    assert "The name Viewer is taken" in page.text


def test_roles_change(admin, viewer):
    page = Visitor(admin).open(f"/admin/people/{viewer.person.pk}/").submit("roles/", approver="on")
    assert "viewer is now approver." in page.text
    assert Person.objects.get(username="viewer").is_approver


def test_someone_made_inactive_is_shut_out_at_once(admin, approver):
    leaver = Visitor(approver)
    Visitor(admin).open(f"/admin/people/{approver.person.pk}/").submit("roles/", active=None)
    assert leaver.open("/").path == "/login/"


def test_the_last_admin_stays_one(admin):
    page = Visitor(admin).open(f"/admin/people/{admin.person.pk}/").submit("roles/", admin=None)
    assert "is the only admin" in page.text
    assert Person.objects.get().is_admin


def test_a_new_password_replaces_the_old(admin, viewer):
    shown = Visitor(admin).open(f"/admin/people/{viewer.person.pk}/").submit("password/")
    assert Person.objects.get(username="viewer").check_password(secret_in(shown))


def test_an_approver_cannot_make_themselves_admin(approver):
    page = Visitor(approver).post(f"/admin/people/{approver.person.pk}/roles/", admin="on", active="on")
    assert page.status == 403
    assert "That takes an admin" in page.text
    assert not Person.objects.get().is_admin
