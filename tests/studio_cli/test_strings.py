"""`studio strings export` and `import`, as a studio and its translators use them."""

import json
from pathlib import Path

import polib
import pytest

from tests.support import maps
from tests.support.documents import document
from tests.support.figures import block, by_gore, film, skin, taunt
from tests.support.languages import strings, weapons
from tests.support.studio import ok, studio
from tests.support.tables import card_game

pytestmark = pytest.mark.usefixtures("content_folder")
FRENCH = Path("translations/fr.po")
TAUNT = Path("taunt.json")


def save(name, source):
    Path(name).write_text("// Ours.\n" + json.dumps(source, indent=2, ensure_ascii=False), encoding="utf-8")


def edit(file, old, new, count=1):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, count), encoding="utf-8")


def entries(file=FRENCH):
    return {entry.msgid: entry for entry in polib.pofile(str(file)) if not entry.obsolete}


def translate(texts, file=FRENCH):
    catalogue = polib.pofile(str(file))
    for entry in catalogue:
        if entry.msgid in texts:
            entry.msgstr = texts[entry.msgid]
            entry.flags = []
    catalogue.save()


def pack_hash(file=TAUNT):
    return ok("pack", file, "--offline")["packs"][0]["hash"]


def exported_afresh():
    ok("strings", "export", ".", "--out", "fresh")
    found = entries("fresh/fr.po")
    Path("fresh/fr.po").unlink()
    return found


@pytest.fixture
def translated(content_folder):
    """A taunt whose title and words are in a French file that has not been imported."""
    save(TAUNT, taunt(block("say", "perf.words", text="Hi")))
    ok("strings", "export", ".", "--language", "fr")
    translate({"Sample": "Exemple", "Hi": "Salut, été"})


def test_every_kinds_texts_go_out_and_come_back_and_one_undo_takes_them_away():
    sign = maps.block("sign", "art", kind="sign", text='Say "a\\b"\nnow', at=["0m", "3m"])
    save("map.json", maps.arena(maps.FLOOR, maps.BOTH_ENDS, sign))
    save("data.json", document("data", [weapons("Rifle", "Axe")]))
    save("film.json", film(block("pow", "fx.text", text=by_gore("Oh", "Ow", "Ow"))))
    save("skin.json", skin())
    before = {file: file.read_bytes() for file in Path().glob("*.json")}
    assert ok("strings", "export", ".", "--language", "fr")["texts"] == 9
    translate({text: f"{text} é" for text in entries()})

    assert ok("strings", "import", ".", "--check")["translations"] == 9
    assert before == {file: file.read_bytes() for file in before}
    assert ok("strings", "import", FRENCH)["translations"] == 9
    assert all(file.read_text(encoding="utf-8").startswith("// Ours.\n") for file in before)
    assert all(entry.msgstr == f"{text} é" and not entry.fuzzy for text, entry in exported_afresh().items())
    assert not {"missing-translation", "unused-shared", "stale-translation"} & set(studio("lint", ".").rules)
    assert studio("strings", "import", ".").outputs == []
    assert ok("export", "csv", "data.json")["rows"] == 2
    ok("undo", "map.json")
    assert before == {file: file.read_bytes() for file in before}


@pytest.mark.parametrize("count", [1, 2], ids=["where it is shown", "in its entry too"])
def test_a_changed_text_is_stale_until_a_translator_confirms_it(translated, count):
    ok("strings", "import", ".")
    edit(TAUNT, '"Hi"', '"Hello"', count)
    assert studio("lint", TAUNT).rules == ["stale-translation"]
    ok("strings", "export", ".")
    for entry in (entries()["Hello"], exported_afresh()["Hello"]):
        assert (entry.fuzzy, entry.previous_msgid, entry.msgstr) == (True, "Hi", "Salut, été")
    assert ok("strings", "import", ".")["fuzzy"] == 1
    assert "stale-translation" in studio("lint", TAUNT).rules

    translate({"Hello": "Salut, été"})
    ok("strings", "export", ".")
    assert ok("strings", "import", ".")["translations"] == 1
    ok("lint", TAUNT)


def test_one_languages_update_leaves_the_others_stale():
    words = strings({"Hi": {"fr": "Salut", "de": "Hallo"}})
    words["p"]["entries"][0]["name"] = "@say"
    save(TAUNT, taunt(block("say", "perf.words", text="Hello"), words))
    ok("strings", "export", ".")
    translate({"Hello": "Bonjour"})
    ok("strings", "import", ".")
    stale = [each["found"] for each in studio("lint", ".").warnings if each["rule"] == "stale-translation"]
    assert stale == ['The de translation was made from "Hi", which is now "Hello"']


def test_the_record_never_changes_the_hash():
    save(TAUNT, taunt(strings({"Sample": {"fr": "Exemple"}})))
    before = pack_hash()
    ok("strings", "export", ".")
    assert studio("strings", "import", ".").outputs == [str(TAUNT)]
    assert '"translated"' in TAUNT.read_text() and pack_hash() == before


def test_export_keeps_a_translators_work_and_notes(translated):
    edit(FRENCH, "#. Shown in: say", "# Ask about tone.\n#. Shown in: say")
    edit(TAUNT, '"Sample"', '"Specimen"')
    ok("strings", "export", ".")
    assert (entries()["Hi"].msgstr, entries()["Hi"].tcomment) == ("Salut, été", "Ask about tone.")
    assert (entries()["Specimen"].fuzzy, entries()["Specimen"].previous_msgid) == (True, "Sample")
    once = FRENCH.read_bytes()
    ok("strings", "export", ".")
    assert FRENCH.read_bytes() == once
    save(TAUNT, taunt())
    ok("strings", "export", ".")
    assert [entry.msgstr for entry in polib.pofile(str(FRENCH)).obsolete_entries()] == ["Salut, été"]


def test_exporting_one_document_leaves_the_others_entries(translated):
    save("skin.json", skin() | {"title": "Coat"})
    ok("strings", "export", "skin.json")
    assert entries().keys() == {"Coat", "Sample", "Hi"}


def test_an_old_file_undoes_no_edit_and_translates_no_other_text(translated):
    ok("strings", "import", ".")
    edit(TAUNT, "Exemple", "Modèle")
    edit(TAUNT, '"Hi"', '"Bye"')
    before = pack_hash()
    assert studio("strings", "import", ".").rules == ["translation-skipped"] * 2
    assert pack_hash() == before
    ok("strings", "export", ".")
    assert entries()["Sample"].msgstr == "Modèle"


def test_a_pin_follows_the_pack_that_the_import_changed():
    save("film.json", film())
    save("skin.json", skin() | {"title": "Coat", "deps": {"film/sample": pack_hash("film.json")}})
    ok("strings", "export", ".", "--language", "fr")
    translate({"Sample": "Exemple"})
    ok("strings", "import", ".")
    assert pack_hash("film.json") in Path("skin.json").read_text()


def test_a_games_own_table_and_block_give_their_look_texts():
    Path("studio.toml").write_text('profile = "profile"')
    Path("profile").mkdir()
    motto = {"name": "motto", "type": "text", "effect": "look"}
    profile = card_game(motto | {"optional": True}, {"name": "script", "type": "text", "optional": True})
    profile |= {"extends": "builtin", "api": 2, "adopts": {"1.1": 2}}
    lines = {"name": "lines", "type": "list", "of": {"type": "text"}, "help": "Ours."}
    profile["blocks"].append(
        {
            "type": "perf.ticker",
            "kinds": ["taunt"],
            "effect": "look",
            "status": "checked-only",
            "help": "Ours.",
            "params": [lines],
            "example": {"lines": ["News"]},
        }
    )
    Path("profile/game.json").write_text(json.dumps(profile))
    row = {"id": "fire", "cost": 1, "motto": "Burn", "script": "on_fire"}
    save("data.json", document("data", [{"id": "cards", "type": "data.cards", "p": {"rows": [row]}}]))
    save(TAUNT, taunt(block("ticker", "perf.ticker", lines=["News"])))
    ok("strings", "export", ".", "--language", "fr")
    assert entries().keys() == {"Sample", "Burn", "News"}
    translate({"Burn": "Brûle", "News": "Infos"})
    assert ok("strings", "import", ".")["translations"] == 2


SAVED_AS = {
    "Windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "Latin-1": lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "wrapped": lambda text: text.replace('"Salut, été"', '""\n"Salut, "\n  "été"  ').encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
    "no comments": lambda text: "\n".join(line for line in text.split("\n") if line[:1] != "#").encode(),
    "no language": lambda text: text.replace("Language: fr", "Language: ").encode(),
    "Poedit": lambda text: (
        text.replace(
            '"MIME', '"Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n"X-Generator: Poedit 3.4\\n"\n"MIME'
        )
        + '\n#, fuzzy\n#~| msgid "Older"\n#~ msgctxt "taunt/x:y"\n#~ msgid "Old"\n#~ msgstr "Vieux"\n'
    ).encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_tools_save_it_gives_the_same_translations(translated, how):
    FRENCH.write_bytes(SAVED_AS[how](FRENCH.read_text(encoding="utf-8")))
    ok("strings", "import", FRENCH)
    assert exported_afresh()["Hi"].msgstr == "Salut, été"


@pytest.mark.parametrize(("header", "tag"), [("pt_BR", "pt-BR"), ("sr_RS@latin", "sr-Latn-RS")])
def test_gettexts_names_for_languages_become_tags(translated, header, tag):
    edit(FRENCH, "Language: fr", f"Language: {header}")
    ok("strings", "import", FRENCH.rename("from the agency.po"))
    assert f'"language": "{tag}"' in TAUNT.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ('"Salut, été"', '"Salut, ét', "broken-po"),
        ('"Salut, été"', '"Dis "salut""', "broken-po"),
        ('"Salut, été"', "“Salut”", "broken-po"),
        ('msgstr "Salut, été"', 'msgctxt "Salut"\nmsgstr "x"', "broken-po"),
        ('msgstr "Salut, été"', "<<<<<<< HEAD", "broken-po"),
        ("Salut, été", r"\303\251", "broken-po"),
        ("Salut, été", "a\0b", "broken-po"),
        ("Salut, été", "x" * 121, "translation-too-long"),
        ("Salut, été", "Sal\x07ut", "control-character"),
        ("Language: fr", "Language: French", "bad-language"),
        ("Language: fr", "Language: de", "broken-po"),
    ],
)
def test_a_mistake_is_told_by_file_and_line_and_nothing_is_imported(translated, old, new, rule):
    line = FRENCH.read_text(encoding="utf-8").partition(old)[0].count("\n") + 1
    edit(FRENCH, old, new)
    before = TAUNT.read_bytes()
    (error,) = studio("strings", "import", FRENCH).errors
    assert (error["rule"], error["file"], error["line"]) == (rule, str(FRENCH), line)
    assert TAUNT.read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_than_it_says_is_neither_read_nor_replaced(translated, encoding):
    data = FRENCH.read_text(encoding="utf-8").encode(encoding)
    FRENCH.write_bytes(data)
    for command in ("import", "export"):
        (error,) = studio("strings", command, ".").errors
        assert "UTF-8" in error["hint"]
    assert FRENCH.read_bytes() == data


def test_two_files_may_not_disagree(translated):
    Path("other.po").write_bytes(FRENCH.read_bytes().replace(b"Exemple", b"Autre"))
    assert studio("strings", "import", ".").rules == ["duplicate-language"]


def test_preview_and_diff_draw_in_a_language(translated):
    Path("old.txt").write_bytes(TAUNT.read_bytes())
    ok("strings", "import", ".")
    files = []
    for flags in ([], ["--language", "fr_CA"]):
        files.append(Path(ok("preview", TAUNT, "--size", "320x180", *flags)["pictures"][0]["file"]))
    assert files[1].name == "taunt-sample-fr-CA.png" and files[0].read_bytes() != files[1].read_bytes()
    assert studio("preview", TAUNT, "--language", "de", "--size", "32x32").rules == ["missing-translation"]
    assert studio("preview", TAUNT, "--language", "../x").rules == ["bad-language"]
    ok("diff", "old.txt", TAUNT, "--out", "a.png")
    ok("diff", "old.txt", TAUNT, "--out", "b.png", "--language", "fr")
    assert Path("a.png").read_bytes() != Path("b.png").read_bytes()


def test_a_screenshot_is_in_the_language_and_the_hashes_are_not():
    sign = maps.block("sign", "art", kind="sign", text="Hi", at=["0m", "3m"])
    save("map.json", maps.arena(maps.FLOOR, maps.BOTH_ENDS, sign, strings({"Hi": {"fr": "Salut"}})))
    written = ok("play", "map.json", "--commands", "1t:screenshot:a.png")
    french = ok("play", "map.json", "--commands", "1t:screenshot:b.png", "--language", "fr")
    assert Path("a.png").read_bytes() != Path("b.png").read_bytes()
    assert (written["stateHash"], written["lookHash"]) == (french["stateHash"], french["lookHash"])
