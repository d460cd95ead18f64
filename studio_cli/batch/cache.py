"""The last result of work on each document, kept so that an unchanged one is skipped.

It only saves an author's time: the registry runs the gate itself, and only its report counts. It is kept outside
the content folder, so that no checkout can bring a passed report with it.
"""

import json
import os
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import packs
import studio_cli
from packs.engine.profile import Profile
from packs.wire.fields import sha256
from studio_cli.folder.workspace import Loaded
from studio_cli.framework.context import Context


class Cache:
    """Each entry is a JSON value about one file. `cause` is all that decides it, besides Packhouse's code."""

    def __init__(self, ctx: Context, name: str) -> None:
        import platformdirs

        home = ctx.env.get("STUDIO_HOME")
        root = Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("packhouse")
        self._folder = root / name

    def get(self, file: Path, cause: object) -> Any:
        try:
            kept = json.loads(self._entry(file).read_bytes())
            return kept["value"] if kept["key"] == _key(cause, kept["value"]) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, file: Path, cause: object, value: Any) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._entry(file).write_text(json.dumps({"key": _key(cause, value), "value": value}), "ascii")

    def _entry(self, file: Path) -> Path:
        return self._folder / f"{sha256(os.fsencode(file.resolve()))}.json"


def as_built(loaded: Loaded) -> object:
    """The cause of whatever follows from a pack and its scenarios. Its hash covers its assets and pins."""
    return loaded.content.hash, loaded.scenarios, _profile(loaded.content.profile)


def as_written(path: Path, data: bytes, profile: Profile) -> object:
    """The cause of whatever follows from a file alone, its lines included."""
    return str(path), sha256(data), _profile(profile)


def _key(cause: object, value: Any) -> str:
    """With the value in it, an entry that is damaged or half written is a miss."""
    return sha256((ascii(cause) + _code() + json.dumps(value)).encode())


@lru_cache(maxsize=16)
def _profile(profile: Profile) -> str:
    """`profile_hash` would do, but takes longer than validating a small folder."""
    return sha256(json.dumps(profile.source).encode())


@cache
def _code() -> str:
    """Stands for the version of the code, and also notices an edited checkout."""
    files = sorted(
        file for each in (packs.__file__, studio_cli.__file__) for file in Path(each).parent.rglob("*.py")
    )
    stamps = [(file.name, status.st_size, status.st_mtime_ns) for file in files for status in (file.stat(),)]
    return sha256(ascii(stamps).encode())
