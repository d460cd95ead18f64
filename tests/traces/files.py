"""Reads and writes the trace files that conformance/runtime/README.md describes."""

import base64
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import rfc8785

from packs.engine.loading import builtin_profile
from packs.model.content import Content
from packs.packing.opening import open_pack
from packs.packing.profile_export import export_profile
from packs.playtest.kinds import record
from packs.playtest.recording import Run, RunHashes
from packs.runtime.state_hash import tick_hash
from packs.wire.fields import sha256
from tests.support.documents import Packs

FOLDER = Path(__file__).parents[2] / "conformance" / "runtime"
TRACES = FOLDER / "traces"
VERSIONS = FOLDER / "versions.json"


@dataclass(frozen=True)
class Trace:
    """A trace file, with its pack opened."""

    name: str
    content: Content
    run: Run
    stored: dict


def trace_names():
    return sorted(file.stem for file in TRACES.glob("*.json"))


@cache
def read_trace(name):
    stored = json.loads((TRACES / f"{name}.json").read_bytes())
    return open_trace(name, stored, builtin_profile())


def open_trace(name, stored, profile):
    source = Packs()
    source.packs = {sha256(data): data for data in map(rfc8785.dumps, [stored["pack"], *stored["pins"]])}
    source.assets = {sha256(data): data for data in map(base64.b64decode, stored["assets"])}
    content = open_pack(sha256(rfc8785.dumps(stored["pack"])), profile=profile, packs=source)
    return Trace(name, content, Run.from_json(stored["run"]), stored)


def hash_text(tick):
    """Return a tick's hash as 8 hex digits, and after it that of its look, if it has one."""
    return " ".join(f"{tick_hash(words):08x}" for words in tick if words)


def play(content, run):
    """Return a run's trace, as its file holds it."""
    recording = record(content, run)
    ticks = list(recording)
    *pins, _ = content.closure()
    assets = {}
    for pack in content.closure():
        assets |= pack.asset_files
    trace = {
        "simVersion": content.profile.sim_version,
        "pack": json.loads(content.pack),
        "pins": [json.loads(pin.pack) for pin in pins],
        "assets": [base64.b64encode(assets[hash]).decode() for hash in sorted(assets)],
        "run": run.to_json(),
        "stateHash": str(RunHashes(ticks).state),
        "hashes": [hash_text(tick) for tick in ticks],
    }
    # A figure has hundreds of words that change on every tick, so its trace has only their hashes.
    if content.kind.has_match:
        trace["lookHash"] = str(RunHashes(ticks).look)
        trace["names"] = recording.names()
        trace["changes"] = list(_changes(ticks))
    return trace


def _changes(ticks):
    """Yield, for each tick, the words that differ from the tick before as "INDEX=VALUE ...". All start at 0."""
    before = [0] * (len(ticks[0].state) + len(ticks[0].look))
    for tick in ticks:
        words = [*tick.state, *tick.look]
        changed = []
        for index, (old, new) in enumerate(zip(before, words, strict=True)):
            if old != new:
                changed.append(f"{index}={new:d}")
        yield " ".join(changed)
        before = words


def write_trace(name, trace):
    """Write a trace with a line for each key, and for each tick of `changes`."""
    lines = []
    for key, value in trace.items():
        separators = (",\n" if key == "changes" else ",", ":")
        lines.append(f'"{key}":{json.dumps(value, separators=separators)}')
    TRACES.mkdir(exist_ok=True)
    (TRACES / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def version_entries(name, content, trace):
    """Return what versions.json holds for a trace.

    A look has a word for every parameter, so a profile that gains one changes it. Its entry is therefore named after
    the declarations that it was recorded with.
    """
    entries = {name: trace["stateHash"]}
    if "lookHash" in trace:
        types = _exported_blocks(content.profile)
        declared = [_parameters_of(types[block.type]) for block in content.document.blocks]
        entries[f"{name} look {sha256(rfc8785.dumps(declared))[:8]}"] = trace["lookHash"]
    return entries


@cache
def _exported_blocks(profile):
    return export_profile(profile)["blocks"]


def _parameters_of(exported_spec):
    return [spec["params"] for spec in (exported_spec, *exported_spec.get("modes", {}).values())]
