"""The frame rate of the editor's canvas in maps of 200 and of 2,000 blocks, while the mouse drags a block or pans.

Both maps are open in one headless Chromium, and take turns. Each is seen whole, so every block is on the screen. The
browser's limit of 60 frames a second is off, since it would hide any difference under it.
"""

import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.measure import Row, ms
from benchmarks.play import rooms
from tests.support.editor import Editor, find_chromium
from tests.support.map_canvas import MapCanvas

ROUNDS = 5
MOVES = 60
TARGET_SHARE = 0.5
_ROOMS = {"small": (5, 4), "large": (20, 10)}
_UNLIMITED_FRAMES = ["--disable-frame-rate-limit", "--disable-gpu-vsync"]
# In metres: the middle of a floor that both maps have.
_FLOOR = 43, 17.75

# Moves the mouse once a frame, and returns the time of each frame that the canvas drew. The moves are made in the
# page, since Playwright takes longer to send one than a frame takes. Reading a pixel makes the browser finish painting.
_MOVE_EACH_FRAME = """async ([x, y, moves]) => {
  const canvases = [...picture.view.element.querySelectorAll("canvas")];
  const times = [performance.now()];
  picture.view.overlays.push(() => {
    for (const canvas of canvases) canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now());
  });
  for (let move = 1; move <= moves; move++) {
    canvases[1].dispatchEvent(new PointerEvent("pointermove", {clientX: x + 3 * move, clientY: y - move}));
    await new Promise(requestAnimationFrame);
  }
  picture.view.overlays.pop();
  return times;
}"""


def run() -> Iterator[Row]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        editor = stack.enter_context(Editor(folder))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_UNLIMITED_FRAMES)
        canvases = []
        for name, size in _ROOMS.items():
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            canvases.append(MapCanvas(editor, page).open(rooms(*size) | {"id": name}, f"{name}.json"))
        for canvas in canvases:
            _wait_for_gate(canvas.page)

        drags = [[_drag(canvas, "left") for canvas in canvases] for _ in range(ROUNDS)]
        pans = [[_drag(canvas, "middle") for canvas in canvases] for _ in range(ROUNDS)]

    small, large = (statistics.median(rate for rate, _ in each) for each in zip(*drags, strict=True))
    yield Row("Dragging a block among 200", f"{small:.0f} frames a second")
    figure = f"{large:.0f} frames a second, {large / small:.0%} of that"
    yield Row(
        "Dragging a block among 2,000", figure, f"at least {TARGET_SHARE:.0%}", large / small >= TARGET_SHARE
    )
    small, large = (statistics.median(longest for _, longest in each) for each in zip(*drags, strict=True))
    yield Row("The longest frame of a drag, among 200 and 2,000", f"{ms(small)} and {ms(large)}")
    small, large = (statistics.median(rate for rate, _ in each) for each in zip(*pans, strict=True))
    yield Row("Panning over all of 200 and of 2,000", f"{small:.0f} and {large:.0f} frames a second")


def _wait_for_gate(page: Page) -> None:
    expect(page.locator("#verdict")).to_contain_text("The gate ", timeout=300_000)


def _drag(canvas: MapCanvas, button: Literal["left", "middle"]) -> tuple[float, float]:
    """Drag from a floor, and cancel. Return the frames a second from the press on, and the longest frame's seconds."""
    page = canvas.page
    canvas.press("0")
    x, y = canvas.pixel(*_FLOOR)
    page.mouse.move(x, y)
    page.wait_for_timeout(500)
    page.mouse.down(button=button)
    times = page.evaluate(_MOVE_EACH_FRAME, [x, y, MOVES])
    assert len(times) > MOVES, "a move was not drawn"
    if button == "left":
        expect(page.locator(".map-readout")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.up(button=button)
    longest = max(later - earlier for earlier, later in pairwise(times))
    return 1000 * MOVES / (times[-1] - times[0]), longest / 1000
