"""Today's runtime plays each release's traces, with that release's profile."""

from packs.engine.loading import builtin_profile, profile_from_json
from packs.playtest.kinds import record
from tests.compatibility.recorded import for_each_release, stored
from tests.traces.files import hash_text, open_trace


def traces_of(release):
    profile = profile_from_json(stored(release, "profile.json.gz"))
    for name, trace in stored(release, "traces.json.gz").items():
        yield open_trace(name, trace, profile)


def check_hashes(trace, hashes):
    """Assert that a trace played to its end. Its ticks may differ only once `simVersion` has been raised."""
    assert len(hashes) == len(trace.stored["hashes"]), trace.name
    if trace.stored["simVersion"] == builtin_profile().sim_version:
        assert hashes == trace.stored["hashes"], trace.name


@for_each_release(having="traces.json.gz")
def test_its_traces_play_as_they_did(release):
    for trace in traces_of(release):
        check_hashes(trace, [hash_text(tick) for tick in record(trace.content, trace.run)])
