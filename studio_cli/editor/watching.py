"""Refreshes a folder's snapshot as soon as a file changes, and about once a second in any case.

Events only make the refresh prompt. There are none for a link's target, for a profile elsewhere, or for a folder
that another has replaced, so the files' stamps decide what has changed.
"""

import threading
import time
from pathlib import Path

from watchfiles import DefaultFilter, watch

from studio_cli.editor.folder import Folder
from studio_cli.editor.stamps import stamp_of
from studio_cli.folder.files import STATE_FOLDER

# An editor's save is several events. They count as one once this many milliseconds pass without another.
_QUIET_MS = 15
_POLL_MS = 1000
# With no event, a large folder is looked at less often, so that it takes at most this share of a core.
_MAX_POLLING_SHARE = 0.03
_MAX_POLL_SECONDS = 5
# The editor's own save is an event too. Its picture comes first.
_PAUSE_AFTER_EDIT_SECONDS = 0.1
_IGNORING_OWN_FILES = DefaultFilter(ignore_dirs=(*DefaultFilter.ignore_dirs, STATE_FOLDER))


def keep_fresh(folder: Folder, stop: threading.Event) -> None:
    """Keep the folder's snapshot up to date until `stop` is set."""
    while not stop.is_set():
        folder.refresh()
        try:
            _refresh_on_events(folder, stop)
        except OSError:
            # The folder is missing, or the system has no more watches to give.
            stop.wait(_POLL_MS / 1000)


def _refresh_on_events(folder: Folder, stop: threading.Event) -> None:
    """Refresh at each event. Return when another folder has taken this one's place."""
    watched = folder.path if folder.path.is_dir() else folder.path.parent
    inode = _inode_of(watched)
    events = watch(
        watched,
        watch_filter=_IGNORING_OWN_FILES,
        step=_QUIET_MS,
        stop_event=stop,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next_poll = 0.0
    for changes in events:
        if _inode_of(watched) != inode:
            return
        if not changes and time.monotonic() < next_poll:
            continue
        stop.wait(folder.last_edit + _PAUSE_AFTER_EDIT_SECONDS - time.monotonic())
        started = time.thread_time()
        folder.refresh()
        cost = time.thread_time() - started
        next_poll = time.monotonic() + min(cost / _MAX_POLLING_SHARE, _MAX_POLL_SECONDS)


def _inode_of(path: Path) -> int | None:
    stamp = stamp_of(path)
    return stamp.inode if stamp else None
