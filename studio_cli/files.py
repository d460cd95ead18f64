"""Writing into a content folder: whole files or nothing, and the hidden folder for the CLI's own notes."""

import os
import shutil
from pathlib import Path

STATE_FOLDER = ".studio"


def write_whole(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one. A link stays a link, and the file keeps its permissions."""
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def state_folder(root: Path, name: str) -> Path:
    """A folder under `.studio`, made if need be. Git ignores all of it."""
    folder = root / STATE_FOLDER / name
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        (root / STATE_FOLDER / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
