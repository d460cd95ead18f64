"""What the page asks for, as JSON values."""

import base64
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar, get_args

from packs.base.findings import Finding, Refusal
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.gate.report import Report
from packs.gate.run import run_gate
from packs.preview.kinds import reel_of
from packs.preview.output import encode, still
from packs.preview.reel import CameraMode, Options
from studio_cli.folder.workspace import Loaded
from studio_cli.pictures.flags import LATEST_TICK, bad_preview
from studio_cli.serve.watching import Entry, Folder, Snapshot
from studio_cli.serve.wiring import diagram

Query = Mapping[str, str]
_T = TypeVar("_T", bound=str)

_SIZE = 960, 540
# Shorter than the time after which browsers give up on a request.
_MAX_WAIT_SECONDS = 20
_MAX_NUMBER_DIGITS = 15


class Answers:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        # A reel remembers where its match is, so scrubbing forward does not play it from the start.
        self._reel = lru_cache(maxsize=8)(reel_of)
        self._report = lru_cache(maxsize=32)(_report)
        self._drawing = threading.Lock()

    def documents(self, query: Query) -> dict[str, Any]:
        """With `after`, it waits for a change from that version."""
        return listing(self._folder.after(_number(query, "after", -1), _MAX_WAIT_SECONDS))

    def frame(self, query: Query) -> dict[str, Any]:
        loaded = self._good(query)
        failing = self._report(loaded).findings if query.get("failures") else ()
        options = Options(
            gore=_choice(query, "gore", GORE_LEVELS) or "medium",
            tier=_choice(query, "tier", TIERS) or "high",
            cam=_choice(query, "cam", get_args(CameraMode)),
            seed=_number(query, "seed", 0),
            nav=bool(query.get("nav")),
            failing=tuple(finding.path for finding in failing if finding.path),
        )
        with self._drawing:
            reel = self._reel(loaded.content, options)
            tick = min(_number(query, "tick", reel.poster), LATEST_TICK if reel.endless else reel.length)
            image, signals = still(reel, tick, _SIZE), reel.signals(tick)
        return {
            "hash": loaded.content.hash,
            "tick": tick,
            "length": None if reel.endless else reel.length,
            "signals": signals,
            "image": "data:image/png;base64," + base64.b64encode(encode(image)).decode(),
        }

    def logic(self, query: Query) -> dict[str, Any]:
        return diagram(self._good(query).content)

    def gate(self, query: Query) -> dict[str, Any]:
        loaded = self._good(query)
        report = self._report(loaded)
        return {
            "passed": report.passed,
            "checks": [{"name": c.name, "status": c.status, "summary": c.summary} for c in report.checks],
            "findings": [loaded.locate(finding).to_json() for finding in report.findings],
        }

    def _good(self, query: Query) -> Loaded:
        entry = self._folder.snapshot.entries.get(query.get("file", ""))
        if entry is None or entry.good is None:
            hint = "Choose a document that has been saved without errors."
            raise Refusal(Finding(rule="no-documents", found="There is nothing to show", hint=hint))
        return entry.good


def listing(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "version": snapshot.version,
        "errors": [finding.to_json() for finding in snapshot.errors],
        "documents": list(map(_described, snapshot.entries.values())),
    }


def _described(entry: Entry) -> dict[str, Any]:
    document = entry.good.content.document if entry.good else None
    return {
        "file": entry.name,
        "version": entry.version,
        "item": document and document.item,
        "kind": document and document.kind,
        "title": document and document.title,
        "errors": [finding.to_json() for finding in entry.errors],
    }


def _report(loaded: Loaded) -> Report:
    return run_gate(loaded.content, loaded.scenarios)


def _number(query: Query, name: str, default: int) -> int:
    text = query.get(name, "")
    if text and not (text.isdecimal() and len(text) <= _MAX_NUMBER_DIGITS):
        raise bad_preview(f"{name} is not a whole number", f"Give {name} a number from 0 up.")
    return int(text) if text else default


def _choice(query: Query, name: str, choices: tuple[_T, ...]) -> _T | None:
    chosen = next((choice for choice in choices if choice == query.get(name)), None)
    if chosen is None and query.get(name):
        raise bad_preview(f"{name} is not one of its values", f"Use {', '.join(choices)}.")
    return chosen
