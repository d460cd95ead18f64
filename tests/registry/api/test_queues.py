"""One bad row holds up nothing behind it, and busy workers keep an item's uploads in order."""

import logging
from contextlib import contextmanager

import pytest

from packs.engine.loading import builtin_profile
from registry.access.profiles import install_profile
from registry.intake import checking, previews
from registry.intake.checking import check_pending
from registry.models import Revision, Submission
from registry.policy import OPERATOR
from tests.registry.api.calls import Caller
from tests.registry.cast import make_revision, tiny_arena


@pytest.fixture
def send(agent):
    author = Caller(agent)
    return lambda **changes: author.call("POST", "submissions/", author.signed(tiny_arena(**changes)))


def test_a_submission_that_breaks_its_check_is_refused_and_the_next_is_checked(send, caplog):
    send(id="broken")
    Submission.objects.update(signed=b"damaged")
    send()
    check_pending()
    broken, sound = Submission.objects.order_by("id")
    assert (broken.state, broken.findings[0]["rule"], sound.state) == (
        "refused",
        "check-unfinished",
        "accepted",
    )
    assert [record.levelno for record in caplog.records if record.exc_info] == [logging.ERROR]


def test_an_upload_does_not_overtake_one_that_was_passed_over(send, monkeypatch):
    turns = iter([False, True, True, True])

    @contextmanager
    def busy_at_first(name, *, wait):
        yield next(turns)

    monkeypatch.setattr(checking, "job_lock", busy_at_first)
    send(title="First")
    send(title="Second")
    check_pending()
    check_pending()
    assert list(Revision.objects.order_by("number").values_list("title", flat=True)) == ["First", "Second"]


def test_a_pack_is_checked_again_if_the_profile_changed_under_its_check(send, monkeypatch):
    source, run = builtin_profile().source, checking.run_sandboxed
    smaller = {**source, "blocks": [block for block in source["blocks"] if "map" not in block["kinds"]]}

    def run_while_an_admin_installs(*arguments, **more):
        answer = run(*arguments, **more)
        install_profile(OPERATOR, smaller)
        return answer

    monkeypatch.setattr(checking, "run_sandboxed", run_while_an_admin_installs)
    send()
    check_pending()
    check_pending()
    assert (Submission.objects.get().findings[0]["rule"], Revision.objects.count()) == ("profile-mismatch", 0)


def test_a_pack_whose_pictures_cannot_be_saved_does_not_keep_others_from_theirs(agent, monkeypatch):
    sound, broken = make_revision(agent), make_revision(agent)
    picture = {"name": "still", "caption": "", "media_type": "image/png", "data": ""}

    def render(task, arguments, *, files):
        return [dict(picture) for _ in range(2 if arguments["pack"] == broken.hash else 1)]

    monkeypatch.setattr(previews, "run_sandboxed", render)
    previews.render_pending()
    broken.refresh_from_db()
    assert (sound.previews.count(), broken.previews.count()) == (1, 0)
    assert "crashed" in broken.preview_error
