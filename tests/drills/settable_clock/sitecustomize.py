"""Python loads this into each of the stack's processes, so that a drill can make their clock jump.

The file that DRILLS_CLOCK names holds the seconds by which the clock is ahead. As on a real machine, the
monotonic clock does not move with it.
"""

import os
import threading
import time
from pathlib import Path

import time_machine

_FILE = Path(os.environ["DRILLS_CLOCK"])
_ahead = 0.0
_traveller = None


def _follow_the_file() -> None:
    global _ahead, _traveller
    while True:
        time.sleep(0.2)
        if not _FILE.exists() or (wanted := float(_FILE.read_text())) == _ahead:
            continue
        if _traveller is None:
            _traveller = time_machine.travel(time.time()).start()
        _traveller.shift(wanted - _ahead)
        _ahead = wanted


def _start() -> None:
    threading.Thread(target=_follow_the_file, daemon=True).start()


_start()
os.register_at_fork(after_in_child=_start)
