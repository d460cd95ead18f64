"""The last result of slow work on each document, kept so that an unchanged one is skipped.

It only saves an author's time: the registry runs the gate itself, and only its report counts. It is kept outside
the content folder, so that no checkout can bring a passed report with it.
"""

import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import packs
from packs.build.identity import profile_hash
from packs.wire.fields import sha256
from studio_cli.context import Context
from studio_cli.files import write_whole
from studio_cli.workspace import Loaded


class Cache:
    """Each entry is a JSON value about one file. `asked` is whatever decides it besides the document."""

    def __init__(self, ctx: Context, name: str) -> None:
        import platformdirs

        home = ctx.env.get("STUDIO_HOME")
        self._folder = (Path(home).expanduser() if home else platformdirs.user_cache_path("packhouse")) / name

    def get(self, file: Path, loaded: Loaded, asked: object = None) -> Any:
        try:
            kept = json.loads(self._entry(file).read_bytes())
            return kept["value"] if kept["key"] == _key(loaded, asked, kept["value"]) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, file: Path, loaded: Loaded, value: Any, asked: object = None) -> None:
        with suppress(OSError):
            write_whole(
                self._entry(file), json.dumps({"key": _key(loaded, asked, value), "value": value}).encode()
            )

    def _entry(self, file: Path) -> Path:
        return self._folder / f"{sha256(os.fsencode(file.resolve()))}.json"


def _key(loaded: Loaded, asked: object, value: Any) -> str:
    """The pack's hash covers its assets and pins. With the value in it, a damaged entry is a miss."""
    content = loaded.content
    deciding = (content.hash, loaded.scenarios, profile_hash(content.profile), asked, _code())
    return sha256((ascii(deciding) + json.dumps(value)).encode())


@cache
def _code() -> list[tuple[str, int, int]]:
    """Stands for the version of the code, and also notices an edited checkout."""
    files = sorted(Path(packs.__file__).parent.rglob("*.py"))
    return [(file.name, status.st_size, status.st_mtime_ns) for file in files for status in (file.stat(),)]
