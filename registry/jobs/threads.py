"""Running the jobs in the embedded registry, with one thread for each job."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection

from packs.base.findings import Problem
from registry.jobs import Job, listeners
from registry.storage.interface import StorageError

logger = logging.getLogger(__name__)

# A job that is cut off finds its work again at the next start, so there is no need to wait for a long gate.
_SHUTDOWN_WAIT_SECONDS = 1


def run_logged(job: Job, stopping: threading.Event | None = None) -> None:
    """Run a job once, log any error in place of raising it, and close this thread's database connection.

    An outage is not logged once `stopping` is set: Python's exit deletes a running job's temporary folder.
    """
    try:
        job.run()
    except (Problem, StorageError, OperationalError) as error:
        if stopping and stopping.is_set():
            return
        # An outage repeats this error every second. Its tracebacks would push everything else out of the log.
        logger.error("The %s job failed, and will run again: %s", job.name.lower(), error)
    except Exception:
        logger.exception("The %s job failed, and will run again", job.name.lower())
    finally:
        connection.close()


@contextmanager
def running_jobs() -> Iterator[None]:
    """Run every job, on its timer and whenever it is nudged, until the `with` block ends."""
    stopping = threading.Event()
    wake_events = {job: threading.Event() for job in Job}

    def run_until_stopped(job: Job) -> None:
        while not stopping.is_set():
            wake_events[job].clear()
            run_logged(job, stopping)
            wake_events[job].wait(job.every_seconds)

    def wake(job: Job) -> None:
        wake_events[job].set()

    listeners.append(wake)
    threads = []
    for job in Job:
        thread = threading.Thread(target=run_until_stopped, args=[job], name=job.name, daemon=True)
        thread.start()
        threads.append(thread)
    try:
        yield
    finally:
        listeners.remove(wake)
        stopping.set()
        for job in Job:
            wake(job)
        for thread in threads:
            thread.join(timeout=_SHUTDOWN_WAIT_SECONDS)
