"""Approves a release in a running registry, for the tests that then look at what phones get."""

from packs.wire.channels import CHANNELS
from registry.demo.demo_registry import submit_form
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client
from studio_cli.remote.polling import wait_until_published
from tests.drills.processes import PATIENCE_SECONDS


def decide(stage, person, review_url, form="approve/", **typed):
    """Send one of the review page's forms, and wait until the CDN has the change on every channel."""
    submit_form(person, review_url, form, **typed)
    client = Client(stage.registry, stage.token)
    for channel in CHANNELS:
        wait_until_published(Context(), client, channel, PATIENCE_SECONDS)
