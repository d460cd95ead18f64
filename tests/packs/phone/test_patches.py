"""A phone with patches ends up with what whole downloads give it, whatever happens to the patches."""

import gzip
import random
from dataclasses import replace

import pytest

from packs.wire.fields import sha256
from packs.wire.patch import read_envelopes, read_patch, write_patch
from packs.wire.paths import asset_path, patch_path
from tests.packs.phone import server as faults
from tests.packs.phone.patcher import Patcher
from tests.packs.phone.publisher import Publisher, noise

TEXT = noise(3_000, "text").hex()
SOUND = noise(20_000, "sound")


@pytest.fixture
def publisher():
    return Publisher(patches=True)


def release(publisher, number, item="map/arena", **more):
    sound = SOUND[:500] + bytes([number]) + SOUND[501:]
    return publisher.release(item, text=TEXT, assets={"hit": sound}, **more)


def fetched_folders(world, **launch):
    world.server.forget()
    outcome = world.sync(**launch)
    assert outcome.status == "current", outcome.problems
    return "".join(sorted(path[0] for path in world.server.requests))


def stored_files(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.glob("[bdeip]/*")}


@pytest.mark.parametrize("behind", [1, 3])
def test_one_patch_brings_the_list_and_one_the_pack_with_its_asset(world, publisher, behind):
    release(publisher, 0)
    world.sync()
    for number in range(1, behind + 1):
        newest = release(publisher, number)

    assert fetched_folders(world) == "ddeh"
    assert world.offline_items() == {"map/arena": newest}


def test_a_new_phone_asks_for_no_patch(world, publisher):
    for number in range(2):
        release(publisher, number)
    assert "d" not in fetched_folders(world)


def test_a_phone_behind_every_patch_asks_for_none(world, publisher):
    release(publisher, 0)
    world.sync()
    publisher.patcher = None
    release(publisher, 1)
    publisher.patcher = Patcher(publisher.files)
    for item in ("map/b", "map/c"):
        publisher.release(item, required=False)
    assert "d" not in fetched_folders(world)


def test_a_check_that_stopped_after_the_head_still_uses_a_patch_next_time(world, publisher):
    release(publisher, 0)
    world.sync()
    release(publisher, 1)
    world.server.faults = {"d/": faults.answers(500), "i/": faults.answers(500)}
    assert world.sync().status == "waiting"
    world.server.faults = {}
    release(publisher, 2)
    assert fetched_folders(world) == "ddeh"


def test_a_list_that_returns_to_an_earlier_state_is_patched(world, publisher):
    publisher.release("map/kept")
    world.sync()
    for _ in range(2):
        pack = publisher.release("map/kept")
        publisher.pull(pack)
    publisher.release("map/other", required=False)
    assert fetched_folders(world) == "dh"


def test_no_patch_from_a_killed_pack_is_asked_for(world, publisher):
    old = release(publisher, 0)
    world.sync()
    new = release(publisher, 1)
    publisher.kill(old)
    (patch,) = publisher.offer_of(new).patches
    assert "p" in fetched_folders(world)
    assert patch_path(patch.hash) not in world.server.requests


def test_an_item_that_is_fetched_later_is_still_patched(world, publisher):
    release(publisher, 0, required=False)
    world.sync(want=["map/arena"])
    release(publisher, 1)
    world.sync()
    assert fetched_folders(world, want=["map/arena"]) == "deh"


def test_a_damaged_base_costs_only_its_own_file(world, publisher):
    release(publisher, 0)
    world.sync()
    (asset,) = world.store.glob("b/*")
    asset.write_bytes(b"damaged")
    release(publisher, 1)
    assert fetched_folders(world).count("p") == 0


def test_a_missing_patch_is_asked_for_once(world, publisher):
    release(publisher, 0)
    world.sync()
    release(publisher, 1)
    world.server.faults["d/"] = faults.answers(404)
    assert fetched_folders(world) == "bddehiip"


def test_the_total_and_the_progress_count_the_patch_and_the_new_files(world, publisher):
    release(publisher, 0)
    world.sync()
    new = publisher.release("map/arena", text=TEXT, assets={"hit": SOUND, "added": noise(700)})
    (patch,) = publisher.offer_of(new).patches

    shown = []
    world.sync(progress=shown.append)

    assert {progress.total for progress in shown} == {patch.size + 700}
    assert shown[-1].done == shown[-1].total


def test_the_size_query_counts_the_patch(world, publisher):
    release(publisher, 0)
    world.sync()
    (patch,) = publisher.offer_of(release(publisher, 1)).patches
    with world.phone() as phone:
        assert phone.splash_size() == phone.download_size("map/arena") == patch.size


def test_one_sample_of_a_long_sound_costs_under_four_kilobytes_in_all(world, publisher):
    sound = noise(2_000_000)
    publisher.release("map/arena", assets={"music": sound})
    world.sync()
    changed = sound[:1_000_000] + b"\0\0" + sound[1_000_002:]
    publisher.release("map/arena", assets={"music": changed})
    world.server.faults[""] = faults.compresses

    fetched_folders(world)

    assert world.stored(asset_path(sha256(changed)))
    assert world.server.sent < 4_000


@pytest.mark.parametrize("new_item", [False, True])
def test_an_item_on_a_changed_page_and_on_a_kept_one_is_refused(world, publisher, new_item):
    for number in range(130):
        publisher.offer(publisher.pack(f"map/m{number}"), required=False)
    publisher.publish()
    world.sync()
    entries = publisher.entries["live"]
    entries["twin" if new_item else "map/m129"] = entries["map/m0"]
    publisher.publish()
    assert world.sync().status == "untrusted"


def test_required_items_on_kept_and_changed_pages_stay_up_to_date(world, publisher):
    for number in range(130):
        publisher.offer(publisher.pack(f"map/m{number}"), required=number in (0, 128))
    publisher.publish()
    kept = world.sync().items["map/m0"]
    entries = publisher.entries["live"]
    entries["map/m129"] = replace(entries["map/m129"], required=True)
    del entries["map/m128"]
    publisher.publish()
    assert world.sync().items == {"map/m0": kept, "map/m129": entries["map/m129"].offers[0].pack}


@pytest.mark.parametrize("change", [{"size": True}, {"revision": 0}, {"pack": "../state"}])
def test_one_malformed_entry_among_unchanged_ones_refuses_the_list(world, publisher, change):
    packs = release_many(publisher, 3)
    world.sync()
    publisher.amend(packs["map/m1"], **change)
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("untrusted", packs)


def test_an_entry_inside_an_unknown_field_is_not_the_items_own(world, publisher):
    packs = release_many(publisher, 3)
    for decoy in ({"offers": [], "required": False}, {"offers": [], "required": True}):
        unknown = {"a": {"text": '"}}}}'}, "map/m1": decoy, "map/m2": {}}
        publisher.amend(packs["map/m0"], needs={"api": 1, "unknown": unknown})
        assert world.sync().items == {"map/m1": packs["map/m1"], "map/m2": packs["map/m2"]}


def release_many(publisher, count, **offer):
    packs = {f"map/m{number}": publisher.pack(f"map/m{number}") for number in range(count)}
    for pack in packs.values():
        publisher.offer(pack, **offer)
    publisher.publish()
    return packs


def carried_envelopes(world):
    patches = [world.publisher.files[path] for path in world.server.requests if path.startswith("d/")]
    return {sha256(envelope) for patch in patches for envelope in read_envelopes(patch)}


@pytest.fixture
def synced(world, publisher):
    """A phone that has a long page, whose first 12 items are required from now on."""
    items = list(release_many(publisher, 100, required=False))
    world.sync()
    entries = publisher.entries["live"]
    for item in items[:12]:
        entries[item] = replace(entries[item], required=True, offers=())


@pytest.mark.parametrize("later_versions", [0, 2])
def test_a_large_release_brings_its_envelopes_in_the_lists_patch(world, publisher, synced, later_versions):
    packs = release_many(publisher, 12)
    for _ in range(later_versions):
        packs |= release_many(publisher, 1)
    # A later release of one item is not a large one, and the envelope that it replaced is not needed.
    assert fetched_folders(world) == "d" + "e" * min(later_versions, 1) + "h" + "p" * 12
    assert len(carried_envelopes(world)) == 12 - min(later_versions, 1)
    assert world.offline_items() == packs


@pytest.mark.parametrize(
    ("count", "offer"), [(7, {}), (12, {"share": 5000}), (12, {"needs": {"api": 1, "preload": 1}})]
)
def test_a_small_release_or_one_for_some_phones_carries_no_envelope(world, publisher, synced, count, offer):
    release_many(publisher, count, **offer)
    assert "d" in fetched_folders(world)
    assert carried_envelopes(world) == set()


def test_a_release_that_is_fetched_on_demand_carries_no_envelope(world, publisher):
    release_many(publisher, 12, required=False)
    world.sync()
    release_many(publisher, 12)
    assert fetched_folders(world) == "dh"
    assert carried_envelopes(world) == set()


class History:
    """Random releases, pull-backs and kills of a few items, whose files change a little at a time."""

    def __init__(self, publisher, chance):
        self.publisher, self.chance = publisher, chance
        self.contents = {}
        self.offered = []
        self.film = publisher.pack("film/bow", text=TEXT)
        publisher.killed.update(sha256(bytes([number])) for number in range(40))

    def advance(self):
        action = self.chance.choices(["release", "pull", "kill", "lie"], [8, 1, 1, 2])[0]
        if action == "release" or not self.offered:
            self._release()
        elif action == "lie":
            self._name_wrong_patches(self._release())
        else:
            getattr(self.publisher, action)(self.chance.choice(self.offered))

    def _release(self):
        if self.chance.random() < 0.3:
            self.film = self.publisher.pack("film/bow", text=self._edit("film").hex())
        item = self.chance.choice(["map/a", "map/b"])
        assets = {"music": self._edit(item + " music"), "hit": {"android": self._edit(item), "ios": b"caf"}}
        pack = self.publisher.release(
            item, text=self._edit(item + " text").hex(), deps=[self.film], assets=assets
        )
        self.offered.append(pack)
        return pack

    def _edit(self, name):
        data = self.contents.get(name, noise(4_000, name))
        for _ in range(self.chance.randrange(3)):
            start = self.chance.randrange(len(data))
            inserted = self.chance.choice([self.chance.randbytes(self.chance.randrange(40)), data[:200]])
            data = data[:start] + inserted + data[start + self.chance.randrange(40) :]
        self.contents[name] = data
        return data

    def _name_wrong_patches(self, pack):
        """Name, by their true hashes, patches whose pieces are shuffled."""
        refs = []
        for ref in self.publisher.offer_of(pack).patches:
            deltas = []
            for delta in read_patch(self.publisher.files[patch_path(ref.hash)]):
                deltas.append(
                    replace(delta, pieces=tuple(self.chance.sample(delta.pieces, len(delta.pieces))))
                )
            data = write_patch(deltas)
            refs.append(replace(ref, hash=self.publisher.put(patch_path, data), size=len(data)))
        self.publisher.amend(pack, patches=tuple(refs))


PATCH_FAULTS = [
    *[faults.honest, faults.compresses] * 4,
    faults.answers(404),
    faults.hangs_up,
    faults.cuts_at(0.5),
    faults.flips_a_byte,
    faults.never_ends,
    faults.answers(200, gzip.compress(bytes(1_000_000)), Content_Encoding="gzip"),
]


@pytest.mark.parametrize("seed", range(6))
def test_any_chain_with_patches_lost_cut_or_changed_ends_in_the_store_of_whole_downloads(
    world, publisher, seed
):
    chance = random.Random(seed)
    history = History(publisher, chance)
    never_downloaded = set()
    for _ in range(8):
        for _ in range(chance.choice([1, 1, 2, 5])):
            history.advance()
        world.server.faults = {"d/": faults.answers(404)}
        whole = world.sync(store="whole")

        patch_paths = sorted(path for path in publisher.files if path.startswith("d/"))
        world.server.faults = {path: chance.choice(PATCH_FAULTS) for path in patch_paths}
        before = stored_files(world.store)
        world.server.forget()
        patched = world.sync()

        assert (patched.status, patched.items, patched.problems) == ("current", whole.items, ())
        assert stored_files(world.store) == stored_files(world.folder / "whole")
        never_downloaded |= stored_files(world.store).keys() - before.keys() - set(world.server.requests)
    assert never_downloaded, "no patch was used, so nothing was compared"
