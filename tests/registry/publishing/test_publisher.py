import itertools
import shutil
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from packs.base.findings import Failure
from packs.wire.channels import CHANNELS
from packs.wire.fields import sha256
from packs.wire.paths import head_path, pack_path
from registry.jobs.periodic import sweep
from registry.models import Blob, Channel, Head, Recovery
from registry.publishing.publisher import publish_pending
from registry.publishing.verifying import verify
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back_release
from registry.storage.folder import FolderStorage
from registry.storage.interface import StorageError, SwapLost
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import before_each_write, crashing_after, undone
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
)


def writes_of(work):
    paths = []
    with before_each_write(paths.append):
        work()
    return paths


def hashes(*revisions):
    return {revision.item.name: revision.hash for revision in revisions}


def test_a_phone_syncs_with_an_empty_registry_and_then_gets_a_release(agent, approver, splash):
    publish_pending()
    assert (splash().status, splash().items) == ("current", {})
    revision = make_revision(agent, assets={"art": b"art"})
    go_live(agent, approver, revision, plan=EVERYONE)
    assert (splash().status, splash().items) == ("current", hashes(revision))


def test_a_phone_takes_back_what_was_pulled_back_and_approved_again(agent, approver, splash):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision, plan=EVERYONE)
    seen = [splash().items]
    for change in (lambda: pull_back_release(approver, release), lambda: approve_now(approver, release)):
        change()
        publish_pending()
        seen.append(splash().items)
    assert seen == [hashes(revision), {}, hashes(revision)]


def test_only_the_live_head_has_a_name_that_can_be_guessed(root):
    publish_pending()
    names = sorted((file.stem for file in (cdn_folder() / "h").iterdir()), key=len)
    assert names[0] == "live"
    assert [len(name) > 32 for name in names[1:]] == [True, True]


def test_with_nothing_to_do_nothing_is_written_anywhere(agent, approver):
    go_live(agent, approver, make_revision(agent))
    with crashing_after(0) as fuse:
        sweep()
    assert not fuse.blown


def test_one_change_costs_one_page(agent, monkeypatch):
    monkeypatch.setattr("registry.publishing.lists.PAGE_ITEMS", 4)
    release_to_channel(
        agent, [make_revision(agent, f"map/m{n}", assets={"music": b"music"}) for n in range(12)], "internal"
    )
    publish_pending()
    release_to_channel(agent, [make_revision(agent, "map/m5", assets={"music": b"music"})], "internal")
    # A pack, its envelope, its page, the list of pages and the head: the music is there already.
    assert [path[0] for path in writes_of(publish_pending)] == ["p", "e", "i", "i", "h"]


def test_heads_are_signed_again_daily(root, clock):
    first = published().head
    after(clock, hours=23)
    assert on_cdn().head == first
    after(clock, hours=1)
    assert (on_cdn().head.expires, on_cdn().head.content) == (first.expires + 86400, first.content)


def test_seq_is_the_time_unless_that_would_not_rise(approver, clock):
    assert (first := published().head.seq) == timezone.now().timestamp()
    clock.shift(timedelta(days=-400))
    switch_formulas(approver, on=False)
    assert published().head.seq == first + 1


def test_stopped_at_any_write_it_leaves_a_whole_state_and_the_sweep_finishes(
    agent, approver, splash, monkeypatch
):
    monkeypatch.setattr("registry.publishing.lists.PAGE_ITEMS", 2)
    doomed, kept = make_revision(agent, "skin/doomed", assets={"art": b"bad"}), make_revision(agent)
    go_live(agent, approver, doomed, kept, plan=EVERYONE)
    old = splash().items
    skin = make_revision(agent, "skin/gold", assets={"art": b"gold"})
    season = make_revision(agent), skin, make_revision(agent, "film/shine", deps=[skin])
    approve_now(approver, ask(agent, *season), EVERYONE)
    kill_now(approver, doomed)

    seen = {}
    for writes in itertools.count():
        with undone():
            with crashing_after(writes) as fuse:
                publish_pending()
            # Most writes are to the database, and leave the phones a CDN that they have already read.
            if (
                state := frozenset(sha256(file.read_bytes()) for file in cdn_folder().glob("?/*"))
            ) not in seen:
                outcome = splash(f"phone-{writes}")
                assert outcome.status == "current"
                seen[state] = outcome.items
                for channel in CHANNELS:
                    on_cdn(channel)
            sweep()
            assert (verify().findings, Recovery.pending()) == ([], None)
            assert on_cdn().taken() == {"map/arena": 2, "skin/gold": 1, "film/shine": 1}
        if not fuse.blown:
            break
    # The kill goes out ahead of the season's files.
    assert [items for items, _ in itertools.groupby(seen.values())] == [old, hashes(kept), hashes(*season)]


def test_a_kill_at_any_point_of_a_publish_is_not_lost(agent, approver):
    victim = make_revision(agent, assets={"art": b"art"})
    publish_pending()
    approve_now(approver, ask(agent, victim), EVERYONE)
    with undone():
        points = len(writes_of(publish_pending))
    assert points > 10
    for point in range(points):
        turns = itertools.count()
        with undone():
            with before_each_write(
                lambda _, turns=turns, point=point: next(turns) == point and kill_now(approver, victim)
            ):
                publish_pending()
            for channel in Channel.objects.all():
                assert victim.hash in on_cdn(channel.name).killed or not channel.is_published
            sweep()
            assert all(on_cdn(channel).killed == {victim.hash} for channel in CHANNELS)
            assert verify().findings == []


def test_a_kill_does_not_wait_for_a_long_upload_to_another_channel(agent, approver):
    victim = make_revision(agent)
    go_live(agent, approver, victim, plan=EVERYONE)
    release_to_channel(agent, [make_revision(agent, f"map/m{n}") for n in range(5)], "internal")
    killed_yet = []

    def watch(path):
        if path.startswith("p/") and path != pack_path(victim.hash):
            killed_yet.append(bool(on_cdn().killed))
            if len(killed_yet) == 1:
                kill_now(approver, victim)

    with before_each_write(watch):
        publish_pending()
    assert killed_yet == [False, True, True, True, True]


def test_a_release_pulled_back_while_it_uploads_never_reaches_a_head(agent, approver):
    publish_pending()
    release = approve_now(approver, ask(agent, make_revision(agent)))
    turns = itertools.count()
    with before_each_write(lambda _: next(turns) == 0 and pull_back_release(approver, release)):
        publish_pending()
    assert on_cdn().entries == {}


def test_a_kill_and_the_daily_signature_go_out_while_a_list_cannot_be_made(agent, approver, clock):
    victim, damaged = make_revision(agent), make_revision(agent, "map/damaged", assets={"art": b"art"})
    go_live(agent, approver, victim, plan=EVERYONE)
    release_to_channel(agent, [damaged], "test")
    Blob.objects.filter(hash=sha256(b"art")).update(data=b"rot")
    kill_now(approver, victim)
    with pytest.raises(Failure, match="missing or damaged"):
        publish_pending()
    assert [on_cdn(channel).taken() for channel in CHANNELS] == [{}, {}, {}]
    assert [Channel.named(channel).is_published for channel in CHANNELS] == [False, False, True]
    with pytest.raises(Failure):
        after(clock, days=1)
    assert on_cdn("test").head.issued == timezone.now().timestamp()


def test_a_store_that_fails_every_few_writes_is_outlasted(agent, approver):
    approve_now(approver, ask(agent, *(make_revision(agent, f"map/m{n}") for n in range(6))), EVERYONE)
    turns, failures = itertools.count(), 0

    def flaky(path):
        if next(turns) % 3 == 2:
            raise StorageError("500 Internal Error")

    with before_each_write(flaky):
        while not all(Channel.named(name).is_published for name in CHANNELS):
            try:
                sweep()
            except StorageError:
                failures += 1
                assert failures < 30
                assert Channel.objects.filter(error="500 Internal Error").exists()
    assert (len(on_cdn().taken()), verify().findings) == (6, [])


@pytest.mark.parametrize("answer", [SwapLost("412 on the retry"), StorageError("timed out")])
def test_a_swap_that_happened_though_the_store_said_not_is_no_restored_backup(approver, answer):
    first, swap = published().head, FolderStorage.swap
    answers = [answer]

    def swap_then_fail(*arguments, **version):
        swap(*arguments, **version)
        if answers:
            raise answers.pop()

    switch_formulas(approver, on=False)
    with patch.object(FolderStorage, "swap", swap_then_fail), suppress(StorageError):
        publish_pending()
    assert (published().head.seq, Recovery.pending()) == (first.seq + 1, None)
    assert Channel.named("live").is_published


def test_a_store_that_refuses_heads_does_not_fill_the_database_with_them(approver):
    publish_pending()
    switch_formulas(approver, on=False)
    with patch.object(FolderStorage, "swap", side_effect=StorageError("429")):
        for _ in range(3):
            with pytest.raises(StorageError):
                sweep()
    assert Head.objects.filter(channel="live").count() == 2


def test_a_lost_bucket_is_filled_again_before_any_head_leads_into_it(agent, approver):
    go_live(agent, approver, make_revision(agent, assets={"art": b"art"}), plan=EVERYONE)
    before = on_cdn()
    shutil.rmtree(cdn_folder())
    with before_each_write(lambda _: (cdn_folder() / head_path("live")).exists() and on_cdn()):
        publish_pending()
    assert (on_cdn().entries, on_cdn().head.seq) == (before.entries, before.head.seq + 1)


def test_a_lost_bucket_that_takes_no_writes_wakes_the_publisher_only_once(
    agent, approver, django_capture_on_commit_callbacks
):
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    shutil.rmtree(cdn_folder())
    woken = []
    with patch.object(FolderStorage, "put", side_effect=StorageError("No space left on device")):
        for _ in range(3):
            with django_capture_on_commit_callbacks() as nudges, pytest.raises(StorageError):
                publish_pending()
            woken.append(bool(nudges))
    assert (woken, published().taken()) == ([True, False, False], {"map/arena": 1})


@pytest.mark.parametrize("replacement", ["an older head", "another channel's head", "rubbish"])
def test_a_head_that_was_tampered_with_is_put_right(agent, approver, replacement):
    publish_pending()
    live, test = (cdn_folder() / head_path(Channel.named(name).head_name) for name in ("live", "test"))
    older = live.read_bytes()
    go_live(agent, approver, make_revision(agent), plan=EVERYONE)
    live.write_bytes(
        {"an older head": older, "another channel's head": test.read_bytes()}.get(replacement, b"\xff{")
    )
    assert (published().taken(), Recovery.pending()) == ({"map/arena": 1}, None)
