"""Finds translations that are stale, missing or never used."""

from collections.abc import Iterator, Sequence
from typing import Any

from packs.base.findings import Finding
from packs.base.hints import counted, listed, quoted
from packs.base.language_tags import parse_tag
from packs.gate.languages import find_tag_faults
from packs.model.content import Content
from packs.runtime.languages import MAX_LANGUAGES, Phrasebook, languages_of
from packs.translation.history import TranslationHistory
from packs.translation.messages import Message, messages_of

_MAX_TEXTS_NAMED = 3


def lint_languages(content: Content, source: Any) -> Iterator[Finding]:
    """Yield advice on a document's translations. `source` is its JSON, which records what each was made from."""
    languages = languages_of(content)[:MAX_LANGUAGES]
    if not languages:
        return
    messages = messages_of(content)
    yield from dict.fromkeys(find_tag_faults(content))
    yield from _find_stale(messages, TranslationHistory(source, messages))
    yield from _find_untranslated(messages, languages)
    yield from _find_repeated_texts(Phrasebook(content))


def _find_stale(messages: Sequence[Message], history: TranslationHistory) -> Iterator[Finding]:
    """Yield a finding for each translation that was made from a text that has changed since."""
    for message in messages:
        for translation in message.translations:
            previous_source = history.previous_source(message, translation)
            if previous_source is None:
                continue
            found = (
                f"The {translation.language} translation was made from {quoted(previous_source)}, "
                f"which is now {quoted(message.text)}"
            )
            if message.phrase is not None and message.phrase.text != message.text:
                found += ". Until it is imported again, players see no translation"
            yield Finding(
                rule="stale-translation",
                path=f"{translation.path}/text",
                found=found,
                hint=_how_to_translate(
                    translation.language, "correct the entry that is marked fuzzy and unmark it"
                ),
            )


def _find_untranslated(messages: Sequence[Message], languages: Sequence[str]) -> Iterator[Finding]:
    """Yield a finding for each language in which players read some texts as they are written."""
    for language in languages:
        # A translation for en-GB only corrects some spellings.
        if parse_tag(language).language == "en" and parse_tag(language).region:
            continue
        missing = []
        for message in messages:
            if message.places and not (message.phrase and message.phrase.translate(language)):
                missing.append(message)
        if missing:
            texts = listed((quoted(message.text) for message in missing), most=_MAX_TEXTS_NAMED)
            yield Finding(
                rule="missing-translation",
                path=missing[0].places[0].path,
                found=f"{language} lacks {counted(len(missing), 'translation')}: {texts}",
                hint=_how_to_translate(language, "fill in each empty msgstr"),
            )


def _how_to_translate(language: str, edit: str) -> str:
    """Return a hint with the commands that come before and after an edit of a language's PO file."""
    return (
        f"Run `studio strings export DOC --language {language}`. In the PO file that it writes, {edit}. "
        "Then run `studio strings import FILE DOC`."
    )


def _find_repeated_texts(phrasebook: Phrasebook) -> Iterator[Finding]:
    for phrase in phrasebook.phrases:
        first = phrasebook.phrase_by_text[phrase.text]
        if first is not phrase and phrase.translations:
            yield Finding(
                rule="repeated-text",
                path=f"{phrase.path}/text",
                found=f"{quoted(phrase.text)} is also the text of {first.name}, whose translations are used",
                hint="Merge the two entries, or word one of the texts differently.",
            )
