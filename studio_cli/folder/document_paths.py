"""Which files in a folder are documents."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_BYTES, read_json
from packs.engine.kinds import KINDS

# A search that began in a home folder by mistake ends here, instead of reading the whole disk.
MAX_FILES = 100_000
_NEVER_CONTENT = ("node_modules", "__pycache__")
_DOCUMENT_KEYS = {"format", "kind", "id", "title", "blocks"}


def read_bounded(path: Path, most: int = MAX_BYTES) -> bytes:
    """One byte more than the limit at most, which is enough to tell that a file is past it."""
    with path.open("rb") as file:
        return file.read(most + 1)


def json_files(folder: Path, *, profile: Path | None = None) -> Iterator[Path]:
    """In order of name, leaving out hidden files and folders, and the profile."""
    seen = 0
    for parent, folders, files in os.walk(folder):
        seen += len(folders) + len(files)
        if seen > MAX_FILES:
            hint = "Keep the content in a folder of its own, with a studio.toml."
            found = f"{folder} holds more than {MAX_FILES:,} files"
            raise Refusal(Finding(rule="too-many", file=str(folder), found=found, hint=hint))
        folders[:] = sorted(name for name in folders if _is_content(Path(parent, name), profile))
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in (".json", ".jsonc") and path.is_file())


def is_document(value: Any) -> bool:
    """Loosely, so that a document with mistakes counts, and a schema, a take or a transaction does not."""
    if not isinstance(value, dict):
        return False
    keys = {key.lower() for key in value} & _DOCUMENT_KEYS
    names_a_kind = str(value.get("kind")).lower() in KINDS
    return names_a_kind or len(keys) >= 4 or ("blocks" in keys and len(keys - {"format"}) >= 2)


def may_be_document(data: bytes) -> bool:
    """For a file that cannot be read as JSON. Only a large file can show that it is something else."""
    return len(data) < MAX_BYTES // 8 or b'"blocks"' in data.replace(b"\0", b"")


def item_of(document: Mapping[str, Any]) -> str:
    return f"{document.get('kind')}/{document.get('id')}"


def item_in(path: Path) -> str | None:
    """The item that a file says it is, whatever its other mistakes. Raises Refusal if it is not JSON."""
    value = read_json(read_bounded(path)).root.value
    return item_of(value) if is_document(value) else None


def _is_content(folder: Path, profile: Path | None) -> bool:
    if folder.name.startswith(".") or folder.name in _NEVER_CONTENT:
        return False
    return profile is None or folder.resolve() != profile.resolve()
