"""Asset bundles in a profile, a document, a pack and the gate."""

import json

import pytest
from jsonschema import Draft202012Validator

from packs.documents.generate.json_schema import document_schema
from packs.documents.profiles import check_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import builtin_profile, profile_from_json
from packs.gate.bundles import check_bundles
from packs.gate.size import check_size
from packs.packing.opening import open_pack
from packs.wire.fields import sha256
from packs.wire.pack import Pack
from tests.support import media
from tests.support.bundles import (
    IOS,
    PLAIN_PROFILE,
    PROFILE,
    SPRITE,
    UNITY,
    bundle,
    bundle_profile,
    clip,
    listing,
    named,
)
from tests.support.documents import FRAME, Packs, content_of, document, findings_of

FILES = {
    "hit.wav": media.sound(),
    "sign.png": media.image(),
    "a.ttf": media.font(),
    "a.bundle": bundle(),
    "ios.bundle": bundle(target=IOS),
}
ASSETS = {
    "hit": {"android": listing(), "ios": "hit.wav"},
    "sign": {"android": listing("sign.png", object="sign"), "ios": "sign.png"},
}


def map_with(assets, **keys):
    return document("map", [FRAME], assets=assets, **keys)


def packed(assets=ASSETS, files=FILES, **profile):
    return content_of(map_with(assets), bundle_profile(**profile), files)


def test_a_phone_downloads_the_bundle_once_and_not_the_plain_files():
    content = packed()
    sound, size = FILES["hit.wav"], len(FILES["a.bundle"])
    assert json.loads(content.pack)["assets"]["hit"]["android"] == {
        "hash": sha256(FILES["a.bundle"]),
        "size": size,
        "type": "application/vnd.unity.assetbundle",
        "object": "assets/0/hit",
        "class": "AudioClip",
        "unityVersion": UNITY,
        "plain": {"hash": sha256(sound), "size": len(sound), "type": "audio/wav"},
    }
    sizes = Pack.from_bytes(content.pack).bytes_by_platform(0)
    assert sizes == {"android": size, "ios": len(sound) + len(FILES["sign.png"])}
    assert check_size(content).rows[0]["bytes"] == len(content.pack) + size


def test_an_opened_pack_gives_the_gate_and_previews_the_plain_file():
    content = packed()
    opened = open_pack(content.hash, profile=content.profile, packs=Packs(content))
    assert opened.assets == content.assets
    assert opened.assets["hit"]["android"].data == FILES["hit.wav"]


def test_only_a_pack_with_a_bundle_or_a_pin_of_one_needs_the_new_api():
    profile = bundle_profile(api=4, unitySince=3)
    plain = map_with({"hit": "hit.wav"})
    assert content_of(plain, profile, FILES).hash == content_of(plain, builtin_profile(), FILES).hash
    bundled = content_of(map_with(ASSETS), profile, FILES)
    pinning = content_of(map_with({}, id="other"), profile, deps=[bundled])
    assert [Pack.from_bytes(each.pack).api for each in (packed(), bundled, pinning)] == [2, 3, 3]


@pytest.mark.parametrize("key", ["object", "class", "unityVersion", "plain"])
def test_a_phone_never_refuses_a_pack_over_a_field_that_the_first_release_ignores(key):
    pack = json.loads(packed().pack)
    pack["assets"]["hit"]["android"][key] = 7
    files = Pack.from_bytes(json.dumps(pack).encode()).files_on("android")
    assert files["hit"].hash == sha256(FILES["a.bundle"])


def test_the_json_schema_takes_a_bundle_only_if_the_profile_does():
    for profile, is_valid in ((bundle_profile(), True), (builtin_profile(), False)):
        schema = document_schema("map", profile)
        assert Draft202012Validator(schema).is_valid(map_with(ASSETS)) == is_valid


def test_bundles_are_off_in_the_built_in_profile():
    [finding] = findings_of(map_with({"hit": {"android": listing()}}), assets=FILES)
    assert (finding.rule, finding.path) == ("bundles-off", "/assets/hit/android")


@pytest.mark.parametrize(
    ("files", "rule", "path", "words"),
    [
        (listing(), "wrong-type", "", "built for one platform"),
        ("a.bundle", "asset-type", "", "beside a plain file"),
        ({"android": {"file": "hit.wav", "bundle": "a.bundle"}}, "missing-key", "/android/object", "Add"),
        ({"android": {"bundle": "a.bundle", "object": "hit"}}, "missing-key", "/android/file", "Add"),
        ({"android": listing(object=1)}, "wrong-type", "/android/object", ""),
        ({"android": listing(object="hitt")}, "bundle-object", "/android/object", 'Write "hit"'),
        ({"android": listing(object="sign")}, "bundle-object", "/android/object", "AudioClip"),
        ({"android": listing(file="a.ttf")}, "bundle-object", "/android", "plain file alone"),
        ({"android": listing(bundle="hit.wav")}, "bundle-format", "/android/bundle", ""),
        ({"android": listing(bundle="ios.bundle")}, "bundle-mismatch", "/android/bundle", "for Android"),
    ],
)
def test_a_mistake_is_reported_once_at_its_place(files, rule, path, words):
    [finding] = findings_of(map_with({"hit": files}), bundle_profile(), FILES)
    assert (finding.rule, finding.path) == (rule, f"/assets/hit{path}")
    assert words in finding.hint
    assert finding.line


def test_the_bundles_of_one_platform_share_a_limit_on_objects():
    files = FILES | {name: bundle(clip(), *[named(SPRITE, name)] * 2100) for name in "ab"}
    assets = {name: {"android": listing(bundle=name)} for name in "ab"}
    [finding] = findings_of(map_with(assets), bundle_profile(), files)
    assert "hold at least 4,202 objects" in finding.found


def test_plain_files_keep_to_the_size_limit_though_no_phone_gets_them():
    assets = {"hit": {"android": listing()}}
    [finding] = findings_of(
        map_with(assets), bundle_profile(limits=PROFILE["limits"] | {"packBytes": 10_000}), FILES
    )
    assert (finding.rule, "plain files" in finding.found) == ("pack-too-large", True)


def test_the_gate_lists_every_object_and_does_not_vouch_for_their_likeness():
    listed, likeness = check_bundles(packed())
    assert (listed.status, likeness.status) == ("pass", "not checked")
    assert [(row["class"], row["object"], row["assets"]) for row in listed.rows] == [
        ("AudioClip", "hit", "hit"),
        ("Sprite", "sign", ""),
        ("Texture2D", "sign", "sign"),
    ]
    assert check_bundles(packed({"hit": "hit.wav"})) == []


def test_the_gate_reads_the_bundle_again_under_its_own_profile():
    content = packed()
    opened = open_pack(content.hash, profile=bundle_profile(unityVersion="6000.1.0f1"), packs=Packs(content))
    listed, _ = check_bundles(opened)
    assert (listed.status, listed.findings[0].rule) == ("fail", "bundle-mismatch")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"unityVersion": None}, 'need a "unityVersion"'),
        ({"unityVersion": "6000.0"}, "6000.0"),
        ({"adopts": None}, "has not adopted"),
        ({"adopts": {"1.1": 1}}, "every app would be offered them"),
        ({"unitySince": 3}, "the profile's api is 2"),
        ({"buildTargets": {"android": "Android"}}, "ios has no build target"),
        ({"buildTargets": {"android": "Android", "ios": "iPhone"}}, "Unknown build target"),
        ({"buildTargets": PROFILE["buildTargets"] | {"web": "WebGL"}}, "Unknown platform"),
    ],
)
def test_a_profile_names_one_version_and_every_target(changes, words):
    source = {key: value for key, value in (PROFILE | changes).items() if value is not None}
    [finding] = check_profile(source)
    assert words in finding.found


def test_a_later_profile_never_offers_an_app_a_bundle_that_it_cannot_load():
    def rules(old, **changes):
        return [finding.rule for finding in removals(old, bundle_profile(**changes))]

    on = bundle_profile()
    off = profile_from_json(PLAIN_PROFILE | {"api": 2, "adopts": {"1.1": 2}})
    assert rules(profile_from_json(PLAIN_PROFILE)) == []
    assert rules(off) == rules(on, unityVersion="6000.1.0f1") == ["profile-addition"]
    assert rules(off, api=3, unitySince=3) == rules(on, api=3, unitySince=3, unityVersion="6000.1.0f1") == []
    assert rules(on, api=3) == []
    assert rules(on, api=3, unitySince=3) == ["profile-removal"]
    assert rules(on, buildTargets={"android": "Android", "ios": "tvOS"}) == ["profile-removal"]
    assert [finding.rule for finding in removals(on, off)] == ["profile-removal"]
