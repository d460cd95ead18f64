"""Picks the text and the font that a player of some language sees.

A text is translated by the first entry of a `strings` block that has exactly that text.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from packs.base.language_tags import Tag, best_match, parse_tag
from packs.engine.specs import GORE_LEVELS, GoreLevel
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore
from packs.model.texts import ShownText, at_gore, shown_texts, shows_text
from packs.runtime.values import Env, resolve

# Each language is checked and drawn by itself, so their number bounds that work.
MAX_LANGUAGES = 40


class Translation(NamedTuple):
    """A text in one language."""

    # The tag, as the document writes it.
    language: str
    text: str
    # The name of its language's font asset, or None if the language has none.
    font: str | None
    # The JSON Pointer to the record that holds it.
    path: str


class Phrase(NamedTuple):
    """An entry of a `strings` block."""

    name: str
    text: str
    translations: tuple[Translation, ...]
    path: str

    def translate(self, language: str) -> Translation | None:
        """Return the translation that suits a reader of this language best, or None if none will do."""
        index = best_match(language, [translation.language for translation in self.translations])
        if index is None:
            return None
        return self.translations[index]


class LanguageFont(NamedTuple):
    """An entry of a `fonts` block."""

    language: str
    font: str
    path: str


class Phrasebook:
    """All of a pack's translations and its languages' fonts, at one gore level."""

    def __init__(self, content: Content, gore: GoreLevel = "medium") -> None:
        self.fonts = [
            LanguageFont(entry["language"], entry["font"], path)
            for entry, path in _entries_of(content, "typefaces", gore)
        ]
        self._font_languages = [font.language for font in self.fonts]
        self.phrases = [self._read_phrase(*found) for found in _entries_of(content, "phrases", gore)]
        self.phrase_by_text: dict[str, Phrase] = {}
        for phrase in self.phrases:
            self.phrase_by_text.setdefault(phrase.text, phrase)

    def translate(self, text: str, language: str | None) -> Translation | None:
        """Return a text's translation for a reader of this language, or None if they see it as it is written."""
        phrase = self.phrase_by_text.get(text)
        if phrase is None or not language:
            return None
        return phrase.translate(language)

    def _read_phrase(self, entry: Mapping[str, Any], path: str) -> Phrase:
        translations = []
        for index, written in enumerate(entry.get("translations") or ()):
            language = written["language"]
            font = self._font_of(language)
            translations.append(Translation(language, written["text"], font, f"{path}/translations/{index}"))
        return Phrase(entry["name"], entry["text"], tuple(translations), path)

    def _font_of(self, language: str) -> str | None:
        index = best_match(language, self._font_languages)
        if index is None:
            return None
        return self.fonts[index].font


def _entries_of(content: Content, behaviour: str, gore: GoreLevel) -> Iterator[tuple[Mapping[str, Any], str]]:
    """Yield each entry of the blocks that have a behaviour, with the JSON Pointer to it."""
    for block, bound in content.having(behaviour):
        if not block.is_for(gore):
            continue
        path = block.path + bound.pointer("entries")
        if isinstance(bound.slots["entries"], ByGore):
            path += f"/gore/{gore}"
        for index, entry in enumerate(resolve(bound.slots["entries"], Env(gore=gore))):
            yield entry, f"{path}/{index}"


def phrasebooks_of(content: Content) -> dict[GoreLevel, Phrasebook]:
    """Return a phrasebook for each gore level at which a pack can differ. A table is the same at every level."""
    if content.kind.has_tables:
        return {"medium": Phrasebook(content)}
    return {gore: Phrasebook(content, gore) for gore in GORE_LEVELS}


def languages_of(content: Content) -> list[str]:
    """Return the tag of each language that the pack has a translation for, in order and as it is first written."""
    written_by_tag: dict[Tag, str] = {}
    for phrasebook in phrasebooks_of(content).values():
        for phrase in phrasebook.phrases:
            for translation in phrase.translations:
                written_by_tag.setdefault(parse_tag(translation.language), translation.language)
    return sorted(written_by_tag.values(), key=str.lower)


def texts_with_translations(content: Content) -> dict[ShownText, list[Translation]]:
    """Return each text that players read at any gore level, with all its translations."""
    found: dict[ShownText, list[Translation]] = {}
    for gore, phrasebook in phrasebooks_of(content).items():
        for shown in shown_texts(content, gore):
            translations = found.setdefault(shown, [])
            phrase = phrasebook.phrase_by_text.get(shown.text)
            if phrase is not None:
                translations += [each for each in phrase.translations if each not in translations]
    return found


def in_language(content: Content, language: str | None) -> Content:
    """Return the content with the texts and fonts of its behaviours as a reader of this language sees them.

    A behaviour whose text is translated gains the slots `language` and `translation`, which is the JSON Pointer to
    the translated text. A block that does not change is the same object.
    """
    if not language or not any(content.having("phrases")) or content.kind.has_tables:
        return content
    phrasebooks = phrasebooks_of(content)
    blocks = tuple(_translated_block(block, phrasebooks, language) for block in content.blocks)
    return replace(content, blocks=blocks)


def _translated_block(
    block: BoundBlock, phrasebooks: Mapping[GoreLevel, Phrasebook], language: str
) -> BoundBlock:
    params = dict(block.p)
    behaviours = []
    for behaviour in block.behaviours:
        slots = _translated_slots(behaviour, phrasebooks, language)
        behaviours.append(replace(behaviour, slots={**behaviour.slots, **slots}))
        # Variance reads the slots again from the parameters.
        for slot in slots.keys() & behaviour.params.keys():
            params[behaviour.params[slot]] = slots[slot]
    if tuple(behaviours) == block.behaviours:
        return block
    return replace(block, p=params, behaviours=tuple(behaviours))


def _translated_slots(
    behaviour: BoundBehaviour, phrasebooks: Mapping[GoreLevel, Phrasebook], language: str
) -> dict[str, Any]:
    """Return the slots that a translation gives to a behaviour. There are none if its text is not translated."""
    if not shows_text(behaviour):
        return {}
    slots_by_level = []
    for gore in GORE_LEVELS:
        text = at_gore(behaviour.slots["text"], gore)
        font = at_gore(behaviour.slots.get("font"), gore)
        slots = {"text": text, "font": font, "language": "", "translation": ""}
        translation = phrasebooks[gore].translate(text, language)
        if translation is not None:
            slots["text"] = translation.text
            slots["font"] = translation.font or font
            slots["language"] = translation.language
            slots["translation"] = f"{translation.path}/text"
        slots_by_level.append(slots)
    if not any(slots["language"] for slots in slots_by_level):
        return {}
    return {name: _by_gore([slots[name] for slots in slots_by_level]) for name in slots_by_level[0]}


def _by_gore(values: Sequence[Any]) -> Any:
    """Return one value for all gore levels, given the value at each."""
    if len(set(values)) == 1:
        return values[0]
    return ByGore(dict(zip(GORE_LEVELS, values, strict=True)))
