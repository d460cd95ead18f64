"""Lists what a translator is asked to translate in one document."""

import zlib
from typing import NamedTuple

from packs.base.language_tags import parse_tag
from packs.model.content import Content
from packs.model.texts import ShownText, shown_texts
from packs.runtime.languages import Phrase, Translation, phrasebooks_of

# An entry whose name starts with this belongs to a place, such as the title. It follows the text that is there.
_PLACE_MARK = "@"
_MAX_NAME_LENGTH = 32


class Message(NamedTuple):
    """One text to translate."""

    # No other message of the document has this name, and it stays when the text changes.
    name: str
    text: str
    # Its entry, if it has one yet. If the text was changed where it is shown, the entry still has the old text.
    phrase: Phrase | None
    places: tuple[ShownText, ...]

    @property
    def translations(self) -> tuple[Translation, ...]:
        if self.phrase is None:
            return ()
        return self.phrase.translations

    @property
    def max_characters(self) -> int | None:
        """Return the most characters that all its places allow, or None if they set no limit."""
        return min((place.max_characters for place in self.places if place.max_characters), default=None)

    def translation_in(self, language: str) -> Translation | None:
        """Return the translation for exactly this language, with no fallback."""
        for translation in self.translations:
            if parse_tag(translation.language) == parse_tag(language):
                return translation
        return None


def messages_of(content: Content) -> list[Message]:
    """Return a message for each text that players read, and then for each entry that only the game may use."""
    places_by_text: dict[str, dict[ShownText, None]] = {}
    phrase_by_text: dict[str, Phrase] = {}
    for gore, phrasebook in phrasebooks_of(content).items():
        for shown in shown_texts(content, gore):
            places_by_text.setdefault(shown.text, {})[shown] = None
        for phrase in phrasebook.phrases:
            phrase_by_text.setdefault(phrase.text, phrase)
    unshown = [phrase for text, phrase in phrase_by_text.items() if text not in places_by_text]
    outdated_by_name = {phrase.name: phrase for phrase in unshown if phrase.name.startswith(_PLACE_MARK)}

    # Entries take their names first, so that a new text cannot rename one.
    taken_names: set[str] = set()
    name_by_text = {}
    for text, phrase in phrase_by_text.items():
        if text in places_by_text or not phrase.name.startswith(_PLACE_MARK):
            name_by_text[text] = _take_name(phrase.name, taken_names)

    messages = []
    for text, places_in_order in places_by_text.items():
        places = tuple(places_in_order)
        if text in phrase_by_text:
            messages.append(Message(name_by_text[text], text, phrase_by_text[text], places))
        else:
            name = _take_name(_PLACE_MARK + places[0].place, taken_names)
            messages.append(Message(name, text, outdated_by_name.get(name), places))
    for phrase in unshown:
        if phrase.text in name_by_text:
            messages.append(Message(name_by_text[phrase.text], phrase.text, phrase, ()))
    return messages


def _take_name(wanted: str, taken_names: set[str]) -> str:
    """Return a name that an entry may have and that is not yet taken, and take it."""
    name = _shortened(wanted)
    number = 1
    while name in taken_names:
        number += 1
        name = _shortened(f"{wanted}-{number}")
    taken_names.add(name)
    return name


def _shortened(name: str) -> str:
    """Return the name, with a checksum in place of its end if it is too long."""
    if len(name) <= _MAX_NAME_LENGTH:
        return name
    checksum = f"~{zlib.crc32(name.encode()):08x}"
    return name[: _MAX_NAME_LENGTH - len(checksum)] + checksum
