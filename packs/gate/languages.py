"""Checks a pack's language tags, and that no translation is longer than the text that it replaces may be."""

from collections.abc import Iterator, Sequence

from packs.base.findings import Finding
from packs.base.hints import counted, listed, quoted
from packs.base.language_tags import Tag, parse_tag
from packs.gate.report import Check, Row
from packs.model.content import Content
from packs.runtime.languages import (
    MAX_LANGUAGES,
    LanguageFont,
    Translation,
    languages_of,
    phrasebooks_of,
    texts_with_translations,
)

_MAX_FINDINGS = 100


def check_languages(content: Content) -> Iterator[Check]:
    """Yield the check of a pack's translations and languages' fonts, if it has any."""
    languages = languages_of(content)
    if not languages and not any(content.having("typefaces")):
        return
    findings = [*find_tag_faults(content), *_find_long_translations(content)]
    if len(languages) > MAX_LANGUAGES:
        found = f"It has {len(languages)} languages"
        hint = "Remove some, or let one tag serve several regions: pt also serves pt-BR."
        allowed = f"at most {MAX_LANGUAGES}"
        findings.append(Finding(rule="too-many", path="/blocks", found=found, allowed=allowed, hint=hint))
    summary = f"It is translated into {counted(len(languages), 'language')}"
    if languages:
        summary += f": {listed(languages, most=MAX_LANGUAGES)}"
    rows = _count_translated_texts(content, languages[:MAX_LANGUAGES])
    yield Check.with_fault("languages", f"{summary}.", list(dict.fromkeys(findings))[:_MAX_FINDINGS], rows)


def find_tag_faults(content: Content) -> Iterator[Finding]:
    """Yield a finding for each tag that is not valid, or that is repeated in its list."""
    for phrasebook in phrasebooks_of(content).values():
        yield from _check_tags(phrasebook.fonts, "font")
        for phrase in phrasebook.phrases:
            yield from _check_tags(phrase.translations, "translation")


def _check_tags(entries: Sequence[Translation | LanguageFont], noun: str) -> Iterator[Finding]:
    """Yield a finding for each tag in a list that is not valid, or that an earlier entry has in any spelling."""
    # Only a pack with translations pays for the import.
    from packs.base.language_registry import TAG_IN_WORDS, is_valid_tag, tag_hint

    written_by_tag: dict[Tag, str] = {}
    for entry in entries:
        path = f"{entry.path}/language"
        tag = parse_tag(entry.language)
        if not is_valid_tag(entry.language):
            found = f"{quoted(entry.language)} is not a language tag"
            hint = tag_hint(entry.language)
            yield Finding(rule="bad-language", path=path, found=found, allowed=TAG_IN_WORDS, hint=hint)
        elif tag in written_by_tag:
            found = f"{quoted(entry.language)} already has a {noun}, as {quoted(written_by_tag[tag])}"
            hint = "Players get only the first. Remove one, or correct its tag."
            yield Finding(rule="duplicate-language", path=path, found=found, hint=hint)
        written_by_tag.setdefault(tag, entry.language)


def _find_long_translations(content: Content) -> Iterator[Finding]:
    """Yield a finding for each translation that has more characters than its place allows."""
    for shown, translations in texts_with_translations(content).items():
        for translation in translations:
            length = len(translation.text)
            if shown.max_characters is not None and length > shown.max_characters:
                yield Finding(
                    rule="translation-too-long",
                    path=f"{translation.path}/text",
                    found=f"In {translation.language}, the text of {shown.place} has {length} characters",
                    allowed=f"at most {shown.max_characters}",
                    hint=f"Shorten the translation by {counted(length - shown.max_characters, 'character')}.",
                )


def _count_translated_texts(content: Content, languages: Sequence[str]) -> Iterator[Row]:
    """Yield, for each language, how many of the pack's texts have a translation of their own in it."""
    tags_by_text: dict[str, set[Tag]] = {}
    for shown, translations in texts_with_translations(content).items():
        tags = tags_by_text.setdefault(shown.text, set())
        tags.update(parse_tag(translation.language) for translation in translations)
    for language in languages:
        translated = sum(parse_tag(language) in tags for tags in tags_by_text.values())
        yield {"language": language, "translated": translated, "texts": len(tags_by_text)}
