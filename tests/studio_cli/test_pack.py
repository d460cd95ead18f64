"""Packing from a content folder: asset files, pins, and what a player downloads."""

import hashlib
import os
import unicodedata
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile
from packs.packing.opening import open_pack
from registry.demo.demo_registry import running_registry
from studio_cli.framework.context import Context
from studio_cli.remote.diff_operands import load_operand
from tests.support import media
from tests.support.approving import decide
from tests.support.content_folder import CLOCK, TINY, film, skin, write
from tests.support.documents import Packs, content_of, findings_of
from tests.support.studio import ok, studio

pytestmark = pytest.mark.usefixtures("content_folder")

PNG = media.image()


def packed(*paths):
    return ok("pack", *paths)["packs"][-1]


def with_asset(path):
    return write("films/film.json", film(assets={"logo": path}))


def noise(path, side):
    Image.frombytes("L", (side, side), Random(path).randbytes(side * side)).save(path)
    return path


def test_out_holds_the_pack_and_its_assets_under_their_hashes():
    write("art/logo.png", PNG)
    answer = studio("pack", with_asset("../art/logo.png"), "--out", "out")
    (pack,) = answer.data["packs"]
    assert [Path(file).suffix for file in answer.outputs] == [".sbp", ".bin"]
    assert all(
        hashlib.sha256(Path(file).read_bytes()).hexdigest() == Path(file).stem for file in answer.outputs
    )
    assert pack["bytes"] == Path(f"out/{pack['hash']}.sbp").stat().st_size
    assert pack["download"] == dict.fromkeys(("android", "ios"), pack["bytes"] + len(PNG))


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("written", ["NFC", "NFD"])
def test_the_name_of_an_assets_file_never_reaches_the_hash(on_disk, written):
    write("films/a.png", PNG)
    expected = packed(with_asset("a.png"))["hash"]
    write(unicodedata.normalize(on_disk, "films/그림/é.png"), PNG)
    write("films/.DS_Store", "stray")
    assert packed(with_asset(unicodedata.normalize(written, ".\\그림\\é.png")))["hash"] == expected


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("../../outside.png", "asset-outside-folder"),
        ("..\\..\\missing.png", "asset-outside-folder"),
        ("/logo.png", "asset-outside-folder"),
        ("C:\\art\\logo.png", "asset-outside-folder"),
        ("link.png", "asset-outside-folder"),
        ("linked/outside.png", "asset-outside-folder"),
        ("Logo.PNG", "asset-not-found"),
        ("logo.png/x", "asset-not-found"),
        (".", "asset-not-found"),
        ("pipe.png", "asset-not-found"),
        ("loop.png", "asset-not-found"),
        ("art\tile.png", "bad-asset-path"),
    ],
)
def test_a_wrong_path_is_refused_by_name(path, rule):
    write("films/logo.png", PNG)
    Path("films/link.png").symlink_to(write("../outside.png", PNG).resolve())
    Path("films/linked").symlink_to(Path("..").resolve())
    Path("films/loop.png").symlink_to("loop.png")
    os.mkfifo("films/pipe.png")
    (error,) = studio("pack", with_asset(path)).errors
    assert (error["rule"], error["path"]) == (rule, "/assets/logo")
    assert error["line"]


def test_a_link_that_stays_inside_the_folder_is_followed():
    write("art/logo.png", PNG)
    document = with_asset("shared/logo.png")
    Path("films/shared").symlink_to("../art")
    assert packed(document)["download"]["ios"] > len(PNG)


def test_a_lone_file_is_its_own_content_folder():
    Path("studio.toml").unlink()
    write("logo.png", PNG)
    assert studio("pack", with_asset("../logo.png")).rules == ["asset-outside-folder"]
    assert packed(".")


def test_a_script_renamed_png_and_an_image_used_as_a_sound_are_found_with_the_other_mistakes():
    cue = {"id": "cue", "type": "snd.cue", "p": {"kind": "file", "file": "logo"}}
    source = film(title="", assets={"script": "run.png", "logo": "logo.png"}, blocks=[CLOCK, cue])
    script, title, cue = findings_of(source, assets={"run.png": b"#!/bin/sh\n", "logo.png": PNG})
    assert (title.path, cue.rule, script.path) == ("/title", "wrong-asset-kind", "/assets/script")
    assert "run.png" in script.found


def test_the_size_limit_is_for_each_platform_and_one_that_lacks_a_file_gets_no_offer():
    first, second = noise("a.png", 1700), noise("b.png", 1700)
    assert packed(write("f.json", film(assets={"art": {"ios": first, "android": second}})))["noOffer"] == []
    assert packed(write("f.json", film(assets={"art": {"ios": first}, "same": first})))["noOffer"] == [
        "android"
    ]
    (error,) = studio("pack", write("f.json", film(assets={"a": {"ios": first}, "b": second}))).errors
    assert error["rule"] == "pack-too-large" and "on ios" in error["found"]


def test_pin_adds_what_a_reference_needs_and_the_pack_counts_in_the_download():
    pinned = packed(write("films/z.json", film("last-word")))
    (error,) = studio("validate", write("skins/skin.json", skin("film/last-word"))).errors
    assert error["rule"] == "not-pinned" and "studio pin DOC film/last-word" in error["hint"]
    assert ok("pin", "skins/skin.json", "film/last-word")["pins"][0]["hash"] == pinned["hash"]
    first, second = ok("pack", "skins", "films")["packs"]
    assert (first["item"], second["download"]["ios"]) == ("film/last-word", pinned["bytes"] + second["bytes"])


def test_update_moves_a_chain_of_stale_pins_in_one_run():
    for id in "abc":
        write(f"{id}.json", film(id))
    ok("pin", "b.json", "film/c")
    ok("pin", "a.json", "film/b")
    write("c.json", film("c", title="Changed"))
    assert studio("validate", ".").rules == ["broken-dependency", "stale-pin"]
    assert studio("pin", "--update", ".").outputs == ["b.json", "a.json"]
    assert [each["item"] for each in ok("pack", ".")["packs"]] == ["film/c", "film/b", "film/a"]
    assert studio("pin", "--update", ".").outputs == []


def test_pin_refuses_a_cycle_and_an_unknown_item_and_changes_nothing():
    before = write("a.json", film("a")).read_bytes()
    write("b.json", film("b"))
    ok("pin", "b.json", "film/a")
    assert studio("pin", "a.json", "film/b").rules == ["dependency-cycle"]
    assert studio("pin", "a.json", "film/a").rules == ["dependency-cycle"]
    assert "Did you mean film/b?" in studio("pin", "a.json", "film/bb").errors[0]["hint"]
    assert Path("a.json").read_bytes() == before


def test_documents_that_pin_each_other_are_refused():
    write("a.json", film("a", deps={"film/b": "1" * 64}))
    write("b.json", film("b", deps={"film/a": "2" * 64}))
    assert studio("validate", ".").rules == ["dependency-cycle"] * 2
    assert studio("pin", "--update", ".").rules == ["dependency-cycle"]


def test_a_pin_must_exist_be_its_item_and_not_lead_back():
    old = content_of(film("a"))
    other = content_of(film("b"), deps=[old])
    pins = {"film/b": other.hash, "film/c": other.hash, "film/d": "0" * 64, "film/e": "ABC"}
    rules = [each.rule for each in findings_of(film("a", deps=pins), deps=[other])]
    assert rules == ["dependency-cycle", "wrong-pin", "missing-pack", "bad-pin"]


def test_a_pack_opens_with_its_assets_and_pins_unless_a_byte_has_changed():
    content = content_of(skin("film/film"), deps=[content_of(film(), assets={"logo": PNG})])
    packs = Packs(content)
    opened = open_pack(content.hash, profile=builtin_profile(), packs=packs)
    assert (opened.blocks, opened.deps["film/film"].asset("logo").data) == (content.blocks, PNG)
    packs.assets = dict.fromkeys(packs.assets, PNG + b"!")
    with pytest.raises(Refusal, match="does not match its hash"):
        open_pack(content.hash, profile=builtin_profile(), packs=packs)


def test_a_side_may_be_the_hash_of_a_document_in_the_folder():
    hash = packed(write("maps/arena.json", TINY))["hash"]
    assert load_operand(Context(), hash).item == "map/tiny-arena"


def test_with_a_registry_pins_resolve_there_and_pack_compares_with_live(tmp_path, monkeypatch):
    write("logo.png", PNG)
    first = TINY.replace('"blocks"', '"assets": {"logo": "logo.png"}, "blocks"')
    with running_registry(tmp_path) as stage:
        for name, value in stage.environment.items():
            monkeypatch.setenv(name, value)
        live = packed(write("arena.json", first))
        ok("publish", "arena.json", "--channel", "test")
        decide(stage, stage.sign_in(), ok("request-live", "arena.json")["review_url"])
        second = packed(write("arena.json", first.replace("Tiny", "Small")))
        assert live["live"] is None
        assert second["live"] == {
            "hash": live["hash"],
            "download": dict.fromkeys(("android", "ios"), second["bytes"]),
        }
        assert ok("pin", write("film.json", film()), "map/tiny-arena@test")["pins"][0]["hash"] == live["hash"]
        assert packed("film.json")["download"]["ios"] > live["download"]["ios"]
    assert "out of reach" in ok("pack", "arena.json")["notCompared"]


def test_pin_takes_several_items_and_updates_several_documents():
    for kind, id in (("film", "one"), ("film", "two"), ("skin", "x"), ("skin", "y")):
        ok("new", kind, id)
    for file in ("x.json", "y.json"):
        assert [pin["item"] for pin in ok("pin", file, "film/one", "film/two")["pins"]] == [
            "film/one",
            "film/two",
        ]
    film = Path("one.json")
    film.write_text(film.read_text().replace('"One"', '"Uno"'))
    assert studio("pin", "--update", "x.json", "y.json").outputs == ["x.json", "y.json"]
    ok("validate", "x.json", "y.json")


def test_pin_takes_several_documents_or_a_folder_and_one_mistake_stops_no_other():
    write("films/one.json", film("one"))
    write("films/two.json", film("two"))
    Path("film/one").mkdir(parents=True)
    for id in "xy":
        ok("new", "skin", id, "--out", "skins")
    assert studio("pin", "skins/x.json", "skins/y.json", "film/one").outputs == [
        "skins/x.json",
        "skins/y.json",
    ]
    write("skins/broken.json", '{"kind": "skin", ')
    answer = studio("pin", "skins", "films", "skins/missing.json", "film/two")
    assert sorted(answer.outputs) == ["films/one.json", "skins/x.json", "skins/y.json"]
    assert [error["file"] for error in answer.errors] == ["skins/broken.json", "skins/missing.json"]


def test_update_with_an_item_moves_only_its_pins_and_adds_none():
    for id in ("one", "two", "x", "y"):
        write(f"{id}.json", film(id))
    ok("pin", "x.json", "film/one", "film/two")
    for id in ("one", "two"):
        write(f"{id}.json", film(id, title="Changed"))
    pins = ok("pin", "--update", ".", "film/one")["pins"]
    assert [(pin["file"], pin["item"]) for pin in pins] == [("x.json", "film/one")]
    assert [error["path"] for error in studio("validate", ".").errors] == ["/deps/film~1two"]
    assert studio("pin", "--update", ".", "film/y").rules == ["not-pinned"]


def test_the_comparison_with_live_counts_the_patch_that_a_phone_gets(tmp_path, monkeypatch):
    sound = media.sound(seconds=2)
    write("music.wav", sound)
    write("arena.json", TINY.replace('"blocks"', '"assets": {"music": "music.wav"}, "blocks"'))
    with running_registry(tmp_path) as stage:
        for name, value in stage.environment.items():
            monkeypatch.setenv(name, value)
        ok("publish", "arena.json", "--channel", "test")
        decide(stage, stage.sign_in(), ok("request-live", "arena.json")["review_url"])
        write("music.wav", sound[:-2] + b"\1\2")
        changed = packed("arena.json")
    assert changed["download"]["ios"] > len(sound)
    assert 200 < changed["live"]["download"]["ios"] < 1_500
