from tests.registry.releases.helpers import state_of


def test_a_held_rollout_says_why_and_can_be_resumed(rolling, page_of):
    page = page_of(rolling).submit("hold/", reason="Looking into crashes")
    assert "Why it is held Looking into crashes" in page.text
    assert (state_of(rolling), page.form("widen/")) == ("held", None)
    page.submit("resume/")
    assert state_of(rolling) == "rolling"


def test_a_page_from_before_the_hold_cannot_widen(rolling, page_of):
    earlier = page_of(rolling)
    page_of(rolling).submit("hold/")
    assert "Resume it first" in earlier.submit("widen/").text
    assert state_of(rolling) == "held"
