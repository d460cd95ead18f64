"""The JSON that a script can GET with no WebSocket, as it could from release 1.0's `studio serve`."""

import base64
import time

from packs.engine.specs import GORE_LEVELS, TIERS
from packs.gate.report import Report
from packs.preview.output import encode, still
from packs.preview.reel import Options
from studio_cli.editor.calls import Call, Download
from studio_cli.editor.documents import describe_library
from studio_cli.editor.gating import gate_report
from studio_cli.editor.logic_columns import logic_diagram
from studio_cli.editor.scenes import Reels, last_tick_of, length_of, read_camera
from studio_cli.pictures.flags import bad_preview

_FRAME_SIZE = 960, 540
# Shorter than the time after which clients give up on a request.
_MAX_WAIT_SECONDS = 20
_WAKE_SECONDS = 0.25
_MAX_NUMBER_DIGITS = 15
# No snapshot has this version, so a request that waits for another is answered at once.
_NO_VERSION = -1


def get_documents(call: Call) -> Download:
    """List the documents and their errors. With `after`, first wait for a change from that version."""
    known_version = _read_number(call, "after", _NO_VERSION)
    deadline = time.monotonic() + _MAX_WAIT_SECONDS
    while True:
        snapshot = call.folder.wait_for_change(known_version, _WAKE_SECONDS)
        if snapshot.version != known_version or time.monotonic() > deadline or call.session.stopping.is_set():
            return Download.of_json(describe_library(call.session, snapshot))


def get_frame(call: Call) -> Download:
    """Draw a document at one tick. Return the picture as a data URL, with the logic's signals at that tick."""
    content = call.document().content
    options = _read_options(call)
    reels = call.session.keep(Reels)
    with reels.lock:
        reel = reels.reel_of(content, options)
        tick = min(_read_number(call, "tick", reel.poster), last_tick_of(reel))
        image = still(reel, tick, _FRAME_SIZE)
        signals = reel.signals(tick)
    data_url = "data:image/png;base64," + base64.b64encode(encode(image)).decode()
    return Download.of_json(
        {"hash": content.hash, "tick": tick, "length": length_of(reel), "signals": signals, "image": data_url}
    )


def get_logic(call: Call) -> Download:
    """Return the boxes and wires of a document's logic."""
    return Download.of_json(logic_diagram(call.document().content))


def get_gate(call: Call) -> Download:
    """Run the gate on a document, and return its checks and findings."""
    document = call.document()
    report = _report(call)
    checks = [
        {"name": check.name, "status": check.status, "summary": check.summary} for check in report.checks
    ]
    findings = [document.locate(finding).to_json() for finding in report.findings + report.warnings]
    return Download.of_json({"passed": report.passed, "checks": checks, "findings": findings})


def _report(call: Call) -> Report:
    return gate_report(call.document(), is_wanted=lambda: True)


def _read_options(call: Call) -> Options:
    """Return the drawing options that the query asks for."""
    failing_paths: tuple[str, ...] = ()
    if call.args.get("failures"):
        report = _report(call)
        failing_paths = tuple(finding.path for finding in report.findings + report.warnings if finding.path)
    return Options(
        gore=call.choice("gore", GORE_LEVELS, "medium"),
        tier=call.choice("tier", TIERS, "high"),
        language=call.get("language", str, "") or None,
        cam=read_camera(call),
        seed=_read_number(call, "seed", 0),
        nav=bool(call.args.get("nav")),
        failing=failing_paths,
    )


def _read_number(call: Call, name: str, default: int) -> int:
    """Return a whole number from the query, or `default` if it is absent. Raise a Refusal for other text."""
    text = call.get(name, str, "")
    if not text:
        return default
    if not text.isdecimal() or len(text) > _MAX_NUMBER_DIGITS:
        raise bad_preview(f"{name} is not a whole number", f"Give {name} a number from 0 up.")
    return int(text)
