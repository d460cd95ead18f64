"""A registry that was upgraded from 1.0, with profiles and authors of both releases."""

import json

import pytest

from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile, profile_from_json
from packs.packing.hashes import profile_hash
from registry.access.profiles import current_profile, install_profile
from registry.models import EngineProfile
from tests.registry.api.calls import Caller
from tests.registry.cast import make_revision
from tests.support.arenas import arena, block
from tests.support.documents import content_of
from tests.support.profiles import FIRST_HASH, assert_first_release_reads, first_profile, own_block

ENDING = arena(block("end", "map.ending", at="60s"), id="ending")


def with_raft(api, **keys):
    return first_profile(
        api=api, blocks=[own_block("map.raft", since=api), *first_profile()["blocks"]], **keys
    )


def test_each_release_pulls_its_own_built_in_profile(agent):
    author = Caller(agent)
    first = author.get("profile/")
    assert (first["api"], first["hash"]) == (1, FIRST_HASH)
    assert profile_hash(profile_from_json(first["profile"])) == FIRST_HASH
    assert author.get("profile/?knows=1.1,9.9")["hash"] == profile_hash(builtin_profile())


def test_the_first_release_can_read_an_installed_profile_that_adopts(admin, agent):
    source = with_raft(3, adopts={"1.1": 3})
    source["fighter"]["respawnTicks"] = 60
    install_profile(admin, source)
    author = Caller(agent)
    assert author.get("profile/")["profile"] == with_raft(3)
    assert_first_release_reads(author.get("profile/")["profile"])
    assert author.get("profile/?knows=1.1")["profile"] == source


def test_a_profile_that_the_first_release_stored_gates_maps_and_explains_an_addition(agent):
    EngineProfile.objects.create(
        hash="1" * 64, name="ours", api=2, source=json.dumps(with_raft(2)), added_by="admin"
    )
    author = Caller(agent)
    assert author.upload(arena())["state"] == "accepted"
    mismatch, unknown = author.upload(ENDING)["findings"]
    assert mismatch["rule"] == "profile-mismatch"
    assert '"api": 3 and "adopts": {"1.1": 3}' in unknown["hint"]


def test_an_upgrade_alone_does_not_take_the_games_api_2(admin, agent):
    make_revision(agent)
    install_profile(admin, with_raft(2))
    assert (current_profile().api, "map.ending" in current_profile().blocks) == (2, False)


def test_a_stored_pack_that_uses_an_addition_does(admin, agent):
    assert Caller(agent).upload(ENDING)["state"] == "accepted"
    with pytest.raises(Refusal) as refusal:
        install_profile(admin, with_raft(2))
    assert '"1.1": 2' in refusal.value.findings[0].hint
    assert install_profile(admin, with_raft(3, adopts={"1.1": 2})).api == 3


def test_an_author_on_the_first_release_is_not_told_that_their_profile_is_wrong(agent):
    refused = Caller(agent).upload(arena(), content=content_of(arena(title="Another")), profile=FIRST_HASH)
    assert [finding["rule"] for finding in refused["findings"]] == ["pack-mismatch"]
