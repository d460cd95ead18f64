"""What a channel offers fits in a phone's store, and where that cannot be enforced, people are told."""

import json

import pytest

from registry.jobs import Job
from registry.models import Channel, ListVersion, Notice
from registry.releases import budget
from registry.releases.pull_back import pull_back
from registry.releases.rollback import roll_back
from registry.releases.widening import widen
from tests.dashboard.pages import Visitor
from tests.registry.api.calls import Caller
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, approve_now, ask, go_live, kill_now, published, refused

WARNING = "After this, the required packs of live total 155.4 kB, and the limit is 100 kB"


@pytest.fixture(autouse=True)
def _kilobytes_for_megabytes(monkeypatch, settings):
    monkeypatch.setattr(budget, "REQUIRED_BYTES", 100_000)
    monkeypatch.setattr(budget, "STORE_BYTES", 145_000)
    settings.PACKHOUSE_WEBHOOK_URL = "http://127.0.0.1:9/never-called"


def sized(agent, name, kilobytes, **more):
    return make_revision(agent, f"map/{name}", assets={"art": name.encode() * kilobytes * 1000}, **more)


def bundle(agent, *kilobytes):
    """Some packs, and last one that pins them all."""
    parts = [sized(agent, name, size) for name, size in zip("pqr", kilobytes, strict=False)]
    return [*parts, make_revision(agent, "map/bundle", deps=parts)]


def alerts():
    Job.MEASURE.run()
    bodies = [json.loads(notice.body) for notice in Notice.objects.all()]
    return [body["text"] for body in bodies if body["type"] == "required-too-large"]


def text_of(approver, path):
    return Visitor(approver).open(path).text.replace("\xa0", " ")


@pytest.fixture
def slimmed(agent, approver):
    """A small revision that replaced one of 80 kB, whose room a later release of 75 kB has taken."""
    go_live(agent, approver, sized(agent, "a", 80), plan=EVERYONE)
    small = sized(agent, "a", 1)
    go_live(agent, approver, small, plan=EVERYONE)
    go_live(agent, approver, sized(agent, "b", 75), plan=EVERYONE)
    return small


@pytest.mark.parametrize("take_away", [lambda by, pack: pull_back(by, pack, "live"), kill_now])
def test_a_withdrawal_that_passes_the_limit_goes_through_and_alerts_once(approver, slimmed, take_away):
    assert alerts() == []
    take_away(approver, slimmed)
    assert published().taken() == {"map/a": 1, "map/b": 1}
    [alert] = alerts()
    assert f"total {Channel.named('live').oversized_bytes:,} bytes" in alert
    assert Channel.named("live").oversized_bytes // 1000 == 155
    assert alerts() == [alert]


def test_the_pages_warn_before_and_after_until_it_is_mended(agent, approver, slimmed):
    release = slimmed.offers.get(channel="live").release
    assert WARNING in text_of(approver, f"/releases/{release.pk}/")
    assert text_of(approver, f"/packs/{slimmed.hash}/").count(WARNING) == 2

    pull_back(approver, slimmed, "live")
    alerts()
    for path in ("/", "/channels/"):
        assert "The required packs of live total 155.4 kB" in text_of(approver, path)
    metrics = Caller(agent).call("GET", "/metrics").content.decode()
    assert 'packhouse_required_oversized_bytes{channel="live"} 155' in metrics

    go_live(agent, approver, sized(agent, "a", 2), plan=EVERYONE)
    alerts()
    assert "The required packs" not in text_of(approver, "/")


def test_a_pull_back_within_the_limit_has_no_warning(agent, approver):
    go_live(agent, approver, sized(agent, "a", 80), plan=EVERYONE)
    pack = sized(agent, "a", 70)
    go_live(agent, approver, pack, plan=EVERYONE)
    assert "required packs" not in text_of(approver, f"/packs/{pack.hash}/")


def test_a_rollback_that_narrows_a_smaller_revision_warns_too(agent, approver, monkeypatch):
    go_live(agent, approver, sized(agent, "a", 80), plan=EVERYONE)
    release = go_live(agent, approver, sized(agent, "a", 1))
    version = ListVersion.objects.filter(channel="live").first()
    widen(approver, release)
    monkeypatch.setattr(budget, "REQUIRED_BYTES", 50_000)
    assert alerts() == []
    assert "required packs of live total 80.2 kB" in text_of(approver, f"/channels/live/{version.version}/")
    roll_back(approver, version)
    assert len(alerts()) == 1


def release_warnings(agent, channel, packs, **more):
    body = {"packs": [pack.hash for pack in packs], **more}
    return Caller(agent).call("POST", f"channels/{channel}/offers/", body).json()["warnings"]


@pytest.mark.parametrize("channel", ["test", "internal"])
def test_testers_channels_take_too_much_with_a_warning_that_counts_live_too(agent, approver, channel):
    go_live(agent, approver, sized(agent, "a", 80), plan=EVERYONE)
    assert release_warnings(agent, channel, [sized(agent, "c", 60)], onDemand=True) == []
    [warning] = release_warnings(agent, channel, [sized(agent, "b", 75)])
    assert warning["rule"] == "required-too-large"
    assert warning["found"].startswith(f"The required packs of {channel} total 155,")
    assert "map/b" in published(channel).entries
    assert alerts() == []


def test_a_pull_back_from_test_that_passes_the_limit_warns_its_author(agent):
    for name, kilobytes in (("a", 80), ("a", 1), ("b", 75)):
        assert release_warnings(agent, "test", [sized(agent, name, kilobytes)]) == []
    answer = Caller(agent).call("POST", "channels/test/pull-backs/", {"item": "map/a"}).json()
    assert [warning["rule"] for warning in answer["warnings"]] == ["required-too-large"]


def test_an_item_that_no_phone_can_hold_is_warned_of_on_test_and_refused_for_live(agent):
    packs = bundle(agent, 55, 50, 50)
    assert [each["rule"] for each in release_warnings(agent, "test", packs, onDemand=True)] == [
        "item-too-large"
    ]
    with refused("item-too-large", "map/bundle r1 and the packs that it pins need 15"):
        ask(agent, *packs, on_demand=True)


def test_an_item_must_fit_beside_the_required_packs_of_the_day_of_its_approval(agent, approver):
    request = ask(agent, *bundle(agent, 40, 40, 40), on_demand=True)
    go_live(agent, approver, sized(agent, "a", 30), plan=EVERYONE)
    with refused("item-too-large"):
        approve_now(approver, request)


def test_pins_that_are_required_anyway_take_no_more_room(agent, approver):
    *parts, pins_them = bundle(agent, 45, 45)
    go_live(agent, approver, *parts, plan=EVERYONE)
    assert ask(agent, pins_them, on_demand=True).state == "waiting"


def test_while_live_is_over_its_limit_an_ordinary_item_on_demand_is_not_blamed(agent, approver, slimmed):
    pull_back(approver, slimmed, "live")
    assert ask(agent, *bundle(agent, 20, 20), on_demand=True).state == "waiting"
