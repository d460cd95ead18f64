"""The patch job with the real publisher, and the reference phone reading what they leave on the CDN."""

import shutil
from datetime import timedelta

import pytest

from packs.wire.fields import sha256
from packs.wire.patch import read_envelopes
from packs.wire.paths import asset_path, pack_path, patch_path
from registry.jobs import Job
from registry.models import CdnFile, Head, Offer, PackPatch, Release
from registry.publishing import lists, purging
from registry.publishing.files import publisher_lock
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.publishing.reconciling import declare_restored, reconcile
from registry.publishing.verifying import rebuild, verify
from registry.releases.internal_and_test import release_to_channel
from registry.storage.folder import FolderStorage
from registry.storage.interface import StorageError
from tests.packs.phone.publisher import noise
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, cdn_folder, go_live, kill_now, on_cdn

SOUND = noise(50_000)
DOCUMENT = {"text": noise(10_000, "text").hex()}


def sound(number):
    return SOUND[:1000] + bytes([number]) + SOUND[1001:]


def settle():
    """Run the two jobs as their timers would, until the second list has its patches too."""
    for _ in range(2):
        publish_pending()
        Job.PATCH.run()
    publish_pending()


def named_patches(item="map/arena", channel="live"):
    return on_cdn(channel).entries[item].offers[0].patches


def patches_that_mention(pack_hash):
    """The paths of the pack patches on the CDN that are from or to this pack, found by reading them all."""
    found = []
    for file in cdn_folder().glob("d/*"):
        _, _, packs = file.read_text().partition('"packs":')
        if pack_hash in packs:
            found.append(f"d/{file.name}")
    return found


@pytest.fixture
def revise(agent):
    return lambda number, **more: make_revision(
        agent, document=DOCUMENT, assets={"hit": sound(number)}, **more
    )


@pytest.fixture
def release(agent, approver, revise):
    def release(number, **more):
        revision = revise(number, **more)
        go_live(agent, approver, revision, plan=EVERYONE)
        settle()
        return revision

    return release


@pytest.fixture
def long_page(agent, approver):
    """Other items on the page. With one item, the whole list is smaller than a patch over several versions."""
    others = [make_revision(agent, f"map/m{number}") for number in range(25)]
    go_live(agent, approver, *others, plan=EVERYONE, on_demand=True)


def fetched_folders(splash):
    splash.server.forget()
    outcome = splash()
    assert outcome.status == "current", outcome.problems
    return sorted(path[0] for path in splash.server.requests)


@pytest.mark.parametrize("behind", [1, 3])
def test_a_phone_that_is_behind_fetches_only_patches_and_the_envelope(long_page, release, splash, behind):
    release(0)
    splash()
    for number in range(1, behind + 1):
        newest = release(number)

    assert fetched_folders(splash) == ["d", "d", "e", "h"]
    assert splash().items == {"map/arena": newest.hash}
    assert verify().findings == []


def test_a_phone_too_far_behind_fetches_the_pack_whole(long_page, release, splash):
    release(0)
    splash()
    for number in range(1, 5):
        release(number)
    assert fetched_folders(splash) == ["b", "d", "e", "h", "p"]


def test_a_changed_pin_is_patched(agent, approver, revise, splash):
    for number in range(2):
        film = revise(number, item="film/bow")
        go_live(agent, approver, film, plan=EVERYONE, on_demand=True)
        go_live(agent, approver, make_revision(agent, deps=[film]), plan=EVERYONE)
        settle()
        folders = fetched_folders(splash)
    assert folders == ["d", "d", "e", "h", "p"]


def test_each_platform_has_its_own_patch(agent, approver, splash):
    for number in range(2):
        assets = {"hit": {"android": sound(number), "ios": sound(number)[::-1]}}
        go_live(agent, approver, make_revision(agent, document=DOCUMENT, assets=assets), plan=EVERYONE)
        settle()
        folders = fetched_folders(splash)
    assert folders == ["d", "d", "e", "h"]
    assert [patch.platform for patch in named_patches()] == ["android", "ios"]


def test_a_long_kill_list_is_patched(agent, approver, splash):
    for number in range(30):
        kill_now(approver, make_revision(agent, f"map/m{number}"))
    settle()
    splash()
    for number in range(2):
        kill_now(approver, make_revision(agent, f"map/late{number}"))
        settle()
    assert fetched_folders(splash) == ["d", "h"]


def test_a_large_release_carries_its_envelopes_but_none_of_a_killed_pack(long_page, agent, approver, splash):
    settle()
    splash()
    revisions = [make_revision(agent, f"skin/s{number}") for number in range(10)]
    go_live(agent, approver, *revisions, plan=EVERYONE)
    settle()
    killed_envelope = on_cdn("live").entries["skin/s0"].offers[0].envelope
    kill_now(approver, revisions[0])
    settle()

    assert "e" not in fetched_folders(splash)
    patches = [(cdn_folder() / path).read_bytes() for path in splash.server.requests if path.startswith("d/")]
    carried = {sha256(envelope) for patch in patches for envelope in read_envelopes(patch)}
    assert len(carried) == len(splash().items) == 9
    assert killed_envelope not in carried
    assert verify().findings == []


@pytest.mark.parametrize("has_earlier_pack", [False, True])
def test_a_rollout_that_release_1_0_held_is_listed_as_on_hold(agent, approver, has_earlier_pack):
    if has_earlier_pack:
        go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    go_live(agent, approver, make_revision(agent))
    publish_pending()
    # That release held a rollout with no change to the list, and had no patch job.
    Release.objects.filter(state="rolling").update(state="held")
    Offer.objects.filter(state="rolling").update(state="held")
    assert not on_cdn().entries["map/arena"].offers[0].on_hold

    settle()
    assert on_cdn().entries["map/arena"].offers[0].on_hold


def test_the_jobs_come_to_rest(release):
    release(0)
    release(1)
    heads = Head.objects.count()
    settle()
    assert Head.objects.count() == heads
    assert not Offer.objects.filter(patched=False).exists()


def test_live_names_no_pack_that_was_only_on_test(agent, release, revise):
    first = release(0)
    secret = revise(1)
    release_to_channel(agent, [secret], "test")
    settle()
    release(2)
    assert [patch.base for patch in named_patches()] == [first.hash]
    assert [patch.base for patch in named_patches(channel="test")] == [secret.hash, first.hash]


def test_a_long_list_names_no_patches(release, monkeypatch):
    monkeypatch.setattr(lists, "MAX_LIST_BYTES_WITH_PATCHES", 100)
    release(0)
    release(1)
    assert named_patches() == ()


def test_the_job_needs_no_publisher_lock(agent, approver, release, revise):
    release(0)
    go_live(agent, approver, revise(1), plan=EVERYONE)
    with publisher_lock():
        Job.PATCH.run()
    assert PackPatch.objects.filter(ready=True).exists()


@pytest.mark.parametrize("killed_number", [0, 1, 3])
def test_a_kill_removes_and_purges_the_patches_from_and_to_the_pack(
    approver, release, monkeypatch, killed_number
):
    killed = [release(number) for number in range(4)][killed_number]
    doomed = patches_that_mention(killed.hash)
    assert len(doomed) == 3

    def refuse(paths):
        raise StorageError("no answer")

    kill_now(approver, killed)
    monkeypatch.setattr(purging, "purge", refuse)
    with pytest.raises(StorageError):
        publish_pending()
    assert patches_that_mention(killed.hash) == []
    purged = []
    monkeypatch.setattr(purging, "purge", purged.extend)
    settle()

    assert set(doomed) <= set(purged)
    assert patches_that_mention(killed.hash) == []
    assert len(named_patches()) == 2
    assert verify().findings == []


@pytest.mark.parametrize("crashes", [False, True])
def test_a_kill_during_a_patchs_upload_goes_out_at_once_and_leaves_no_patch(
    agent, approver, release, revise, monkeypatch, crashes
):
    release(0)
    killed = revise(1)
    go_live(agent, approver, killed, plan=EVERYONE)
    put = FolderStorage.put

    def kill_and_put(storage, path, data):
        if b'"packs"' not in data:
            put(storage, path, data)
            return
        monkeypatch.setattr(FolderStorage, "put", put)
        kill_now(approver, killed)
        publish_pending()
        assert killed.hash in on_cdn().killed
        put(storage, path, data)
        if crashes:
            raise StorageError("no answer")

    monkeypatch.setattr(FolderStorage, "put", kill_and_put)
    if crashes:
        with pytest.raises(StorageError):
            Job.PATCH.run()
    settle()

    assert killed.hash in on_cdn().killed
    assert patches_that_mention(killed.hash) == []
    assert verify().findings == []


def test_verify_finds_lost_patches_and_a_rebuild_brings_them_back(release, splash):
    release(0)
    splash()
    release(1)
    paths = {f"d/{file.name}" for file in cdn_folder().glob("d/*")}
    shutil.rmtree(cdn_folder() / "d")

    verification = verify()
    assert {finding.file for finding in verification.findings} == paths
    rebuild(verification)
    settle()

    assert verify().findings == []
    assert fetched_folders(splash) == ["d", "d", "e", "h"]


def test_verify_finds_a_patch_of_a_killed_pack_that_came_back(approver, release):
    release(0)
    killed = release(1)
    (path,) = patches_that_mention(killed.hash)
    data = (cdn_folder() / path).read_bytes()
    kill_now(approver, killed)
    settle()
    (cdn_folder() / path).write_bytes(data)

    verification = verify()
    assert [finding.file for finding in verification.findings] == [path]
    rebuild(verification)
    assert patches_that_mention(killed.hash) == []


def test_collection_keeps_exactly_the_patches_that_are_named(release, clock):
    for number in range(3):
        release(number)
    clock.shift(timedelta(days=8))
    collect(dry_run=False)
    settle()

    named = set()
    for channel in ("live", "test", "internal"):
        published = on_cdn(channel)
        named.update(published.head.content.patches)
        for offer in published.entries["map/arena"].offers:
            named.update(offer.patches)
    assert {file.stem for file in cdn_folder().glob("d/*")} == {patch.hash for patch in named}
    assert verify().findings == []


def test_a_pack_whose_patch_was_collected_is_offered_again_without_it(approver, release, clock):
    revisions = [release(number) for number in range(3)]
    clock.shift(timedelta(days=8))
    collect(dry_run=False)
    kill_now(approver, revisions[2])
    settle()
    assert on_cdn().taken() == {"map/arena": 2}
    assert named_patches() == ()
    assert verify().findings == []


def test_reconciling_deletes_the_patches_that_the_backup_lacks(admin, agent, approver, release, revise):
    release(0)
    release(1)
    unknown = cdn_folder() / patch_path(sha256(b"later"))
    unknown.write_bytes(b"later")
    frozen = revise(2)
    go_live(agent, approver, frozen, plan=EVERYONE)
    declare_restored(admin)

    settle()
    assert patches_that_mention(frozen.hash) == []
    reconcile(admin)
    settle()

    assert not unknown.exists()
    assert len(named_patches()) == 2
    assert verify().findings == []


def test_a_damaged_base_costs_only_its_patch(agent, approver, release, revise):
    first = release(0)
    first.assets.update(data=b"damaged")
    second = release(1)
    assert named_patches() == ()
    assert (
        CdnFile.objects.filter(path__in=[pack_path(second.hash), asset_path(sha256(sound(1)))]).count() == 2
    )
