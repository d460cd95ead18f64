"""The library's search. It ignores case, accents and the shape of quotation marks."""

import re

from django.db.models import Q, QuerySet

from registry.models import Author, Revision
from registry.search_text import fold

_HASH_PREFIX = re.compile(r"[0-9a-f]{6,64}")


def matching(rows: QuerySet[Revision], query: str) -> QuerySet[Revision]:
    """Return the rows whose item matches every word of the query.

    A word may be in the item's name, or in the title or author's name of any of its revisions. It may also be the
    start of the hash of one.
    """
    words = set(fold(query).split())
    if not words:
        return rows
    folded_names = {author.id: fold(author.name) for author in Author.objects.all()}
    for word in words:
        author_ids = [author_id for author_id, name in folded_names.items() if word in name]
        # An item's name is lower-case ASCII, so it is folded already.
        condition = Q(item__name__contains=word) | Q(folded_title__contains=word) | Q(author__in=author_ids)
        if _HASH_PREFIX.fullmatch(word):
            condition |= Q(hash__startswith=word)
        rows = rows.filter(item__in=Revision.objects.filter(condition).values("item"))
    return rows
