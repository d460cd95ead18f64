from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from packs.base.findings import Failure
from packs.wire.channels import CHANNELS
from packs.wire.paths import list_path, pack_path
from registry import queries
from registry.models import Kill, Recovery
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.publishing.reconciling import preview_reconcile, reconcile
from registry.publishing.verifying import rebuild, verify
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.kills import refuse_killed
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.rollouts import hold, resume
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import lost_in_a_restore, rotate
from tests.registry.releases.helpers import (
    EVERYONE,
    after,
    approve_now,
    ask,
    cdn_folder,
    go_live,
    kill_now,
    on_cdn,
    published,
    refused,
    state_of,
)


@pytest.fixture
def arena(agent, approver):
    revision = make_revision(agent, assets={"art": b"art"})
    go_live(agent, approver, revision, plan=EVERYONE)
    return revision


def lose_a_release(agent, approver):
    with lost_in_a_restore():
        go_live(agent, approver, make_revision(agent, "map/today"), plan=EVERYONE)
    publish_pending()


def test_yesterdays_database_brings_back_no_killed_pack(arena, agent, approver, admin, splash, clock):
    with lost_in_a_restore():
        unknown = make_revision(agent, "map/unknown")
        kill_now(approver, arena)
        kill_now(approver, unknown)
        publish_pending()
    for step, change in enumerate((lambda: None, lambda: reconcile(admin))):
        change()
        after(clock, days=1)
        assert all(on_cdn(channel).killed == {arena.hash, unknown.hash} for channel in CHANNELS)
        assert (splash(f"new-{step}").status, splash(f"new-{step}").items) == ("current", {})
        with refused("pack-killed"):
            refuse_killed([unknown.hash])
    assert verify().findings == []


def test_rebuilding_from_yesterdays_database_uploads_no_killed_file(arena, approver):
    with lost_in_a_restore():
        kill_now(approver, arena)
        publish_pending()
    with refused("frozen"):
        rebuild(verify())
    assert not (cdn_folder() / pack_path(arena.hash)).exists()


def test_while_frozen_heads_keep_the_cdns_list_and_carry_the_kills_of_both_sides(
    arena, agent, approver, clock
):
    other = make_revision(agent, "map/other")
    with lost_in_a_restore():
        go_live(agent, approver, make_revision(agent, "map/today"), plan=EVERYONE)
        kill_now(approver, other)
        switch_formulas(approver, on=False)
        theirs = published().head
    kill_now(approver, arena)
    publish_pending()
    after(clock, days=1)
    live = on_cdn()
    assert (live.head.content, live.head.formulas, live.killed) == (
        theirs.content,
        False,
        {arena.hash, other.hash},
    )
    assert (live.head.seq > theirs.seq, live.head.issued) == (True, timezone.now().timestamp())
    assert not queries.channel("live").is_published
    assert [entry.item for entry in queries.catalogue("live")] == ["map/arena", "map/today"]


def test_approvals_rollouts_and_collection_freeze(agent, approver, clock):
    rolling = go_live(agent, approver, make_revision(agent, "map/rolling"))
    starts = timezone.now() + timedelta(hours=1)
    scheduled = go_live(agent, approver, make_revision(agent, "map/scheduled"), starts=starts)
    waiting = ask(agent, make_revision(agent, "map/waiting"))
    lose_a_release(agent, approver)
    for frozen in (
        lambda: approve_now(approver, waiting),
        lambda: widen(approver, rolling),
        lambda: resume(approver, rolling),
        lambda: release_to_channel(agent, [make_revision(agent)], "test"),
        lambda: collect(dry_run=False),
    ):
        with refused("frozen", "admin"):
            frozen()
    after(clock, days=2)
    assert (state_of(rolling), state_of(scheduled)) == ("held", "scheduled")


def test_an_approval_given_before_the_restore_was_noticed_does_not_ship(agent, approver, admin):
    waiting = ask(agent, make_revision(agent))
    with lost_in_a_restore():
        publish_pending()
        go_live(agent, approver, make_revision(agent, "map/today"))
    approve_now(approver, waiting, EVERYONE)
    assert "map/arena" not in published().entries
    reconcile(admin)
    assert (published().entries, state_of(waiting)) == ({}, "withdrawn")


def test_reconciling_keeps_only_what_both_sides_offer(arena, agent, approver, admin):
    pulled = go_live(agent, approver, make_revision(agent, "map/pulled"), plan=EVERYONE)
    widened = go_live(agent, approver, make_revision(agent, "map/widened"))
    with lost_in_a_restore():
        pull_back_release(approver, pulled)
        widen(approver, widened)
        go_live(agent, approver, make_revision(agent, "map/today"), plan=EVERYONE)
    theirs = published().head

    foreseen = preview_reconcile()
    assert [(str(loss.offer), loss.fallback) for loss in foreseen.losses] == [("map/pulled r1 on live", None)]
    assert [(s.item, s.share_kept) for s in foreseen.cdn_only_offers] == [
        ("map/today", 0),
        ("map/widened", 1000),
    ]
    with refused("not-allowed", "an admin"):
        reconcile(approver)
    reconcile(admin)
    live = published()
    assert {item: live.offers(item) for item in live.entries} == {
        "map/arena": [(1, 10000)],
        "map/widened": [(1, 1000)],
    }
    assert live.head.content.version > theirs.content.version
    assert (state_of(widened), verify().findings) == ("held", [])
    with refused("not-frozen"):
        reconcile(admin)
    assert approve_now(approver, pulled).state == "full"


def test_reconciling_does_not_uncover_an_old_offer_that_the_cdn_no_longer_lists(agent, approver, admin):
    releases = [go_live(agent, approver, make_revision(agent), plan=EVERYONE) for _ in range(3)]
    with lost_in_a_restore():
        for release in releases:
            pull_back_release(approver, release)
        publish_pending()
    reconcile(admin)
    assert published().entries == {}


def test_a_backup_from_before_a_rotation_learns_the_new_root(arena, approver, admin):
    with lost_in_a_restore():
        rotate("head", "live", revoke=True)
        kill_now(approver, arena)
        publish_pending()
    assert (published().head.root, published().killed) == (2, {arena.hash})
    reconcile(admin)
    assert (published().head.root, published().killed, verify().findings) == (2, {arena.hash}, [])


def test_a_head_whose_kill_list_cannot_be_read_is_not_overwritten(arena, approver):
    with lost_in_a_restore():
        kill_now(approver, arena)
        theirs = published().head
    file = cdn_folder() / list_path(theirs.kills.hash)
    kills = file.read_bytes()
    file.unlink()
    with pytest.raises(Failure, match="missing or damaged"):
        publish_pending()
    file.write_bytes(kills)
    assert (on_cdn().head, Recovery.pending()) == (theirs, None)


def test_a_backup_older_than_a_revocation_has_its_offers_signed_again(arena, admin, splash):
    assert splash("asleep").items
    with lost_in_a_restore():
        rotate("live", "test", revoke=True)
        publish_pending()
    publish_pending()
    reconcile(admin)
    assert all(published(channel).taken() == {"map/arena": 1} for channel in CHANNELS)
    assert [splash(phone).items for phone in ("asleep", "new")] == [{"map/arena": arena.hash}] * 2


def test_verifying_notices_an_envelope_that_phones_would_refuse_and_rebuilding_mends_it(arena, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("registry.publishing.publisher.drop_revoked_envelopes", lambda root: None)
        rotate("live", revoke=True)
        publish_pending()
    found = verify()
    assert "phones refuse the envelope of map/arena r1" in found.findings[0].found
    rebuild(found)
    assert verify().findings == []


def test_a_backup_from_before_a_start_was_cancelled_does_not_start_it(agent, approver, clock):
    release = go_live(agent, approver, make_revision(agent), starts=timezone.now() + timedelta(hours=1))
    with lost_in_a_restore():
        pull_back_release(approver, release)
        publish_pending()
    after(clock, hours=2)
    assert (on_cdn().entries, bool(Recovery.pending())) == ({}, True)


def test_a_backup_from_before_a_hold_does_not_widen_the_rollout(agent, approver, admin, clock):
    release = go_live(agent, approver, make_revision(agent), plan="10% for 1h, 100%")
    with lost_in_a_restore():
        hold(approver, release)
        publish_pending()
    after(clock, hours=2)
    assert (on_cdn().offers("map/arena"), bool(Recovery.pending())) == ([(1, 1000)], True)
    reconcile(admin)
    assert (published().offers("map/arena"), state_of(release)) == ([(1, 1000)], "held")


def test_an_operator_freezes_a_backup_whose_lost_changes_were_never_published(agent, approver, admin, clock):
    rolling = go_live(agent, approver, make_revision(agent), plan="10% for 1h, 100%")
    starts = timezone.now() + timedelta(hours=1)
    scheduled = go_live(agent, approver, make_revision(agent, "map/scheduled"), starts=starts)
    with lost_in_a_restore():
        hold(approver, rolling)
        pull_back_release(approver, scheduled)
    for _ in range(2):
        call_command("freeze")
    after(clock, hours=2)
    reconcile(admin)
    after(clock, hours=2)
    assert (state_of(rolling), state_of(scheduled), Recovery.pending()) == ("held", "withdrawn", None)
    assert (list(on_cdn().entries), on_cdn().offers("map/arena")) == (["map/arena"], [(1, 1000)])


def test_a_freeze_by_hand_still_learns_the_cdns_kills(arena, approver, admin):
    with lost_in_a_restore():
        kill_now(approver, arena)
        publish_pending()
    call_command("freeze")
    reconcile(admin)
    assert (published().killed, Kill.objects.get().is_provisional) == ({arena.hash}, False)
    with refused("pack-killed"):
        kill_now(approver, arena)


def test_a_backup_from_before_a_collection_does_not_rely_on_what_was_collected(agent, admin, clock):
    release_to_channel(agent, [revision := make_revision(agent)], "test")
    publish_pending()
    pull_back(agent, revision, "test")
    publish_pending()
    after(clock, days=8)
    with lost_in_a_restore():
        assert pack_path(revision.hash) in collect(dry_run=False).files
        assert verify().findings == []
    publish_pending()
    reconcile(admin)
    release_to_channel(agent, [revision], "test")
    assert published("test").taken() == {"map/arena": 1}
