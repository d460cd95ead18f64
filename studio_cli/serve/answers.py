"""Answers the page's requests with JSON values."""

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
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.pictures.flags import MAX_TICK, bad_preview
from studio_cli.serve.watching import FolderWatcher, WatchedDocument
from studio_cli.serve.wiring import logic_diagram

Query = Mapping[str, str]
_Choice = TypeVar("_Choice", bound=str)

_FRAME_SIZE = 960, 540
# Shorter than the time after which browsers give up on a request.
_MAX_WAIT_SECONDS = 20
_MAX_NUMBER_DIGITS = 15
# No snapshot has this version, so a request that waits for another is answered at once.
_NO_VERSION = -1


class Answers:
    """One method for each JSON route. A method takes the request's query, where `file` names the document."""

    def __init__(self, watcher: FolderWatcher) -> None:
        self._watcher = watcher
        # A reel remembers how far its match has run, so scrubbing forward does not replay it from the start.
        self._cached_reel = lru_cache(maxsize=8)(reel_of)
        self._cached_report = lru_cache(maxsize=32)(_gate_report)
        self._drawing_lock = threading.Lock()

    def documents(self, query: Query) -> dict[str, Any]:
        """List the documents and their errors. With `after`, first wait for a change from that version."""
        known_version = _read_number(query, "after", _NO_VERSION)
        snapshot = self._watcher.wait_for_change(known_version, _MAX_WAIT_SECONDS)
        return {
            "version": snapshot.version,
            "errors": [finding.to_json() for finding in snapshot.errors],
            "documents": [_describe_document(document) for document in snapshot.documents.values()],
        }

    def frame(self, query: Query) -> dict[str, Any]:
        """Draw a document at one tick. Return the picture as a data URL, with the logic's signals at that tick."""
        document = self._find_valid_document(query)
        options = self._read_options(query, document)
        with self._drawing_lock:
            reel = self._cached_reel(document.content, options)
            length = None
            last_tick = MAX_TICK
            if not reel.endless:
                length = last_tick = reel.length
            tick = min(_read_number(query, "tick", reel.poster), last_tick)
            image = still(reel, tick, _FRAME_SIZE)
            signals = reel.signals(tick)
        return {
            "hash": document.content.hash,
            "tick": tick,
            "length": length,
            "signals": signals,
            "image": "data:image/png;base64," + base64.b64encode(encode(image)).decode(),
        }

    def logic(self, query: Query) -> dict[str, Any]:
        """Return the boxes and wires of a document's logic diagram."""
        return logic_diagram(self._find_valid_document(query).content)

    def gate(self, query: Query) -> dict[str, Any]:
        """Run the gate on a document, and return its checks and findings."""
        document = self._find_valid_document(query)
        report = self._cached_report(document)
        checks = []
        for check in report.checks:
            checks.append({"name": check.name, "status": check.status, "summary": check.summary})
        findings = [document.locate(finding).to_json() for finding in report.findings + report.warnings]
        return {"passed": report.passed, "checks": checks, "findings": findings}

    def _find_valid_document(self, query: Query) -> LoadedDocument:
        """Return the requested document as it was last saved without errors. Raise a Refusal if it never was."""
        watched = self._watcher.snapshot.documents.get(query.get("file", ""))
        if watched is None or watched.last_valid is None:
            hint = "Choose a document that has been saved without errors."
            raise Refusal(Finding(rule="no-documents", found="There is nothing to show", hint=hint))
        return watched.last_valid

    def _read_options(self, query: Query, document: LoadedDocument) -> Options:
        """Return the drawing options that the query asks for."""
        failing_paths: tuple[str, ...] = ()
        if query.get("failures"):
            report = self._cached_report(document)
            findings = report.findings + report.warnings
            failing_paths = tuple(finding.path for finding in findings if finding.path)
        return Options(
            gore=_read_choice(query, "gore", GORE_LEVELS) or "medium",
            tier=_read_choice(query, "tier", TIERS) or "high",
            cam=_read_choice(query, "cam", get_args(CameraMode)),
            seed=_read_number(query, "seed", 0),
            nav=bool(query.get("nav")),
            failing=failing_paths,
        )


def _describe_document(watched: WatchedDocument) -> dict[str, Any]:
    """Return a document's row in the list. Its item, kind and title are null until it has been valid once."""
    row = {
        "file": watched.name,
        "version": watched.version,
        "item": None,
        "kind": None,
        "title": None,
        "errors": [finding.to_json() for finding in watched.errors],
    }
    if watched.last_valid:
        document = watched.last_valid.content.document
        row.update(item=document.item, kind=document.kind, title=document.title)
    return row


def _gate_report(document: LoadedDocument) -> Report:
    return run_gate(document.content, document.scenarios)


def _read_number(query: Query, name: str, default: int) -> int:
    """Return a whole number from the query, or `default` if it is absent. Raise a Refusal for other text."""
    text = query.get(name)
    if not text:
        return default
    if not text.isdecimal() or len(text) > _MAX_NUMBER_DIGITS:
        raise bad_preview(f"{name} is not a whole number", f"Give {name} a number from 0 up.")
    return int(text)


def _read_choice(query: Query, name: str, choices: tuple[_Choice, ...]) -> _Choice | None:
    """Return the choice that the query names, or None if it is absent. Raise a Refusal for any other value."""
    text = query.get(name)
    if not text:
        return None
    for choice in choices:
        if choice == text:
            return choice
    raise bad_preview(f"{name} is not one of its values", f"Use {', '.join(choices)}.")
