from datetime import timedelta

import pytest
import time_machine
from axes.models import AccessAttempt
from django.utils import timezone

from tests.dashboard.pages import Visitor
from tests.registry.cast import PASSWORD


def sign_in(password=PASSWORD, *, to="/", name="approver", **client):
    return Visitor(**client).open(to).submit("/login/", username=name, password=password)


def lock_out():
    for _ in range(5):
        page = sign_in("wrong")
    return page


def test_signing_in_leads_to_the_page_that_was_asked_for(approver):
    assert sign_in(to="/library/").path == "/library/"


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com/", "javascript:alert(1)"])
def test_signing_in_never_leads_to_another_site(approver, elsewhere):
    assert sign_in(to=f"/login/?next={elsewhere}").response.redirect_chain == [("/", 302)]


@pytest.mark.parametrize("name", ["approver", "nobody", "a\0b", "x" * 5000])
def test_a_wrong_password_does_not_tell_whether_the_name_exists(approver, name):
    page = sign_in("wrong", name=name)
    assert page.path == "/login/"
    assert "That name and password do not match" in page.text


def test_five_wrong_passwords_shut_out_the_right_one_too(approver):
    assert lock_out().status == 429
    page = sign_in()
    assert (page.status, page.path) == (429, "/login/")
    assert "Try again in 15 minutes" in page.text


def test_a_lock_out_ends_by_itself(approver):
    lock_out()
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert sign_in().path == "/"


def test_a_strangers_guesses_do_not_shut_an_approver_out(approver):
    lock_out()
    assert sign_in(REMOTE_ADDR="127.0.0.2").path == "/"


def test_a_wrong_password_is_not_stored(approver):
    sign_in("nearly the password")
    assert "nearly" not in AccessAttempt.objects.get().post_data


def test_an_admin_can_end_a_lock_out(approver, admin):
    lock_out()
    assert "Locked out" in Visitor(admin).open("/admin/people/").text
    Visitor(admin).open(f"/admin/people/{approver.person.pk}/").submit("unlock/")
    assert sign_in().path == "/"


def test_signing_out_ends_the_session(approver):
    visitor = Visitor(approver)
    visitor.open("/account/").submit("/logout/")
    assert visitor.open("/").path == "/login/"
