"""Compiles a document's `tags`, the labels by which a shop sorts its items."""

import re
from typing import Any

from packs.base.hints import quoted
from packs.documents.compiler.blocks import slug
from packs.documents.compiler.scope import Scope
from packs.names import DOCUMENT_ID_PATTERN

MAX_TAGS = 16
TAG_PATTERN = DOCUMENT_ID_PATTERN
TAGS_HELP = "Labels for the shop's catalogue, such as halloween."
_TAG_IN_WORDS = "lower-case letters, digits and . _ -, at most 64"


def compile_tags(scope: Scope, raw: Any) -> tuple[str, ...]:
    """Return the valid tags, sorted and each once, so that their order never changes a pack's hash."""
    written = scope.check_list(raw, "/tags", '["halloween"]')
    if len(written) > MAX_TAGS:
        scope.report("/tags", "too-many", f"{len(written)} tags", "Remove some.", f"at most {MAX_TAGS}")
        return ()
    tags = set()
    for index, tag in enumerate(written):
        path = f"/tags/{index}"
        if not isinstance(tag, str):
            scope.report_wrong_type(path, tag, "a tag in quotes", '"halloween"')
        elif not re.fullmatch(TAG_PATTERN, tag):
            scope.report(path, "bad-id", quoted(tag), f'Write a tag such as "{slug(tag)}".', _TAG_IN_WORDS)
        else:
            tags.add(tag)
    return tuple(sorted(tags))
