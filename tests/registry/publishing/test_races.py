"""Rules and publishers at once, each on a connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from packs.base.findings import Refusal
from registry.jobs.periodic import sweep
from registry.models import Event, Offer
from registry.publishing.publisher import publish_pending
from registry.publishing.verifying import verify
from registry.releases.approving import approve
from registry.releases.internal_and_test import release_to_channel
from registry.releases.load_reports import Counts, release_health
from registry.releases.pull_back import pull_back
from registry.releases.review import review
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import (
    EVERYONE,
    ask,
    go_live,
    kill_now,
    let_pass,
    on_cdn,
    published,
    report,
)

pytestmark = pytest.mark.django_db(transaction=True)


def race(*runners):
    """How many were refused."""
    line = threading.Barrier(len(runners))

    def run(runner):
        line.wait()
        try:
            runner()
        except Refusal:
            return 1
        finally:
            connection.close()
        return 0

    with ThreadPoolExecutor(len(runners)) as pool:
        return sum(pool.map(run, runners))


def test_of_many_clicks_on_approve_one_counts(agent, approver):
    release = ask(agent, make_revision(agent))
    seen = review(release).fingerprint
    assert race(*[lambda: approve(approver, release, seen=seen)] * 4) == 3
    assert Offer.objects.filter(channel="live").count() == 1


@pytest.mark.parametrize("stop", [kill_now, lambda approver, skin: pull_back(approver, skin, "live")])
def test_an_approval_and_the_timer_never_outrun_the_loss_of_a_dependency(agent, approver, clock, stop):
    skin = make_revision(agent, "skin/gold")
    go_live(agent, approver, skin, plan=EVERYONE)
    go_live(agent, approver, make_revision(agent, "film/rolling", deps=[skin]))
    release = ask(agent, make_revision(agent, "film/waiting", deps=[skin]))
    seen = review(release).fingerprint
    let_pass(clock, days=1)
    race(
        lambda: approve(approver, release, seen=seen),
        lambda: stop(approver, skin),
        sweep,
        sweep,
        publish_pending,
    )
    assert (published().entries, verify().findings) == ({}, [])


def test_many_agents_and_publishers_lose_nothing(agent):
    revisions = [make_revision(agent, f"map/m{number}") for number in range(8)]
    race(*(lambda r=r: (release_to_channel(agent, [r], "test"), publish_pending()) for r in revisions))
    assert (len(on_cdn("test").entries), verify().findings) == (8, [])


def test_reports_that_come_together_are_all_counted_and_hold_once(agent, approver):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    assert race(*[lambda: report(revision, "failed")] * 8) == 0
    assert release_health(release).counts == Counts(0, 8)
    assert Event.objects.filter(action="held").count() == 1
