"""Halloween in two regions, through `studio`, the dashboard's forms and real phones."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.support.approving import decide
from tests.support.studio import ok, printed_by, studio

REGIONS = ("DE", "FR", "US", None)


def from_now(**time):
    return (datetime.now(UTC) + timedelta(**time)).isoformat()


def publish(file, *flags):
    return ok("publish", file, "--channel", "test", *flags)["packs"][0]["hash"]


def plays(name, *flags, config="live.json", item="map/village"):
    synced = ok("phone", "sync", "--config", config, "--store", f"store-{name}", "--device", name, *flags)
    return synced["items"].get(item)


def each_region_plays():
    return [plays(str(region), *(["--region", region] if region else [])) for region in REGIONS]


def test_halloween_gets_a_hotfix_in_the_middle_and_every_phone_ends_on_the_hotfix(stage, write):
    person = stage.sign_in()

    def approve(release):
        decide(stage, person, release["review_url"], plan="100%")

    base = publish(write("village"))
    approve(ok("request-live", "village.json"))
    ok("phone", "config", "--channel", "live", "--out", "live.json")

    halloween = publish(write("village", title="Haunted Village"))
    week = ok("request-live", "village.json", "--until", from_now(days=7), "--region", "DE", "--region", "FR")
    approve(week)
    assert each_region_plays() == [halloween, halloween, base, base]

    hotfix = publish(write("village", title="Mended Village"))
    fix = ok("request-live", "village.json")
    assert "Phones in DE or FR will not" in person.open(fix["review_url"]).text
    approve(fix)
    assert each_region_plays() == [halloween, halloween, hotfix, hotfix]
    assert f"r2  {halloween[:12]}  live, for phones in DE or FR until 20" in printed_by("status", "--text")[1]

    decide(stage, person, week["review_url"], "end-now/")
    assert each_region_plays() == [hotfix] * len(REGIONS)


def test_a_request_with_only_an_end_is_said_to_be_for_everyone(write):
    publish(write("fair"))
    _, text = printed_by("request-live", "fair.json", "--until", from_now(days=7), "--text")
    assert "It is for everyone until 20" in text


def test_a_tester_gets_one_revision_by_tag_and_gives_it_back(write):
    everyones = publish(write("trial", title="For all testers"))
    tagged = publish(write("trial", title="For QA"), "--tag", "qa")
    ok("phone", "config", "--channel", "test", "--out", "test.json")
    tester_plays = partial(plays, config="test.json", item="map/trial")
    assert [tester_plays("qa", "--tag", "qa"), tester_plays("other")] == [tagged, everyones]
    assert ok("diff", "map/trial@test", everyones)["same"]
    assert ok("pin", write("pinner"), "map/trial@test")["pins"][0]["hash"] == everyones

    _, text = printed_by("pull", "map/trial", "--channel", "test", "--tag", "qa", "--text")
    assert (
        text
        == "Pulled map/trial r2 back from test, where it was for phones tagged qa. Those phones get r1.\n"
    )
    assert tester_plays("qa", "--tag", "qa") == everyones


@pytest.mark.parametrize(
    ("flags", "rule", "named"),
    [
        (["--at", "2031-10-31T00:00Z", "--until", "2031-10-24T00:00Z"], "bad-end", "2031-10-24"),
        (["--until", "2031-10-31"], "bad-end", "has no time zone"),
        (["--until", ""], "bad-end", "is not a time"),
        (["--region", "UK"], "bad-audience", "'UK'"),
        (["--region", ""], "bad-audience", "''"),
        (["--platform", "amiga"], "bad-audience", "'amiga'"),
        (["--app-version", "=>2.3"], "bad-audience", "'=>2.3'"),
        (["--app-version", ""], "bad-audience", "malformed"),
        (["--app-version", ">=2.10,<2.3"], "bad-audience", "Nobody can be in"),
        (["--tag", "Big Spenders"], "bad-audience", "'Big Spenders'"),
        (["--preload"], "bad-start", "no start time"),
    ],
)
def test_bad_limits_are_refused_by_name(write, flags, rule, named):
    publish(write("unasked"))
    [error] = studio("request-live", "unasked.json", *flags).errors
    assert (error["rule"], named in error["found"]) == (rule, True), error
