"""Collects the files that a draft needs as assets."""

from pathlib import Path
from typing import NamedTuple

from packs.base.findings import Finding, Refusal
from packs.documents.compiler.blocks import slug
from packs.importers.tiled.source import PathCheck

# Far more than a pack holds. A sheet may shrink when it is saved again, so the pack's own limit comes later.
MAX_FILE_BYTES = 64_000_000


class AssetFile(NamedTuple):
    data: bytes
    # The file's suffix, such as ".png".
    suffix: str


class AssetFiles:
    """A draft's assets. `by_name` holds them."""

    def __init__(self, check_path: PathCheck) -> None:
        self._check_path = check_path
        self.by_name: dict[str, AssetFile] = {}

    def read(self, file: Path) -> bytes | None:
        """Return the bytes of a file that the map names, or None if it is missing. Raises Refusal."""
        checked_file = self._check_path(file)
        if not checked_file.is_file():
            return None
        if checked_file.stat().st_size > MAX_FILE_BYTES:
            found = f"The file is over {MAX_FILE_BYTES:,} bytes"
            raise Refusal(Finding(rule="tiled-too-large", file=str(file), found=found, hint="Shrink it."))
        return checked_file.read_bytes()

    def add(self, name: str, file: AssetFile) -> str:
        """Add an asset, and return its name. That gets a number if another file has the name already."""
        stem = slug(name)
        free_name = stem
        number = 1
        while self.by_name.setdefault(free_name, file) != file:
            number += 1
            free_name = f"{stem}-{number}"
        return free_name

    def add_file(self, file: Path) -> str:
        """Add a file as it is, and return the asset's name. Raises Refusal if it is missing."""
        data = self.read(file)
        if data is None:
            found = f'A property names the file "{file.name}", which is missing'
            hint = "Put the file there, or choose another in Tiled."
            raise Refusal(Finding(rule="asset-not-found", file=str(file), found=found, hint=hint))
        return self.add(file.stem, AssetFile(data, f".{slug(file.suffix)}"))
