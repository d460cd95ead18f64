"""Work that happens outside a request.

The database says what there is to do, and every job is a function that does all of its kind and is safe to
run again. So a nudge only saves waiting: each job also runs on a timer, which finds whatever was dropped.
"""

from collections.abc import Callable
from enum import Enum

from django.db import transaction
from django.utils.module_loading import import_string


class Job(Enum):
    """Each has a lane of its own, so that a kill never waits behind a gate or a slow webhook."""

    PUBLISH = ("registry.publishing.publisher.publish_pending", 5)
    SWEEP = ("registry.jobs.periodic.sweep", 2)
    NOTIFY = ("registry.webhooks.deliver_pending", 10)
    INTAKE = ("registry.intake.checking.check_pending", 5)
    PREVIEW = ("registry.intake.previews.render_pending", 10)
    TIDY = ("registry.jobs.retention.tidy", 600)

    def __init__(self, function: str, every_seconds: int) -> None:
        self.function = function
        self.every_seconds = every_seconds

    def run(self) -> None:
        import_string(self.function)()


# Whatever runs the jobs puts its wake-up call here.
listeners: list[Callable[[Job], None]] = []


def nudge(job: Job) -> None:
    """Have a job run soon after the current transaction commits."""

    def wake() -> None:
        for listener in listeners:
            listener(job)

    transaction.on_commit(wake, robust=True)
