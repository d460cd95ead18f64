"""Drills in which time passes that must not count towards a rollout, or in which an event's end comes."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

from packs.phone import Config, Device, Limits, Phone
from registry.demo.demo_registry import expect, submit_form
from tests.drills.processes import until
from tests.drills.scene import Scene
from tests.drills.stack import REGISTRY_PROCESSES

# After the restart, six phones must report within what is left of it, even on a busy machine.
_STAGE_SECONDS = 20
_MIN_EVENT_SECONDS = 20


def web_down_in_a_stage(scene: Scene) -> None:
    """The web process down for longer than a stage, while phones fail"""
    file = scene.write("unheard")
    scene.publish(file)
    review_url = scene.request(file)
    submit_form(scene.person, review_url, "approve/", own_plan=f"99.99% for {_STAGE_SECONDS}s, 100%")
    scene.until_published()
    scene.stack.end("web")
    # The workers and beat run on, and look for a rollout to widen every two seconds.
    stage_is_over = time.monotonic() + _STAGE_SECONDS + 3
    for number in range(6):
        with _phone(scene, number) as phone:
            if "map/unheard" in phone.splash().items:
                with phone.load("map/unheard") as load:
                    load.fail()
    time.sleep(max(stage_is_over - time.monotonic(), 0))

    scene.stack.start()
    scene.until_ready()
    for number in range(6):
        with _phone(scene, number) as phone:
            phone.splash()
            phone.wait()
    state = _release(scene, review_url)["state"]
    expect(state == "held", f"The failures that waited for the registry left the release {state}")
    submit_form(scene.person, review_url, "pull/")


def clock_jumped(scene: Scene) -> None:
    """The registry's clock a year ahead, and back"""
    later, rolling = scene.write("next-month"), scene.write("in-its-stage")
    event = scene.write("this-month")
    scene.publish(later, rolling, event)
    next_month = (datetime.now(UTC) + timedelta(days=30)).strftime("%Y-%m-%dT%H:%M:%SZ")
    later_url = scene.agent.studio("request-live", later, "--at", next_month)["review_url"]
    scene.approve(later_url)
    event_url = scene.agent.studio("request-live", event, "--until", next_month)["review_url"]
    scene.approve(event_url)
    rolling_url = scene.request(rolling)
    submit_form(scene.person, rolling_url, "approve/", own_plan="10% for 3s, 50% for 3s, 75% for 1d, 100%")
    scene.until_published()

    scene.stack.set_clock(timedelta(days=365))
    try:
        until(
            "people are told", lambda: any(call["type"] == "clock-jumped" for call in scene.stack.chat.calls)
        )
        time.sleep(4)
    finally:
        scene.stack.set_clock(timedelta(0))
    time.sleep(0.5)
    # The stage that began during the jump ends after its own seconds, and the day after it has not passed.
    until("the short stages end", lambda: _release(scene, rolling_url)["share"] >= 7500)
    states = [_release(scene, url)["state"] for url in (later_url, rolling_url, event_url)]
    expect(states == ["scheduled", "rolling", "full"], f"After the jump, the releases are {states}")
    for url in (later_url, rolling_url, event_url):
        submit_form(scene.person, url, "pull/")


def end_in_an_outage(scene: Scene) -> None:
    """The whole registry down when an event ends"""
    started = time.monotonic()
    ordinary = scene.go_live(scene.write("pumpkin-patch"))
    # The event must reach the phones before it ends, however slow the machine is today.
    event_seconds = max(3 * (time.monotonic() - started), _MIN_EVENT_SECONDS)
    file = scene.write("pumpkin-patch", title="Haunted")
    event = scene.publish(file)
    end = datetime.now(UTC) + timedelta(seconds=event_seconds)
    scene.approve(scene.agent.studio("request-live", file, "--until", end.isoformat())["review_url"])
    scene.phones.until_all_have(event)

    scene.stack.end(*REGISTRY_PROCESSES)
    time.sleep(max((end - datetime.now(UTC)).total_seconds() + 1, 0))
    # The end has passed by the phones' clocks, but no head says so.
    scene.phones.until_all_have(event)
    scene.stack.start()
    scene.phones.until_all_have(ordinary)


def _phone(scene: Scene, number: int) -> Phone:
    """One that sends reports."""
    config = Config.from_bytes((scene.agent.folder / "live.json").read_bytes())
    name = f"failing-{number}"
    device = Device(id=name, platform="android", api=1)
    return Phone(config, scene.stack.folder / name, device, limits=Limits(retry_waits=()))


def _release(scene: Scene, review_url: str) -> Any:
    return scene.call("GET", f"/api/v1/releases/{review_url.split('/')[-2]}/").json()
