"""Every check on text runs for every language, and tags are checked."""

import pytest

from packs.gate.run import run_gate
from packs.review.diff import diff
from packs.review.lint import lint
from tests.support import maps
from tests.support.documents import content_of, document
from tests.support.figures import block, by_gore, film, taunt
from tests.support.languages import fonts, strings, weapons
from tests.support.media import font

LONG = "Deine Zeit ist jetzt leider endgültig abgelaufen, mein lieber Freund, und nichts hilft dir mehr"
SAY = block("say", "perf.words", text="Hi")


def findings(source, **assets):
    return run_gate(content_of(source, assets=assets)).findings


def rules(source, **assets):
    return [finding.rule for finding in findings(source, **assets)]


def test_a_long_translation_overflows_as_the_same_text_does():
    assert rules(taunt(block("say", "perf.words", text=LONG))) == ["words-overflow"]
    source = taunt(SAY, strings({"Hi": {"fr": "Salut", "de": LONG}}))
    (finding,) = findings(source)
    assert finding.rule == "words-overflow" and finding.found.startswith("In de, ")
    assert finding.path == f"/blocks/{len(source['blocks']) - 1}/p/entries/0/translations/1/text"


def test_it_overflows_at_one_gore_level_or_in_the_gloat():
    words = strings({"Hi": {"de": LONG}})
    gory = block("say", "perf.words", text=by_gore("Oh", "Oh", "Hi"))
    assert rules(taunt(gory, words)) == ["words-overflow"]
    assert rules(taunt(SAY, block("gloat", "perf.gloat", adds=["say"]), words)) == ["words-overflow"]


def test_a_translation_is_measured_in_its_languages_font():
    # Sixteen narrow letters fit, unless the font makes each 0.6 of its height wide.
    words = strings({"Hi": {"fi": "i" * 16}})
    assert rules(taunt(SAY, words)) == []
    assert rules(taunt(SAY, words, fonts(("fi", "wide"))), wide=font()) == ["words-overflow"]


def test_a_zero_width_space_lets_thai_break():
    assert rules(taunt(SAY, strings({"Hi": {"th": "ขอบคุณมาก" * 3}}))) == ["words-overflow"]
    assert rules(taunt(SAY, strings({"Hi": {"th": "ขอบคุณมาก\u200b" * 3}}))) == []


@pytest.mark.parametrize(
    "source",
    [
        film(block("pow", "fx.text", text="Hi"), strings({"Hi": {"de": "x" * 41}})),
        document("data", [weapons("Hi"), strings({"Hi": {"de": "x" * 81}}, "data.strings")]),
    ],
)
def test_a_translation_keeps_to_the_length_of_its_place(source):
    check = run_gate(content_of(source)).check("languages")
    assert [finding.rule for finding in check.findings] == ["translation-too-long"]
    assert "by 1 character." in check.findings[0].hint


def test_a_languages_font_replaces_the_blocks_and_needs_its_glyphs():
    say = block("say", "perf.words", text="Hi", font="latin")
    words = strings({"Hi": {"ru": "Да"}})
    assert rules(taunt(say, words), latin=font()) == ["missing-glyph"]
    assert rules(taunt(say, words, fonts(("ru", "russian"))), latin=font(), russian=font("Да")) == []


@pytest.mark.parametrize("text", ["Sample", "Rifle"])
def test_a_title_and_a_cell_need_their_glyphs(text):
    blocks = [weapons("Rifle"), strings({text: {"ru": "Да"}}, "data.strings"), fonts(("ru", "face"))]
    assert rules(document("data", blocks), face=font()) == ["missing-glyph"]
    assert rules(document("data", blocks), face=font("Да")) == []


def test_a_sign_may_hide_fighters_in_one_language_only():
    sign = maps.block("sign", "art", kind="sign", text="'", at=["0m", "1m"], size="4m", layer="front")
    sign["p"]["outline"] = "#000000"
    ground = maps.FLOOR, maps.BOTH_ENDS

    def hidden(translation):
        content = maps.content(*ground, sign, strings({"'": {"de": translation}}))
        return run_gate(content).check("fighters-visible").findings

    assert hidden("`") == ()
    assert hidden("eeeeeeee")[0].found.startswith("In de: ")


@pytest.mark.parametrize(
    ("tag", "hint"),
    [
        ("Hindi!", '"hi"'),
        ("english", '"hi"'),
        ("pt_BR", '"pt-BR"'),
        ("jp", '"ja"'),
        ("fr-", '"hi"'),
        ("de-Abcd", '"hi"'),
    ],
)
def test_a_tag_is_bcp_47(tag, hint):
    (finding,) = findings(taunt(SAY, strings({"Hi": {tag: "Yo"}})))
    assert finding.rule == "bad-language" and hint in finding.hint
    assert rules(taunt(fonts((tag, "face"))), face=font()) == ["bad-language"]


@pytest.mark.parametrize("pair", [("ja", "ja"), ("pt-BR", "PT-br"), ("he", "iw"), ("zh-TW", "zh-Hant-TW")])
def test_a_language_has_one_translation_and_one_font(pair):
    assert rules(taunt(SAY, strings({"Hi": [(tag, "Yo") for tag in pair]}))) == ["duplicate-language"]
    assert rules(taunt(fonts(*[(tag, "face") for tag in pair])), face=font()) == ["duplicate-language"]


def test_related_tags_are_not_duplicates():
    tags = ["pt", "pt-BR", "zh-Hans", "zh-Hant", "es-419", "sr-Latn-RS", "fil", "de-CH-1996"]
    assert rules(taunt(SAY, strings({"Hi": dict.fromkeys(tags, "Yo")}))) == []


def test_lint_finds_what_is_untranslated_or_never_used():
    words = strings({"Sample": {"pt": "Amostra", "fr": "Exemple"}, "Hi": {"pt-BR": "Oi"}})
    again = strings({"Hi": {"fr": "Salut"}}, id="again")
    found = {finding.rule: finding.found for finding in lint(content_of(taunt(SAY, words, again)))}
    assert found.keys() == {"missing-translation", "repeated-text"}
    assert found["missing-translation"] == 'fr lacks 1 translation: "Hi"'


def test_a_diff_names_the_language_of_each_change():
    old = content_of(taunt(SAY, strings({"Hi": {"de": "Hallo", "fr": "Salut", "it": "Ciao"}})))
    new = content_of(taunt(SAY, strings({"Hi": {"ar": "أهلا", "de": "Hallo", "fr": "Bonjour"}})))
    assert [change.sentence for change in diff(old, new).changes] == [
        'Removed: words["text-0"] in "it", "Ciao".',
        'Added: words["text-0"] in "ar", "أهلا".',
        'words["text-0"] in "fr": "Salut" is now "Bonjour".',
    ]
