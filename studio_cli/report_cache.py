"""The last report of each document, kept so that an unchanged one is not gated again.

It only saves an author's time: the registry runs the gate itself, and only its report counts. It is kept outside
the content folder, so that no checkout can bring a passed report with it.
"""

import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import packs
from packs.build.identity import profile_hash
from packs.gate.report import Report
from packs.wire.fields import sha256
from studio_cli.context import Context
from studio_cli.files import write_whole
from studio_cli.workspace import Loaded


class ReportCache:
    def __init__(self, ctx: Context) -> None:
        import platformdirs

        home = ctx.env.get("STUDIO_HOME")
        self._folder = (
            Path(home).expanduser() if home else platformdirs.user_cache_path("packhouse")
        ) / "reports"

    def get(self, loaded: Loaded) -> Report | None:
        try:
            kept = json.loads(self._file(loaded).read_bytes())
            return Report.from_json(kept["report"]) if kept["key"] == _key(loaded) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, loaded: Loaded, report: Report) -> None:
        with suppress(OSError):
            write_whole(
                self._file(loaded), json.dumps({"key": _key(loaded), "report": report.to_json()}).encode()
            )

    def _file(self, loaded: Loaded) -> Path:
        return self._folder / f"{sha256(os.fsencode(loaded.path.resolve()))}.json"


def _key(loaded: Loaded) -> str:
    """All that decides a report. The pack's hash covers its assets and pins."""
    content = loaded.content
    return sha256(ascii((content.hash, loaded.scenarios, profile_hash(content.profile), _code())).encode())


@cache
def _code() -> list[tuple[str, int, int]]:
    """Stands for the gate's own version, and also notices an edited checkout."""
    files = sorted(Path(packs.__file__).parent.rglob("*.py"))
    return [(file.name, status.st_size, status.st_mtime_ns) for file in files for status in (file.stat(),)]
