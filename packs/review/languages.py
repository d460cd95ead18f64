"""Sets out every translation of a pack for a reviewer, language by language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packs.base.language_tags import parse_tag
from packs.model.content import Content
from packs.runtime.languages import (
    MAX_LANGUAGES,
    Phrase,
    languages_of,
    phrasebooks_of,
    texts_with_translations,
)


class TextInLanguage(NamedTuple):
    """A text as it is written, and as a reader of one language sees it."""

    source: str
    # None if they see it as it is written.
    text: str | None
    # The language that they get it in, if that is a fallback.
    fallback: str | None = None
    font: str | None = None


@dataclass(frozen=True, slots=True)
class LanguageTexts:
    """All of a pack's texts in one language."""

    tag: str
    is_valid: bool
    is_right_to_left: bool
    texts: tuple[TextInLanguage, ...]

    @property
    def untranslated_count(self) -> int:
        return sum(text.text is None for text in self.texts)


def texts_by_language(content: Content) -> list[LanguageTexts]:
    """Return each language's texts: those that are shown, and every other entry, since the game may show any."""
    languages = languages_of(content)[:MAX_LANGUAGES]
    if not languages:
        return []
    from packs.base.language_registry import is_right_to_left, is_valid_tag  # Most packs do not need it.

    phrases_by_text: dict[str, list[Phrase]] = {shown.text: [] for shown in texts_with_translations(content)}
    for phrasebook in phrasebooks_of(content).values():
        for phrase in phrasebook.phrases:
            phrases_by_text.setdefault(phrase.text, []).append(phrase)
    listing = []
    for language in languages:
        texts: list[TextInLanguage] = []
        for source, phrases in phrases_by_text.items():
            texts += _versions_of(source, phrases, language)
        listing.append(
            LanguageTexts(language, is_valid_tag(language), is_right_to_left(language), tuple(texts))
        )
    return listing


def _versions_of(source: str, phrases: Sequence[Phrase], language: str) -> list[TextInLanguage]:
    """Return what a reader may see for one text. There are several if it differs by gore level."""
    versions = []
    for phrase in phrases:
        translation = phrase.translate(language)
        if translation is None:
            continue
        fallback = None
        if parse_tag(translation.language) != parse_tag(language):
            fallback = translation.language
        versions.append(TextInLanguage(source, translation.text, fallback, translation.font))
    return list(dict.fromkeys(versions)) or [TextInLanguage(source, None)]
