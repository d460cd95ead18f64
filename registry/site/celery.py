"""Production's jobs: `celery -A registry.site.celery worker -Q publish`, the same with `-Q gates`, and `beat`.

A message only names a job, so one that is lost, doubled or late does no harm. Nothing is acknowledged late,
retried or given an ETA: the timers find what was dropped.
"""

import logging
import os
import threading
import time
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu.exceptions import OperationalError

from registry.jobs import Job, listeners
from registry.jobs.threads import run_logged

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.site.settings")
logger = logging.getLogger(__name__)

# Gates run on workers of their own, which hold no keys and cannot keep a kill waiting.
QUEUES = {job: "gates" if job in (Job.INTAKE, Job.PREVIEW) else "publish" for job in Job}
WITHOUT_BROKER_SECONDS = 5

app = Celery("packhouse", broker=settings.PACKHOUSE_BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request that nudges must not wait for a broker that is gone.
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        job.name: {
            "task": "run",
            "args": [job.name],
            "schedule": job.every_seconds,
            "options": {"queue": QUEUES[job], "expires": job.every_seconds},
        }
        for job in Job
    },
)


@app.task(name="run")
def run(name: str) -> None:
    run_logged(Job[name])


class Nudger:
    """A kill nudges many times. With a broker that has gone silent, only the first waits for the time-out."""

    def __init__(self) -> None:
        self._next_try = 0.0

    def __call__(self, job: Job) -> None:
        if time.monotonic() < self._next_try:
            return
        try:
            run.apply_async((job.name,), queue=QUEUES[job], expires=60)
        except OperationalError as error:
            self._next_try = time.monotonic() + WITHOUT_BROKER_SECONDS
            logger.warning(
                "The broker did not take a nudge, so the %s job waits for its timer: %s", job.name, error
            )


listeners.append(Nudger())


def broker_answers() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Having a receiver stops Celery from replacing the handlers that the settings made."""


@signals.celeryd_init.connect
@signals.beat_init.connect
def _refuse_unsafe_start(**_: Any) -> None:
    from registry.site.safety import refuse_unsafe_start

    refuse_unsafe_start()


@signals.worker_process_init.connect
def _outlast_the_broker(**_: Any) -> None:
    """Beat's timer runs through the broker too, and its messages wait while every worker waits to publish.

    So that a kill and the webhook that tells of it need neither, publishers keep timers of their own.
    """

    def run_for_ever(job: Job) -> None:
        while True:
            time.sleep(max(job.every_seconds, WITHOUT_BROKER_SECONDS))
            run_logged(job)

    if "publish" in app.amqp.queues.consume_from:
        for job in (Job.SWEEP, Job.NOTIFY):
            threading.Thread(target=run_for_ever, args=[job], name=job.name, daemon=True).start()
