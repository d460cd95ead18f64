"""Whole documents to start from, by kind and name."""

from pathlib import Path

from packs.engine.kinds import Kind
from packs.engine.loading import BUILTIN_FOLDER


def templates(kind: Kind, own_profile: Path | None = None) -> dict[str, Path]:
    """A game's own, in `templates/KIND/` of its profile folder, join the built-in ones or replace them."""
    folders = (folder / "templates" / kind for folder in (BUILTIN_FOLDER, own_profile) if folder)
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.json"))}
