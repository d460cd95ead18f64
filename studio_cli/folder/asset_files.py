"""An asset's file on disk. It must be inside the content folder, and is found alike on every system."""

import os
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import meant
from packs.documents.compiler.scalars import composed
from studio_cli.folder.document_paths import read_bounded


def read_asset_file(file: str, *, beside: Path, root: Path, most_bytes: int) -> bytes:
    """`file` is relative to the folder `beside`."""
    try:
        path = find_asset_file(file, beside=beside, root=root)
        data = read_bounded(path, most_bytes)
    except OSError as error:
        hint = "Check that it is a file, and that you may read it."
        raise Refusal(Finding(rule="file-access", found=f"{file}: {error.strerror}", hint=hint)) from None
    if len(data) > most_bytes:
        raise Refusal(
            Finding(
                rule="pack-too-large",
                found=f"{file} alone is {path.stat().st_size:,} bytes",
                allowed=f"at most {most_bytes:,} bytes on each platform",
                hint="Shrink it: a smaller image, or a shorter sound as Ogg or MP3.",
            )
        )
    return data


def find_asset_file(file: str, *, beside: Path, root: Path) -> Path:
    root = root.resolve()
    if not Path(os.path.normpath(beside / file)).is_relative_to(root):
        raise _outside(f"{file} leaves the content folder", root)
    path = beside
    for name in file.split("/"):
        path = Path(os.path.realpath(path / _on_disk(name, path, file)))
        if name != ".." and not (path.is_relative_to(root) or root.is_relative_to(path)):
            raise _outside(f"{file} is a link that leaves the content folder", root)
    if not path.is_relative_to(root):
        raise _outside(f"{file} leaves the content folder", root)
    if not path.is_file():
        hint = "Give the path of an ordinary file."
        raise Refusal(Finding(rule="asset-not-found", found=f"{file} is not a file", hint=hint))
    return path


def _on_disk(name: str, folder: Path, file: str) -> str:
    """macOS stores accents apart (NFD) and ignores case, and Linux does neither: so compare names here."""
    if name in ("", ".", ".."):
        return name
    names = {composed(each.name): each.name for each in sorted(folder.iterdir())} if folder.is_dir() else {}
    if name in names:
        return names[name]
    guess = meant(name, names)
    hint = (
        f'Write "{guess}" for "{name}".'
        if guess
        else "Put the file there. The path is relative to the document."
    )
    raise Refusal(Finding(rule="asset-not-found", found=f"{file} does not exist", hint=hint))


def _outside(found: str, root: Path) -> Refusal:
    hint = "Copy the file into the content folder. A studio.toml in a folder above makes that the content folder."
    return Refusal(
        Finding(rule="asset-outside-folder", found=found, allowed=f"a file under {root}", hint=hint)
    )
