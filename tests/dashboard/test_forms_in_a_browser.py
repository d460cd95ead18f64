"""Chromium on a phone: second taps, reloads, and a page that is left open."""

import threading
from unittest.mock import patch

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from dashboard import repeats, second_factor
from registry.models import Event, Kill, Token
from tests.dashboard.chromium import PHONE, adopt_session, check, give_password, open_tab, press
from tests.dashboard.codes import code_of, key_in
from tests.dashboard.scenes import arena
from tests.registry.cast import PASSWORD
from tests.registry.releases.helpers import state_of

pytestmark = pytest.mark.django_db(transaction=True)

PATIENCE_SECONDS = 20


@pytest.fixture
def tab(browser, live_server):
    with open_tab(browser, live_server.url, PHONE) as opened:
        yield opened


def tap_twice(tab, name):
    """The server keeps its first answer back until the second tap has arrived, so Chromium drops that answer."""
    arrivals = threading.Semaphore(0)
    second_arrived = threading.Event()
    make_key, keep_answer = repeats.FormKey, repeats._keep_answer

    def arrive(request):
        arrivals.release()
        return make_key(request)

    def answer_slowly(*arguments):
        second_arrived.wait(PATIENCE_SECONDS)
        keep_answer(*arguments)

    button = tab.get_by_role("button", name=name, exact=True)
    button.hover()
    with patch.multiple(repeats, FormKey=arrive, _keep_answer=answer_slowly), tab.expect_event("load"):
        for _ in range(2):
            tab.mouse.down()
            tab.mouse.up()
            assert arrivals.acquire(timeout=PATIENCE_SECONDS)
        second_arrived.set()


def test_every_step_of_signing_in_survives_a_second_tap(tab, approver, settings):
    settings.PACKHOUSE_SECOND_FACTOR = True
    tab.goto("/library/")
    tab.get_by_label("Name").fill("approver")
    tab.get_by_label("Password").fill(PASSWORD)
    tap_twice(tab, "Sign in")
    tab.get_by_label("The code that the app shows").fill(code_of(key_in(tab.inner_text("main"))))
    tap_twice(tab, "Turn it on")
    codes = tab.locator(".codes li").all_inner_texts()
    tab.reload()
    assert (len(codes), tab.locator(".codes li").all_inner_texts()) == (10, codes)

    tab.goto("/account/")
    tap_twice(tab, "Sign out")
    give_password(tab)
    tab.get_by_label("Code from your authenticator app").fill(codes[0])
    tap_twice(tab, "Continue")
    expect(tab.get_by_role("status")).to_contain_text("You have 9 left")
    assert second_factor.count_recovery_codes(approver.person) == 9


def test_a_token_survives_a_second_tap_and_a_reload(tab, admin, agent):
    adopt_session(tab, admin)
    tab.goto(f"/admin/authors/{agent.author.pk}/")
    tap_twice(tab, "Issue token")
    token = tab.inner_text(".secret")
    tab.reload()
    assert (tab.inner_text(".secret"), Token.objects.count()) == (token, 1)


def test_a_page_left_open_is_one_tap_from_done(tab, agent, approver, rolling):
    pack = rolling.members.get().revision
    adopt_session(tab, approver)
    tab.goto(f"/releases/{rolling.pk}/")
    Session.objects.all().delete()
    press(tab, "Pull back from live")
    expect(tab.get_by_role("alert")).to_contain_text("was not carried out")
    give_password(tab)
    expect(tab.get_by_role("button", name="Pull it back now")).to_be_in_viewport()
    check(tab)
    tap_twice(tab, "Pull it back now")
    expect(tab.get_by_role("status")).to_contain_text("Pulled back from live")
    assert (state_of(rolling), Event.objects.filter(action="pulled-back").count()) == ("withdrawn", 1)

    tab.goto(f"/packs/{pack.hash}/")
    arena(agent, "sequel", pins=[pack])
    tab.get_by_label("To confirm, type").fill("map/arena")
    assert press(tab, "Kill for good").status == 409
    expect(tab.get_by_role("alert")).to_contain_text("map/sequel r1 would be killed for good")
    expect(tab.get_by_role("button", name="Kill all this for good")).to_be_in_viewport()
    press(tab, "Kill all this for good")
    assert Kill.objects.count() == 2
