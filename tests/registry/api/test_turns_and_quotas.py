"""One author's flood neither delays another's work nor fills the registry."""

from datetime import timedelta

import pytest

from packs.base.findings import Finding, Refusal
from packs.wire.fields import sha256
from registry.intake import checking, previews
from registry.intake.checking import check_pending
from registry.models import Blob, Submission
from tests.registry.api.calls import Caller, refusal
from tests.registry.cast import make_author, make_revision, tiny_arena
from tests.registry.releases.conftest import clock  # noqa: F401


@pytest.fixture
def flooder(agent):
    return Caller(agent)


@pytest.fixture
def other(root):
    return Caller(make_author("other"))


@pytest.fixture
def checked(monkeypatch):
    """The items in the order of their checks. Each is refused at once, which saves running a gate."""
    items = []

    def note_and_refuse(claim):
        items.append(claim.item.removeprefix("map/"))
        raise Refusal(Finding(rule="pack-mismatch", hint="Made for a test."))

    monkeypatch.setattr(checking, "_compile_and_gate", note_and_refuse)
    return items


def send(author, id):
    return author.call("POST", "submissions/", author.signed(tiny_arena(id=id)))


def put(author, data):
    return author.call("PUT", f"blobs/{sha256(data)}/", data)


def test_authors_take_turns_and_each_keeps_their_own_order(flooder, other, checked):
    for id in ("a1", "a2", "a3", "a4"):
        send(flooder, id)
    for id in ("b1", "b2"):
        send(other, id)
    check_pending()
    assert checked == ["a1", "b1", "a2", "b2", "a3", "a4"]


def test_a_hotfix_that_arrives_during_a_flood_is_next(flooder, other, checked, monkeypatch):
    for id in ("a1", "a2", "a3"):
        send(flooder, id)
    check = checking._compile_and_gate

    def check_while_a_hotfix_arrives(claim):
        if not checked:
            send(other, "hotfix")
        check(claim)

    monkeypatch.setattr(checking, "_compile_and_gate", check_while_a_hotfix_arrives)
    check_pending()
    assert checked == ["a1", "hotfix", "a2", "a3"]


def test_a_long_run_frees_its_worker_and_the_next_run_keeps_the_turns(flooder, other, checked, monkeypatch):
    send(flooder, "a1")
    send(flooder, "a2")
    send(other, "b1")
    monkeypatch.setattr(checking, "monotonic", lambda: 60 * len(checked))
    check_pending()
    assert checked == ["a1"]
    check_pending()
    assert checked == ["a1", "b1"]


def test_a_flood_does_not_put_anothers_pictures_last(agent, monkeypatch):
    hotfix = make_revision(make_author("other"), "map/hotfix")
    first, second, third = (make_revision(agent) for _ in range(3))
    drawn = []

    def note(task, arguments, *, files):
        drawn.append(arguments["pack"])
        return []

    monkeypatch.setattr(previews, "run_sandboxed", note)
    previews.render_pending()
    assert drawn == [third.hash, hotfix.hash, second.hash, first.hash]


def test_only_so_many_of_an_authors_uploads_may_wait(flooder, other, checked, settings):
    settings.PACKHOUSE_QUEUED_SUBMISSIONS = 2
    assert [send(flooder, id).status_code for id in ("a1", "a2", "a2")] == [202, 202, 202]
    assert refusal(send(flooder, "a3")) == (429, "over-quota")
    assert (send(other, "b1").status_code, Submission.objects.count()) == (202, 3)
    check_pending()
    assert send(flooder, "a3").status_code == 202


def test_a_refused_submission_that_is_sent_again_counts_towards_the_day(
    flooder, checked, settings, time_machine
):
    settings.PACKHOUSE_SUBMISSIONS_PER_DAY = 2
    for _ in range(2):
        assert send(flooder, "a1").status_code == 202
        check_pending()
    assert refusal(send(flooder, "a1")) == (429, "over-quota")
    assert Submission.objects.get().state == "refused"
    time_machine.shift(timedelta(days=1))
    assert send(flooder, "a1").status_code == 202


def test_only_new_files_count_towards_an_authors_bytes(flooder, other, settings):
    settings.PACKHOUSE_UPLOAD_MEGABYTES_PER_DAY = 1
    first, second = b"1" * 600_000, b"2" * 600_000
    assert [put(flooder, first).status_code for _ in range(2)] == [204, 204]
    answer = put(flooder, second)
    assert (refusal(answer), Blob.objects.count()) == ((429, "over-quota"), 1)
    assert "PACKHOUSE_UPLOAD_MEGABYTES_PER_DAY" in answer.json()["errors"][0]["hint"]
    assert put(other, second).status_code == 204
