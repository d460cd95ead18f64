"""Brings a PO file up to date with documents. What a translator has written in it is never lost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from packs.base.hints import listed
from packs.base.plain_text import one_line
from packs.model.content import Content
from packs.translation.history import TranslationHistory
from packs.translation.messages import Message, messages_of
from packs.translation.po_files import Catalogue, Entry, stamp_of

_MAX_PLACES_NAMED = 5


class DocumentTexts(NamedTuple):
    """The messages of one document."""

    item: str
    # The document's path in its content folder.
    file: str
    # By the context that each has in a PO file.
    messages: dict[str, Message]
    history: TranslationHistory

    @classmethod
    def of(cls, content: Content, source: Any, file: str) -> Self:
        """Collect the messages of a document, given its pack and its JSON."""
        messages = messages_of(content)
        by_context = {f"{content.item}:{message.name}": message for message in messages}
        return cls(content.item, file, by_context, TranslationHistory(source, messages))

    def is_translators_work(self, entry: Entry, language: str) -> bool:
        """Return whether an entry's translation is new: it was neither exported so, nor imported since."""
        if entry.stamp == stamp_of(entry.text):
            return False
        return not self.history.has(language, entry.source, entry.text)


def updated_catalogue(
    old: Catalogue, documents: Sequence[DocumentTexts], *, is_everything: bool
) -> Catalogue:
    """Return a catalogue with an entry for each message. A translation whose message has gone becomes obsolete.

    Unless `documents` are all that the content folder has, the entries of other documents stay as they are.
    """
    old_by_context = {}
    for entry in sorted(old.entries, key=lambda entry: not entry.is_obsolete):
        old_by_context[entry.context] = entry
    entries: list[Entry] = []
    for document in documents:
        entries += _entries_of(document, old.language, old_by_context)

    contexts = {entry.context for entry in entries}
    items = {document.item for document in documents}
    for entry in old.entries:
        if entry.context in contexts:
            continue
        if not is_everything and entry.item not in items:
            entries.append(entry)
        elif entry.text:
            entries.append(replace(entry, is_obsolete=True))
    return replace(old, entries=tuple(sorted(entries, key=lambda entry: entry.item)))


def _entries_of(document: DocumentTexts, language: str, old_by_context: dict[str, Entry]) -> Iterator[Entry]:
    for context, message in document.messages.items():
        entry = _entry_from_document(document, context, message, language)
        old = old_by_context.get(context)
        if old is None:
            yield entry
            continue
        entry = replace(entry, translator_comment=old.translator_comment)
        if old.text and (old.text == entry.text or document.is_translators_work(old, language)):
            entry = _with_translation_of(old, entry, document, language)
        yield entry


def _entry_from_document(document: DocumentTexts, context: str, message: Message, language: str) -> Entry:
    """Return a message's entry with the translation that the document has. A stale one is fuzzy."""
    entry = Entry(
        context=context, source=message.text, notes=_notes_on(message), references=((document.file, ""),)
    )
    translation = message.translation_in(language)
    if translation is None or not language:
        return entry
    previous_source = document.history.previous_source(message, translation)
    return replace(
        entry,
        text=translation.text,
        stamp=stamp_of(translation.text),
        is_fuzzy=previous_source is not None,
        previous_source=previous_source,
    )


def _with_translation_of(old: Entry, entry: Entry, document: DocumentTexts, language: str) -> Entry:
    """Return an entry with the translation that the PO file had. It is fuzzy if it was made from another text."""
    entry = replace(entry, text=old.text)
    if document.history.has(language, entry.source, old.text) and old.previous_source is not None:
        # Someone has confirmed it, in another copy of the file.
        return replace(entry, is_fuzzy=False, previous_source=None)
    if old.source == entry.source:
        previous_source = old.previous_source if old.is_fuzzy else None
        return replace(entry, is_fuzzy=old.is_fuzzy, previous_source=previous_source)
    translated_from = old.source
    if old.is_fuzzy and old.previous_source:
        translated_from = old.previous_source
    if translated_from == entry.source or document.history.has(language, entry.source, old.text):
        return replace(entry, is_fuzzy=False, previous_source=None)
    return replace(entry, is_fuzzy=True, previous_source=translated_from)


def _notes_on(message: Message) -> str:
    """Return what a translator is told: where the text is shown, and how long it may be."""
    if not message.places:
        return "The game decides where this is shown."
    places = dict.fromkeys(one_line(place.place) for place in message.places)
    notes = f"Shown in: {listed(places, most=_MAX_PLACES_NAMED)}."
    if message.max_characters:
        notes += f" At most {message.max_characters} characters."
    return notes
