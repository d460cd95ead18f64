"""Keeps logins and author keys in STUDIO_HOME, readable by their owner alone."""

import errno
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from packs.base.atomic_write import create_if_missing, write_atomically
from packs.base.findings import Finding, Refusal
from studio_cli.framework.context import Context

if TYPE_CHECKING:
    from packs.wire.keys import PrivateKey

_PRIVATE_FILE_MODE = 0o600
_PRIVATE_FOLDER_MODE = 0o700
# The errors which mean that this user cannot keep a file at a path.
_UNUSABLE_PATH_ERRORS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EISDIR, errno.EEXIST)
_HOME_HINT = "Set STUDIO_HOME to a folder that you may write to."


def studio_home(ctx: Context) -> Path:
    """Return STUDIO_HOME, or else Packhouse's folder among the user's configuration."""
    import platformdirs

    return Path(ctx.env.get("STUDIO_HOME") or platformdirs.user_config_path("packhouse")).expanduser()


def read_logins(ctx: Context) -> Mapping[str, str]:
    """Return the saved token for each registry, with the latest login last."""
    file = studio_home(ctx) / "logins.json"
    with _explain_unusable_path(file, _HOME_HINT):
        try:
            logins = json.loads(file.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            logins = None
    if not isinstance(logins, dict) or not all(isinstance(token, str) for token in logins.values()):
        hint = "Delete it, and run `studio login` again."
        raise Refusal(Finding(rule="bad-settings", file=str(file), found=f"{file} is damaged", hint=hint))
    return logins


def save_login(ctx: Context, registry: str, token: str) -> Path:
    """Save a registry's token as the latest login, and return the file that holds the logins."""
    from filelock import FileLock

    file = studio_home(ctx) / "logins.json"
    with _explain_unusable_path(file, _HOME_HINT):
        _make_private_folder(file.parent)
        with FileLock(file.with_suffix(".lock")):
            logins = dict(read_logins(ctx))
            # Removing the registry first moves it to the end.
            logins.pop(registry, None)
            logins[registry] = token
            data = json.dumps(logins, indent=2).encode()
            write_atomically(file, data, mode=_PRIVATE_FILE_MODE, sync_folder=False)
    return file


@dataclass(frozen=True, slots=True)
class KeyLocation:
    """Where an author's key is: in a file, or as text in STUDIO_KEY, which is how CI systems hold secrets."""

    file: Path | None
    pem: str = ""

    def __str__(self) -> str:
        return str(self.file or "STUDIO_KEY")

    def open(self) -> "PrivateKey":
        """Return the key, and make it first if its file does not exist. Raise a Refusal if it is not a key."""
        from packs.wire.keys import PrivateKey

        try:
            if self.file is None:
                return PrivateKey.from_pem(self.pem.encode())
            return PrivateKey.from_pem(_read_or_create_key(self.file))
        except ValueError as error:
            hint = "Point --key or STUDIO_KEY at your key's file, or at a new path to have a key made."
            raise Refusal(Finding(rule="bad-key", found=f"{self} is {error}", hint=hint)) from None


def locate_key(ctx: Context, author: str, key_flag: Path | None = None) -> KeyLocation:
    """Return where the author's key is: at `--key`, or else in or at STUDIO_KEY, or else in STUDIO_HOME."""
    if key_flag is not None:
        return KeyLocation(key_flag)
    variable = ctx.env.get("STUDIO_KEY", "")
    if variable.lstrip().startswith("-----BEGIN"):
        return KeyLocation(None, pem=variable)
    if variable:
        return KeyLocation(Path(variable).expanduser())
    return KeyLocation(studio_home(ctx) / "keys" / f"{Path(author).name}.pem")


def _read_or_create_key(file: Path) -> bytes:
    """Return the PEM in a key's file. If there is no such file, write a new key to it first."""
    from packs.wire.keys import PrivateKey

    hint = f"{_HOME_HINT} Or point --key or STUDIO_KEY at a file that you may write."
    with _explain_unusable_path(file, hint):
        if not file.exists():
            _make_private_folder(file.parent)
            # Agents that start at once must all end up with the same key.
            create_if_missing(file, PrivateKey.generate().to_pem(), mode=_PRIVATE_FILE_MODE)
        return file.read_bytes()


def _make_private_folder(folder: Path) -> None:
    """Create the folder and its missing parents, each for its owner alone. A folder that exists keeps its mode."""
    # `mkdir(parents=True)` would give the parents the default mode, and STUDIO_HOME is the parent of `keys`.
    for path in (*reversed(folder.parents), folder):
        if not path.is_dir():
            path.mkdir(mode=_PRIVATE_FOLDER_MODE, exist_ok=True)


@contextmanager
def _explain_unusable_path(file: Path, hint: str) -> Iterator[None]:
    """Turn an error about access to `file` into a Refusal.

    The user never named this path, so the hint must say what decides it.
    """
    try:
        yield
    except OSError as error:
        if error.errno not in _UNUSABLE_PATH_ERRORS:
            raise
        found = f"{file}: {error.strerror}"
        raise Refusal(Finding(rule="file-access", file=str(file), found=found, hint=hint)) from None
