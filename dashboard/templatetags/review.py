"""The filters that show a pack's words and its gate report to a reviewer."""

import re
from collections.abc import Sequence

from django import template

from packs.review.format_values import join_words
from registry.models import Revision

register = template.Library()

_MAX_PACKS_NAMED = 5
_SPACE_SIGN = "\u2423"
_QUOTED_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')
# A page folds a run of spaces into one, and a space beside a quotation mark is easy to miss.
_HIDDEN_SPACES = re.compile(r' {2,}|(?<=^") | (?="$)')


@register.filter
def with_spaces_shown(sentence: str) -> str:
    """Put a sign in the place of each space, in a sentence's quoted texts, that a reader could not count."""
    return _QUOTED_TEXT.sub(_show_spaces, sentence)


@register.filter
def some_packs(revisions: Sequence[Revision]) -> str:
    """Name the first few packs, and count the rest."""
    names = [str(revision) for revision in revisions[:_MAX_PACKS_NAMED]]
    if len(revisions) > _MAX_PACKS_NAMED:
        names.append(f"{len(revisions) - _MAX_PACKS_NAMED} more")
    return join_words(names)


def _show_spaces(quoted: re.Match[str]) -> str:
    text = quoted[0].replace(_SPACE_SIGN, r"\u2423")
    return _HIDDEN_SPACES.sub(lambda spaces: _SPACE_SIGN * len(spaces[0]), text)
