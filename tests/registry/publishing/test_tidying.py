from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from packs.wire.paths import head_path, pack_path
from registry.jobs import Job
from registry.models import Event, Head, Recovery, Submission
from registry.publishing.publisher import publish_pending
from registry.publishing.reconciling import reconcile
from registry.publishing.verifying import verify
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import lost_in_a_restore
from tests.registry.releases.helpers import after, cdn_file, cdn_folder, on_cdn, published


@pytest.fixture
def dropped(agent):
    """The file of a pack that was on test, and was pulled back."""
    release_to_channel(agent, [revision := make_revision(agent)], "test")
    publish_pending()
    pull_back(agent, revision, "test")
    publish_pending()
    return cdn_folder() / pack_path(revision.hash)


def tidy_after(clock, **time):
    after(clock, **time)
    Job.TIDY.run()


def test_collection_runs_once_a_day_with_the_grace_period_of_the_settings(dropped, clock, settings):
    settings.PACKHOUSE_GRACE_DAYS = 2
    kept = []
    for hours in (47, 2, 22):
        tidy_after(clock, hours=hours)
        kept.append(dropped.exists())
    assert (kept, verify().findings) == ([True, True, False], [])
    assert Event.objects.get(action="collected").actor == "packhouse"


def test_nothing_is_collected_while_releases_are_frozen(dropped, approver, admin, clock):
    with lost_in_a_restore():
        switch_formulas(approver, on=False)
        publish_pending()
    tidy_after(clock, days=8)
    assert dropped.exists()
    reconcile(admin)
    tidy_after(clock, days=100)
    assert not dropped.exists()


def test_old_heads_are_forgotten_and_one_that_comes_back_freezes_nothing(root, clock):
    publish_pending()
    first = cdn_file(head_path("live"))
    for _ in range(12):
        tidy_after(clock, days=30)
    assert Head.objects.filter(channel="live").count() == 5
    seq = on_cdn().head.seq
    (cdn_folder() / head_path("live")).write_bytes(first)
    assert (published().head.seq, Recovery.pending()) == (seq + 1, None)


def test_expired_sessions_and_old_refusals_go(agent, clock):
    def leave_rows(name):
        SessionStore().create()
        for state in Submission.State.values:
            Submission.objects.create(hash=f"{name} {state}", key=agent.author.keys.get(), state=state)

    leave_rows("old")
    clock.shift(timedelta(days=30))
    leave_rows("new")
    tidy_after(clock, days=1)
    assert (Session.objects.count(), Submission.objects.count()) == (1, 5)
    assert not Submission.objects.filter(hash="old refused").exists()
