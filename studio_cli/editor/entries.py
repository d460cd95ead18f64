"""Reads one document's file into an entry: its last good build, its errors, and the files that it depends on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packs.base.findings import Finding
from packs.base.jsonc.source import Source
from studio_cli.editing.history import source_hash
from studio_cli.editor.stamps import Stamps, stamps_of
from studio_cli.folder.workspace import InputFile, LoadedDocument
from studio_cli.framework.result import result_for_error


@dataclass(frozen=True, slots=True, kw_only=True)
class GoodSave:
    """A save that had no errors."""

    loaded: LoadedDocument
    # The document's JSON, as it is written.
    written: dict[str, Any]
    # The same with the place of each value, if it came from a file.
    source: Source | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """The state of one document's file."""

    # The file's path within the folder.
    name: str
    path: Path
    # The bytes of the latest save, and their errors.
    data: bytes
    errors: tuple[Finding, ...] = ()
    last_good: GoodSave | None
    # The file and its assets, as they were just before they were read.
    stamps: Stamps = field(compare=False)
    # The items that the latest save pins.
    pins: frozenset[str] = frozenset()
    # The version of the snapshot in which this entry last changed.
    version: int = 0

    @property
    def hash(self) -> str:
        """Return the hash that a transaction on the latest save is based on."""
        return source_hash(self.data)

    @property
    def item(self) -> str | None:
        """Return the document's `KIND/ID`, or None if it has never been valid."""
        if self.last_good is None:
            return None
        return self.last_good.loaded.built.document.item


def read_entry(name: str, file: InputFile, previous: Entry | None) -> Entry | None:
    """Read and build a file. Return None if it is not a document."""
    last_good = None
    if previous:
        last_good = previous.last_good
        # A file that has been a document is still one when a save leaves too little to tell.
        file = file._replace(from_folder=False)
    stamps = stamps_of([file.path])
    data = b""
    pins: frozenset[str] = frozenset()
    errors: tuple[Finding, ...] = ()
    try:
        data = file.read_bytes()
        contents = file.read()
        if contents is None:
            return None
        data, source = contents
        stamps |= stamps_of(asset_paths(file.path, source))
        pins = pinned_items(source)
        if last_good and _is_another_document(source, last_good):
            last_good = None
        last_good = good_save(file.workspace.build(file.path, data, source), source)
    except Exception as error:
        errors = tuple(result_for_error(error).errors)
    return Entry(
        name=name, path=file.path, data=data, errors=errors, last_good=last_good, stamps=stamps, pins=pins
    )


def good_save(loaded: LoadedDocument, source: Source) -> GoodSave:
    """Return the record of a save that has been built."""
    return GoodSave(loaded=loaded, written=source.root.value, source=source)


def asset_paths(document: Path, source: Source) -> list[Path]:
    """Return every path that the `assets` of a document may name, even if the document has mistakes."""
    assets = source.find("/assets")
    unread = [assets.value] if assets else []
    paths = []
    while unread:
        value = unread.pop()
        if isinstance(value, dict):
            unread += value.values()
        elif isinstance(value, str):
            paths.append(document.parent / value.replace("\\", "/"))
    return paths


def pinned_items(source: Source) -> frozenset[str]:
    """Return the keys of a document's `deps`."""
    deps = source.find("/deps")
    if deps is None or not isinstance(deps.value, dict):
        return frozenset()
    return frozenset(deps.value)


def _is_another_document(source: Source, last_good: GoodSave) -> bool:
    """Return whether the file now has another id and another title, so that its last picture would mislead."""
    for key in ("id", "title"):
        found = source.find(f"/{key}")
        if found is None or found.value == last_good.written[key]:
            return False
    return True


def is_same_state(old: Entry, new: Entry) -> bool:
    """Return whether two readings of a file would look the same on the page."""
    if (old.data, old.errors) != (new.data, new.errors):
        return False
    if old.last_good is None or new.last_good is None:
        return old.last_good is new.last_good
    old_content = old.last_good.loaded.content
    new_content = new.last_good.loaded.content
    return old_content.hash == new_content.hash and old_content.profile is new_content.profile
