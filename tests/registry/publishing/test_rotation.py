import itertools
from contextlib import suppress
from pathlib import Path

import pytest

from packs.base.findings import Failure
from packs.wire.channels import CHANNELS
from packs.wire.fields import MAX_INTEGER
from packs.wire.paths import root_path
from registry.jobs.periodic import sweep
from registry.models import Recovery
from registry.publishing.publisher import publish_pending
from registry.publishing.reconciling import reconcile
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back_release
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import before_each_write, crashing_after, forge_head, rotate, undone
from tests.registry.releases.helpers import EVERYONE, go_live, kill_now, on_cdn, published, refused


@pytest.fixture
def arena(agent, approver):
    revision = make_revision(agent)
    release_to_channel(agent, [make_revision(agent, "map/beta")], "test")
    go_live(agent, approver, revision, plan=EVERYONE)
    return revision


def envelopes(channel="live"):
    return {listed.envelope for entry in published(channel).entries.values() for listed in entry.offers}


def test_a_routine_rotation_signs_only_the_heads_again(arena):
    before = envelopes("test")
    rotate("head", "live", "test", revoke=False)
    assert envelopes("test") == before
    assert [on_cdn(channel).head.root for channel in CHANNELS] == [2, 2, 2]


def test_a_revoking_root_goes_out_after_the_offers_signed_again_and_before_the_heads(arena):
    before, paths = envelopes(), []
    rotate("live", "test", revoke=True)
    with before_each_write(paths.append):
        publish_pending()
    assert [folder for folder, _ in itertools.groupby(path[0] for path in paths)][-3:] == ["i", "r", "h"]
    assert root_path(2) in paths
    assert envelopes().isdisjoint(before)


def test_a_phone_asleep_through_two_revoking_rotations_catches_up(arena, splash):
    splash()
    for _ in range(2):
        rotate("head", "live", "test", revoke=True)
        publish_pending()
    assert (splash().status, splash().items) == ("current", {"map/arena": arena.hash})


def test_a_rotation_that_is_stopped_anywhere_leaves_every_channel_verifiable(arena):
    rotate("head", "live", revoke=True)
    for writes in itertools.count(step=2):
        with undone():
            with crashing_after(writes) as fuse:
                publish_pending()
            assert [len(on_cdn(channel).taken()) for channel in CHANNELS] == [2, 2, 1]
            sweep()
            assert [on_cdn(channel).head.root for channel in CHANNELS] == [2, 2, 2]
        if not fuse.blown:
            break


def test_an_unlisted_offer_is_signed_again_when_it_returns(arena, agent, approver):
    later = [go_live(agent, approver, make_revision(agent), plan=EVERYONE) for _ in range(2)]
    rotate("live", revoke=True)
    publish_pending()
    pull_back_release(approver, later[1])
    assert published().offers("map/arena") == [(2, 10000), (1, 10000)]


def test_a_kill_goes_out_under_the_old_root_while_the_offers_cannot_be_signed_again(
    arena, agent, approver, settings
):
    rotate("live", revoke=True)
    (Path(settings.PACKHOUSE_KEYS) / "live-2.pem").unlink()
    doomed = make_revision(agent, "map/doomed")
    kill_now(approver, doomed)
    with pytest.raises(Failure, match="no live key"):
        publish_pending()
    assert (on_cdn().head.root, on_cdn().killed) == (1, {doomed.hash})


def test_a_new_root_recovers_from_a_stolen_head_key(arena, admin, splash):
    forge_head(killing=[arena.hash], seq=MAX_INTEGER - 1)
    publish_pending()
    assert splash().items == {}
    with refused("key-not-revoked"):
        reconcile(admin, forged=True)
    rotate("head", revoke=True)
    publish_pending()
    reconcile(admin, forged=True)
    publish_pending()
    assert (splash().status, splash().items) == ("current", {"map/arena": arena.hash})
    assert on_cdn().head.seq < 2**40


@pytest.mark.parametrize("claim", ["seq", "root", "version"])
def test_no_number_in_a_forged_head_outlasts_the_new_root(arena, admin, claim):
    forge_head(killing=[arena.hash], **{"seq": MAX_INTEGER, claim: MAX_INTEGER})
    with suppress(Failure):
        publish_pending()
    rotate("head", revoke=True)
    if Recovery.pending():
        reconcile(admin, forged=True)
    assert (published().head.root, published().taken()) == (2, {"map/arena": 1})


def test_a_head_signed_by_a_revoked_key_is_overwritten_and_freezes_nothing(arena):
    forge_head(killing=[arena.hash], seq=MAX_INTEGER)
    rotate("head", revoke=True)
    assert published().taken() == {"map/arena": 1}


def test_a_person_kills_for_good_what_a_forged_head_lists_as_killed(arena, agent, approver, admin, splash):
    film = make_revision(agent, "film/shine", deps=[arena])
    spared = make_revision(agent, "map/spared")
    go_live(agent, approver, film, spared, plan=EVERYONE)
    forge_head(killing=[arena.hash, film.hash, spared.hash], seq=2**40)
    publish_pending()
    kill_now(approver, arena)
    with refused("pack-killed", "by approver"):
        kill_now(approver, film)
    rotate("head", revoke=True)
    reconcile(admin, forged=True)
    assert published().killed == {arena.hash, film.hash}
    assert splash().items == {"map/spared": spared.hash}


def test_forged_kills_that_went_out_under_the_new_root_take_one_more(arena, admin, splash, settings):
    forge_head(killing=[arena.hash], seq=2**40)
    publish_pending()
    rotate("head", revoke=True)
    (Path(settings.PACKHOUSE_KEYS) / "head.pem").unlink()
    assert (published().head.root, splash().items) == (2, {})
    with refused("key-not-revoked", "one more root"):
        reconcile(admin, forged=True)
    rotate(revoke=False)
    publish_pending()
    reconcile(admin, forged=True)
    assert (published().head.root, splash().items) == (3, {"map/arena": arena.hash})
