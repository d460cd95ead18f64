"""Remembers which text each imported translation was made from, and so finds those that have gone stale.

The record is in the document, under `studio.translated`, which is never packed. For each language it lists pairs of
a text and its translation. It names no block or entry, so that renaming one loses nothing.
"""

from collections.abc import Sequence
from typing import Any

from packs.base.language_tags import Tag, parse_tag
from packs.runtime.languages import Translation
from packs.translation.messages import Message

RECORD_KEYS = ("studio", "translated")


class TranslationHistory:
    """The record of one document."""

    def __init__(self, document: Any, messages: Sequence[Message]) -> None:
        """Read the record from a document's JSON. Whatever is not a pair of texts is ignored."""
        self._sources: dict[tuple[Tag, str], list[str]] = {}
        self._translations: dict[tuple[Tag, str], str] = {}
        for language, pairs in _record_in(document).items():
            for source, text in _valid_pairs(pairs):
                self._sources.setdefault((parse_tag(language), text), []).append(source)
                self._translations[parse_tag(language), source] = text
        self._current = set()
        for message in messages:
            for translation in message.translations:
                self._current.add((parse_tag(translation.language), message.text, translation.text))

    def has(self, language: str, source: str, text: str) -> bool:
        """Return whether this translation of this source was imported."""
        return source in self._sources.get((parse_tag(language), text), ())

    def imported_translation(self, language: str, source: str) -> str | None:
        """Return the translation of a source that was last imported, if any was."""
        return self._translations.get((parse_tag(language), source))

    def previous_source(self, message: Message, translation: Translation) -> str | None:
        """Return the text that a stale translation was made from, or None if it is not known to be stale."""
        if self.has(translation.language, message.text, translation.text):
            return None
        tag = parse_tag(translation.language)
        for source in self._sources.get((tag, translation.text), ()):
            # Two texts may have the same translation.
            if (tag, source, translation.text) not in self._current:
                return source
        if message.phrase is not None and message.phrase.text != message.text:
            return message.phrase.text
        return None


def _record_in(document: Any) -> dict[str, Any]:
    record = document
    for key in RECORD_KEYS:
        if isinstance(record, dict):
            record = record.get(key)
    if not isinstance(record, dict):
        return {}
    return record


def _valid_pairs(pairs: Any) -> list[tuple[str, str]]:
    if not isinstance(pairs, list):
        return []
    valid = []
    for pair in pairs:
        match pair:
            case [str(source), str(text)]:
                valid.append((source, text))
    return valid
