from datetime import timedelta

from django.utils import timezone

from registry.models import ListVersion
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back_release
from registry.releases.rollback import preview_rollback, roll_back
from registry.releases.rollouts import resume
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, after, go_live, kill_now, published, refused, state_of


def this_version(channel="live"):
    return ListVersion.objects.get(channel=channel, version=published(channel).head.content.version)


def test_the_list_returns_to_the_same_bytes_under_a_new_version(agent, approver):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    version = this_version()
    for item in ("map/arena", "map/arena", "map/new"):
        go_live(agent, approver, make_revision(agent, item), plan=EVERYONE)
    foreseen = [(str(loss.offer.revision), loss.fallback) for loss in preview_rollback(version).losses]
    assert [(what, to and to.number) for what, to in foreseen] == [
        ("map/arena r3", 1),
        ("map/arena r2", 1),
        ("map/new r1", None),
    ]
    roll_back(approver, version)
    assert this_version().hash == version.hash
    assert this_version().version > version.version


def test_it_brings_nothing_back_and_leaves_kills_and_the_switch(agent, approver):
    killed = make_revision(agent, "map/killed")
    pulled = go_live(agent, approver, make_revision(agent, "map/pulled"))
    go_live(agent, approver, killed, make_revision(agent, "map/fixed"))
    version = this_version()
    pull_back_release(approver, pulled)
    kill_now(approver, killed)
    go_live(agent, approver, make_revision(agent, "map/fixed"))
    switch_formulas(approver, on=False)
    roll_back(approver, version)
    live = published()
    assert (live.entries, live.killed, live.head.formulas) == ({}, {killed.hash}, False)


def test_a_rollout_that_has_widened_returns_to_its_share_and_is_held(agent, approver, clock):
    release = go_live(agent, approver, make_revision(agent))
    narrow = this_version()
    widen(approver, release, 5000)
    wide = this_version()
    widen(approver, release)
    roll_back(approver, narrow)
    after(clock, days=9)
    [offer] = published().entries["map/arena"].offers
    assert (offer.share, offer.on_hold, state_of(release)) == (1000, True, "held")
    with refused("nothing-to-roll-back"):
        roll_back(approver, wide)
    resume(approver, release)
    assert this_version().hash == narrow.hash
    after(clock, days=1)
    assert state_of(release) == "full"


def test_a_scheduled_release_stays_unless_it_pins_what_is_no_longer_fully_live(agent, approver):
    skin = make_revision(agent, "skin/gold")
    rollout = go_live(agent, approver, skin)
    version = this_version()
    widen(approver, rollout)
    tomorrow = timezone.now() + timedelta(days=1)
    pinning = go_live(agent, approver, make_revision(agent, "film/shine", deps=[skin]), starts=tomorrow)
    apart = go_live(agent, approver, make_revision(agent), starts=tomorrow)
    roll_back(approver, version)
    assert (state_of(pinning), state_of(apart)) == ("withdrawn", "scheduled")


def test_rolling_test_back_leaves_live_alone(agent, approver):
    version = this_version("test")
    go_live(agent, approver, make_revision(agent, "map/live"), plan=EVERYONE)
    release_to_channel(agent, [make_revision(agent, "map/beta")], "test")
    with refused("not-allowed"):
        roll_back(agent, version)
    roll_back(approver, version)
    assert published("test").taken() == published("live").taken() == {"map/live": 1}
