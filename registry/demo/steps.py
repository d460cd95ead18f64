"""The demo's steps. Each step says what it does, and checks the result."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from packs.phone import Config, Device, Phone, Status
from registry.demo.browser import Browser, Form
from registry.demo.demo_registry import DemoRegistry, expect, submit_form

PHONES = 200
# By chance, a 10% rollout to 200 phones falls outside this range about once in 400,000 runs.
_ABOUT_A_TENTH = range(4, 42)
_PHONES_AT_ONCE = 4
_PUBLISH_TIMEOUT_SECONDS = 60
_ITEM = "map/demo-arena"
_FILE = "demo-arena.json"
# What `--keep` leaves waiting for review: by release name, the kind, id and template of each document.
_SAMPLE_RELEASES = {
    "Foundry": [("map", "foundry", "hazard")],
    "Winter season": [
        ("map", "winter-vault", "puzzle"),
        ("film", "winter-finisher", "basic"),
        ("skin", "winter-coat", "basic"),
        ("taunt", "winter-wave", "basic"),
    ],
}


def run_steps(stage: DemoRegistry) -> Iterator[str]:
    """Take a map from its first draft to its kill, and yield the lines to print. Raise `Wrong` if a step fails."""
    yield f"A throw-away registry is running at {stage.registry}/\n"

    yield "1. An agent writes a map, and checks that it can be played."
    stage.studio("new", "map", "demo-arena", "--out", _FILE)
    [report] = stage.studio("gate", _FILE)["reports"]
    passed_checks = [check for check in report["checks"] if check["status"] == "pass"]
    yield f"   studio new, studio gate: {len(passed_checks)} checks pass."

    yield "2. It publishes the map to the test channel, and asks for live."
    [pack] = stage.studio("publish", _FILE, "--channel", "test")["packs"]
    _check_test_phone_gets(stage, pack["hash"])
    review_url = stage.studio("request-live", _FILE)["review_url"]
    yield f"   The registry compiled and gated it again. A test phone has pack {pack['hash'][:12]}."

    yield "3. The agent tries to put it on live with its own token."
    _check_agent_cannot_approve(stage, review_url)
    phones = _LivePhones(stage, pack["hash"])
    count = phones.count_with_map(expected_status="waiting")
    expect(count == 0, "A live phone has the map before anyone approved it")
    yield f"   The dashboard and the API both answer 403. 0 of {PHONES} live phones have it."

    yield "4. A person signs in and approves it: 10% for a day, then everyone."
    person = stage.sign_in()
    submit_form(person, review_url, "approve/")
    count = phones.count_with_map(expected_status="rolling")
    expect(count in _ABOUT_A_TENTH, f"{count} of {PHONES} phones have it, which is not about a tenth")
    yield f"   {count} of {PHONES} phones have it."

    yield "5. The person widens the rollout to everyone."
    submit_form(person, review_url, "widen/")
    count = phones.count_with_map(expected_status="live")
    expect(count == PHONES, f"Only {count} of {PHONES} phones have it")
    yield f"   {count} of {PHONES} phones have it."

    yield f"6. Something is wrong with it. The person types {_ITEM} and kills the pack."
    submit_form(person, pack["url"], "kill/", confirm=_ITEM)
    count = phones.count_with_map(expected_status="killed")
    expect(count == 0, f"{count} phones still have it")
    yield f"   {count} of {PHONES} phones have it."


def request_sample_releases(stage: DemoRegistry) -> int:
    """Publish some sample packs and ask for live, so that a visitor has work to review. Return how many releases."""
    for name, documents in _SAMPLE_RELEASES.items():
        files = []
        for kind, document_id, template in documents:
            files.append(stage.studio("new", kind, document_id, "--template", template)["file"])
        stage.studio("publish", *files, "--channel", "test")
        stage.studio("request-live", *files, "--name", name)
    return len(_SAMPLE_RELEASES)


def _check_test_phone_gets(stage: DemoRegistry, pack_hash: str) -> None:
    """Sync a phone on the test channel, and raise `Wrong` unless it then holds exactly this pack."""
    stage.studio("phone", "config", "--channel", "test", "--out", "test.json")
    tester = stage.studio("phone", "sync", "--config", "test.json", "--store", "tester", "--device", "tester")
    expect(tester["items"] == {_ITEM: pack_hash}, f"The test phone holds {tester['items']}")


def _check_agent_cannot_approve(stage: DemoRegistry, review_url: str) -> None:
    """Raise `Wrong` unless both the dashboard and the API refuse to let the agent's token put a pack on live."""
    agent = Browser(headers={"Authorization": f"Bearer {stage.token}"})
    dashboard_status = agent.submit(Form(f"{review_url}approve/")).status
    api_status = agent.submit(Form(f"{stage.registry}/api/v1/channels/live/offers/")).status
    both_refused = dashboard_status == HTTPStatus.FORBIDDEN and api_status == HTTPStatus.FORBIDDEN
    expect(both_refused, f"It was answered {dashboard_status} and {api_status}")


class _LivePhones:
    """Simulated phones on the live channel. Each keeps its own store from one step to the next."""

    def __init__(self, stage: DemoRegistry, pack_hash: str) -> None:
        self._stage = stage
        self._pack_hash = pack_hash
        stage.studio("phone", "config", "--channel", "live", "--out", "live.json")
        self._config = Config.from_bytes((stage.folder / "live.json").read_bytes())

    def count_with_map(self, *, expected_status: str) -> int:
        """Wait until the CDN is up to date, start every phone, and return how many then have the map."""
        _wait_until_published(self._stage, expected_status)
        with ThreadPoolExecutor(_PHONES_AT_ONCE) as pool:
            results = list(pool.map(self._has_map_after_splash, range(PHONES)))
        return results.count(True)

    def _has_map_after_splash(self, number: int) -> bool:
        """Run one phone's splash, and return whether that phone then has the map."""
        device = Device(id=f"phone-{number}", platform="android", api=1)
        store = self._stage.folder / "phones" / str(number)
        with Phone(self._config, store, device) as phone:
            outcome = phone.splash()
        expect(outcome.status is Status.CURRENT, f"Phone {number} is {outcome.status}: {outcome.problems}")
        return outcome.items.get(_ITEM) == self._pack_hash


def _wait_until_published(stage: DemoRegistry, expected_status: str) -> None:
    """Wait until every channel is published. Raise `Wrong` if the map has another status, or after a time-out."""
    deadline = time.monotonic() + _PUBLISH_TIMEOUT_SECONDS
    while True:
        answer = stage.studio("status", _ITEM)
        status = answer["revisions"][0]["status"]
        expect(status == expected_status, f"The map is {status}, not {expected_status}")
        channels = answer["channels"]
        if all(channel["published"] >= channel["wanted"] for channel in channels):
            return
        expect(time.monotonic() < deadline, f"The CDN is still behind: {channels}")
