"""The pattern for an item's name, such as `map/tiny-arena`: a kind, a slash, and a document's id.

This module is below every layer, because documents, the signed formats, the CLI and the registry's routes all use it.
"""

import re

# This matches more than the kinds that exist, so that an old phone can read a list that holds a newer kind.
KIND_PATTERN = r"[a-z][a-z0-9-]{0,31}"
DOCUMENT_ID_PATTERN = r"[a-z0-9][a-z0-9._-]{0,63}"
ITEM_PATTERN = f"{KIND_PATTERN}/{DOCUMENT_ID_PATTERN}"
ITEM = re.compile(ITEM_PATTERN)
