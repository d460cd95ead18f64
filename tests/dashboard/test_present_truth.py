"""Pages say how things stand now, and histories say how they came to."""

import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from packs.base.units import format_seconds, parse_quantity
from packs.gate.report import Check, Report
from packs.gate.run import run_gate
from registry import history
from registry.models import Event, ListVersion, Release
from registry.publishing.publisher import publish_pending
from registry.releases.plans import Plan
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.rollback import roll_back
from registry.releases.rollouts import hold
from registry.releases.widening import widen
from tests.dashboard.chromium import PHONE, adopt_session, open_tab
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import report
from tests.registry.cast import make_revision, revision_of, tiny_arena
from tests.registry.releases.helpers import EVERYONE, approve_now, go_live, kill_now, refused
from tests.support.documents import content_of, document


@pytest.fixture
def release(agent, approver):
    """Takes revisions to everyone."""
    return lambda *revisions, **request: go_live(agent, approver, *revisions, plan=EVERYONE, **request)


@pytest.fixture
def season(agent, release):
    packs = [make_revision(agent, f"skin/{name}") for name in ("ninja-1", "ninja-10", "pirate")]
    return release(*packs, name="Season"), packs


def test_a_replaced_release_is_live_on_no_page_until_phones_return_to_it(agent, approver, release, page_of):
    first = release(make_revision(agent), name="First")
    second = release(make_revision(agent), name="Second")
    visitor = Visitor(approver)

    def listed(path):
        return f"/releases/{first.pk}/" in re.findall(r'class="cover" href="(.*?)"', visitor.open(path).html)

    assert "FirstReplaced" in page_of(first).text
    assert "100% of phones" not in page_of(first).text
    assert "Second takes the place of its pack for everyone" in page_of(first).text
    assert "First Replaced" in visitor.open("/releases/").text
    assert "Live 1 Ended 1" in visitor.open("/releases/").text
    assert [listed(path) for path in ("/", "/releases/?show=live", "/releases/?show=ended")] == [
        False,
        False,
        True,
    ]
    pull_back_release(approver, second)
    assert "FirstLive" in page_of(first).text
    assert "100% of phones" in page_of(first).text
    assert listed("/releases/?show=live")


def test_the_home_page_stops_warning_of_a_failing_release_once_it_is_replaced(agent, viewer, release):
    release(make_revision(agent))
    Release.objects.update(reported_failing=timezone.now())
    assert "a release that everyone has" in Visitor(viewer).open("/").text
    release(make_revision(agent))
    assert "a release that everyone has" not in Visitor(viewer).open("/").text


def test_a_release_that_older_apps_still_get_is_not_replaced(agent, release, page_of):
    first = release(make_revision(agent), name="First")
    release(make_revision(agent, api=2))
    assert "FirstLive" in page_of(first).text


def test_a_season_says_which_of_its_packs_are_replaced_and_for_whom(
    agent, approver, release, season, page_of
):
    release(make_revision(agent, "skin/ninja-1"), name="Outdated")
    release(make_revision(agent, "skin/ninja-1"), make_revision(agent, "skin/ninja-10"), name="Ninjas")
    go_live(agent, approver, make_revision(agent, "skin/pirate"), name="Hat")
    text = page_of(season[0]).text
    assert "SeasonLive" in text
    assert "Ninjas takes the place of 2 of its packs for everyone" in text
    assert "Hat takes the place of 1 of its packs for 10% of phones" in text
    assert (text.count("Replaced"), "Outdated" in text) == (2, False)


def test_a_releases_history_has_a_packs_pull_back_a_kill_and_a_rollback(agent, approver, release, page_of):
    release(make_revision(agent))
    version = ListVersion.objects.filter(channel="live").first()
    packs = [make_revision(agent, f"skin/s{number}") for number in range(3)]
    season, other = release(*packs, name="Season"), make_revision(agent, "skin/other")
    release(other)
    pull_back(approver, packs[0], "live", "rude")
    pull_back(approver, packs[1], "test")
    kill_now(approver, other)
    kill_now(approver, packs[1], "crashes")
    roll_back(approver, version, "too soon")
    expected = [
        f"rolled the live list back to version {version.version}: too soon",
        "killed skin/s1 r1: crashes",
        "pulled skin/s0 r1 back from live: rude",
        "started “Season” at 100%",
    ]
    assert [event.summary for event in history.of_release(season)[:4]] == expected
    text = page_of(season).text
    assert all(f"approver {summary}" in text for summary in expected)


def test_a_season_with_a_killed_pack_does_not_promise_another_approval(approver, season, page_of):
    release, packs = season
    assert "It can be approved again" in page_of(release).text
    kill_now(approver, packs[0])
    assert "It can be approved again" not in page_of(release).text
    assert "it cannot be approved again" in page_of(release).text
    pull_back_release(approver, release)
    with refused("pack-killed"):
        approve_now(approver, release)
    with refused("release-state", "it can never go live"):
        pull_back_release(approver, release)


def test_an_items_and_a_packs_history_name_the_rollback_and_the_pull_back_that_took_it(
    agent, approver, release
):
    skin = make_revision(agent, "skin/gold")
    release(skin)
    version = ListVersion.objects.filter(channel="live").first()
    film, arena = make_revision(agent, "film/shine", deps=[skin]), make_revision(agent)
    release(film)
    pull_back(approver, skin, "live")
    release(arena)
    roll_back(approver, version, "too soon")
    rollback = f"rolled the live list back to version {version.version}: too soon"
    pull = "pulled skin/gold r1 back from live, and 1 that depended on it"
    for pack, own, other in [(arena, rollback, pull), (film, pull, rollback)]:
        for events in (history.of_item(pack.item), history.of_pack(pack)):
            summaries = [event.summary for event in events]
            assert (summaries[0], other in summaries) == (own, False)


def test_a_rollout_that_a_rollback_narrowed_says_so(approver, rolling, page_of):
    version = ListVersion.objects.filter(channel="live").first()
    widen(approver, rolling, 5000)
    publish_pending()
    roll_back(approver, version, "too soon")
    assert f"at 10%: the list was rolled back to version {version.version}: too soon" in page_of(rolling).text


def read_history(visitor, path):
    """The text of every page of a history, found by its links."""
    page = visitor.open(path)
    text = page.text
    while link := re.search(r'href="(\?history=\d+)#history">Next', page.html):
        page = visitor.open(path + link[1])
        text += page.text
    return text


def test_a_history_goes_back_to_its_first_line_and_holds_no_namesake(viewer, season):
    _, (ninja, _, _) = season
    Event.objects.bulk_create(
        Event(
            actor="agent",
            action="noted",
            summary=f"wrote line {number}.",
            item=ninja.item.name,
            pack=ninja.hash,
        )
        for number in range(45)
    )
    for path in ("/items/skin/ninja-1/", f"/packs/{ninja.hash}/"):
        text = read_history(Visitor(viewer), path)
        assert re.findall(r"wrote line (\d+)\.", text) == [str(number) for number in reversed(range(45))]
        assert "released skin/ninja-1 r1 to test" in text
        assert "ninja-10" not in text
        assert not [link for link in Visitor(viewer).open(path).links if "item=" in link]


def test_every_pack_that_depends_on_another_can_be_reached(agent, viewer):
    skin = make_revision(agent, "skin/gold")
    films = {f"/packs/{make_revision(agent, f'film/f{n}', deps=[skin]).hash}/" for n in range(21)}
    for path in ("/items/skin/gold/", f"/packs/{skin.hash}/"):
        links = Visitor(viewer).open(path).links
        assert "?dependents=2#dependents" in links
        assert films <= {*links, *Visitor(viewer).open(f"{path}?dependents=2").links}


def test_a_time_in_seconds_names_its_own_tick():
    assert [format_seconds(ticks) for ticks in (0, 1, 30, 268, 600, -61)] == [
        "0s",
        "0.02s",
        "0.5s",
        "4.47s",
        "10s",
        "-1.02s",
    ]
    assert all(parse_quantity(format_seconds(ticks), "time") == ticks for ticks in range(-120, 600))


def test_a_packs_page_gives_times_in_seconds(agent, page_of):
    def taunt(length):
        content = content_of(
            document("taunt", [{"id": "kind", "type": "perf.kind", "p": {"length": length}}])
        )
        return revision_of(agent, content, run_gate(content))

    taunt("241t")
    text = page_of(taunt("268t")).text
    assert "4.02s" in text
    assert "4.47s, of 6s allowed" in text
    assert re.findall(r"\b\d+t\b", text) == []


def test_a_report_that_1_0_stored_is_shown_in_seconds(agent, page_of):
    content = content_of(tiny_arena())
    check = Check.of("length", "268t on screen and 241t of story time, of 8s allowed. 12t may leave.")
    stored = Report(item=content.item, pack=content.hash, gate_version=1, checks=(check,))
    text = page_of(revision_of(agent, content, stored)).text
    assert "4.47s on screen and 4.02s of story time, of 8s allowed. 12t may leave." in text


@pytest.mark.parametrize(
    ("plan", "saying"),
    [("10%, 100%", "10% has no time"), ("10% for 2200h, 100%", "lasts 91 days and 16 hours")],
)
def test_a_refused_plan_gives_its_time_in_words(plan, saying):
    with refused("bad-plan", saying):
        Plan.parse(plan)


@pytest.mark.django_db(transaction=True)
def test_on_a_failing_rollout_pull_back_is_on_a_phones_first_screen(browser, live_server, agent, approver):
    season = go_live(agent, approver, *(make_revision(agent, f"skin/s{number}") for number in range(5)))
    report(season, (10, 30))
    hold(approver, season, "30 of 40 phones failed to load skin/s0 r1")
    with open_tab(browser, live_server.url, PHONE) as tab:
        adopt_session(tab, approver)
        tab.goto(f"/releases/{season.pk}/")
        button = tab.get_by_role("button", name="Pull back from live")
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["y"] < tab.get_by_role("button", name="Resume").bounding_box()["y"]
