import pytest

from registry.models import Revision
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.cast import make_revision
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
