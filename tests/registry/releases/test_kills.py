from packs.wire.channels import CHANNELS
from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path
from registry.models import Kill
from registry.publishing.publisher import publish_pending
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.kills import kill, preview_kill, refuse_killed
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import (
    EVERYONE,
    ask,
    cdn_folder,
    go_live,
    kill_now,
    published,
    refused,
    state_of,
)


def has_asset(data):
    return (cdn_folder() / asset_path(sha256(data))).exists()


def test_a_kill_takes_all_that_depends_on_the_pack_from_every_channel(agent, approver):
    skin = make_revision(agent, "skin/gold")
    film = make_revision(agent, "film/shine", deps=[skin])
    taunt, unreleased = (make_revision(agent, item, deps=[film]) for item in ("taunt/bow", "taunt/draft"))
    go_live(agent, approver, skin, film, plan=EVERYONE)
    request = ask(agent, taunt)
    foreseen = preview_kill(skin)
    assert (set(foreseen.revisions), foreseen.requests) == ({skin, film, taunt, unreleased}, [request])
    assert kill_now(approver, skin) == foreseen
    for channel in CHANNELS:
        assert published(channel).entries == {}
        assert published(channel).killed == {pack.hash for pack in foreseen.revisions}
    assert state_of(request) == "closed"


def test_owners_fall_back_to_the_previous_revision_and_the_item_returns_with_a_new_one(agent, approver):
    first, second = make_revision(agent), make_revision(agent)
    for revision in (first, second):
        go_live(agent, approver, revision, plan=EVERYONE)
    assert {loss.fallback for loss in kill_now(approver, second).losses} == {first}
    assert published().taken() == {"map/arena": 1}
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    assert published().taken() == {"map/arena": 3}


def test_a_kill_needs_an_approver_and_the_item_typed_out(agent, approver, admin):
    revision = make_revision(agent)
    for principal in (agent, admin):
        with refused("not-allowed"):
            kill_now(principal, revision)
    with refused("kill-not-confirmed", "Type map/arena"):
        kill(approver, revision, confirm="arena")
    assert not Kill.objects.exists()
    kill(approver, revision, confirm=" map/arena\n")
    with refused("pack-killed", "by approver"):
        kill_now(approver, revision)


def test_a_killed_pack_is_refused_with_the_reason(agent, approver):
    revision = make_revision(agent)
    refuse_killed([revision.hash])
    kill_now(approver, revision, "It shows a real logo")
    with refused("pack-killed", "It shows a real logo"):
        refuse_killed([revision.hash])


def test_a_killed_pack_and_its_unshared_assets_leave_the_cdn(agent, approver):
    bad = make_revision(agent, "skin/bad", assets={"own": b"own", "shared": b"shared", "idle": b"idle"})
    other = make_revision(agent, "skin/other", assets={"shared": b"shared"})
    unreleased = make_revision(agent, "skin/unreleased", assets={"idle": b"idle"})
    go_live(agent, approver, bad, other)
    kill_now(approver, bad)
    publish_pending()
    assert [has_asset(data) for data in (b"own", b"shared", b"idle")] == [False, True, False]
    assert not (cdn_folder() / pack_path(bad.hash)).exists()

    release_to_channel(agent, [unreleased], "test")
    kill_now(approver, other)
    publish_pending()
    assert [has_asset(data) for data in (b"shared", b"idle")] == [False, True]


def test_the_formulas_switch_reaches_every_head(agent, approver):
    with refused("not-allowed"):
        switch_formulas(agent, on=False)
    switch_formulas(approver, on=False)
    assert not any(published(channel).head.formulas for channel in CHANNELS)
    with refused("formulas-unchanged", "approver switched"):
        switch_formulas(approver, on=False)
    switch_formulas(approver, on=True)
    assert all(published(channel).head.formulas for channel in CHANNELS)
