"""Checks that a pack's fonts can show its text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packs.base.findings import Finding
from packs.base.hints import counted, listed, quoted
from packs.gate.report import Check
from packs.model.content import Content
from packs.model.texts import TITLE_PATH
from packs.runtime.languages import texts_with_translations

# The first and last code points of symbols and dingbats, of the private-use areas, and of emoji. Unicode's own
# categories are not used, since they differ between versions of Python.
_PICTURE_RANGES = ((0x2300, 0x2BFF), (0xE000, 0xF8FF), (0x1F000, 0x1FAFF), (0xF0000, 0x10FFFF))
_MAX_CHARACTERS_NAMED = 12


class _Text(NamedTuple):
    """A text that a player may see."""

    # The JSON Pointer to where it is written.
    path: str
    words: str
    # The name of a font asset, or None for the game's own font.
    font: str | None


def check_glyphs(content: Content) -> Check:
    """Check that each text in one of the pack's own fonts has a glyph for every character."""
    texts = _find_texts(content)
    if not texts:
        return Check.of("glyphs", "It shows no text.")
    in_pack_font = []
    words_in_game_font = ""
    for text in texts:
        if text.font:
            in_pack_font.append(text)
        else:
            words_in_game_font += text.words
    pictures = _picture_characters(words_in_game_font)
    reminder = ""
    if pictures:
        reminder = f" See in the game that its own font has {_name_characters(pictures)}."
    if not in_pack_font:
        summary = "Its text is in the game's own font, which the gate does not have."
        return Check("glyphs", "not checked", summary + reminder)

    findings = list(_missing_glyph_findings(content, texts))
    summary = f"{counted(len(in_pack_font), 'text')} checked against the pack's fonts, translations included."
    if findings:
        summary += f" Glyphs are missing from {len(findings)}."
    return Check.of("glyphs", summary + reminder, findings)


def find_doubtful_glyphs(content: Content) -> Iterator[Finding]:
    """Yield a lint finding for each text that has a symbol or an emoji in the game's own font.

    Only the game knows what its font has, so these cannot fail the gate.
    """
    for text in _find_texts(content):
        if text.font:
            continue
        pictures = _picture_characters(text.words)
        if pictures:
            yield Finding(
                rule="doubtful-glyph",
                path=text.path,
                found=f"{quoted(text.words)} has {_name_characters(pictures)}, "
                "which a font for text often draws as an empty box",
                hint='Remove it, or name a "font" asset that has it, which the gate then checks.',
            )


def _missing_glyph_findings(content: Content, texts: Sequence[_Text]) -> Iterator[Finding]:
    """Yield a finding for each text with a character that its font asset lacks."""
    characters_by_font: dict[str, frozenset[str]] = {}
    for path, words, font in texts:
        if not font:
            continue
        if font not in characters_by_font:
            characters_by_font[font] = _characters_on_every_platform(content, font)
        missing = []
        for character in dict.fromkeys(words):
            if character not in characters_by_font[font] and _needs_glyph(character):
                missing.append(character)
        if missing:
            yield Finding(
                rule="missing-glyph",
                path=path,
                found=f"The font {quoted(font)} has no glyph for {_name_characters(missing)} in {quoted(words)}",
                hint='Reword the text, use a font that covers its script, or remove "font" to use the game\'s own. '
                "A `fonts` block gives a language its own font.",
            )


def _characters_on_every_platform(content: Content, font: str) -> frozenset[str]:
    """Return the characters that every platform's file of a font asset has."""
    # The font library is slow to import, and most packs have no font.
    from packs.assets.fonts import characters_of

    character_sets = [characters_of(file.data) for file in content.assets[font].values()]
    return frozenset.intersection(*character_sets)


def _picture_characters(words: str) -> list[str]:
    """Return each symbol, emoji or private-use character of a text, once."""
    return [character for character in dict.fromkeys(words) if _is_picture(character)]


def _is_picture(character: str) -> bool:
    """Return whether a character is a symbol, an emoji or for private use."""
    return any(first <= ord(character) <= last for first, last in _PICTURE_RANGES)


def _name_characters(characters: Iterable[str]) -> str:
    """Return characters as a list in words, each with its code point: "é (U+00E9)"."""
    names = [f"{character} (U+{ord(character):04X})" for character in characters]
    return listed(names, most=_MAX_CHARACTERS_NAMED)


def _needs_glyph(character: str) -> bool:
    """Return whether a character is drawn. Line ends, joiners and variation selectors only steer the layout."""
    is_control_or_format = unicodedata.category(character) in ("Cc", "Cf")
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return not is_control_or_format and not is_variation_selector


def _find_texts(content: Content) -> list[_Text]:
    """Return each text that a player may see, once: at every gore level, and in every translation."""
    texts = []
    for shown, translations in texts_with_translations(content).items():
        # Every pack has a title, and as it is written that is always in the game's own font.
        if shown.path != TITLE_PATH:
            texts.append(_Text(shown.path, shown.text, shown.font))
        for translation in translations:
            texts.append(_Text(f"{translation.path}/text", translation.text, translation.font or shown.font))
    return list(dict.fromkeys(texts))
