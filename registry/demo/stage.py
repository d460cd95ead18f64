"""A throw-away registry in a process of its own, with an agent at the CLI and a person at the dashboard."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from registry.demo.browser import Browser, Page


class Wrong(Exception):
    """Something did not go as it should."""


def expect(right: object, otherwise: str) -> None:
    if not right:
        raise Wrong(otherwise)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    """All but `folder` is `first-run.json`."""

    folder: Path
    registry: str
    cdn: str
    username: str
    password: str
    token: str

    @property
    def environment(self) -> dict[str, str]:
        return {
            "STUDIO_REGISTRY": self.registry,
            "STUDIO_TOKEN": self.token,
            "STUDIO_HOME": str(self.folder / "home"),
        }

    def studio(self, *words: str) -> dict[str, Any]:
        """The `data` of a command that must succeed."""
        done = subprocess.run(
            [sys.executable, "-m", "studio_cli", *words],
            cwd=self.folder,
            env=_clean_environment() | self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        expect(
            done.returncode == 0,
            f"`studio {' '.join(words)}` exited {done.returncode}: {done.stdout}{done.stderr}",
        )
        data: dict[str, Any] = json.loads(done.stdout)["data"]
        return data

    def sign_in(self) -> Browser:
        browser = Browser()
        page = press(
            browser, f"{self.registry}/login/", "login/", username=self.username, password=self.password
        )
        expect("/login/" not in page.url, "Signing in led back to the sign-in page")
        return browser


def press(browser: Browser, url: str, ending: str, **typed: str) -> Page:
    """Open a page, and submit the form on it whose action ends so."""
    form = browser.open(url).form(ending)
    if form is None:
        raise Wrong(f"{url} has no form for {ending}")
    page = browser.submit(form, **typed)
    expect(page.status == 200, f"{form.action} answered {page.status}")
    return page


@contextmanager
def running_registry(folder: Path) -> Iterator[Stage]:
    command = [sys.executable, "-m", "registry.site", "up", "--data", str(folder / "registry"), "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=_clean_environment(), stdout=subprocess.PIPE) as process:
        try:
            expect(process.stdout and process.stdout.readline(), "The registry did not start")
            yield Stage(folder=folder, **json.loads((folder / "registry" / "first-run.json").read_bytes()))
        finally:
            process.terminate()
            process.communicate()


def _clean_environment() -> dict[str, str]:
    """Nothing here may reach a real registry, whatever the shell has set."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("PACKHOUSE_", "STUDIO_"))
    }
    return kept | {"PYTHONPATH": str(Path(__file__).parents[2])}
