"""Chromium, at a desk and on a phone."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from registry.models import Event, Preview
from tests.dashboard.chromium import DESK, PHONE, adopt_session, check, give_password, open_tab, press
from tests.dashboard.codes import code_of, key_in
from tests.dashboard.scenes import arena, beep, draw_plainly
from tests.dashboard.tours import TOURS
from tests.registry.cast import make_person
from tests.registry.releases.helpers import EVERYONE, ask, go_live, published, state_of

pytestmark = pytest.mark.django_db(transaction=True)

at_both_widths = pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])


@pytest.fixture
def screen():
    return DESK


@pytest.fixture
def tab(browser, live_server, screen):
    with open_tab(browser, live_server.url, screen) as opened:
        yield opened


def set_up_second_factor(tab):
    tab.goto("/")
    check(tab)
    give_password(tab)
    check(tab)
    key = key_in(tab.inner_text("main"))
    tab.get_by_label("The code that the app shows").fill(code_of(key))
    press(tab, "Turn it on")
    tab.goto("/account/")
    press(tab, "Sign out")
    return key


@at_both_widths
def test_an_approver_signs_in_reviews_approves_widens_pulls_back_and_kills(
    tab, agent, approver, settings, time_machine
):
    time_machine.move_to(timezone.now(), tick=False)
    settings.PACKHOUSE_SECOND_FACTOR = True
    pack = arena(agent, assets={"theme": beep()})
    ask(agent, pack, name="First map")
    draw_plainly()
    key = set_up_second_factor(tab)
    give_password(tab)
    check(tab)
    tab.get_by_label("Code from your authenticator app").fill(code_of(key, later=1))
    press(tab, "Continue")

    tab.get_by_role("link", name="First map", exact=True).click()
    expect(tab.get_by_role("img", name="still")).to_have_js_property("naturalWidth", 32)
    tab.evaluate("document.querySelector('audio').play()")
    check(tab)
    press(tab, "Approve for live")
    assert published().offers("map/arena") == [(1, 1000)]
    press(tab, "Widen")
    assert published().offers("map/arena") == [(1, 10_000)]
    press(tab, "Pull back from live")
    assert published().entries == {}

    tab.get_by_role("link", name="map/arena r1", exact=True).click()
    tab.get_by_label("To confirm, type map/arena").fill("map/arena")
    press(tab, "Kill for good")
    expect(tab.get_by_role("status")).to_contain_text("Killed, for good")
    check(tab)
    assert published().killed == {pack.hash}


@at_both_widths
@pytest.mark.parametrize("tour", TOURS)
def test_every_page_fits_the_screen_and_is_accessible(tab, agent, approver, tour):
    owner = make_person("an.admin.with.a.long.name@a.studio.example", approver=True, admin=True)
    for _ in tour(tab, agent=agent, approver=approver, owner=owner):
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        check(tab)


def test_a_release_is_approved_by_keyboard_alone(tab, approver, waiting):
    draw_plainly()
    adopt_session(tab, approver)
    tab.goto(f"/releases/{waiting.pk}/")
    for _ in range(30):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.textContent") == "Approve for live":
            break
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert state_of(waiting) == "rolling"


def test_a_double_click_approves_once(tab, approver, waiting):
    draw_plainly()
    adopt_session(tab, approver)
    tab.goto(f"/releases/{waiting.pk}/")
    tab.get_by_role("button", name="Approve for live").dblclick()
    expect(tab.get_by_role("button", name="Widen")).to_be_visible()
    assert list(Event.objects.filter(actor="approver").values_list("action", flat=True)) == [
        "started",
        "approved",
    ]


@pytest.mark.parametrize(("motion", "shown"), [("no-preference", "animation"), ("reduce", "still")])
def test_whoever_asks_for_less_motion_opens_an_animation_to_play_it(
    tab, live_server, agent, viewer, motion, shown
):
    pack = arena(agent)
    draw_plainly()
    Preview.objects.filter(name="animation").update(media_type="image/webp")
    adopt_session(tab, viewer)
    tab.emulate_media(reduced_motion=motion)
    tab.goto(f"/packs/{pack.hash}/")
    previews, picture = f"/packs/{pack.hash}/previews/", tab.get_by_role("img", name="animation")
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("currentSrc", live_server.url + previews + shown)
    expect(tab.get_by_role("link", name="animation")).to_have_attribute("href", previews + "animation")
    expect(tab.get_by_text("Open it to play")).to_be_visible(visible=motion == "reduce")


@at_both_widths
def test_a_change_that_packs_share_is_read_once_with_its_exceptions(tab, agent, approver):
    go_live(agent, approver, *(arena(agent, id) for id in "abc"), plan=EVERYONE)
    packs = [arena(agent, "a", ladder="3m"), arena(agent, "b", ladder="3m"), arena(agent, "c", title="Odd")]
    release = ask(agent, *packs)
    adopt_session(tab, approver)
    tab.goto(f"/releases/{release.id}/")
    expect(tab.get_by_text("ladder.y1")).to_be_visible()
    expect(tab.get_by_text("Not in map/c r2")).to_be_visible()
    check(tab)
