"""A full disk is called that, blames no document, and loses nothing. A drill does the same to real processes."""

import errno
import os
import sqlite3
from contextlib import closing

import pytest
from django import db

from registry.intake import checking, previews, sandbox
from registry.intake.checking import MAX_ATTEMPTS, check_pending
from registry.models import Kill, Submission
from registry.outages import Outage, as_outage
from registry.releases import kills
from tests.dashboard.pages import Visitor
from tests.registry.api.calls import Caller, refusal
from tests.registry.cast import make_revision, tiny_arena


def overfill_a_database(*_, **__):
    """Raise what Django raises when SQLite has no room."""
    with closing(sqlite3.connect(":memory:")) as small:
        small.execute("PRAGMA max_page_count = 2")
        try:
            small.execute("CREATE TABLE big AS SELECT zeroblob(100000)")
        except sqlite3.OperationalError as error:
            raise db.OperationalError(*error.args) from error


def overfill_a_folder(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_kill_says_that_the_disk_is_full_and_the_same_form_works_later(agent, approver, monkeypatch):
    pack = make_revision(agent)
    person = Visitor(approver)
    person.client.raise_request_exception = False
    page = person.open(f"/packs/{pack.hash}/")
    with monkeypatch.context() as full:
        full.setattr(kills, "record_event", overfill_a_database)
        answer = page.submit("kill/", confirm="map/arena")
    assert (answer.status, Kill.objects.count()) == (503, 0)
    assert "That did not go through" in answer.text
    assert "The disk of the registry's database is full" in answer.text
    assert (page.submit("kill/", confirm="map/arena").status, Kill.objects.count()) == (200, 1)


def test_a_fault_in_packhouse_is_not_called_an_outage(agent, approver, monkeypatch):
    pack = make_revision(agent)
    person = Visitor(approver)
    person.client.raise_request_exception = False
    monkeypatch.setattr(kills, "record_event", lambda *_, **__: 1 / 0)
    assert person.open(f"/packs/{pack.hash}/").submit("kill/", confirm="map/arena").status == 500
    assert as_outage(FileNotFoundError(errno.ENOENT, "No such file")) is None


def test_the_api_says_that_the_disk_is_full(agent, monkeypatch):
    author = Caller(agent)
    signed = author.signed(tiny_arena())
    monkeypatch.setattr("registry.intake.receiving.count_submission", overfill_a_database)
    assert refusal(author.call("POST", "submissions/", signed)) == (503, "registry-disk-full")


@pytest.mark.parametrize("what", ["temporary folder", "database"])
def test_a_submission_waits_for_room_however_long_and_says_why(agent, monkeypatch, what):
    author = Caller(agent)
    signed = author.signed(tiny_arena())
    path = f"submissions/{author.call('POST', 'submissions/', signed).json()['id']}/"
    with monkeypatch.context() as full:
        if what == "database":
            full.setattr(checking, "run_sandboxed", overfill_a_database)
        else:
            full.setattr(sandbox.Path, "write_bytes", overfill_a_folder)
        for _ in range(MAX_ATTEMPTS + 1):
            check_pending()
    waiting = author.get(path)
    [finding] = waiting["findings"]
    assert (waiting["state"], finding["rule"]) == ("queued", "registry-disk-full")
    assert what in finding["found"]

    assert author.call("POST", "submissions/", signed).json()["findings"] == []
    assert Submission.objects.get().attempts == 0


def test_pictures_wait_for_room_and_are_not_marked_as_failed(agent, monkeypatch):
    pack = make_revision(agent)
    monkeypatch.setattr(sandbox.Path, "write_bytes", overfill_a_folder)
    with pytest.raises(Outage, match="temporary folder"):
        previews.render_pending()
    pack.refresh_from_db()
    assert (pack.previewed, pack.preview_error) == (None, "")
