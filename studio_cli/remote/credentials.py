"""STUDIO_HOME: where logins and author keys are kept, readable by their owner alone."""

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

_NOT_OURS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EISDIR, errno.EEXIST)
_ANOTHER_HOME = "Set STUDIO_HOME to a folder that you may write to."


def home(ctx: Context) -> Path:
    import platformdirs

    return Path(ctx.env.get("STUDIO_HOME") or platformdirs.user_config_path("packhouse")).expanduser()


def logins(ctx: Context) -> Mapping[str, str]:
    """Registry to token, the latest login last."""
    file = home(ctx) / "logins.json"
    with _usable(file, _ANOTHER_HOME):
        try:
            saved = json.loads(file.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            saved = None
    if not isinstance(saved, dict) or not all(isinstance(token, str) for token in saved.values()):
        hint = "Delete it, and run `studio login` again."
        raise Refusal(Finding(rule="bad-settings", file=str(file), found=f"{file} is damaged", hint=hint))
    return saved


def save_login(ctx: Context, registry: str, token: str) -> Path:
    from filelock import FileLock

    file = home(ctx) / "logins.json"
    with _usable(file, _ANOTHER_HOME), FileLock(file.with_suffix(".lock")):
        others = {name: each for name, each in logins(ctx).items() if name != registry}
        data = json.dumps(others | {registry: token}, indent=2).encode()
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(file, data, mode=0o600, sync_folder=False)
    return file


@dataclass(frozen=True, slots=True)
class KeyPlace:
    """Where an author's key is: in a file, or as text in STUDIO_KEY, which is how CI systems hold secrets."""

    file: Path | None
    pem: str = ""

    def __str__(self) -> str:
        return str(self.file or "STUDIO_KEY")

    def open(self) -> "PrivateKey":
        """The key, made first if its file does not exist."""
        from packs.wire.keys import PrivateKey

        try:
            return PrivateKey.from_pem(_key_in(self.file) if self.file else self.pem.encode())
        except ValueError as error:
            hint = "Point --key or STUDIO_KEY at your key's file, or at a new path to have a key made."
            raise Refusal(Finding(rule="bad-key", found=f"{self} is {error}", hint=hint)) from None


def key_place(ctx: Context, author: str, given: Path | None = None) -> KeyPlace:
    from_environment = ctx.env.get("STUDIO_KEY", "")
    if given is None and from_environment.lstrip().startswith("-----BEGIN"):
        return KeyPlace(None, from_environment)
    return KeyPlace(
        given or Path(from_environment or home(ctx) / "keys" / f"{Path(author).name}.pem").expanduser()
    )


def _key_in(file: Path) -> bytes:
    from packs.wire.keys import PrivateKey

    with _usable(file, f"{_ANOTHER_HOME} Or point --key or STUDIO_KEY at a file that you may write."):
        if not file.exists():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Agents that start at once must all end up with the same key.
            create_if_missing(file, PrivateKey.generate().to_pem(), mode=0o600)
        return file.read_bytes()


@contextmanager
def _usable(file: Path, hint: str) -> Iterator[None]:
    """The user never named this path, so the hint must say what decides it."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NOT_OURS:
            raise
        found = f"{file}: {error.strerror}"
        raise Refusal(Finding(rule="file-access", file=str(file), found=found, hint=hint)) from None
