"""Previews shape every script, and draw each kind in the player's language."""

import pytest

from packs.assets.shaping import shape_line
from packs.preview.kinds import reel_of
from packs.preview.languages import find_text_warnings
from packs.preview.lettering import text_outline
from packs.preview.reel import Options
from packs.preview.scene import Group, Text
from tests.support import maps
from tests.support.documents import content_of, document
from tests.support.figures import block, film, skin, taunt
from tests.support.languages import fonts, strings, weapons
from tests.support.media import font


def glyphs(text, **options):
    return [(glyph.typeface, glyph.id) for glyph in shape_line(text, **options).glyphs]


def test_hebrew_runs_right_to_left_around_numbers_and_latin():
    assert glyphs("אב12cdג", right_to_left=True) == [each for part in "ג12cdבא" for each in glyphs(part)]
    assert glyphs("aאבb") == [each for part in "aבאb" for each in glyphs(part)]


def test_a_bracket_is_mirrored_in_right_to_left_text():
    assert glyphs("(א", right_to_left=True) == glyphs("א") + glyphs(")")


def test_arabic_letters_join_unless_a_non_joiner_parts_them():
    alone = set(glyphs("م"))
    assert alone.isdisjoint(glyphs("ممم"))
    assert alone <= set(glyphs("م\u200cم"))


def test_devanagari_puts_its_vowel_first_and_joins_its_consonants():
    assert glyphs("कि")[1:] == glyphs("क")
    assert len(glyphs("क्ष")) == 1


@pytest.mark.parametrize(
    "text", ["\u2067א\u2069b\u2068", "\u202eab\u202c\u202c", "\u200d", "א\u2029\u0378\u0301"]
)
def test_any_direction_control_is_shaped(text):
    assert shape_line(text, right_to_left=True).width >= 0


def test_a_translations_language_decides_its_direction():
    def outline(text, language):
        return text_outline(Text(text, (0, 0), 1, "#ffffff", language=language))

    assert outline("OK!", "he") == outline("!OK", "fr") != outline("OK!", "fr")


def test_a_missing_character_is_a_box_though_the_font_draws_nothing_for_it():
    (glyph,) = text_outline(Text("時", (0, 0), 1, "#ffffff")).glyphs
    assert [len(ring) for ring in glyph] == [4, 4]


def texts_in(shapes):
    for shape in shapes:
        if isinstance(shape, Group):
            yield from texts_in(shape.shapes)
        elif isinstance(shape, Text):
            yield shape


RUSSIAN = [strings({"Hi": {"ru": "Да"}}), fonts(("ru", "russian"))]
GROUND = [maps.FLOOR, maps.BOTH_ENDS]
SHOWING_HI = {
    "bubble": taunt(block("say", "perf.words", text="Hi"), *RUSSIAN),
    "taunt's title": taunt(*RUSSIAN) | {"title": "Hi"},
    "skin's title": skin(*RUSSIAN) | {"title": "Hi"},
    "film": film(block("pow", "fx.text", text="Hi"), *RUSSIAN),
    "sign": maps.arena(*GROUND, maps.block("sign", "art", kind="sign", text="Hi", at=["0m", "3m"]), *RUSSIAN),
    "banner": maps.arena(*GROUND, maps.block("event", "event", text="Hi", at="0.1s", lasts="5s"), *RUSSIAN),
    "cell": document("data", [RUSSIAN[0] | {"type": "data.strings"}, RUSSIAN[1], weapons("Hi")]),
}


@pytest.mark.parametrize("place", SHOWING_HI)
def test_each_text_is_drawn_in_the_language_and_its_font(place):
    russian = font("Да")
    content = content_of(SHOWING_HI[place], assets={"russian": russian})

    def drawn(language):
        scene = reel_of(content, Options(language=language, bots=0)).scene(20)
        return {(text.text, text.font, text.language) for text in texts_in(scene.shapes + scene.overlay)}

    assert drawn("ru-RU") - drawn(None) == {("Да", russian, "ru")}
    assert drawn("fr") - drawn("ru") == {("Hi", None, None)}


@pytest.mark.parametrize(
    ("text", "needed"), [("खत्म! お前", "Noto Sans CJK"), ("வணக்கம்", "Noto Sans Tamil"), ("👏", "Noto Emoji")]
)
def test_a_warning_names_the_missing_font(text, needed):
    (warning,) = find_text_warnings(content_of(taunt(block("say", "perf.words", text=text))), Options())
    assert warning.rule == "missing-font" and needed in warning.found and "Devanagari" not in warning.found


def test_a_warning_is_for_the_language_drawn():
    say = block("say", "perf.words", text="Hi", font="latin")
    content = content_of(taunt(say, strings({"Hi": {"hi": "नमस्ते"}})), assets={"latin": font()})
    assert find_text_warnings(content, Options()) == []
    (warning,) = find_text_warnings(content, Options(language="hi"))
    assert "Noto Sans Devanagari" in warning.found and '"latin"' in warning.found
    assert [each.rule for each in find_text_warnings(content, Options(language="fr"))] == [
        "missing-translation"
    ]
