"""Writing files, whole or not at all, and the hidden folder for the CLI's own notes."""

from pathlib import Path

from packs.base.atomic_write import write_atomically
from packs.base.findings import Finding, Refusal

STATE_FOLDER = ".studio"


def write_whole(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one. A link stays a link, and the file keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path.resolve(), data, mode=0o666, keep_mode=True, sync_folder=False)
    except OSError as error:
        error.filename = str(path)  # The user has never heard of the temporary file.
        raise


def write_new(path: Path, data: bytes) -> None:
    """For a first draft, which must never take the place of someone's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        hint = "Choose another --out, or delete the file first."
        raise Refusal(
            Finding(rule="file-exists", file=str(path), found=f"{path} exists", hint=hint)
        ) from None
    try:
        with file:
            file.write(data)
    except OSError:
        # Half a draft would stand in the way of trying again.
        path.unlink()
        raise


def names_a_file(out: Path) -> bool:
    """An `--out` with no ending is a folder, which need not exist yet."""
    return bool(out.suffix) and not out.is_dir()


def state_folder(root: Path, name: str) -> Path:
    """A folder under `.studio`, made if need be. Git ignores all of it."""
    folder = root / STATE_FOLDER / name
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        (root / STATE_FOLDER / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
