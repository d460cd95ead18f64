from importlib import import_module
from urllib.parse import quote

import pytest
from django.apps import apps

from registry.models import Revision
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.cast import make_author, make_revision
from tests.registry.releases.helpers import EVERYONE, ask, go_live, kill_now


@pytest.fixture
def found(agent, approver):
    go_live(agent, approver, arena(agent, "quarry", title="Old Quarry"), plan=EVERYONE)
    ask(agent, arena(agent, "quarry", title="Old Quarry", ladder="5m"))
    go_live(agent, approver, make_revision(agent, "film/duel"))
    kill_now(approver, make_revision(agent, "skin/gold"))

    def search(query):
        links = Visitor(approver).open(f"/library/?{query}").links
        return sorted(link.split("/")[3] for link in links if link.startswith("/items/"))

    return search


def test_search_and_filters_find_each_item_once(found):
    first = Revision.objects.first().hash
    expected = {
        "": ["duel", "gold", "quarry"],
        "q=OLD+qua": ["quarry"],
        f"q={first[:8].upper()}": ["quarry"],
        "q=%25": [],
        "kind=film": ["duel"],
        "show=live": ["duel", "quarry"],
        "show=live&kind=map": ["quarry"],
        "show=rolling": ["duel"],
        "show=waiting": ["quarry"],
        "show=not-live": ["gold"],
        "show=killed": ["gold"],
        "page=99": ["duel", "gold", "quarry"],
    }
    assert {query: found(query) for query in expected} == expected


def test_a_tile_and_the_items_history_say_which_revision_is_live(found, viewer):
    assert "map/quarry r2 Waiting for review r1 is live" in Visitor(viewer).open("/library/").text
    history = Visitor(viewer).open("/items/map/quarry/").text
    assert "r1 · Old Quarry Live" in history
    assert "approver approved “map/quarry r1”" in history


def test_later_pages_keep_the_filters(agent, viewer):
    for number in range(50):
        make_revision(agent, f"skin/s{number}")
    assert "?kind=skin&page=2" in Visitor(viewer).open("/library/?kind=skin").links


def test_search_ignores_case_accents_and_the_shape_of_marks(found):
    arena(make_author("Zoë-Mapper"), "bakery", title="Éclair’s Straße")
    arena(make_author("other"), "keep", title="King's ЗАМОК")
    expected = {key: ["bakery"] for key in ["éclair", "ECLAIR", "e\u0301clair's", "STRASSE", "zoe", "Ë-MAP"]}
    expected |= {key: ["keep"] for key in ["king’s", "замок", "othe"]}
    expected |= {"éclair king": [], "_": [], "\\": []}
    assert {query: found(f"q={quote(query)}") for query in expected} == expected


def test_a_live_title_is_found_and_shown_after_a_newer_revision_changed_it(found, agent, viewer):
    arena(agent, "quarry", title="The Pit")
    assert found("q=old+quarry") == found("q=pit") == ["quarry"]
    assert "r1 is live, as “Old Quarry”" in Visitor(viewer).open("/library/?q=old").text


def test_titles_from_before_the_upgrade_are_found(found):
    Revision.objects.update(folded_title="")
    assert found("q=old+quarry") == []
    import_module("registry.migrations.0006_fold_titles").fold_titles(apps, None)
    assert found("q=old+quarry") == ["quarry"]
