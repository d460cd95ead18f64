import pytest

from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.releases.helpers import ask, go_live


@pytest.fixture
def waiting(agent):
    return ask(agent, arena(agent))


@pytest.fixture
def rolling(agent, approver):
    return go_live(agent, approver, arena(agent))


@pytest.fixture
def page_of(approver):
    """The page of a release or a revision, as the approver sees it unless someone else is named."""

    def open_page(thing, by=approver):
        return Visitor(by).open(
            f"/packs/{thing.hash}/" if hasattr(thing, "hash") else f"/releases/{thing.pk}/"
        )

    return open_page
