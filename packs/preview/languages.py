"""Gives previews a text in the player's language, and warns of what they cannot draw."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from packs.assets.shaping import missing_characters, script_of
from packs.base.findings import Finding
from packs.base.hints import listed, quoted
from packs.base.language_tags import best_match
from packs.model.content import Content
from packs.model.texts import TITLE_PATH, shown_texts
from packs.preview.reel import Options
from packs.preview.scene import Text
from packs.runtime.languages import Phrasebook, Translation, languages_of

# The names of the review pictures that show one language each start with this.
LANGUAGE_PREFIX = "language-"
_KINDS_DRAWN_WITH_TITLE = ("skin", "taunt")
# The free fonts whose names do not follow from the name of their script.
_FONT_BY_SCRIPT = {
    "Hani": "Noto Sans CJK",
    "Hira": "Noto Sans CJK",
    "Kana": "Noto Sans CJK",
    "Hang": "Noto Sans CJK",
    "Bopo": "Noto Sans CJK",
    "Latn": "Noto Sans",
    "Grek": "Noto Sans",
    "Cyrl": "Noto Sans",
}
# The codes of shared characters, of accents, and of characters that have no script.
_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")
_MAX_CHARACTERS_NAMED = 8


def language_picture_name(index: int) -> str:
    """Return the name of the picture of one of `languages_of` a pack. A tag is an author's text, so it is not used."""
    return f"{LANGUAGE_PREFIX}{index}"


def font_file(content: Content, name: str | None) -> bytes | None:
    """Return the bytes of a font asset, or None for the game's own font."""
    if not name:
        return None
    return content.asset(name).data


def with_translation(text: Text, content: Content, translation: Translation | None) -> Text:
    """Return a text's shape with the words and the font of a translation, if there is one."""
    if translation is None:
        return text
    font = font_file(content, translation.font) or text.font
    return replace(text, text=translation.text, font=font, language=translation.language)


def title_text(content: Content, options: Options) -> Text:
    """Return a pack's title on one line, in the options' language. The caller gives it a place, size and colour."""
    title = content.document.title
    translation = Phrasebook(content, options.gore).translate(title, options.language)
    text = with_translation(Text(title, (0, 0), 1, "#ffffffff", "left"), content, translation)
    return replace(text, text=text.text.replace("\n", " "))


def find_text_warnings(content: Content, options: Options) -> list[Finding]:
    """Return a warning for each font that a preview lacks, and one if the pack lacks the language asked for."""
    return [*_find_missing_language(content, options.language), *_find_missing_fonts(content, options)]


def _find_missing_language(content: Content, language: str | None) -> Iterator[Finding]:
    if not language:
        return
    languages = languages_of(content)
    if best_match(language, languages) is None:
        yield Finding(
            rule="missing-translation",
            path=TITLE_PATH,
            found=f"{content.item} has no translation for {language}, so it is drawn as it is written",
            allowed=listed(languages) or None,
            hint=f"Start one with `studio strings export . --language {language}`.",
        )


def _find_missing_fonts(content: Content, options: Options) -> Iterator[Finding]:
    """Yield a warning for the first text that needs each missing font."""
    phrasebook = Phrasebook(content, options.gore)
    reported = set()
    for text, path, _, font, _ in shown_texts(content, options.gore):
        if path == TITLE_PATH and content.kind.name not in _KINDS_DRAWN_WITH_TITLE:
            continue
        translation = phrasebook.translate(text, options.language)
        if translation is not None:
            text = translation.text
            path = f"{translation.path}/text"
            font = translation.font or font
        missing = missing_characters(text, font_file(content, font))
        needed = _name_fonts_for(missing)
        if not missing or (font, needed) in reported:
            continue
        reported.add((font, needed))
        lacker = "The preview's stand-in for the game's font"
        if font:
            lacker = f"The font {quoted(font)}"
        characters = listed(missing, most=_MAX_CHARACTERS_NAMED)
        yield Finding(
            rule="missing-font",
            path=path,
            found=f"{quoted(text)} needs a font such as {needed}. {lacker} draws boxes for {characters}",
            hint='Add that font to "assets". '
            'Name it in a `fonts` block for a translation, or else in the block\'s "font".',
        )


def _name_fonts_for(characters: Iterable[str]) -> str:
    """Return the names of free fonts that have these characters."""
    names = []
    for script in map(script_of, characters):
        if script in _FONT_BY_SCRIPT:
            names.append(_FONT_BY_SCRIPT[script])
        elif script not in _NO_SCRIPT:
            from fontTools.unicodedata import script_name  # Only a missing font pays for the import.

            names.append(f"Noto Sans {script_name(script)}")
    return " and ".join(dict.fromkeys(names)) or "Noto Sans Symbols or Noto Emoji"
