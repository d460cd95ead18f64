"""The demo's steps. Each step says what it does, and checks the result."""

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


def run_steps(registry: DemoRegistry) -> Iterator[str]:
    """Take a map from its first draft to its kill, and yield the lines to print.

    Raises UnexpectedResult if a step fails.
    """
    yield f"A throw-away registry is running at {registry.registry}/\n"

    yield "1. An agent writes a map, and checks that it can be played."
    registry.studio("new", "map", "demo-arena", "--out", _FILE)
    [report] = registry.studio("gate", _FILE)["reports"]
    passed_checks = [check for check in report["checks"] if check["status"] == "pass"]
    yield f"   studio new, studio gate: {len(passed_checks)} checks pass."

    yield "2. It publishes the map to the test channel, and asks for live."
    [pack] = registry.studio("publish", _FILE, "--channel", "test")["packs"]
    _check_test_phone_gets(registry, pack["hash"])
    review_url = registry.studio("request-live", _FILE)["review_url"]
    yield f"   The registry compiled and gated it again. A test phone has pack {pack['hash'][:12]}."

    yield "3. The agent tries to put it on live with its own token."
    _check_agent_cannot_approve(registry, review_url)
    phones = _LivePhones(registry, pack["hash"])
    count = phones.count_with_map(expected_status="waiting")
    expect(count == 0, "A live phone has the map before anyone approved it")
    yield f"   The dashboard and the API both answer 403. 0 of {PHONES} live phones have it."

    yield "4. A person signs in and approves it: 10% for a day, then everyone."
    person = registry.sign_in()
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


def request_sample_releases(registry: DemoRegistry) -> int:
    """Publish some sample packs and ask for live, so that a visitor has work to review. Return how many releases."""
    for name, documents in _SAMPLE_RELEASES.items():
        files = []
        for kind, document_id, template in documents:
            files.append(registry.studio("new", kind, document_id, "--template", template)["file"])
        registry.studio("publish", *files, "--channel", "test")
        registry.studio("request-live", *files, "--name", name)
    return len(_SAMPLE_RELEASES)


def _check_test_phone_gets(registry: DemoRegistry, pack_hash: str) -> None:
    """Sync a phone on the test channel, and raise `UnexpectedResult` unless it then holds exactly this pack."""
    registry.studio("phone", "config", "--channel", "test", "--out", "test.json")
    tester = registry.studio(
        "phone", "sync", "--config", "test.json", "--store", "tester", "--device", "tester"
    )
    expect(tester["items"] == {_ITEM: pack_hash}, f"The test phone holds {tester['items']}")


def _check_agent_cannot_approve(registry: DemoRegistry, review_url: str) -> None:
    """Check that both the dashboard and the API refuse to let the agent's token put a pack on live."""
    agent = Browser(headers={"Authorization": f"Bearer {registry.token}"})
    dashboard_status = agent.submit(Form(f"{review_url}approve/")).status
    api_status = agent.submit(Form(f"{registry.registry}/api/v1/channels/live/offers/")).status
    both_refused = dashboard_status == HTTPStatus.FORBIDDEN and api_status == HTTPStatus.FORBIDDEN
    expect(both_refused, f"It was answered {dashboard_status} and {api_status}")


class _LivePhones:
    """Simulated phones on the live channel. Each keeps its own store from one step to the next."""

    def __init__(self, registry: DemoRegistry, pack_hash: str) -> None:
        self._registry = registry
        self._pack_hash = pack_hash
        registry.studio("phone", "config", "--channel", "live", "--out", "live.json")
        self._config = Config.from_bytes((registry.folder / "live.json").read_bytes())

    def count_with_map(self, *, expected_status: str) -> int:
        """Wait until the CDN is up to date, start every phone, and return how many then have the map."""
        status = self._registry.wait_for_cdn(_ITEM)["revisions"][0]["status"]
        expect(status == expected_status, f"The map is {status}, not {expected_status}")
        with ThreadPoolExecutor(_PHONES_AT_ONCE) as pool:
            results = list(pool.map(self._has_map_after_splash, range(PHONES)))
        return results.count(True)

    def _has_map_after_splash(self, number: int) -> bool:
        """Run one phone's splash, and return whether that phone then has the map."""
        device = Device(id=f"phone-{number}", platform="android", api=1)
        store = self._registry.folder / "phones" / str(number)
        with Phone(self._config, store, device) as phone:
            outcome = phone.splash()
        expect(outcome.status is Status.CURRENT, f"Phone {number} is {outcome.status}: {outcome.problems}")
        return outcome.items.get(_ITEM) == self._pack_hash
