"""Writes imported translations into a document's text. Its comments and everything else stay as they are."""

from collections.abc import Iterable, Sequence
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import steps_of
from packs.base.language_tags import parse_tag
from packs.documents.edit.text_edits import Editor
from packs.model.content import Content
from packs.translation.exporting import DocumentTexts
from packs.translation.history import RECORD_KEYS
from packs.translation.importing import Delivery
from packs.translation.messages import Message

# For a data document and for any other: the type of block that holds translations, and its most entries.
_DATA_STRINGS = ("data.strings", 10_000)
_STRINGS = ("strings", 128)
_NEW_BLOCK_ID = "translations"


class TranslationWriter:
    """Edits one document."""

    def __init__(self, editor: Editor, content: Content, texts: DocumentTexts) -> None:
        self._editor = editor
        self._content = content
        self._texts = texts
        # The translations that were added or changed, or confirmed after they went stale.
        self.changed: list[Delivery] = []

    def write(self, deliveries: Iterable[Delivery]) -> None:
        """Put the translations in their entries, add the entries that are missing, and bring the record up to date."""
        deliveries_by_name: dict[str, list[Delivery]] = {}
        for delivery in deliveries:
            deliveries_by_name.setdefault(delivery.message.name, []).append(delivery)
        new_entries = []
        record: dict[str, list[list[str]]] = {}
        for message in self._texts.messages.values():
            delivered = deliveries_by_name.get(message.name, [])
            changed = list(filter(self._is_change, delivered))
            self.changed += changed
            if changed and message.phrase is None:
                new_entries.append(_new_entry(message, changed))
            elif changed:
                self._update_entry(message, changed)
            self._add_to_record(record, message, delivered)
        self._add_entries(new_entries)
        self._write_record(record)

    def _is_change(self, delivery: Delivery) -> bool:
        current = delivery.message.translation_in(delivery.language)
        if current is None or current.text != delivery.text:
            return True
        return self._texts.history.previous_source(delivery.message, current) is not None

    def _update_entry(self, message: Message, deliveries: Sequence[Delivery]) -> None:
        assert message.phrase is not None
        entry = self._editor.root.get(*steps_of(message.phrase.path))
        if entry is None or _differs_by_gore(entry.value):
            found = f"The entry of {quoted(message.text)} in {self._texts.file} differs by gore level"
            hint = "Give each level's text an entry of its own, and export again."
            raise Refusal(deliveries[0].finding(found, hint))
        if message.phrase.text != message.text:
            self._editor.put(entry, ["text"], Tree.holding(message.text))
        added = []
        for delivery in deliveries:
            current = message.translation_in(delivery.language)
            if current is None:
                added.append(_translation_json(delivery))
            elif current.text != delivery.text:
                index = steps_of(current.path)[-1]
                self._editor.put(entry, ["translations", index, "text"], Tree.holding(delivery.text))
        translations = entry.get("translations")
        if translations is None:
            self._editor.put(entry, ["translations"], Tree.holding(added))
        else:
            self._append(translations, added)

    def _add_entries(self, entries: list[dict[str, Any]]) -> None:
        """Add entries to the blocks that have room for them, and then to new blocks."""
        block_type, max_entries = _DATA_STRINGS if self._content.kind.has_tables else _STRINGS
        for block in self._content.blocks:
            listed_entries = self._editor.root.get(*steps_of(block.path), "p", "entries")
            if block.spec.type == block_type and not block.gore and listed_entries and listed_entries.is_list:
                room = max(0, max_entries - len(listed_entries.members))
                self._append(listed_entries, entries[:room])
                entries = entries[room:]

        blocks = self._editor.find_or_add_list("blocks")
        assert blocks is not None
        taken_ids = {block.id for block in (*self._content.blocks, *self._content.nodes)}
        for start in range(0, len(entries), max_entries):
            block_id = _free_id(taken_ids)
            taken_ids.add(block_id)
            params = {"entries": entries[start : start + max_entries]}
            self._append(blocks, [{"id": block_id, "type": block_type, "p": params}])

    def _append(self, items: Tree, values: Iterable[Any]) -> None:
        for value in values:
            self._editor.insert(items, len(items.members), Tree.holding(value))

    def _add_to_record(
        self, record: dict[str, list[list[str]]], message: Message, deliveries: Sequence[Delivery]
    ) -> None:
        """Record what each of a message's translations was made from, as far as that is known."""
        history = self._texts.history
        delivered_tags = {parse_tag(delivery.language) for delivery in deliveries}
        for delivery in deliveries:
            current = message.translation_in(delivery.language) or delivery
            record.setdefault(current.language, []).append([message.text, delivery.text])
        for translation in message.translations:
            if parse_tag(translation.language) in delivered_tags:
                continue
            previous_source = history.previous_source(message, translation)
            imported = history.imported_translation(translation.language, message.text)
            if previous_source is not None:
                record.setdefault(translation.language, []).append([previous_source, translation.text])
            elif imported is not None:
                record.setdefault(translation.language, []).append([message.text, imported])

    def _write_record(self, record: dict[str, list[list[str]]]) -> None:
        root = self._editor.root
        notes = root.get(RECORD_KEYS[0])
        if notes is not None and not notes.is_object:
            found = '"studio" is not an object, so it cannot hold the record of what was translated'
            hint = 'Move what it holds under a key, as in "studio": {"notes": ...}.'
            raise Refusal(Finding(rule="wrong-type", path="/studio", found=found, hint=hint))
        written = root.get(*RECORD_KEYS)
        if written is None or written.value != record:
            self._editor.put(root, RECORD_KEYS, Tree.holding(dict(sorted(record.items()))))


def _new_entry(message: Message, deliveries: Sequence[Delivery]) -> dict[str, Any]:
    return {
        "name": message.name,
        "text": message.text,
        "translations": list(map(_translation_json, deliveries)),
    }


def _translation_json(delivery: Delivery) -> dict[str, str]:
    return {"language": delivery.language, "text": delivery.text}


def _differs_by_gore(value: Any) -> bool:
    """Return whether some JSON has a value for each gore level, at any depth."""
    if isinstance(value, dict):
        return "gore" in value or any(map(_differs_by_gore, value.values()))
    return isinstance(value, list) and any(map(_differs_by_gore, value))


def _free_id(taken_ids: set[str]) -> str:
    block_id = _NEW_BLOCK_ID
    number = 1
    while block_id in taken_ids:
        number += 1
        block_id = f"{_NEW_BLOCK_ID}-{number}"
    return block_id
