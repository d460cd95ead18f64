"""Measures the time in which the registry can take load reports. Only that time counts towards a stage.

Each process that serves the API beats once a second, and adds the time between two beats to `Uptime`. While
no such process runs, or none can write to the database, the total stands still, whatever the workers do. The
time of day plays no part, so a jump of the system's clock adds nothing.
"""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import Error, close_old_connections, transaction

from registry import clock
from registry.models import Release, Uptime

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 1
# A gap this long between two beats means that the process or the database had stalled. None of it counts.
_OUTAGE = timedelta(seconds=10)


class _Beat(NamedTuple):
    """One beat: when it was by the process's steady time, and the total uptime after it."""

    at: datetime
    total: timedelta


class Heartbeat:
    """The beats of one process."""

    def __init__(self) -> None:
        self._last: _Beat | None = None

    def beat(self) -> None:
        """Add the time since this process's last beat to the uptime, unless there was an outage between them."""
        last = self._last
        # If this beat fails or has nothing to measure, the next one starts afresh.
        self._last = None
        if not Release.objects.filter(state=Release.State.ROLLING, counting__isnull=False).exists():
            return
        with transaction.atomic():
            uptime, _ = Uptime.objects.select_for_update().get_or_create(pk=1)
            now = clock.steady_now()
            if last and now - last.at < _OUTAGE:
                # Other processes may have counted the same seconds. Each second counts once.
                uptime.total = max(uptime.total, last.total + (now - last.at))
                uptime.save()
        self._last = _Beat(now, uptime.total)


def start_heartbeat() -> None:
    """Beat in a thread until this process ends. Call it once the process is ready to take reports."""
    threading.Thread(target=_beat_for_ever, name="HEARTBEAT", daemon=True).start()


def _beat_for_ever() -> None:
    heartbeat = Heartbeat()
    while True:
        try:
            heartbeat.beat()
        except Error as error:
            logger.error("Rollouts are paused until the database takes a heartbeat: %s", error)
        close_old_connections()
        time.sleep(_BEAT_SECONDS)
