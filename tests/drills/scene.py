"""Who takes part in a drill: an agent at the CLI, a person at the dashboard, and phones."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import urllib3
from django_otp.oath import totp

from packs.phone import Config
from packs.wire.channels import CHANNELS
from registry.demo.browser import Browser, Page
from registry.demo.demo_registry import DemoRegistry, UnexpectedResult, submit_form
from tests.drills.phones import Phones, syncing_phones
from tests.drills.processes import until
from tests.drills.stack import Stack

TINY_ARENA = Path(__file__).parents[2] / "examples/maps/tiny-arena.json"


@dataclass(frozen=True, slots=True)
class Scene:
    stack: Stack
    agent: DemoRegistry
    person: Browser
    phones: Phones

    def write(self, id: str, **changes: Any) -> str:
        """A map's file."""
        file = self.agent.folder / f"{id}.json"
        file.write_text(json.dumps(json.loads(TINY_ARENA.read_text()) | {"id": id} | changes))
        return str(file)

    def publish(self, *files: str) -> dict[str, str]:
        """To test. Gives each item's pack."""
        return {
            pack["item"]: pack["hash"]
            for pack in self.agent.studio("publish", *files, "--channel", "test")["packs"]
        }

    def request(self, *files: str) -> str:
        return str(self.agent.studio("request-live", *files)["review_url"])

    def approve(self, review_url: str) -> None:
        submit_form(self.person, review_url, "approve/", plan="100%")

    def go_live(self, *files: str) -> dict[str, str]:
        packs = self.publish(*files)
        self.approve(self.request(*files))
        self.phones.until_all_have(packs)
        return packs

    def kill(self, item: str, pack: str) -> None:
        self.press(f"/packs/{pack}/", "kill/", confirm=item)
        self.phones.killed.add(pack)

    def press(self, path: str, ending: str, **typed: str) -> Page:
        return submit_form(self.person, self.stack.url + path, ending, **typed)

    def call(self, method: str, path: str, body: bytes | None = None) -> urllib3.BaseHTTPResponse:
        headers = {"Authorization": f"Bearer {self.agent.token}"}
        return urllib3.request(
            method, self.stack.url + path, body=body, headers=headers, retries=False, timeout=30
        )

    def metric(self, name: str) -> float:
        return float(_found(rf"(?m)^{re.escape(name)} (\S+)$", self.call("GET", "/metrics").data.decode()))

    def until_ready(self) -> None:
        until_ready(self.stack)

    def until_published(self) -> None:
        names = [f'packhouse_channel_published{{channel="{channel}"}}' for channel in CHANNELS]
        until("every channel is published", lambda: all(map(self.metric, names)))


def until_ready(stack: Stack) -> None:
    until("/readyz answers 200", lambda: Browser().open(f"{stack.url}/readyz").status == 200)


def new_agent(stack: Stack, person: Browser, name: str, namespace: str) -> DemoRegistry:
    """As an admin adds one on the dashboard."""
    page = submit_form(person, f"{stack.url}/admin/authors/", "add/", name=name, namespaces=namespace)
    token = _found(
        r"ph_[\w-]{40,}", submit_form(person, _author_page(stack, page, name), "issue-token/").text, group=0
    )
    (folder := stack.folder / "agents" / name).mkdir(parents=True)
    return DemoRegistry(
        folder=folder, registry=stack.url, cdn=stack.cdn, username="", password="", token=token
    )


def _author_page(stack: Stack, after_adding: Page, name: str) -> str:
    if after_adding.form("issue-token/"):
        return after_adding.url
    return stack.url + _found(
        rf'href="(/admin/authors/\d+/)"[^>]*>(?:<[^>]+>|\s)*{name}\b', after_adding.text
    )


def _sign_in(stack: Stack) -> Browser:
    """The first admin, who must set up a second factor before anything else."""
    password = stack.packhouse("add-person", "approver", "--approver", "--admin").split()[-1]
    person = Browser()
    page = submit_form(person, f"{stack.url}/login/", "login/", username="approver", password=password)
    key, form = base64.b32decode(_found(r"secret=([A-Z2-7]+)", page.text)), page.form("enrol/")
    if form is None or person.submit(form, code=f"{totp(key):06}").status != 200:
        raise UnexpectedResult("The second factor could not be set up")
    return person


def _found(pattern: str, text: str, group: int = 1) -> str:
    if match := re.search(pattern, text):
        return match[group]
    raise UnexpectedResult(f"Nothing like {pattern} is in the answer: {text[-500:]}")


@contextmanager
def set_scene(stack: Stack) -> Iterator[Scene]:
    until_ready(stack)
    person = _sign_in(stack)
    agent = new_agent(stack, person, "agent", "*")
    agent.studio("phone", "config", "--channel", "live", "--out", "live.json")
    # These phones launch hundreds of times, and their reports would only add noise to the logs.
    config = replace(Config.from_bytes((agent.folder / "live.json").read_bytes()), reports=None)
    with syncing_phones(config, stack.folder / "phones") as phones:
        yield Scene(stack, agent, person, phones)
