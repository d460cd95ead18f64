"""From saving the medium template to holding its new still, asking `studio serve` as its page does."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import urllib3

from benchmarks.measure import Row, median_seconds, ms
from packs.engine.templates import find_templates

TEMPLATE = find_templates("map", None)["follow"]
TARGET_SECONDS = 0.3


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "medium.json")
        file.write_bytes(TEMPLATE.read_bytes())
        command = [sys.executable, "-m", "studio_cli", "serve", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                url = json.loads(server.stdout.readline())["data"]["url"]
                for what, tick in ("the opening still", 0), ("the still at 5s, with 4 bots", 300):
                    seconds = median_seconds(_saving(url, file, tick), runs=11)
                    yield Row(f"A save to {what}", ms(seconds), ms(TARGET_SECONDS), seconds <= TARGET_SECONDS)
            finally:
                server.terminate()


def _saving(url: str, file: Path, tick: int) -> Callable[[], None]:
    def ask(path: str, **query: Any) -> Any:
        return urllib3.request("GET", url + path, fields=query, timeout=60).json()

    source, shifts, seen = TEMPLATE.read_text(encoding="utf-8"), itertools.count(tick // 10), set[str]()

    def save_and_see() -> None:
        version = ask("documents")["version"]
        p = {"x0": f"{100 * next(shifts)}mm", "y0": "9m", "x1": "10m", "y1": "9.3m"}
        ledge = json.dumps({"id": "moved-ledge", "type": "map.solid", "p": p})
        file.write_text(source.replace('"blocks": [', f'"blocks": [{ledge},', 1), encoding="utf-8")
        # The file is empty for a moment, which may count as a save of its own.
        while (listing := ask("documents", after=version))["documents"][0]["errors"]:
            assert listing["version"] != version, listing
            version = listing["version"]
        image = ask("frame", file=file.name, tick=tick)["image"]
        assert image not in seen, "the still is of an earlier save"
        seen.add(image)

    return save_and_see
