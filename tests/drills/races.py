"""Drills in which many act at once."""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from registry.demo.demo_registry import DemoRegistry, expect
from tests.drills.scene import Scene, new_agent

_ACTIONS = ("approve", "pull", "kill", "timer")
# How long each release is fought over. The short rounds are all collisions; the long ones let stages end.
_ROUND_SECONDS = (0.05, 0.1, 0.2, 0.5, 1, 4, 6)
_AGENTS = 20


def racing_rules(scene: Scene) -> None:
    """Approve, pull back, kill and the timer racing from separate processes"""
    files = [scene.write(f"race-{number}") for number in range(len(_ROUND_SECONDS))]
    packs = scene.publish(*files)
    releases = [scene.request(file).split("/")[-2] for file in files]
    env = os.environ | scene.stack.settings | {"DJANGO_SETTINGS_MODULE": "registry.site.settings"}
    done: Counter[str] = Counter()
    with ExitStack() as running, (scene.stack.folder / "racers.log").open("w") as log:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
        racers = {
            action: running.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "tests.drills.racer", action], env=env, text=True, **pipes
                )  # type: ignore[call-overload]
            )
            for action in _ACTIONS
        }
        expect(all(racer.stdout.readline() for racer in racers.values()), "A racer did not start")
        for release, seconds in zip(releases, _ROUND_SECONDS, strict=True):
            for racer in racers.values():
                print(release, seconds, file=racer.stdin, flush=True)
            for action, racer in racers.items():
                expect(answer := racer.stdout.readline(), f"The {action} process failed: see racers.log")
                done[action] += int(answer)
    expect(
        done["kill"] == len(files) and done["pull"] and done["approve"] > done["pull"] / 2, f"No race: {done}"
    )

    for item in packs:
        status = scene.agent.studio("status", item)
        [revision] = status["revisions"]
        standing = [name for name, offer in revision["channels"].items() if offer["state"] != "withdrawn"]
        expect(
            revision["status"] == "killed" and not standing,
            f"{item} is {revision['status']}, and on {standing}",
        )
        actions = [
            event["action"]
            for event in scene.call("GET", f"/api/v1/items/{item}/history/?limit=500").json()["results"]
        ]
        after_the_kill = set(actions[: actions.index("killed")])
        expect(
            not after_the_kill & {"approved", "widened", "started"},
            f"After its kill, {item} was {after_the_kill}",
        )
        turns = [action for action in reversed(actions) if action in ("approved", "pulled-back")]
        expect(
            turns == ["approved", "pulled-back"] * (len(turns) // 2) + ["approved"] * (len(turns) % 2),
            f"{item}: {turns}",
        )
    scene.phones.until_none_has(*packs)


def many_agents(scene: Scene) -> None:
    """20 agents publishing at once"""
    agents = [new_agent(scene.stack, scene.person, f"crowd-{n:02}", f"crowd-{n:02}-") for n in range(_AGENTS)]

    def publish(agent: DemoRegistry) -> tuple[str, str]:
        [pack] = agent.studio("publish", scene.write(f"{agent.folder.name}-arena"), "--channel", "test")[
            "packs"
        ]
        return pack["item"], pack["hash"]

    with ThreadPoolExecutor(_AGENTS) as pool:
        packs = dict(pool.map(publish, agents))
    scene.agent.studio("phone", "config", "--channel", "test", "--out", "test.json")
    synced = scene.agent.studio(
        "phone", "sync", "--config", "test.json", "--store", "tester", "--device", "tester"
    )
    expect(
        len(packs) == _AGENTS and packs.items() <= synced["items"].items(), "A test phone lacks some of them"
    )
