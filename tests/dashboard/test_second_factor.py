from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django_otp.plugins.otp_static.models import StaticDevice

from dashboard import second_factor
from tests.dashboard.codes import code_of, enrol
from tests.dashboard.pages import Visitor
from tests.registry.cast import PASSWORD
from tests.registry.releases.conftest import clock  # noqa: F401


@pytest.fixture
def enrolled(approver):
    return enrol(Visitor(approver))


def after_password(visitor=None, password=PASSWORD):
    return (visitor or Visitor()).open("/library/").submit("/login/", username="approver", password=password)


def give(code):
    return after_password().submit("next=%2Flibrary%2F", code=code)


def test_the_password_alone_opens_nothing(enrolled):
    visitor = Visitor()
    after_password(visitor)
    for path in ("/", "/account/", "/account/enrol/", "/events", "/metrics"):
        assert visitor.open(path).path == "/login/code/"


def test_the_apps_code_leads_on_and_counts_once(enrolled):
    code = code_of(enrolled[0], later=1)
    assert give(f"{code[:3]} {code[3:]}").path == "/library/"
    assert "wrong or already used" in give(code).text


def test_a_recovery_code_works_once_in_any_case(enrolled):
    code = enrolled[1][0]
    assert "You have 9 left" in give(code.upper()).text
    assert give(code).path == "/login/code/"


def test_a_recovery_code_that_1_0_stored_works_once(enrolled):
    StaticDevice.objects.get().token_set.create(token="abcd2345")
    assert give("abcd-2345").path == "/library/"
    assert give("abcd-2345").path == "/login/code/"


def test_what_is_stored_of_a_recovery_code_is_no_code(enrolled):
    StaticDevice.objects.get().token_set.create(token="aaaabbbbccccdddd")
    assert give("aaaabbbbccccdddd").path == "/login/code/"


def test_after_a_wrong_code_even_the_right_one_must_wait(enrolled, time_machine):
    give("000000")

    assert "Wait 1 s" in give(code_of(enrolled[0], later=1)).text
    time_machine.shift(timedelta(seconds=2))
    assert give(code_of(enrolled[0], later=1)).path == "/library/"


def test_a_wrong_first_code_turns_nothing_on(approver):
    page = Visitor(approver).open("/account/enrol/").submit("enrol/", code="12")
    assert page.status == 400
    assert not second_factor.is_set_up(approver.person)


def test_production_shows_nothing_before_a_second_factor_is_set_up(approver, settings):
    settings.PACKHOUSE_SECOND_FACTOR = True
    visitor = Visitor(approver)
    assert visitor.open("/").path == "/account/enrol/"
    enrol(visitor)
    assert visitor.open("/").path == "/"


def test_setting_it_up_stops_the_persons_other_sessions(approver):
    other = Visitor(approver)
    enrol(Visitor(approver))
    assert other.open("/").path == "/login/code/"


def test_new_recovery_codes_end_the_old_ones(approver):
    visitor = Visitor(approver)
    _, old = enrol(visitor)
    assert "Keep these recovery codes" in visitor.open("/account/").submit("codes/", password=PASSWORD).text
    assert give(old[0]).path == "/login/code/"


def test_removing_it_takes_the_password(approver):
    visitor = Visitor(approver)
    enrol(visitor)
    assert visitor.post("/account/remove-second-factor/", password="wrong").status == 400
    assert second_factor.is_set_up(approver.person)
    visitor.post("/account/remove-second-factor/", password=PASSWORD)
    assert not second_factor.is_set_up(approver.person)


def test_an_admin_removes_a_lost_one(enrolled, approver, admin):
    Visitor(admin).open(f"/admin/people/{approver.person.pk}/").submit("remove-second-factor/")
    assert after_password().path == "/library/"


def test_an_operator_lets_the_last_admin_in_again(enrolled):
    printed = StringIO()
    call_command("reset_sign_in", "approver", stdout=printed)
    assert after_password(password=printed.getvalue().strip()).path == "/library/"
