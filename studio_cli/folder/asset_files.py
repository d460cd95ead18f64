"""Finds and reads an asset's file. It must be inside the content folder, and is found alike on every system."""

import os
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import guess_intended_name
from packs.documents.compiler.scalars import composed
from studio_cli.folder.document_paths import read_bounded


def read_asset_file(file: str, *, document_folder: Path, root: Path, max_bytes: int) -> bytes:
    """Read an asset whose path, `file`, is relative to its document's folder. `root` is the content folder.

    Raises a Refusal if the file is missing, unreadable, too large or outside the content folder.
    """
    try:
        path = _find_asset_file(file, document_folder, root)
        data = read_bounded(path, max_bytes)
    except OSError as error:
        hint = "Check that it is a file, and that you may read it."
        raise Refusal(Finding(rule="file-access", found=f"{file}: {error.strerror}", hint=hint)) from None
    if len(data) > max_bytes:
        raise Refusal(
            Finding(
                rule="pack-too-large",
                found=f"{file} alone is {path.stat().st_size:,} bytes",
                allowed=f"at most {max_bytes:,} bytes on each platform",
                hint="Shrink it: a smaller image, or a shorter sound as Ogg or MP3.",
            )
        )
    return data


def _find_asset_file(file: str, document_folder: Path, root: Path) -> Path:
    """Follow an asset's path one name at a time, and refuse any step that leads out of the content folder."""
    root = root.resolve()
    if not Path(os.path.normpath(document_folder / file)).is_relative_to(root):
        raise _outside_content_folder(f"{file} leaves the content folder", root)
    path = document_folder
    for name in file.split("/"):
        path = Path(os.path.realpath(path / _find_name_on_disk(name, path, file)))
        is_inside_or_above_root = path.is_relative_to(root) or root.is_relative_to(path)
        if name != ".." and not is_inside_or_above_root:
            raise _outside_content_folder(f"{file} is a link that leaves the content folder", root)
    if not path.is_relative_to(root):
        raise _outside_content_folder(f"{file} leaves the content folder", root)
    if not path.is_file():
        hint = "Give the path of an ordinary file."
        raise Refusal(Finding(rule="asset-not-found", found=f"{file} is not a file", hint=hint))
    return path


def _find_name_on_disk(name: str, folder: Path, file: str) -> str:
    """Return how `name`, one step of the path `file`, is spelt in `folder`. Raise a Refusal if it is not there.

    macOS stores accents as separate characters (NFD) and ignores case, and Linux does neither. Comparing the
    names here gives the same answer on both.
    """
    if name in ("", ".", ".."):
        return name
    names_on_disk = {}
    if folder.is_dir():
        for entry in sorted(folder.iterdir()):
            names_on_disk[composed(entry.name)] = entry.name
    if name in names_on_disk:
        return names_on_disk[name]
    suggestion = guess_intended_name(name, names_on_disk)
    if suggestion:
        hint = f'Write "{suggestion}" for "{name}".'
    else:
        hint = "Put the file there. The path is relative to the document."
    raise Refusal(Finding(rule="asset-not-found", found=f"{file} does not exist", hint=hint))


def _outside_content_folder(found: str, root: Path) -> Refusal:
    """Return the Refusal for an asset that is outside the content folder."""
    hint = "Copy the file into the content folder. A studio.toml in a folder above makes that the content folder."
    allowed = f"a file under {root}"
    return Refusal(Finding(rule="asset-outside-folder", found=found, allowed=allowed, hint=hint))
