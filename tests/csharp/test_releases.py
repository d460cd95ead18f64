"""The C# still offers each release's API, and plays its traces."""

import json

from packs.engine.loading import builtin_profile
from tests.compatibility.recorded import for_each_release, stored
from tests.compatibility.test_stored_traces import check_hashes, traces_of
from tests.csharp.driver import to_base64
from tests.csharp.public_api import public_api
from tests.csharp.replays import request_for, use_profile


@for_each_release(having="csharp-api.json")
def test_its_public_api_remains(release):
    assert sorted(set(stored(release, "csharp-api.json")) - set(public_api())) == []


@for_each_release(having="traces.json.gz")
def test_its_traces_play_with_the_profile_that_its_apps_shipped(release, driver):
    exported = json.dumps(stored(release, "exported-profile.json.gz"))
    driver.call("useProfile", profile=to_base64(exported.encode()))
    try:
        for trace in traces_of(release):
            check_hashes(trace, driver.call("replay", **request_for(trace.content, trace.run)))
    finally:
        use_profile(driver, builtin_profile())
