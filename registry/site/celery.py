"""Running the jobs in production, with Celery.

    celery -A registry.site.celery worker -Q publish
    celery -A registry.site.celery worker -Q gates
    celery -A registry.site.celery beat

A message holds only a job's name, so a message that is lost, doubled or late does no harm. No message is
acknowledged late, retried or given an ETA: the timers find whatever was dropped.

Messages can stay in the broker across an upgrade. So the task name `run`, the queue names and the names of the
`Job` members must not change.
"""

import logging
import os
import threading
import time
from typing import Any

from celery import Celery, schedules, signals
from django.conf import settings
from kombu.exceptions import OperationalError

from registry import clock
from registry.jobs import Job, listeners
from registry.jobs.threads import run_logged

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.site.settings")
logger = logging.getLogger(__name__)

# After the broker has failed to take a nudge, no nudge is sent for this long.
_BROKER_RETRY_SECONDS = 5
_NUDGE_EXPIRY_SECONDS = 60
# A worker's own timers are only a fallback for beat's, so they run no more often than this.
_MIN_FALLBACK_INTERVAL_SECONDS = 5


def queue_of(job: Job) -> str:
    """Return the job's queue. Gates have their own workers, which hold no keys and cannot delay a kill."""
    if job in (Job.INTAKE, Job.PREVIEW):
        return "gates"
    return "publish"


def _build_beat_schedule() -> dict[str, dict[str, Any]]:
    """Return a timer for each job. Its message expires when the next one is due."""
    schedule = {}
    for job in Job:
        schedule[job.name] = {
            "task": "run",
            "args": [job.name],
            # By the system's clock, beat would fall silent for as long as that clock had jumped back.
            "schedule": schedules.schedule(job.every_seconds, nowfun=clock.steady_now),
            "options": {"queue": queue_of(job), "expires": job.every_seconds},
        }
    return schedule


app = Celery("packhouse", broker=settings.PACKHOUSE_BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A web request that sends a nudge must not wait for a broker that is gone.
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule=_build_beat_schedule(),
)


@app.task(name="run")
def run(name: str) -> None:
    """Run the job of this name. This is the only Celery task."""
    run_logged(Job[name])


class NudgeSender:
    """Sends each nudge to the broker, and stops trying for a few seconds after a failure.

    One kill sends many nudges. If the broker does not answer, only the first of them waits for the time-out.
    """

    def __init__(self) -> None:
        self._next_try = 0.0

    def __call__(self, job: Job) -> None:
        if time.monotonic() < self._next_try:
            return
        try:
            run.apply_async((job.name,), queue=queue_of(job), expires=_NUDGE_EXPIRY_SECONDS)
        except OperationalError as error:
            self._next_try = time.monotonic() + _BROKER_RETRY_SECONDS
            logger.warning(
                "The broker did not take a nudge, so the %s job waits for its timer: %s", job.name, error
            )


listeners.append(NudgeSender())


def is_broker_reachable() -> bool:
    """Return whether one attempt to connect to the broker succeeds."""
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Do nothing. When this signal has a receiver, Celery leaves the log handlers of the settings in place."""


@signals.celeryd_init.connect
@signals.beat_init.connect
def _refuse_unsafe_start(**_: Any) -> None:
    """Stop a worker or beat from starting with unsafe settings."""
    # This import needs the models, which are not loaded when Celery imports this module.
    from registry.site.safety import refuse_unsafe_start

    refuse_unsafe_start()


@signals.worker_process_init.connect
def _start_fallback_timers(**_: Any) -> None:
    """Give each publishing worker its own timers for the sweep and for webhooks.

    Beat's messages need the broker, and they wait while every worker is waiting to publish. With these timers,
    a kill and the webhook that announces it need neither the broker nor a free worker.
    """
    if "publish" not in app.amqp.queues.consume_from:
        return
    for job in (Job.SWEEP, Job.NOTIFY):
        threading.Thread(target=_run_on_timer, args=[job], name=job.name, daemon=True).start()


def _run_on_timer(job: Job) -> None:
    """Run the job again and again, with a pause before each run."""
    while True:
        time.sleep(max(job.every_seconds, _MIN_FALLBACK_INTERVAL_SECONDS))
        run_logged(job)
