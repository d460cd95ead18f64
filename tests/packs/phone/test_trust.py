"""Change one thing, expect one named refusal, and check that the good state survived."""

import json
from dataclasses import replace

import pytest

from packs.wire.dsse import Signed
from packs.wire.envelope import ENVELOPE_TYPE
from packs.wire.head import HEAD_TYPE, ListRef
from packs.wire.lists import PageRef, write_content_list, write_page
from packs.wire.paths import envelope_path, list_path, pack_path
from tests.packs.phone.publisher import NOW, Publisher, key

HEAD = "h/live.json"
YEAR = 365 * 24 * 3600


@pytest.fixture
def good(world, publisher):
    """A pack that the phone holds before the attack."""
    pack = publisher.release("map/a")
    assert world.sync().items == {"map/a": pack}
    return pack


@pytest.fixture
def refused(world, good):
    def check(because):
        outcome = world.sync()
        assert outcome.status == "untrusted"
        assert because in outcome.problems[0]
        assert outcome.items == world.offline_items() == {"map/a": good}

    return check


def sign_head_with(publisher, payload_type=HEAD_TYPE, **changes):
    payload = json.loads(Signed.from_bytes(publisher.files[HEAD]).payload) | changes
    signed = Signed(payload_type, json.dumps(payload).encode())
    publisher.files[HEAD] = signed.signed_by(publisher.keys["head"][0]).to_bytes()


def test_arbitrary_content_under_a_strangers_head(publisher, refused):
    publisher.offer(publisher.pack("map/a"))
    publisher.publish(signer=key("stranger"))
    refused("valid signatures by 0 trusted keys")


@pytest.mark.parametrize("role", ["root", "live", "test"])
def test_a_head_signed_by_another_roles_key(publisher, refused, role):
    publisher.publish(signer=publisher.keys[role][0])
    refused("valid signatures by 0 trusted keys")


def test_a_malicious_mirror_with_a_whole_registry_of_its_own(publisher, refused):
    mirror = Publisher(name="mirror")
    mirror.release("map/a")
    mirror.rotate()
    publisher.files.update({path: data for path, data in mirror.files.items() if path != "r/1.json"})
    refused("valid signatures by 0 trusted keys")


def test_another_channels_head(publisher, refused):
    publisher.release("map/a", channel="test")
    publisher.files[HEAD] = publisher.files["h/test.json"]
    refused("the head is for test")


def test_a_signed_file_of_another_type(publisher, refused):
    sign_head_with(publisher, ENVELOPE_TYPE)
    refused(f"expected {HEAD_TYPE}")


def test_an_unknown_format(publisher, refused):
    sign_head_with(publisher, format=2)
    refused("has format 2")


def test_a_list_that_claims_to_be_endless(publisher, refused):
    sign_head_with(publisher, seq=99, content={"hash": "0" * 64, "size": 2**40, "version": 1})
    refused("size must be an integer from 0 to")


def test_pages_that_would_fill_the_disk(publisher, refused):
    content = write_content_list(PageRef(hash=str(digit) * 64, size=16_000_000) for digit in range(5))
    publisher.put(list_path, content)
    publisher.publish(content=ListRef.of(content, 9))
    refused("pages total more than")


def test_unknown_fields_are_ignored(world, publisher):
    pack = publisher.release("map/a")
    sign_head_with(publisher, weather={"wind": 1.5})
    assert world.sync().items == {"map/a": pack}


def test_wrong_content_under_the_right_name(publisher, refused, good):
    new = publisher.release("map/a")
    publisher.files[pack_path(new)] = publisher.files[pack_path(good)]
    refused("does not have the hash in its name")


def test_mix_and_match_of_an_old_page_with_a_new_list(publisher, refused, good):
    new = publisher.release("map/a")
    old_page, new_page = (path for path, data in publisher.files.items() if b'"offers"' in data)
    publisher.files[new_page] = publisher.files[old_page].ljust(len(publisher.files[new_page]))
    assert new != good
    refused("does not have the hash in its name")


def test_an_item_on_two_pages(publisher, refused):
    entry = publisher.entries["live"]["map/a"]
    pages = [write_page([entry]), write_page([replace(entry, required=False)])]
    content = write_content_list(map(PageRef.of, pages))
    for data in (*pages, content):
        publisher.put(list_path, data)
    publisher.publish(content=ListRef.of(content, 9))
    refused("an item on two pages")


@pytest.mark.parametrize("revision", [True, 1.0])
def test_an_entry_that_only_seems_unchanged_is_checked_again(world, publisher, revision):
    pack = publisher.release("skin/rare", required=False)
    assert world.sync().status == "current"
    publisher.amend(pack, revision=revision)
    assert world.sync().status == "untrusted"


def test_a_page_with_one_malformed_offer_is_not_adopted(publisher, refused):
    publisher.release("skin/b", required=False, share=10_001)
    refused("share must be an integer")


class TestAStolenHeadKeyAlone:
    """It can write any list, and still cannot put an unapproved pack on a live phone."""

    def test_a_test_envelope(self, publisher, refused):
        pack = publisher.release("map/a")
        publisher.amend(pack, envelope=publisher.seal(pack, 2, "test"))
        refused("is for test, and this phone is on live")

    def test_a_live_envelope_signed_by_the_test_key(self, publisher, refused):
        pack = publisher.release("map/a")
        publisher.amend(pack, envelope=publisher.seal(pack, 2, signer=publisher.keys["test"][0]))
        refused("needs a live key")

    def test_an_envelope_signed_by_the_head_key(self, publisher, refused):
        pack = publisher.release("map/a")
        publisher.amend(pack, envelope=publisher.seal(pack, 2, signer=publisher.keys["head"][0]))
        refused("valid signatures by 0 trusted keys")

    def test_another_packs_envelope(self, publisher, refused, good):
        publisher.release("map/a", envelope=publisher.offer_of(good).envelope, revision=1)
        refused("envelope of another pack")

    def test_an_approved_pack_under_another_items_name(self, publisher, refused):
        publisher.entries["live"]["map/b"] = replace(publisher.entries["live"]["map/a"], item="map/b")
        publisher.publish()
        refused("envelope of another pack")

    def test_an_extraneous_dependency(self, publisher, refused):
        publisher.release("map/a", pins=(publisher.pin(publisher.pack("film/extra")),))
        refused("does not pin exactly")

    def test_a_dependency_hidden_from_the_kill_list(self, publisher, refused):
        film = publisher.pack("film/killed")
        publisher.killed.add(film)
        publisher.release("map/a", deps=[film], pins=())
        refused("does not pin exactly")

    def test_a_lie_about_the_api(self, publisher, refused):
        publisher.release("map/a", api=2, needs={"api": 1})
        refused("needs api 2")

    def test_a_lie_about_the_size(self, publisher, refused):
        publisher.release("map/a", assets={"music": b"music"}, bytes={"*": 1})
        refused("does not have the bytes")


def test_a_test_phone_takes_live_and_test_envelopes_and_refuses_internal(world, publisher):
    live, test = publisher.release("map/live"), publisher.release("map/test", channel="test")
    internal = publisher.release("map/internal", channel="test")
    publisher.amend(internal, "test", envelope=publisher.seal(internal, 1, "internal"))
    outcome = world.sync(channel="test")
    assert (outcome.status, outcome.items) == ("untrusted", {"map/live": live, "map/test": test})


def test_a_phone_moved_from_test_to_live_drops_its_test_packs_and_is_not_stuck(world, publisher):
    live, test = publisher.release("map/a"), publisher.release("map/a", channel="test")
    publisher.publish(["test"], seq=10**9)
    assert world.sync(channel="test").items == {"map/a": test}
    assert world.offline_items() == {}
    assert not world.stored(pack_path(test))
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("current", {"map/a": live})


def test_rollback_to_an_older_head_changes_nothing(world, publisher, good):
    old_head = publisher.files[HEAD]
    publisher.formulas = False
    new, bad = publisher.release("map/a"), publisher.release("map/bad")
    publisher.kill(bad)
    world.sync()
    publisher.files[HEAD] = old_head
    outcome = world.sync()
    assert (outcome.items, outcome.formulas) == ({"map/a": new}, False)


def test_a_head_below_the_builds_floor_does_not_count(world, publisher, server):
    pack = publisher.release("map/a")
    config = publisher.config(server.url, floor=(1, publisher.seq + 1))
    outcome = world.sync(config=config)
    assert (outcome.status, outcome.items) == ("untrusted", {})
    publisher.publish()
    assert world.sync(config=config).items == {"map/a": pack}


def test_freeze_shows_as_stale_and_play_goes_on(world, good):
    outcome = world.sync(now=NOW + 31 * 24 * 3600)
    assert (outcome.status, outcome.items, outcome.note) == ("stale", {"map/a": good}, None)


@pytest.mark.parametrize(
    ("now", "status"), [(0, "current"), (NOW - 1, "current"), (NOW + 10 * YEAR, "stale")]
)
def test_any_clock_gets_content_and_kills(world, publisher, good, now, status):
    new = publisher.release("map/b")
    publisher.kill(good)
    outcome = world.sync(now=now)
    assert (outcome.status, outcome.items) == (status, {"map/b": new})


def test_a_kill_list_that_shrinks_under_one_root_revives_nothing(world, publisher, good):
    publisher.kill(good)
    world.sync()
    publisher.killed.clear()
    publisher.publish()
    assert world.sync().items == {}


def test_a_new_root_recovers_from_fast_forward_and_from_a_thiefs_kills(world, publisher, server, good):
    publisher.killed.add(good)
    publisher.publish(seq=2**53 - 1)
    assert world.sync().items == {}
    publisher.killed.clear()
    publisher.rotate(head=[publisher.new_key()])
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("current", {"map/a": good})


def test_kills_stay_until_the_new_roots_kill_list_is_stored(world, publisher, good):
    publisher.kill(good)
    world.sync()
    publisher.killed.add("0" * 64)
    publisher.rotate()
    del publisher.files[[path for path, data in publisher.files.items() if b'"killed"' in data][-1]]
    assert world.sync().status == "waiting"
    state = json.loads((world.store / "state").read_bytes().partition(b"\n")[2])
    assert state["trust"]["kills"]["packs"] == [good]


class TestRootRotation:
    def test_a_phone_asleep_through_two_rotations_catches_up_and_refuses_retired_keys(
        self, world, publisher, good
    ):
        retired = [publisher.keys["head"][0]]
        for _ in range(2):
            publisher.rotate(root=[publisher.new_key()], head=[publisher.new_key()])
            retired.append(publisher.keys["head"][0])
        new = publisher.release("map/a")
        assert world.sync().items == {"map/a": new}
        publisher.offer(publisher.pack("map/a"))
        for root, signer in ((1, retired[0]), (2, retired[1]), (3, retired[1])):
            publisher.publish(signer=signer, root=root)
            outcome = world.sync()
            assert (outcome.status, outcome.items) == ("untrusted", {"map/a": new})

    def test_a_head_that_names_an_older_root_changes_nothing(self, world, publisher, good):
        publisher.rotate()
        world.sync()
        publisher.offer(publisher.pack("map/a"))
        publisher.publish(root=1, seq=10**9)
        assert world.sync().items == {"map/a": good}

    def test_no_signature_by_the_old_keys(self, publisher, refused):
        new = [publisher.new_key()]
        publisher.rotate(root=new, signers=new)
        refused("names root 2")

    def test_no_signature_by_the_new_keys(self, publisher, refused):
        publisher.rotate(signers=publisher.keys["root"], root=[publisher.new_key()])
        refused("names root 2")

    def test_a_skipped_number(self, publisher, refused):
        publisher.rotate(number=3)
        refused("names root 3")

    def test_a_threshold_raised_binds_the_new_root_itself(self, publisher, refused):
        old = publisher.keys["root"]
        publisher.rotate(root=[*old, publisher.new_key()], threshold=2, signers=old)
        refused("names root 2")

    def test_a_threshold_raised_and_then_lowered_with_enough_keys(self, world, publisher, good):
        publisher.rotate(root=[publisher.new_key() for _ in range(3)], threshold=2)
        publisher.rotate(threshold=1, signers=publisher.keys["root"][1:])
        assert world.sync().status == "current"

    def test_routine_rotation_keeps_old_envelopes_good(self, world, publisher, server, good):
        publisher.rotate(live=[publisher.new_key(), *publisher.keys["live"]])
        server.forget()
        assert world.sync().items == {"map/a": good}
        assert [path for path in server.requests if path[0] in "epb"] == []

    def test_revoking_an_envelope_key_drops_what_was_not_signed_again(self, world, publisher, server, good):
        kept = publisher.release("skin/kept", required=False)
        world.sync(want=["skin/kept"])
        publisher.rotate(live=[publisher.new_key()])
        envelope = publisher.seal(kept, 1)
        publisher.amend(kept, envelope=envelope)
        server.forget()
        assert world.sync().items == world.offline_items() == {"skin/kept": kept}
        assert [path for path in server.requests if path[0] in "epb"] == [envelope_path(envelope)]

    def test_a_pack_plays_on_its_old_envelope_until_the_new_one_arrives(self, world, publisher, good):
        envelope = publisher.seal(good, 1)
        publisher.amend(good, envelope=envelope)
        del publisher.files[envelope_path(envelope)]
        outcome = world.sync()
        assert (outcome.status, outcome.items) == ("waiting", {"map/a": good})

    def test_an_app_downgrade_does_not_bring_a_retired_root_back(self, world, publisher, server, good):
        retired = publisher.keys["head"][0]
        publisher.rotate(head=[publisher.new_key()])
        world.sync(config=publisher.config(server.url, root=2))
        publisher.publish(signer=retired, root=1)
        assert world.sync(config=publisher.config(server.url, root=1)).status == "untrusted"


class TestTwoOfThreeRootKeys:
    @pytest.fixture
    def publisher(self):
        return Publisher(root_keys=3, threshold=2)

    def test_a_stolen_key_below_the_threshold(self, publisher, refused):
        stolen, own = publisher.keys["root"][0], publisher.new_key()
        publisher.rotate(root=[stolen, own], signers=[stolen, own])
        refused("names root 2")

    def test_a_threshold_lowered_by_one_key(self, publisher, refused):
        publisher.rotate(threshold=1, signers=publisher.keys["root"][:1])
        refused("names root 2")

    def test_one_key_signing_twice(self, publisher, refused):
        publisher.rotate(signers=publisher.keys["root"][:1])
        signed = Signed.from_bytes(publisher.files["r/2.json"])
        again = replace(signed.signatures[0], keyid=publisher.keys["root"][1].public_key)
        publisher.files["r/2.json"] = replace(signed, signatures=(*signed.signatures, again)).to_bytes()
        refused("names root 2")

    def test_one_key_listed_twice(self, publisher, refused):
        publisher.rotate(root=[publisher.new_key()] * 2)
        refused("names root 2")


def test_a_store_from_another_registry_starts_over(world, publisher, good):
    other = Publisher(name="other")
    pack = other.release("map/other")
    world.publisher, world.server.files = other, other.files
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("current", {"map/other": pack})
