"""Finds the files in a folder that are documents."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_BYTES, read_json
from packs.engine.kinds import KINDS

# A search that began in a home folder by mistake ends here, instead of reading the whole disk.
MAX_FILES = 100_000
JSON_SUFFIXES = (".json", ".jsonc")
_IGNORED_FOLDERS = ("node_modules", "__pycache__")
_DOCUMENT_KEYS = {"format", "kind", "id", "title", "blocks"}
_LARGE_FILE_BYTES = MAX_BYTES // 8


def read_bounded(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """Read a file, but stop one byte past `max_bytes`. That byte tells the caller that the file is too large."""
    with path.open("rb") as file:
        return file.read(max_bytes + 1)


def find_json_files(folder: Path, *, profile: Path | None = None) -> Iterator[Path]:
    """Yield the JSON files under a folder in order of name. Leave out hidden ones, and the profile's folder."""
    entry_count = 0
    for parent, subfolders, files in os.walk(folder):
        entry_count += len(subfolders) + len(files)
        if entry_count > MAX_FILES:
            found = f"{folder} holds more than {MAX_FILES:,} files"
            hint = "Keep the content in a folder of its own, with a studio.toml."
            raise Refusal(Finding(rule="too-many", file=str(folder), found=found, hint=hint))
        # `os.walk` enters only the folders that stay in this list.
        subfolders[:] = sorted(name for name in subfolders if _may_hold_content(Path(parent, name), profile))
        for name in sorted(files):
            if name.startswith("."):
                continue
            path = Path(parent, name)
            if path.suffix.lower() in JSON_SUFFIXES and path.is_file():
                yield path


def is_document(value: Any) -> bool:
    """Return whether a JSON value looks like a document.

    The test is loose, so that a document with mistakes counts, but a schema, a take or a transaction does not.
    """
    if not isinstance(value, dict):
        return False
    if str(value.get("kind")).lower() in KINDS:
        return True
    keys = {key.lower() for key in value} & _DOCUMENT_KEYS
    lacks_one_key_at_most = len(_DOCUMENT_KEYS - keys) <= 1
    has_blocks_and_identity = "blocks" in keys and not keys.isdisjoint({"kind", "id", "title"})
    return lacks_one_key_at_most or has_blocks_and_identity


def may_be_broken_document(data: bytes) -> bool:
    """Return whether a file that cannot be read as JSON may be a document.

    Any small file may be. A large one must mention "blocks".
    """
    if len(data) < _LARGE_FILE_BYTES:
        return True
    # Without its zero bytes, UTF-16 text can be searched like ASCII.
    return b'"blocks"' in data.replace(b"\0", b"")


def item_of(document: Mapping[str, Any]) -> str:
    """Return `KIND/ID` as a document's JSON gives them, without checking either."""
    return f"{document.get('kind')}/{document.get('id')}"


def read_item_name(path: Path) -> str | None:
    """Return the item that a file says it is, whatever its other mistakes, or None if it is not a document.

    Raises a Refusal if the file is not JSON.
    """
    value = read_json(read_bounded(path)).root.value
    if not is_document(value):
        return None
    return item_of(value)


def _may_hold_content(folder: Path, profile: Path | None) -> bool:
    """Return whether to search a folder for documents: not if it is hidden, a tool's, or the profile's."""
    if folder.name.startswith(".") or folder.name in _IGNORED_FOLDERS:
        return False
    return profile is None or folder.resolve() != profile.resolve()
