"""Playing in `studio edit`, in headless Chromium: ticks and frames a second, and how soon a key shows.

A key's time runs from its event to the end of the first frame in which the fighter is painted somewhere else. The
server runs in this process, so the processor time that this process takes is the server's.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.measure import Row, ms
from packs.base.units import TICKS_PER_SECOND
from packs.engine.templates import find_templates
from tests.support.editor import Editor, find_chromium
from tests.support.playing import Game

PLAY_SECONDS = 5
KEYS = 30
TARGET_FRAMES = 4
# A count of ticks over a few seconds may be off by one at each end.
_MIN_TICKS_A_SECOND = TICKS_PER_SECOND - 0.5
_MEDIUM = "medium.json"
_HEAVY = "foundry", "millrace", "tide-temple", "windmill-hills"

_COUNT_FOR = """async (seconds) => {
  const {state} = await import("/core/store.js");
  const {view} = await import("/play/run.js");
  const paints = [];
  const note = () => paints.push({at: performance.now(), tick: state.tick});
  view.addEventListener("paint", note);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  view.removeEventListener("paint", note);
  const [first, last] = [paints[0], paints.at(-1)];
  return [(last.at - first.at) / 1000, last.tick - first.tick, paints.length - 1];
}"""
_AWAIT_MOVE = """async () => {
  const {run, view} = await import("/play/run.js");
  const [x] = run.player.head;
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), {capture: true, once: true});
  window.seen = new Promise((resolve) => view.addEventListener("paint", function onPaint() {
    if (run.player.head[0] === x) return;
    view.removeEventListener("paint", onPaint);
    setTimeout(() => resolve((performance.now() - pressed) / 1000));
  }));
}"""


class _Pace(NamedTuple):
    """How a run went. The last two are seconds of processor time for each frame."""

    ticks_a_second: float
    frames_a_second: float
    server: float
    page: float

    def __str__(self) -> str:
        rates = f"{self.ticks_a_second:.0f} ticks and {self.frames_a_second:.0f} frames a second"
        return f"{rates}; a frame takes {ms(self.server)} in the server and {ms(self.page)} in the page"


def run() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Editor(Path(folder)) as editor,
        sync_playwright() as playwright,
    ):
        editor.copy_examples()
        editor.save(find_templates("map")["follow"].read_text(encoding="utf-8"), _MEDIUM)
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 800})

        game = _start(editor, page, _MEDIUM)
        pace = _measure_pace(page)
        is_met = pace.ticks_a_second >= _MIN_TICKS_A_SECOND
        yield Row("The medium template, with 3 bots", str(pace), f"{TICKS_PER_SECOND} ticks", is_met)
        frames = sorted(seconds * TICKS_PER_SECOND for seconds in _time_keys(game))
        figure = f"{statistics.median(frames):.1f} frames, and {frames[-1]:.1f} at worst"
        yield Row("From a key to its frame", figure, f"{TARGET_FRAMES} frames", frames[-1] <= TARGET_FRAMES)
        page.keyboard.press("Escape")
        yield from _scrubbing_rows(editor)

        for name in _HEAVY:
            _start(editor, page, f"maps/{name}.json")
            yield Row(f"`{name}`", str(_measure_pace(page)))


def _start(editor: Editor, page: Page, file: str) -> Game:
    """Open a map, wait until the gate and the library's pictures are done, and start to play."""
    page.goto("about:blank")
    editor.open(page, file)
    expect(page.locator("#verdict")).to_contain_text("The gate passes", timeout=300_000)
    page.wait_for_load_state("networkidle")
    game = Game(editor, page).start()
    game.wait(TICKS_PER_SECOND // 2)
    return game


def _measure_pace(page: Page) -> _Pace:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def page_seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime"))

    page_before = page_seconds()
    server_before = time.process_time()
    seconds, ticks, frames = page.evaluate(_COUNT_FOR, PLAY_SECONDS)
    server = time.process_time() - server_before
    in_page = page_seconds() - page_before
    return _Pace(ticks / seconds, frames / seconds, server / frames, in_page / frames)


def _time_keys(game: Game) -> Iterator[float]:
    """Step right and left by turns, at odd moments of a frame, and yield the seconds until each step shows."""
    pauses = random.Random(1)
    for number in range(KEYS):
        key = ("ArrowRight", "ArrowLeft")[number % 2]
        game.wait(12)
        game.page.evaluate(_AWAIT_MOVE)
        time.sleep(pauses.random() / TICKS_PER_SECOND)
        game.page.keyboard.down(key)
        yield game.page.evaluate("window.seen")
        game.page.keyboard.up(key)


def _scrubbing_rows(editor: Editor) -> Iterator[Row]:
    """Time the server's scenes of a whole match with 4 bots: its end, and then ticks in any order."""
    last_tick = 180 * TICKS_PER_SECOND
    times = []
    frame = ""
    for tick in [last_tick, *random.Random(1).sample(range(last_tick), 41)]:
        started = time.process_time()
        frame = editor.call("scene", file=_MEDIUM, tick=tick, since=frame)["scene"]["frame"]
        times.append(time.process_time() - started)
    yield Row("Scrubbing to 180 s for the first time", ms(times[0]))
    yield Row("Then to any tick, back or forward", ms(statistics.median(times[1:])))
