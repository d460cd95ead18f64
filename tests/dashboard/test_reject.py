from registry.releases.revision_status import statuses
from tests.registry.releases.helpers import ask, state_of


def test_the_reason_reaches_the_revisions_status(waiting, page_of):
    page = page_of(waiting).submit("reject/", reason="The ledge is too low")
    [status] = statuses([waiting.members.get().revision])
    assert (status.state, status.release.reason) == ("rejected", "The ledge is too low")
    assert "Why it was rejected The ledge is too low" in page.text
    assert page.forms == []


def test_a_reason_is_needed(waiting, page_of):
    page = page_of(waiting).submit("reject/", reason="  ")
    assert (page.status, state_of(waiting)) == (400, "waiting")
    assert "the author will read it" in page.text


def test_a_reason_that_is_too_long_is_not_lost(waiting, page_of):
    page = page_of(waiting).submit("reject/", reason="long " * 500)
    assert page.status == 400
    assert "long " * 499 in page.html


def test_asking_again_for_a_rejected_pack_shows_the_rejection(waiting, page_of, agent):
    page_of(waiting).submit("reject/", reason="Too <b>rude</b>")
    again = ask(agent, waiting.members.get().revision)
    assert "which was rejected: Too <b>rude</b>" in page_of(again).text
