"""The one pattern for an item's name, such as `map/tiny-arena`: a kind, a slash, and a document's id.

It stands below every layer, because documents, the signed formats, the CLI and the registry's routes all use it.
"""

import re

# Wider than today's kinds, so that a phone can read a list that holds a kind which came after it.
KIND_PATTERN = r"[a-z][a-z0-9-]{0,31}"
DOCUMENT_ID_PATTERN = r"[a-z0-9][a-z0-9._-]{0,63}"
ITEM_PATTERN = f"{KIND_PATTERN}/{DOCUMENT_ID_PATTERN}"
ITEM = re.compile(ITEM_PATTERN)
