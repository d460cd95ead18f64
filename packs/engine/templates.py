"""Finds the templates: the complete documents that `studio new` starts from."""

from pathlib import Path

from packs.engine.kinds import Kind
from packs.engine.loading import BUILTIN_FOLDER


def find_templates(kind: Kind, own_profile: Path | None = None) -> dict[str, Path]:
    """Return the file of each template for this kind, by the template's name.

    A game keeps its own templates in `templates/KIND/` of its profile folder. Each replaces a built-in template of
    the same name.
    """
    profile_folders = [BUILTIN_FOLDER]
    if own_profile is not None:
        profile_folders.append(own_profile)

    files = {}
    for profile_folder in profile_folders:
        folder = profile_folder / "templates" / kind
        for file in sorted(folder.glob("*.json")):
            files[file.stem] = file
    return files
