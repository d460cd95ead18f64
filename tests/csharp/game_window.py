"""One copy of the sample game on a screen of its own, which a test types at and looks at."""

import os
import socket
import subprocess
from contextlib import contextmanager

from PIL import ImageGrab

from tests.csharp.programs import command
from tests.drills.processes import PATIENCE_SECONDS, until
from tests.support.programs import need

# A small window that SDL paints by itself costs the least with no graphics card.
WIDTH, HEIGHT = 320, 180
NO_GRAPHICS_CARD = {
    "SDL_VIDEODRIVER": "x11",
    "SDL_RENDER_DRIVER": "software",
    "SDL_FRAMEBUFFER_ACCELERATION": "0",
}
NO_SPEAKERS = {"SDL_AUDIODRIVER": "dummy"}


class GameWindow:
    def __init__(self, process, display, log):
        self.process = process
        self._display = display
        self._log = log
        self._lines_read = 0

    def press(self, *keys):
        self._xdotool("key", *keys)

    @contextmanager
    def holding(self, *keys):
        self._xdotool("keydown", *keys)
        yield
        self._xdotool("keyup", *keys)

    def wait_for(self, start):
        """Return the rest of the next line of the game's log that has this start."""
        line = until(f"the game says {start!r} in {self._log}", lambda: self._find_line(start))
        return line.removeprefix(start).strip()

    def quit(self):
        """Leave the game from its menu."""
        self.press("Escape")
        assert self.process.wait(timeout=PATIENCE_SECONDS) == 0

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self._display)

    def wait_for_colour(self, colour):
        """Wait until a third of the screen has this colour. The menu's preview of a map is smaller than that."""

        def covers_a_third():
            counts = self.screenshot().getcolors(WIDTH * HEIGHT)
            return any(found == colour and count > WIDTH * HEIGHT / 3 for count, found in counts)

        until(f"the screen shows {colour}", covers_a_third)

    def _find_line(self, start):
        has_ended = self.process.poll() is not None
        # The last piece is a line that is still being written, or nothing.
        lines = self._log.read_text(encoding="utf-8").split("\n")[:-1]
        for number in range(self._lines_read, len(lines)):
            if lines[number].startswith(start):
                self._lines_read = number + 1
                return lines[number]
        assert not has_ended, f"The game ended before it said {start!r}: {lines}"
        return None

    def _xdotool(self, *arguments):
        subprocess.run([need("xdotool"), *arguments], env=os.environ | {"DISPLAY": self._display}, check=True)


@contextmanager
def reserved_port():
    """Give a port that the game may listen on, and that the system hands to no other program meanwhile."""
    with socket.socket() as reservation:
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        yield reservation.getsockname()[1]


@contextmanager
def _running(words, **options):
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def running_game(app_folder, store, *more_flags, **variables):
    """Start a screen and the game. With no window manager, the keys go to the window under the pointer."""
    xvfb = [need("Xvfb"), "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    xvfb += ["-noreset", "-extension", "GLX"]
    flags = ["--app", app_folder, "--store", store, "--width", str(WIDTH), *more_flags]
    log = store.with_suffix(".log")
    with _running(xvfb, stdout=subprocess.PIPE, text=True) as screen, log.open("wb") as output:
        display = ":" + screen.stdout.readline().strip()
        assert display != ":", "Xvfb did not start"
        environment = os.environ | NO_GRAPHICS_CARD | NO_SPEAKERS | {"DISPLAY": display} | variables
        with _running(
            [*command("Packhouse.Game"), *flags], env=environment, stdout=output, stderr=output
        ) as game:
            yield GameWindow(game, display, log)
