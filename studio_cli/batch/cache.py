"""The last result of work on each document, kept so that an unchanged document can be skipped.

The cache only saves an author's time: the registry runs the gate itself, and only its report counts. The cache is
kept outside the content folder, so that a checkout cannot bring a passed report with it.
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
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context


class Cache:
    """One JSON value for each file, for one sort of work.

    `inputs` is everything that decides the value, apart from Packhouse's own code.
    """

    def __init__(self, ctx: Context, name: str) -> None:
        import platformdirs

        home = ctx.env.get("STUDIO_HOME")
        if home:
            root = Path(home).expanduser() / "cache"
        else:
            root = platformdirs.user_cache_path("packhouse")
        self._folder = root / name

    def get(self, file: Path, inputs: object) -> Any:
        """Return the value that was stored for this file with the same inputs, or None."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            entry = json.loads(self._entry_path(file).read_bytes())
            if entry["key"] == _entry_key(inputs, entry["value"]):
                return entry["value"]
        return None

    def put(self, file: Path, inputs: object, value: Any) -> None:
        """Store the value for this file. Do nothing if the cache cannot be written."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            entry = {"key": _entry_key(inputs, value), "value": value}
            self._entry_path(file).write_text(json.dumps(entry), "ascii")

    def _entry_path(self, file: Path) -> Path:
        return self._folder / f"{sha256(os.fsencode(file.resolve()))}.json"


def pack_inputs(document: LoadedDocument) -> object:
    """Return the cache inputs for work on a pack and its scenarios. The hash covers its assets and pins."""
    return document.content.hash, document.scenarios, _profile_fingerprint(document.content.profile)


def source_inputs(path: Path, data: bytes, profile: Profile) -> object:
    """Return the cache inputs for work that depends on one file's text alone, line numbers included."""
    return str(path), sha256(data), _profile_fingerprint(profile)


def _entry_key(inputs: object, value: Any) -> str:
    """Hash the inputs, the code and the value. With the value in it, a damaged or partial entry is a miss."""
    return sha256((ascii(inputs) + _code_fingerprint() + json.dumps(value)).encode())


@lru_cache(maxsize=16)
def _profile_fingerprint(profile: Profile) -> str:
    """Hash a profile quickly. `profile_hash` takes longer than validating a small folder."""
    return sha256(json.dumps(profile.complete).encode())


@cache
def _code_fingerprint() -> str:
    """Hash the names, sizes and times of Packhouse's source files, so that an upgrade or an edit is noticed."""
    files: list[Path] = []
    for package_file in (packs.__file__, studio_cli.__file__):
        files += Path(package_file).parent.rglob("*.py")
    stamps = []
    for file in sorted(files):
        status = file.stat()
        stamps.append((file.name, status.st_size, status.st_mtime_ns))
    return sha256(ascii(stamps).encode())
