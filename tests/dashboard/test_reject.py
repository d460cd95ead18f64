from registry.releases.revision_status import statuses
from tests.registry.releases.helpers import approve_now, ask, limits, state_of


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


def test_a_rejection_is_shown_only_until_its_pack_is_approved(waiting, page_of, agent, approver):
    pack = waiting.members.get().revision
    page_of(waiting).submit("reject/", reason="Too early")
    event = ask(agent, pack, limits=limits(regions=["DE"]))
    in_france = ask(agent, pack, limits=limits(regions=["FR"]))
    approve_now(approver, event)
    page_of(in_france).submit("reject/", reason="Not in France")

    text = page_of(ask(agent, pack)).text

    assert ("Too early" in text, "Not in France" in text) == (False, True)
