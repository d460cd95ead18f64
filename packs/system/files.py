"""Renames a file over another, on every operating system."""

import time
from pathlib import Path

# Windows's codes for "access is denied" and "the file is in use by another process".
_FILE_IS_OPEN = (5, 32)
# In seconds: a little over one in all.
_RETRY_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


def move_into_place(source: Path, target: Path) -> None:
    """Rename `source` to `target` in one step, replacing any file that is there.

    Windows refuses that while either file is open. A reader or a virus scanner soon closes it, so this tries
    again for about a second before it raises the `PermissionError`.
    """
    for seconds in _RETRY_WAITS:
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _FILE_IS_OPEN:
                raise
        time.sleep(seconds)
    source.replace(target)
