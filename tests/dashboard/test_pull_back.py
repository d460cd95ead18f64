from datetime import timedelta

import pytest
from django.utils import timezone

from registry.releases.internal_and_test import release_to_channel
from tests.dashboard.scenes import arena
from tests.registry.releases.helpers import EVERYONE, go_live, published, state_of


def test_one_tap_pulls_a_release_back_and_it_can_be_approved_again(rolling, page_of):
    page = page_of(rolling).submit("pull/", hidden_only=True)
    assert "Not published yet" in page.text
    assert (state_of(rolling), published().entries) == ("withdrawn", {})
    page.submit("approve/")
    assert published().offers("map/arena") == [(1, 1000)]


@pytest.mark.parametrize("where", ["release", "pack"])
def test_the_page_first_says_what_else_goes_and_what_owners_get(agent, approver, page_of, where):
    go_live(agent, approver, arena(agent), plan=EVERYONE)
    pack = arena(agent, ladder="5m")
    release = go_live(agent, approver, pack, plan=EVERYONE)
    go_live(agent, approver, arena(agent, "sequel", pins=[pack]), plan=EVERYONE)
    page = page_of(release if where == "release" else pack)
    assert "map/arena r2 leaves live. Phones, and players who own it, get r1." in page.text
    assert "map/sequel r1 leaves live too, as it depends on what goes. There is nothing to fall" in page.text
    page.submit("pull/", hidden_only=True)
    assert published().taken() == {"map/arena": 1}


def test_a_pack_that_is_not_live_is_pulled_back_from_where_it_is(agent, page_of):
    pack = arena(agent)
    release_to_channel(agent, [pack], "test")
    assert "Pulled back from test" in page_of(pack).submit("pull/").text
    assert published("test").entries == {}


def test_a_second_tap_takes_nothing_more(agent, approver, page_of):
    go_live(agent, approver, arena(agent), plan=EVERYONE)
    pack = arena(agent, ladder="5m")
    go_live(agent, approver, pack, plan=EVERYONE)
    page = page_of(pack)
    page.submit("pull/")
    assert "Pulled back from live: map/arena r2." in page.submit("pull/").text
    assert page.submit("pull/", form_id=None).status == 409
    assert (published().taken(), published("test").taken()) == ({"map/arena": 1}, {"map/arena": 2})


def test_a_scheduled_release_is_cancelled_and_takes_nothing_from_phones(agent, approver, page_of):
    release = go_live(agent, approver, arena(agent), starts=timezone.now() + timedelta(days=1))
    page = page_of(release)
    assert "map/arena r1 does not start on live." in page.text
    page.submit("pull/")
    assert state_of(release) == "withdrawn"
