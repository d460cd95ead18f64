"""The background jobs: work that happens outside a web request.

The database says what there is to do. Each job is a function that does all the waiting work of its kind, and
that is safe to run again. Every job runs on a timer, which finds whatever was dropped. A nudge only starts a job
sooner.

`threads` runs the jobs in the embedded registry, and `registry.site.celery` runs them in production.
"""

from collections.abc import Callable
from enum import Enum

from django.db import transaction
from django.utils.module_loading import import_string


class Job(Enum):
    """Each job's function, and the seconds between runs on its timer.

    Jobs run independently, so that a kill never waits behind a gate or a slow webhook. Celery's messages hold
    the members' names, so those must not change. A function is given by its path because Celery reads this table
    before Django has loaded the models.
    """

    PUBLISH = ("registry.publishing.publisher.publish_pending", 5)
    SWEEP = ("registry.jobs.periodic.sweep", 2)
    PATCH = ("registry.patching.job.make_pending_patches", 2)
    NOTIFY = ("registry.webhooks.deliver_pending", 10)
    INTAKE = ("registry.intake.checking.check_pending", 5)
    PREVIEW = ("registry.intake.previews.render_pending", 10)
    MEASURE = ("registry.jobs.size_alerts.measure_channels", 5)
    TIDY = ("registry.jobs.retention.tidy", 600)

    def __init__(self, function_path: str, every_seconds: int) -> None:
        self.function_path = function_path
        self.every_seconds = every_seconds

    def run(self) -> None:
        """Run the job once, in this thread."""
        function = import_string(self.function_path)
        function()


# `nudge` calls each of these. Whatever runs the jobs adds a function that wakes one.
listeners: list[Callable[[Job], None]] = []


def nudge(job: Job) -> None:
    """Ask for a job to run soon after the current transaction commits."""

    def call_listeners() -> None:
        for listener in listeners:
            listener(job)

    transaction.on_commit(call_listeners, robust=True)
