"""The embedded registry's jobs: a thread for each."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection

from packs.base.findings import Problem
from registry.jobs import Job, listeners
from registry.storage.interface import StorageError

logger = logging.getLogger(__name__)


def run_logged(job: Job) -> None:
    try:
        job.run()
    except (Problem, StorageError, OperationalError) as error:
        # An outage repeats this every second, and its tracebacks would push all else out of the log.
        logger.error("The %s job failed, and will run again: %s", job.name.lower(), error)
    except Exception:
        logger.exception("The %s job failed, and will run again", job.name.lower())
    finally:
        connection.close()


@contextmanager
def running_jobs() -> Iterator[None]:
    stopping = threading.Event()
    wanted = {job: threading.Event() for job in Job}

    def lane(job: Job) -> None:
        while not stopping.is_set():
            wanted[job].clear()
            run_logged(job)
            wanted[job].wait(job.every_seconds)

    def wake(job: Job) -> None:
        wanted[job].set()

    threads = [threading.Thread(target=lane, args=[job], name=job.name, daemon=True) for job in Job]
    listeners.append(wake)
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        listeners.remove(wake)
        stopping.set()
        for job in Job:
            wake(job)
        # A job that is cut off is found again at the next start, so a long gate need not be waited for.
        for thread in threads:
            thread.join(timeout=1)
