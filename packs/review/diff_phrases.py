"""Compares two versions of a `strings` block by its entries' names and languages, and not by their places in lists."""

from collections.abc import Iterator

from packs.model.content import BoundBlock
from packs.review.changes import Change, compare_fields, text_change
from packs.review.exact_text import quote

_ENTRY_FIELDS = {"name", "text", "translations"}
_TRANSLATION_FIELDS = {"language", "text"}
# An entry's name, and a translation's language or None for the entry's own text.
_Key = tuple[str, str | None]


def compare_phrases(old: BoundBlock, new: BoundBlock) -> Iterator[Change]:
    """Yield each text and translation that came, went or changed."""
    old_texts = _texts_by_key(old)
    new_texts = _texts_by_key(new)
    if old_texts is None or new_texts is None:
        yield from compare_fields("block", new.id, new.spec.params, old.p, new.p, new.spec.effect)
        return
    for key, text in old_texts.items():
        if key not in new_texts:
            subject = _subject(new, key)
            yield Change(
                "block", "removed", subject, f"Removed: {subject}, {quote(text)}.", before=quote(text)
            )
    for key, text in new_texts.items():
        subject = _subject(new, key)
        if key not in old_texts:
            yield Change("block", "added", subject, f"Added: {subject}, {quote(text)}.", after=quote(text))
        elif old_texts[key] != text:
            yield text_change("block", subject, old_texts[key], text)
    old_order = [key for key in old_texts if key in new_texts]
    new_order = [key for key in new_texts if key in old_texts]
    if old_order != new_order:
        yield Change("block", "changed", f"{new.id}.entries", f"{new.id} lists its texts in another order.")


def _subject(block: BoundBlock, key: _Key) -> str:
    name, language = key
    if language is None:
        return f"{block.id}[{quote(name)}]"
    return f"{block.id}[{quote(name)}] in {quote(language)}"


def _texts_by_key(block: BoundBlock) -> dict[_Key, str] | None:
    """Return a block's texts, or None if that would leave something out, such as a repeat or a gore level."""
    entries = block.p.get("entries")
    if len(block.p) != 1 or not isinstance(entries, tuple) or block.spec.effect != "look":
        return None
    pairs: list[tuple[_Key, str]] = []
    for entry in entries:
        if entry.keys() != _ENTRY_FIELDS or not isinstance(entry["translations"], tuple):
            return None
        pairs.append(((entry["name"], None), entry["text"]))
        for translation in entry["translations"]:
            if translation.keys() != _TRANSLATION_FIELDS or not isinstance(translation["language"], str):
                return None
            pairs.append(((entry["name"], translation["language"]), translation["text"]))
    if not all(isinstance(name, str) and isinstance(text, str) for (name, _), text in pairs):
        return None
    texts = dict(pairs)
    if len(texts) != len(pairs):
        return None
    return texts
