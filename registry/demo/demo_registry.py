"""A throw-away registry in its own process, and ways to use it as an agent (CLI) or a person (dashboard)."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

from registry.demo.browser import Browser, Page

_PUBLISH_TIMEOUT_SECONDS = 120


class UnexpectedResult(Exception):
    """A step did not have the result that it should have."""


def expect(condition: object, message: str) -> None:
    """Raise `UnexpectedResult` with this message unless the condition is true."""
    if not condition:
        raise UnexpectedResult(message)


@dataclass(frozen=True, slots=True, kw_only=True)
class DemoRegistry:
    """A running throw-away registry. Every field but `folder` comes from its `first-run.json`."""

    folder: Path
    registry: str
    cdn: str
    username: str
    password: str
    token: str

    @property
    def environment(self) -> dict[str, str]:
        """Return the variables that make `studio` act as this registry's agent."""
        return {
            "STUDIO_REGISTRY": self.registry,
            "STUDIO_TOKEN": self.token,
            "STUDIO_HOME": str(self.folder / "home"),
        }

    def studio(self, *arguments: str) -> dict[str, Any]:
        """Run a `studio` command as the agent, and return the `data` of its answer. It must succeed."""
        process = subprocess.run(
            [sys.executable, "-m", "studio_cli", *arguments],
            cwd=self.folder,
            env=_isolated_environment() | self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        if process.returncode != 0:
            command = " ".join(arguments)
            raise UnexpectedResult(
                f"`studio {command}` exited {process.returncode}: {process.stdout}{process.stderr}"
            )
        data: dict[str, Any] = json.loads(process.stdout)["data"]
        return data

    def wait_for_cdn(self, *items: str) -> dict[str, Any]:
        """Wait until the CDN has all that the registry has decided. Return what `studio status ITEMS` then says."""
        deadline = time.monotonic() + _PUBLISH_TIMEOUT_SECONDS
        while True:
            status = self.studio("status", *items)
            channels = status["channels"]
            if all(channel["published"] >= channel["wanted"] for channel in channels):
                return status
            expect(time.monotonic() < deadline, f"The CDN is still behind: {channels}")

    def sign_in(self) -> Browser:
        """Return a browser in which the registry's first person has signed in."""
        browser = Browser()
        login_url = f"{self.registry}/login/"
        page = submit_form(browser, login_url, "login/", username=self.username, password=self.password)
        expect("/login/" not in page.url, "Signing in led back to the sign-in page")
        return browser


def submit_form(browser: Browser, url: str, ending: str, **typed: str) -> Page:
    """Open a page, and submit its form whose address has this ending. The answer must be 200."""
    form = browser.open(url).form(ending)
    if form is None:
        raise UnexpectedResult(f"{url} has no form for {ending}")
    page = browser.submit(form, **typed)
    expect(page.status == HTTPStatus.OK, f"{form.action} answered {page.status}: {page.words()}")
    return page


@contextmanager
def running_registry(folder: Path) -> Iterator[DemoRegistry]:
    """Run an embedded registry on a free port until the `with` block ends. Its data is in `folder/registry`."""
    data_folder = folder / "registry"
    command = [sys.executable, "-m", "registry.site", "up", "--data", str(data_folder), "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=_isolated_environment(), stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout
            # The registry prints its address when it is ready.
            first_line = process.stdout.readline()
            expect(first_line, "The registry did not start")
            first_run = json.loads((data_folder / "first-run.json").read_bytes())
            yield DemoRegistry(folder=folder, **first_run)
        finally:
            process.terminate()
            process.communicate()


def _isolated_environment() -> dict[str, str]:
    """Return this process's environment without Packhouse's variables, so that nothing reaches a real registry."""
    environment = {}
    for name, value in os.environ.items():
        if not name.startswith(("PACKHOUSE_", "STUDIO_")):
            environment[name] = value
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    return environment
