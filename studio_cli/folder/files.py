"""Writes the user's files, whole or not at all, and makes the hidden folder for the CLI's own state."""

from pathlib import Path

from packs.base.atomic_write import write_atomically
from packs.base.findings import Finding, Refusal

STATE_FOLDER = ".studio"
# This file exists while a command replaces several documents together, and after it if it was cut off.
UNFINISHED_FILE = f"{STATE_FOLDER}/groups/unfinished"
# What any program gives a new file. The umask narrows it.
_NEW_FILE_MODE = 0o666


def write_user_file(path: Path, data: bytes) -> None:
    """Create or replace a file, so that a reader sees the old content or the new.

    A link stays a link, and the file keeps its permissions.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path.resolve(), data, mode=_NEW_FILE_MODE, keep_mode=True, sync_folder=False)
    except OSError as error:
        error.filename = str(path)  # The user has never heard of the temporary file.
        raise


def write_new(path: Path, data: bytes) -> None:
    """Create a file. Raise a Refusal if it exists, because a first draft must never replace someone's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        hint = "Choose another --out, or delete the file first."
        finding = Finding(rule="file-exists", file=str(path), found=f"{path} exists", hint=hint)
        raise Refusal(finding) from None
    try:
        with file:
            file.write(data)
    except OSError:
        # Half a draft would stand in the way of trying again.
        path.unlink()
        raise


def is_file_name(out: Path) -> bool:
    """Return whether an `--out` names a file. With no suffix it names a folder, which need not exist yet."""
    return bool(out.suffix) and not out.is_dir()


def choose_out_file(out: Path | None, default_name: str) -> Path:
    """Return the file that an `--out` names, or the one with the default name in its folder, or in the current one."""
    if out is None:
        return Path(default_name)
    if is_file_name(out):
        return out
    return out / default_name


def make_state_folder(root: Path, name: str) -> Path:
    """Return the folder `.studio/NAME` in a content folder, and make it if it is missing. Git ignores it."""
    folder = root / STATE_FOLDER / name
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        (root / STATE_FOLDER / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
