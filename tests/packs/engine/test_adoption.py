"""The built-in profile grows by releases, which a game adopts at an api of its choice."""

import json
import shutil

import pytest

from packs.base.findings import Refusal
from packs.documents.profiles import check_profile, load_profile
from packs.engine import loading
from packs.engine.checks import adoption, builtin_usage
from packs.engine.checks.compatibility import removals
from packs.engine.checks.declarations import check_declarations
from packs.engine.loading import (
    BUILTIN_FOLDER,
    builtin_additions,
    builtin_profile,
    builtin_with,
    extend_builtin_profile,
    profile_from_json,
)
from packs.packing.hashes import profile_hash
from registry.access.older_profiles import profile_for_reader
from tests.support.arenas import arena, belt, block, door, formula, light
from tests.support.documents import content_of, findings_of
from tests.support.profiles import (
    FIRST_BEHAVIOURS,
    FIRST_HASH,
    assert_first_release_reads,
    first_profile,
    own_block,
)
from tests.support.studio import ok, studio

ENDING = arena(block("end", "map.ending", at="60s"))
RAFT = own_block("map.raft", since=2)
AT = {
    "name": "at",
    "type": "quantity",
    "unit": "time",
    "min": "1t",
    "max": "60s",
    "default": "9s",
    "help": "When.",
}
DOOM = own_block("map.doom", since=2, params=[AT], behaviours=[{"use": "ending", "slots": {"at": "at"}}])


def extending(**keys):
    return extend_builtin_profile({"extends": "builtin", "name": "ours", **keys})


def adopting(api, **keys):
    return extending(api=api, adopts={"1.1": api}, **keys)


def following(hint, source):
    """The profile after the edit that a hint spells out."""
    edit = hint.partition(" set ")[2].removesuffix(" in the profile.").replace(" and ", ", ")
    return profile_from_json(source | json.loads("{" + edit + "}"))


FIRST_PROFILES = {
    "whole": first_profile(),
    "whole at api 2": first_profile(api=2, blocks=[RAFT, *first_profile()["blocks"]]),
    "extending": extending(),
    "extending at api 2": extending(api=2, blocks=[RAFT]),
}


def test_the_files_of_the_first_release_never_change():
    """Whole profiles are copies of them, which no change would reach. Additions go in `additions/`."""
    assert profile_hash(builtin_with(())) == FIRST_HASH


def test_the_built_in_profile_adopts_every_release_and_each_holds_only_what_can_be_adopted():
    assert sorted(builtin_additions()) == sorted(folder.name for folder in loading.ADDITIONS_FOLDER.iterdir())
    for additions in builtin_additions().values():
        assert set(additions) <= {"blocks", "nodes", "grow", "builtins", "inputs", *loading.NUMBER_SECTIONS}
        assert '"since"' not in json.dumps(additions)
    assert check_profile(builtin_profile().complete) == []


def test_no_addition_claims_a_slot_that_a_first_profile_may_already_bind():
    added = adoption.parts_in_builtin(tuple(builtin_additions())) - adoption.parts_in_builtin(())
    first = {f"{name}.{part}" for name, parts in FIRST_BEHAVIOURS.items() for part in parts}
    assert "ending.at" in added
    assert added.isdisjoint(first | FIRST_BEHAVIOURS.keys())


@pytest.mark.parametrize("name", FIRST_PROFILES)
def test_a_first_profile_works_unedited_and_is_told_how_to_adopt(name):
    source = FIRST_PROFILES[name]
    profile = profile_from_json(source)
    assert check_declarations(source) == []
    assert (profile.section("fighter")["blowTicks"], profile.section("limits")["map"]["matchTicks"]) == (
        20,
        10800,
    )
    assert profile_hash(profile_for_reader(profile, ())) == profile_hash(profile)
    assert_first_release_reads(profile.source)

    (finding,) = findings_of(ENDING, profile)
    assert finding.rule == "unknown-type"
    adopted = following(finding.hint, source)
    assert removals(profile, adopted) == []
    assert content_of(ENDING, adopted).api == profile.api + 1
    assert content_of(arena(), adopted).hash == content_of(arena(), profile).hash == content_of(arena()).hash


def test_other_mistakes_keep_their_own_hints():
    source = arena(block("end", "map.ending"), block("ledge", "map.solud"))
    ending, misspelt = findings_of(source, profile_from_json(extending()))
    assert ('"adopts"' in ending.hint, misspelt.hint) == (True, 'Write "map.solid".')


def test_a_games_own_block_keeps_a_name_that_a_release_takes_too():
    profile = profile_from_json(adopting(2, blocks=[own_block("map.ending")]))
    assert check_declarations(profile.source) == []
    assert content_of(arena(block("end", "map.ending")), profile).api == 1


def test_a_game_that_left_out_the_ground_can_adopt_a_block_whose_example_paints_it():
    source = first_profile(api=2, adopts={"1.1": 2})
    source["blocks"] = [each for each in source["blocks"] if "map" not in each["kinds"]]
    assert check_profile(source) == []
    assert "map.texture" in profile_from_json(source).blocks


def test_a_games_own_numbers_win_without_adopting():
    profile = profile_from_json(extending(fighter={"blowTicks": 30}, limits={"map": {"requireReplay": 1}}))
    assert check_declarations(profile.source) == []
    assert (profile.section("fighter")["blowTicks"], profile.section("fighter")["iceGrip"]) == (30, 9000)
    assert profile.section("limits")["map"]["requireReplay"] == 1


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({"adopts": {"1.1": 2}}, "/adopts/1.1"),
        ({"adopts": {"9.9": 1}}, "/adopts/9.9"),
        ({"limits": {"map": {"matchTicks": 0}}}, "/limits/map/matchTicks"),
        ({"limits": {"map": {"waitTicks": 36001}}}, "/limits/map/waitTicks"),
        ({"limits": {"map": {"requireReplay": 2}}}, "/limits/map/requireReplay"),
        ({"limits": {"map": {"requireReplay": True}}}, "/limits/map/requireReplay"),
        ({"limits": {"map": 3}}, "/limits/map"),
        ({"fighter": {"blowTicks": 0}}, "/fighter/blowTicks"),
        ({"api": 2, "blocks": [DOOM]}, "/blocks/0/behaviours/0/use"),
    ],
)
def test_a_mistake_is_found_in_its_file(tmp_path, keys, path):
    (tmp_path / "game.json").write_text(json.dumps({"extends": "builtin", **keys}))
    with pytest.raises(Refusal) as refusal:
        load_profile(tmp_path)
    assert [(each.path, each.file) for each in refusal.value.findings] == [
        (path, str(tmp_path / "game.json"))
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule", "hint"),
    [
        (extending(api=2), adopting(2), "profile-addition", '"1.1": 3'),
        (adopting(2), adopting(3), "profile-removal", '"1.1": 2'),
        (adopting(2), extending(api=2), "profile-removal", '"1.1": 2'),
    ],
)
def test_a_release_is_adopted_at_a_new_api_and_for_good(old, new, rule, hint):
    (finding,) = removals(profile_from_json(old), profile_from_json(new))
    assert (finding.rule, hint in finding.hint) == (rule, True)


def test_the_first_release_gets_what_it_can_read_of_a_profile_that_adopts():
    target = {
        "name": "ends",
        "type": "reference",
        "to": ["block:map.ending"],
        "optional": True,
        "help": "Which.",
    }
    blocks = [DOOM, own_block("map.siren", since=2, params=[target]), RAFT]
    profile = profile_from_json(adopting(2, blocks=blocks, fighter={"blowTicks": 30, "health": 50}))
    older = profile_for_reader(profile, ())
    assert_first_release_reads(older.source)
    assert set(profile.blocks) - set(older.blocks) - set(builtin_profile().blocks) == {"map.siren"}
    assert older.section("fighter")["health"] == 50
    doomed = arena(block("doom", "map.doom", at="5s"))
    assert content_of(doomed, older).hash == content_of(doomed, profile).hash
    assert profile_for_reader(profile, builtin_additions()) is profile


def test_the_commands_follow_a_profile_that_has_not_adopted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "studio.toml").write_text('profile = "game.json"')
    (tmp_path / "game.json").write_text('{"extends": "builtin"}')
    assert ok("profile", "check", "--against", BUILTIN_FOLDER, "--out", "whole.json")["hash"] == FIRST_HASH
    assert_first_release_reads(json.loads((tmp_path / "whole.json").read_text()))
    assert '"adopts": {"1.1": 2}' in studio("blocks", "map.ending").errors[0]["hint"]


WET = {"name": "wet", "type": "bool", "default": False, "help": "Whether it is wet."}
NEXT_RELEASE = {
    "fighter": {"luck": 7},
    "builtins": {"weapon": ["trident"]},
    "inputs": {"map": {"tide": {"unit": "plain", "min": 0, "max": 10000, "help": "How high the sea is."}}},
    "grow": [
        {"type": "map.solid", "params": [WET]},
        {"type": "map.solid", "params": [{"name": "material", "values": ["jelly"]}]},
        {"type": "map.art", "modes": {"light": {"params": [WET]}}},
        {
            "type": "map.event",
            "ports": [{"name": "over", "direction": "out", "signal": "level", "help": "The map has ended."}],
            "behaviours": [{"use": "ending", "ports": {"begun": "over"}}],
        },
    ],
}


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Packhouse as it would be with a release 9.0, which makes every other sort of addition."""
    folder = shutil.copytree(BUILTIN_FOLDER, tmp_path / "builtin")
    (folder / "additions/9.0").mkdir()
    (folder / "additions/9.0/all.json").write_text(json.dumps(NEXT_RELEASE))
    header = json.loads((folder / "profile.json").read_text())
    header["api"] += 1
    header["adopts"]["9.0"] = header["api"]
    (folder / "profile.json").write_text(json.dumps(header))
    monkeypatch.setattr(loading, "BUILTIN_FOLDER", folder)
    monkeypatch.setattr(loading, "ADDITIONS_FOLDER", folder / "additions")
    caches = [
        loading._builtin_source,
        builtin_additions,
        builtin_profile,
        adoption.parts_in_builtin,
        builtin_usage._uses_by_behaviour,
    ]
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def ledge(**p):
    return block("ledge", "map.solid", x0="0m", y0="2m", x1="2m", y1="3m", **p)


def with_own_solid(*params):
    solid = next(each for each in first_profile()["blocks"] if each["type"] == "map.solid")
    own = solid | {"help": "Our ground.", "params": [*solid["params"], *params]}
    return profile_from_json(extending(api=5, adopts={"1.1": 2, "9.0": 5}, blocks=[own]))


@pytest.mark.parametrize(
    "source",
    [
        arena(ledge(wet=True)),
        arena(ledge(material="jelly")),
        arena(light(wet=True)),
        arena(belt(formula("tide * 1m/s", "1m/s"))),
        arena(block("rack", "map.spawner", at=["0m", "0m"], items=["builtin:trident"])),
        arena(block("storm", "map.event", at="1s"), door(), wires=["storm.over>door.open"]),
    ],
)
def test_every_sort_of_addition_waits_for_its_release_to_be_adopted(next_release, source):
    (finding,) = findings_of(source, profile_from_json(adopting(4)))
    assert '"api": 5 and "adopts": {"1.1": 4, "9.0": 5}' in finding.hint
    assert content_of(source, following(finding.hint, adopting(4))).api == 5


def test_a_block_that_a_game_has_replaced_grows_too(next_release):
    profile = with_own_solid()
    assert check_declarations(profile.source) == []
    assert profile.blocks["map.solid"].help == "Our ground."
    assert content_of(arena(ledge(wet=True)), profile).api == 5


def test_a_games_own_parameter_keeps_a_name_that_a_release_takes_too(next_release):
    profile = with_own_solid({"name": "wet", "type": "integer", "default": 0, "help": "How wet."})
    assert content_of(arena(ledge(wet=3)), profile).api == 1
    assert content_of(arena(ledge(material="jelly")), profile).api == 5


def test_releases_are_adopted_in_order_and_each_reader_gets_its_own(next_release):
    (finding,) = check_declarations(extending(api=2, adopts={"9.0": 2}))
    assert finding.hint == 'Put "1.1": 2 in "adopts".'
    both = profile_from_json(
        extending(api=3, adopts={"1.1": 2, "9.0": 3}, fighter={"luck": 8, "blowTicks": 30})
    )
    older = profile_for_reader(both, ["1.1"]).source
    assert (older["adopts"], older["fighter"]["blowTicks"], "luck" in older["fighter"]) == (
        {"1.1": 2},
        30,
        False,
    )
