"""Decides which entries of PO files go into which documents."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.base.language_tags import Tag, parse_tag
from packs.translation.exporting import DocumentTexts
from packs.translation.messages import Message
from packs.translation.po_files import Catalogue, Entry, po_finding

_EXPORT_AGAIN = (
    "Run `studio strings export` on this file's folder. It keeps the translation for a translator to check."
)


class Delivery(NamedTuple):
    """A translation that goes into a document, and the line of the PO file that it comes from."""

    message: Message
    language: str
    text: str
    file: Path
    line: int

    def finding(self, found: str, hint: str, rule: str = "broken-po") -> Finding:
        """Return a finding at the translation's line."""
        return po_finding(self.file, self.line, found, hint, rule)


@dataclass
class ImportPlan:
    """The translations to import, and what is wrong with the others."""

    documents: Mapping[str, DocumentTexts]
    # By item, and then by the message's name and the language.
    deliveries: dict[str, dict[tuple[str, Tag], Delivery]] = field(default_factory=dict)
    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    fuzzy_count: int = 0

    def add(self, catalogue: Catalogue) -> None:
        """Add the finished translations of one PO file."""
        unknown_items = set()
        for entry in catalogue.entries:
            if entry.is_obsolete or not entry.text.strip():
                continue
            if entry.is_fuzzy:
                self.fuzzy_count += 1
            elif not entry.context:
                found = f"{quoted(entry.source)} has no msgctxt, which names its document"
                hint = "Translate a file that `studio strings export` wrote, in a tool that keeps contexts."
                self.errors.append(po_finding(catalogue.path, entry.line, found, hint))
            elif entry.item in self.documents:
                self._add_entry(catalogue, entry)
            elif entry.item not in unknown_items:
                unknown_items.add(entry.item)
                hint = "If it still exists, name its file or folder too."
                self._skip(catalogue, entry, f"{quoted(entry.item)} is not among the documents", hint)

    def _add_entry(self, catalogue: Catalogue, entry: Entry) -> None:
        document = self.documents[entry.item]
        message = document.messages.get(entry.context)
        if message is None:
            self._skip(catalogue, entry, f"{entry.item} no longer has {quoted(entry.context)}", _EXPORT_AGAIN)
            return
        if message.text != entry.source:
            found = f"{quoted(entry.source)} has become {quoted(message.text)} in {document.file}"
            self._skip(catalogue, entry, found, _EXPORT_AGAIN)
            return
        current = message.translation_in(catalogue.language)
        is_new_work = document.is_translators_work(entry, catalogue.language)
        if current and current.text != entry.text and not is_new_work:
            found = (
                f"{document.file} has a later translation of {quoted(entry.source)}, {quoted(current.text)}"
            )
            self._skip(catalogue, entry, found, "Run `studio strings export` to bring this file up to date.")
            return
        self._deliver(
            entry.item, Delivery(message, catalogue.language, entry.text, catalogue.path, entry.line)
        )

    def _deliver(self, item: str, delivery: Delivery) -> None:
        """Add a translation, unless it is too long or another entry has translated its message differently."""
        max_characters = delivery.message.max_characters
        if max_characters and len(delivery.text) > max_characters:
            found = f"The translation has {len(delivery.text)} characters, and may have {max_characters}"
            self.errors.append(delivery.finding(found, "Shorten it.", "translation-too-long"))
            return
        key = delivery.message.name, parse_tag(delivery.language)
        first = self.deliveries.setdefault(item, {}).setdefault(key, delivery)
        if first.text != delivery.text:
            found = f"{quoted(delivery.message.text)} has another translation at {first.file}:{first.line}"
            self.errors.append(delivery.finding(found, "Keep one of the two.", "duplicate-language"))

    def _skip(self, catalogue: Catalogue, entry: Entry, found: str, hint: str) -> None:
        self.warnings.append(po_finding(catalogue.path, entry.line, found, hint, "translation-skipped"))
