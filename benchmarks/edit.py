"""How soon a change to the medium template is on the screen: in `studio edit`, and in release 1.0's `studio serve`.

Both pages are open in one headless Chromium, and take turns. Each time ends after the frame that has the new picture.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.measure import Row, ms
from packs.engine.templates import find_templates
from tests.compatibility.mixed_versions import ROOT, unpack_release
from tests.support.editor import find_chromium

ROUNDS = 21
WARMUPS = 2
TARGET_RATIO = 5
_LEDGE = '{"id": "moved", "type": "map.solid", "p": {"x0": "-1m", "y0": "9m", "x1": "10m", "y1": "9.3m"}},'
_LEFT_EDGE = '"x0": "-1m", "y0": "9m"'
# Long enough for the gate and the library's picture to have started, and then ended.
_REST_MS = 1700

# Each of these sets `window.seen` to a promise of the time at which the next picture has been shown.
_AWAIT_OLD_PICTURE = """() => {
  const picture = document.getElementById("picture");
  window.seen = new Promise((resolve) => picture.addEventListener("load", resolve, {once: true}))
    .then(() => new Promise(requestAnimationFrame))
    .then(() => new Promise((resolve) => setTimeout(() => resolve(Date.now()))));
}"""
_AWAIT_NEW_PICTURE = """async () => {
  const {view} = await import("/map/picture.js");
  const before = view.scene;
  addEventListener("keydown", () => (window.pressed = Date.now()), {capture: true, once: true});
  window.seen = new Promise((resolve) => view.addEventListener("paint", () => view.scene !== before && resolve()))
    .then(() => new Promise((resolve) => setTimeout(() => resolve(Date.now()))));
}"""


def run() -> Iterator[Row]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        release = unpack_release(scratch / "release")
        template = release / find_templates("map")["follow"].relative_to(ROOT)
        source = template.read_text(encoding="utf-8").replace('"blocks": [', f'"blocks": [{_LEDGE}', 1)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=find_chromium())
        old_page = stack.enter_context(_opened(browser, release, "serve", scratch / "old", source))
        new_page = stack.enter_context(_opened(browser, ROOT, "edit", scratch / "new", source))
        new_page.get_by_role("tab", name="Blocks").click()
        new_page.locator("#outline-moved").click()

        old_saves, edits, saves = [], [], []
        for number in range(WARMUPS + ROUNDS):
            moved = source.replace(_LEFT_EDGE, f'"x0": "{number}1cm", "y0": "9m"')
            _rest(old_page, new_page)
            old_saves.append(_time_save(old_page, _AWAIT_OLD_PICTURE, scratch / "old", moved))
            _rest(old_page, new_page)
            saves.append(_time_save(new_page, _AWAIT_NEW_PICTURE, scratch / "new", moved))
            _rest(old_page, new_page)
            edits.append(_time_edit(new_page, f"{number}5cm"))

    old, edit, save = (statistics.median(times[WARMUPS:]) for times in (old_saves, edits, saves))
    yield Row("Release 1.0's `serve`, from a save", ms(old))
    yield Row("From another program's save", f"{ms(save)}, {old / save:.1f} times as fast")
    figure = f"{ms(edit)}, {old / edit:.1f} times as fast"
    yield Row(
        "From Enter in the inspector", figure, f"at least {TARGET_RATIO} times", old / edit >= TARGET_RATIO
    )


@contextmanager
def _opened(browser: Browser, code: Path, command: str, folder: Path, source: str) -> Iterator[Page]:
    """Run a command of this tree of code on a folder that holds the map, and yield its page."""
    folder.mkdir()
    (folder / "medium.json").write_text(source, encoding="utf-8")
    words = [sys.executable, "-m", "studio_cli", command, folder, "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(code)}
    with subprocess.Popen(words, cwd=code, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(json.loads(server.stdout.readline())["data"]["url"])
            yield page
            page.close()
        finally:
            server.terminate()


def _rest(*pages: Page) -> None:
    """Wait until neither server is busy."""
    pages[0].wait_for_timeout(_REST_MS)
    for page in pages:
        expect(page.locator("#verdict")).to_contain_text("The gate ", timeout=120_000)


def _time_save(page: Page, await_picture: str, folder: Path, source: str) -> float:
    page.evaluate(await_picture)
    (folder / ".draft").write_text(source, encoding="utf-8")
    started = time.time()
    (folder / ".draft").replace(folder / "medium.json")
    return float(page.evaluate("window.seen")) / 1000 - started


def _time_edit(page: Page, left_edge: str) -> float:
    page.locator('[data-field="x0"]').fill(left_edge)
    page.evaluate(_AWAIT_NEW_PICTURE)
    page.keyboard.press("Enter")
    return float(page.evaluate("window.seen.then((seen) => seen - window.pressed)")) / 1000
