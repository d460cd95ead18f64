"""Writes the traces, and refuses to alter one under the same `simVersion`."""

import json

from tests.traces import files


class AlteredTraces(Exception):
    """The runtime no longer plays some traces as they were recorded."""

    def __init__(self, names, sim_version):
        super().__init__(
            f"These traces play differently now: {', '.join(names)}. Undo the change to the runtime, or raise "
            f"simVersion above {sim_version} in packs/engine/builtin/profile.json and run `python -m tests.traces`."
        )


def record_traces(runs):
    """Play each (content, run), given by name, and write its trace and its line in versions.json.

    Raises AlteredTraces, and writes nothing, if a name already has other hashes under this `simVersion`.
    """
    versions = json.loads(files.VERSIONS.read_bytes())
    traces = {name: files.play(content, run) for name, (content, run) in sorted(runs.items())}
    altered = []
    for name, trace in traces.items():
        known = versions.setdefault(str(trace["simVersion"]), {})
        entries = files.version_entries(name, runs[name][0], trace)
        if any(known.setdefault(key, hash) != hash for key, hash in entries.items()):
            altered.append(name)
    if altered:
        raise AlteredTraces(altered, traces[altered[0]]["simVersion"])
    for name, trace in traces.items():
        files.write_trace(name, trace)
    files.VERSIONS.write_text(json.dumps(versions, indent=1, sort_keys=True) + "\n")
