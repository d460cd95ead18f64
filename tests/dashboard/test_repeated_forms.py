"""Second taps and reloads: at the same moment, late, from elsewhere, and of pages that show a secret."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest
import time_machine
from axes.models import AccessAttempt
from django.db import OperationalError
from django.utils import timezone

from dashboard import second_factor
from registry.access.people import set_roles
from registry.jobs import Job
from registry.models import Event, SentForm, Token
from registry.releases.rollouts import resume
from tests.dashboard.codes import code_of, enrol, key_in
from tests.dashboard.pages import Visitor
from tests.dashboard.sending import Sending, answer_of, stored_rows
from tests.registry.cast import PASSWORD, make_person
from tests.registry.publishing.test_races import race
from tests.registry.releases.helpers import state_of

on_real_connections = pytest.mark.django_db(transaction=True)


@pytest.fixture
def issuing(admin, agent):
    return Sending.of(Visitor(admin).open(f"/admin/authors/{agent.author.pk}/"), "issue-token/")


def token_on(page):
    return re.findall(r"ph_[\w-]{40,}", page.html)


def later(**duration):
    return time_machine.travel(timezone.now() + timedelta(**duration))


def tap_at_once(sending):
    """The one page that four taps at the same moment all lead to."""
    pages = []
    race(*[lambda: pages.append(sending.send_with_old_cookies())] * 4)
    assert [answer_of(page) for page in pages] == [answer_of(pages[0])] * 4
    return pages[0]


@on_real_connections
def test_taps_at_once_approve_once(waiting, page_of):
    assert "Approved:" in tap_at_once(Sending.of(page_of(waiting), "approve/")).text
    assert Event.objects.filter(action="approved").count() == 1


@on_real_connections
def test_taps_at_once_issue_one_token(issuing):
    assert len(token_on(tap_at_once(issuing))) == Token.objects.count() == 1


@on_real_connections
def test_taps_at_once_turn_the_second_factor_on_and_then_use_one_recovery_code(approver):
    page = Visitor(approver).open("/account/enrol/")
    page = tap_at_once(Sending.of(page, "enrol/", code=code_of(key_in(page.text))))
    assert page.follow("/").path == "/"
    [code, *_] = re.findall(r"<li>(\w{4}-\w{4})</li>", page.html)
    page = Visitor(approver).open("/library/")
    assert tap_at_once(Sending(page, page.forms[0], code=code)).path == "/library/"
    assert second_factor.count_recovery_codes(approver.person) == 9


def test_a_wrong_password_counts_once_for_a_tap_that_was_waiting_and_again_for_a_later_one(approver):
    sending = Sending.of(Visitor().open("/"), "/login/", username="approver", password="wrong")
    before_the_answer = time_machine.travel(timezone.now(), tick=False)
    sending.send()
    with before_the_answer:
        assert "do not match" in sending.send().text
    assert AccessAttempt.objects.get().failures_since_start == 1
    sending.send()
    assert AccessAttempt.objects.get().failures_since_start == 2


def test_a_late_reload_shows_no_secret_and_makes_none(issuing):
    issuing.send()
    with later(minutes=6):
        page = issuing.send()
    assert (page.status, token_on(page), Token.objects.count()) == (409, [], 1)
    assert "It was not done a second time" in page.refusal and "Nothing was changed" not in page.text
    assert len(token_on(page.submit("issue-token/"))) == 1


def test_a_secret_is_not_repeated_to_another_browser_even_of_the_same_person(issuing, admin):
    issuing.send()
    other = Visitor(admin).client
    other.cookies["csrftoken"] = issuing.client.cookies["csrftoken"].value
    assert token_on(issuing.send(other)) == token_on(issuing.send(Visitor().client)) == []
    assert Token.objects.count() == 1


def test_a_secret_is_not_repeated_after_signing_out(issuing):
    issuing.send().follow("/account/").submit("/logout/")
    assert issuing.send_with_old_cookies().path == "/login/"


def test_a_secret_is_not_repeated_to_someone_who_was_made_inactive(issuing, admin):
    issuing.send()
    set_roles(make_person("boss", admin=True), admin.person, approver=False, admin=True, active=False)
    assert issuing.send().path == "/login/"


def test_a_sign_in_is_not_repeated_to_a_browser_that_another_site_sends(approver):
    sending = Sending.of(Visitor().open("/"), "/login/", username="approver", password=PASSWORD)
    sending.send()
    page = sending.send(Visitor().client)
    assert (page.status, page.follow("/").path) == (403, "/login/")


def test_no_secret_is_stored_readable_nor_what_would_open_one(issuing, admin):
    [token] = token_on(issuing.send())
    _, codes = enrol(Visitor(admin))
    stored = str(stored_rows(leaving_out=()))
    for secret in (token, issuing.values["form_id"], *codes, *(code.replace("-", "") for code in codes)):
        assert secret not in stored


def test_tidying_erases_the_answer_soon_and_the_record_later(issuing):
    issuing.send()
    with later(minutes=6):
        Job.TIDY.run()
    assert (SentForm.objects.get().sealed_answer, issuing.send().status) == ("", 409)
    with later(days=31):
        Job.TIDY.run()
    assert not SentForm.objects.exists()


def test_an_action_that_was_undone_since_is_neither_claimed_nor_done_again(rolling, approver, page_of):
    holding = Sending.of(page_of(rolling), "hold/")
    holding.send()
    resume(approver, rolling)
    page = holding.send()
    assert (page.status, state_of(rolling), "Held:" in page.text) == (409, "rolling", False)


def test_a_form_with_other_values_is_no_copy(issuing):
    assert token_on(issuing.send()) != token_on(issuing.send(days="7"))


def test_an_admin_who_resets_their_own_password_still_sees_it_on_a_second_tap(admin):
    sending = Sending.of(Visitor(admin).open(f"/admin/people/{admin.person.pk}/"), "password/")
    first = sending.send()
    assert answer_of(sending.send_with_old_cookies()) == answer_of(first)


def test_an_action_that_worked_says_so_even_if_its_answer_cannot_be_kept(rolling, page_of):
    with patch.object(SentForm.objects, "update_or_create", side_effect=OperationalError("disk is full")):
        assert "Pulled back from live" in page_of(rolling).submit("pull/").text
