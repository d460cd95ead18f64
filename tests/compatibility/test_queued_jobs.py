"""A message that release 1.0 left in the broker still runs its job after an upgrade."""

from unittest.mock import patch

import pytest
from django.utils.module_loading import import_string

from registry import jobs

# Release 1.0 sends the task "run" with one argument. These are its arguments, and the queue of each.
QUEUES_OF_1_0 = {
    "PUBLISH": "publish",
    "SWEEP": "publish",
    "NOTIFY": "publish",
    "INTAKE": "gates",
    "PREVIEW": "gates",
    "TIDY": "publish",
}
FUNCTIONS = {
    "PUBLISH": "registry.publishing.publisher.publish_pending",
    "SWEEP": "registry.jobs.periodic.sweep",
    "NOTIFY": "registry.webhooks.deliver_pending",
    "INTAKE": "registry.intake.checking.check_pending",
    "PREVIEW": "registry.intake.previews.render_pending",
    "TIDY": "registry.jobs.retention.tidy",
}


@pytest.fixture
def celery_app():
    """Importing the module adds a listener, which would send later tests' nudges to a broker."""
    listeners = list(jobs.listeners)
    from registry.site.celery import app

    jobs.listeners[:] = listeners
    return app


@pytest.mark.parametrize("argument", QUEUES_OF_1_0)
def test_a_message_of_1_0_runs_its_job(argument, celery_app, root, caplog):
    function_path = FUNCTIONS[argument]
    with (
        patch(function_path, wraps=import_string(function_path)) as function,
        # A worker closes its connection after a job, and that would end this test's transaction.
        patch("registry.jobs.threads.connection"),
    ):
        celery_app.tasks["run"](argument)
    function.assert_called_once_with()
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_each_job_keeps_the_queue_that_it_had_in_1_0(celery_app):
    timers = celery_app.conf.beat_schedule.values()
    messages = {(timer["task"], *timer["args"], timer["options"]["queue"]) for timer in timers}
    assert messages >= {("run", argument, queue) for argument, queue in QUEUES_OF_1_0.items()}
