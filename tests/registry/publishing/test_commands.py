"""`packhouse verify-cdn` and `packhouse collect`."""

import io
import shutil
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from packs.wire.channels import CHANNELS
from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path, root_path
from registry.models import Blob, Offer
from registry.publishing import garbage_collection, verifying
from registry.publishing.publisher import publish_pending
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back, pull_back_release
from registry.storage.folder import FolderStorage
from registry.storage.interface import StorageError
from tests.registry.cast import make_revision, store
from tests.registry.publishing.mishaps import rotate, undone
from tests.registry.releases.helpers import EVERYONE, after, cdn_folder, go_live, kill_now, on_cdn, published


def run(*words):
    out = io.StringIO()
    call_command(*words, stdout=out)
    return out.getvalue()


def files():
    return {f"{file.parent.name}/{file.name}": file.read_bytes() for file in cdn_folder().glob("?/*")}


@pytest.fixture
def arena(agent, approver):
    revision = make_revision(agent, assets={"art": b"art"})
    go_live(agent, approver, revision, plan=EVERYONE)
    return revision


@pytest.fixture
def dropped(arena, agent):
    """A pack that was on test, and was pulled back."""
    revision = make_revision(agent, "map/dropped", assets={"own": b"own", "shared": b"art"})
    release_to_channel(agent, [revision], "test")
    publish_pending()
    pull_back(agent, revision, "test")
    publish_pending()
    return revision


def test_verify_finds_any_one_file_changed_and_rebuild_mends_it(dropped):
    assert "the CDN matches the database" in run("verify_cdn")
    for path, data in files().items():
        with undone():
            (cdn_folder() / path).write_bytes(data[:-1] + b"?")
            with pytest.raises(CommandError, match="--rebuild"):
                run("verify_cdn")
            assert run("verify_cdn", "--rebuild").endswith("the CDN matches the database.\n")
            assert path.startswith("h/") or files()[path] == data


def test_rebuild_fills_an_empty_bucket(arena, splash):
    shutil.rmtree(cdn_folder())
    assert f"{pack_path(arena.hash)} is missing" in run("verify_cdn", "--rebuild")
    assert splash().items == {"map/arena": arena.hash}


def test_verify_finds_a_list_that_is_not_the_databases(arena):
    Offer.objects.filter(channel="live").update(state="withdrawn")
    assert "On live, the entry of map/arena is not the database's" in run("verify_cdn", "--rebuild")
    assert on_cdn().entries == {}


def test_files_that_a_kill_takes_away_during_a_check_are_not_missed(arena, approver):
    def kill_meanwhile(hashes, files_of_lists=verifying.files_of_lists):
        kill_now(approver, arena)
        publish_pending()
        return files_of_lists(hashes)

    with patch.object(verifying, "files_of_lists", kill_meanwhile):
        assert [finding.found for finding in verifying.verify().findings if finding.file] == []


def test_verify_finds_a_killed_pack_that_cannot_be_deleted(arena, approver, clock):
    kill_now(approver, arena)
    with patch.object(FolderStorage, "delete", side_effect=StorageError("403")), pytest.raises(StorageError):
        publish_pending()
    clock.shift(timedelta(hours=2))
    with pytest.raises(CommandError, match="able to delete"):
        run("verify_cdn")
    assert run("verify_cdn", "--rebuild").endswith("the CDN matches the database.\n")


def test_collection_waits_out_the_grace_period_from_when_a_file_was_last_listed(arena, agent, clock):
    revision = make_revision(agent, "map/old")
    release_to_channel(agent, [revision], "test")
    after(clock, days=0)
    after(clock, days=30)
    pull_back(agent, revision, "test")
    after(clock, days=0)
    for days, kept in ((6, True), (2, False)):
        after(clock, days=days)
        run("collect")
        assert (pack_path(revision.hash) in files()) == kept


def test_a_dry_run_names_what_a_real_one_deletes(dropped, clock):
    after(clock, days=8)
    before = files()
    named = {line.strip() for line in run("collect", "--dry-run").splitlines()[:-1]}
    assert files() == before
    run("collect")
    assert before.keys() - files().keys() == named >= {pack_path(dropped.hash), asset_path(sha256(b"own"))}
    assert [on_cdn(channel).taken() for channel in CHANNELS] == [{"map/arena": 1}] * 3


def test_roots_what_was_once_live_and_unknown_files_are_never_collected(agent, approver, clock):
    revision = make_revision(agent, assets={"art": b"art"})
    pull_back_release(approver, go_live(agent, approver, revision))
    pull_back(agent, revision, "test")
    rotate("head", revoke=True)
    publish_pending()
    (cdn_folder() / pack_path(sha256(b"?"))).write_bytes(b"?")
    after(clock, days=400)
    run("collect", "--grace-days", "0")
    kept = {root_path(1), pack_path(revision.hash), asset_path(sha256(b"art")), pack_path(sha256(b"?"))}
    assert kept <= files().keys()


def test_what_was_collected_is_uploaded_again_when_it_is_offered_again(dropped, agent, clock):
    after(clock, days=8)
    run("collect")
    release_to_channel(agent, [dropped], "test")
    assert "map/dropped" in published("test").entries


def test_a_file_that_comes_into_use_during_collection_is_kept(dropped, agent, clock):
    def release_meanwhile(once_live=garbage_collection._files_ever_live):
        release_to_channel(agent, [dropped], "test")
        publish_pending()
        return once_live()

    after(clock, days=8)
    with patch.object(garbage_collection, "_files_ever_live", release_meanwhile):
        run("collect")
    assert "map/dropped" in on_cdn("test").entries


def test_an_upload_that_no_revision_uses_goes_once_it_is_old(dropped, clock):
    kept = set(Blob.objects.values_list("hash", flat=True))
    store(b"abandoned")
    clock.shift(timedelta(days=8))
    recent = store(b"its submission is on its way")
    clock.shift(timedelta(hours=1))
    assert "1 unused uploads (9 bytes)" in run("collect", "--grace-days", "0")
    assert set(Blob.objects.values_list("hash", flat=True)) == kept | {recent.hash}
