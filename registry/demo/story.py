"""The demo's steps. Each says what it does, and checks what came of it."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from packs.phone import Config, Device, Phone, Status
from registry.demo.browser import Browser, Form
from registry.demo.stage import Stage, expect, press

PHONES = 200
# A tenth of 200 falls outside this by chance about once in 400,000 runs.
ABOUT_A_TENTH = range(4, 42)
ITEM, FILE = "map/demo-arena", "demo-arena.json"


def tell(stage: Stage) -> Iterator[str]:
    yield f"A throw-away registry is running at {stage.registry}/\n"

    yield "1. An agent writes a map, and checks that it can be played."
    stage.studio("new", "map", "demo-arena", "--out", FILE)
    [report] = stage.studio("gate", FILE)["reports"]
    passed = sum(check["status"] == "pass" for check in report["checks"])
    yield f"   studio new, studio gate: {passed} checks pass."

    yield "2. It publishes the map to the test channel, and asks for live."
    [pack] = stage.studio("publish", FILE, "--channel", "test")["packs"]
    stage.studio("phone", "config", "--channel", "test", "--out", "test.json")
    tester = stage.studio("phone", "sync", "--config", "test.json", "--store", "tester", "--device", "tester")
    expect(tester["items"] == {ITEM: pack["hash"]}, f"The test phone holds {tester['items']}")
    review_url = stage.studio("request-live", FILE)["review_url"]
    yield f"   The registry compiled and gated it again. A test phone has pack {pack['hash'][:12]}."

    yield "3. The agent tries to put it on live with its own token."
    agent = Browser(headers={"Authorization": f"Bearer {stage.token}"})
    approval = agent.submit(Form(f"{review_url}approve/"))
    shortcut = agent.submit(Form(f"{stage.registry}/api/v1/channels/live/offers/"))
    expect(
        approval.status == shortcut.status == 403, f"It was answered {approval.status} and {shortcut.status}"
    )
    stage.studio("phone", "config", "--channel", "live", "--out", "live.json")
    having = _fleet(stage, pack["hash"])
    expect(having("waiting") == set(), "A live phone has the map before anyone approved it")
    yield f"   The dashboard and the API both answer 403. 0 of {PHONES} live phones have it."

    yield "4. A person signs in and approves it: 10% for a day, then everyone."
    person = stage.sign_in()
    press(person, review_url, "approve/")
    first = having("rolling")
    expect(
        len(first) in ABOUT_A_TENTH, f"{len(first)} of {PHONES} phones have it, which is not about a tenth"
    )
    yield f"   {len(first)} of {PHONES} phones have it."

    yield "5. The person widens the rollout to everyone."
    press(person, review_url, "widen/")
    expect(len(everyone := having("live")) == PHONES, f"Only {len(everyone)} of {PHONES} phones have it")
    yield f"   {len(everyone)} of {PHONES} phones have it."

    yield f"6. Something is wrong with it. The person types {ITEM} and kills the pack."
    press(person, pack["url"], "kill/", confirm=ITEM)
    expect(not (left := having("killed")), f"{len(left)} phones still have it")
    yield f"   {len(left)} of {PHONES} phones have it."


def _fleet(stage: Stage, pack: str) -> Callable[[str], set[int]]:
    """A function that waits for the map to reach a status, shows every phone a splash, and says which have it."""
    config = Config.from_bytes((stage.folder / "live.json").read_bytes())

    def has_it(number: int) -> bool:
        device = Device(id=f"phone-{number}", platform="android", api=1)
        with Phone(config, stage.folder / "phones" / str(number), device) as phone:
            outcome = phone.splash()
        expect(outcome.status is Status.CURRENT, f"Phone {number} is {outcome.status}: {outcome.problems}")
        return outcome.items.get(ITEM) == pack

    def having(status: str) -> set[int]:
        _wait_until_published(stage, status)
        with ThreadPoolExecutor(4) as pool:
            return {number for number, has in enumerate(pool.map(has_it, range(PHONES))) if has}

    return having


def _wait_until_published(stage: Stage, status: str) -> None:
    deadline = time.monotonic() + 60
    while True:
        now = stage.studio("status", ITEM)
        expect(
            now["revisions"][0]["status"] == status,
            f"The map is {now['revisions'][0]['status']}, not {status}",
        )
        if all(channel["published"] >= channel["wanted"] for channel in now["channels"]):
            return
        expect(time.monotonic() < deadline, f"The CDN is still behind: {now['channels']}")


def leave_work_waiting(stage: Stage) -> int:
    """Returns how many releases wait."""
    releases = {
        "Foundry": [("map", "foundry", "hazard")],
        "Winter season": [
            ("map", "winter-vault", "puzzle"),
            ("film", "winter-finisher", "basic"),
            ("skin", "winter-coat", "basic"),
            ("taunt", "winter-wave", "basic"),
        ],
    }
    for name, documents in releases.items():
        files = [
            stage.studio("new", kind, id, "--template", template)["file"] for kind, id, template in documents
        ]
        stage.studio("publish", *files, "--channel", "test")
        stage.studio("request-live", *files, "--name", name)
    return len(releases)
