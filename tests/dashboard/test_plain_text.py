"""Control and direction characters in what people and agents write are shown, and never obeyed."""

from registry.releases.pull_back import pull_back_release
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena
from tests.registry.releases.helpers import ask


def test_a_releases_name_cannot_reorder_a_heading(agent, approver, page_of):
    release = ask(agent, arena(agent), name="safe\u202egnp\x1b[2J")
    for page in (page_of(release), Visitor(approver).open("/"), Visitor(approver).open("/events")):
        assert r"safe\u202egnp\u001b[2J" in page.text
        assert not {"\u202e", "\x1b"} & set(page.html)


def test_a_reason_cannot_reorder_a_page(rolling, approver, page_of):
    pull_back_release(approver, rolling, reason="too\u2067dark")
    assert r"too\u2067dark" in page_of(rolling).text


def test_a_browsers_line_breaks_are_stored_and_counted_as_one_character(waiting, page_of):
    page_of(waiting).submit("reject/", reason="a\r\n" * 1000)
    waiting.refresh_from_db()
    assert waiting.reason == "a\n" * 999 + "a"
