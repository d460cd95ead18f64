"""Reads `--language`, which every command that draws takes."""

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted


def read_language(text: str | None) -> str | None:
    """Return the tag that `--language` gives, with hyphens for its underscores. Raise a Refusal if it is no tag."""
    if not text:
        return None
    from packs.base.language_registry import TAG_IN_WORDS, is_valid_tag, tag_hint  # Only this flag needs it.

    tag = text.replace("_", "-")
    if not is_valid_tag(tag):
        found = f"--language {quoted(text)}"
        raise Refusal(Finding(rule="bad-language", found=found, allowed=TAG_IN_WORDS, hint=tag_hint(text)))
    return tag
