"""Plays a run in Python and in C#, and says where they first differ."""

import json
from contextlib import ExitStack, contextmanager
from itertools import islice, zip_longest

from packs.packing.profile_export import export_profile
from packs.playtest.kinds import record
from tests.csharp.driver import CSharpError, Driver, to_base64
from tests.csharp.programs import RUNTIMES
from tests.traces.files import hash_text

_MAX_WORDS_SHOWN = 5


def use_profile(driver, profile):
    """Give the driver the profile with which it plays from now on."""
    driver.call("useProfile", profile=to_base64(json.dumps(export_profile(profile)).encode()))


@contextmanager
def running_drivers(profile, runtimes=RUNTIMES):
    """Start a driver with this profile on each runtime, so that Python need play each run only once."""
    with ExitStack() as stack:
        drivers = [stack.enter_context(Driver(runtime)) for runtime in runtimes]
        for driver in drivers:
            use_profile(driver, profile)
        yield drivers


def differences(drivers, content, run, hashes=None):
    """Return a line for each driver that does not give Python's hash on every tick, or these `hashes`."""
    wanted = hashes or [hash_text(tick) for tick in record(content, run)]
    request = request_for(content, run)
    lines = []
    for driver in drivers:
        try:
            got = driver.call("replay", **request)
        except CSharpError as error:
            lines.append(f"{driver.runtime} throws {error}")
            continue
        if got != wanted:
            tick = next(tick for tick, (a, b) in enumerate(zip_longest(got, wanted)) if a != b)
            words = driver.call("wordsAt", tick=tick, **request)
            lines.append(f"{driver.runtime}, tick {tick}: {_differing_words(content, run, tick, words)}")
    return lines


def request_for(content, run):
    """Return what a call must be given to play a run."""
    return {"pack": content.hash, "files": _files_of(content), "run": run.to_json()}


def _files_of(content):
    files = {}
    for pack in content.closure():
        files |= {pack.hash: pack.pack, **pack.asset_files}
    return {hash: to_base64(data) for hash, data in files.items()}


def _differing_words(content, run, tick, their_words):
    recording = record(content, run)
    state, look = next(islice(recording, tick, None))
    described = []
    for name, ours, theirs in zip_longest(recording.names(), [*state, *look], map(int, their_words)):
        if ours != theirs:
            described.append(f"{name} is {theirs}, and {ours} in Python")
    return "; ".join(described[:_MAX_WORDS_SHOWN]) or "both runtimes differ from the trace"
