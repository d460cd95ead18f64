"""Folds text for search. It is done here because SQLite and PostgreSQL fold case differently."""

import unicodedata

# A phone's keyboard types the curly marks and long dashes, and a desk's types the plain ones.
_PLAIN_MARKS = str.maketrans("‘’‚‛ʼ`´“”„‟‐‑‒–—−", "'''''''\"\"\"\"------")


def fold(text: str) -> str:
    """Return the text in lower case, without accents, and with plain quotation marks and hyphens."""
    text = text.translate(_PLAIN_MARKS)
    text = unicodedata.normalize("NFKD", text).casefold()
    return "".join(character for character in text if not unicodedata.combining(character))
