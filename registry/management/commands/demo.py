"""`packhouse demo`: run the steps of `registry.demo` on a throw-away registry."""

import shlex
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from registry.demo.demo_registry import DemoRegistry, UnexpectedResult, running_registry
from registry.demo.steps import request_sample_releases, run_steps

# This is the exit code that a shell reports for a process that SIGTERM has ended.
_TERMINATED_EXIT_CODE = 128 + signal.SIGTERM


class Command(BaseCommand):
    help = "Take a map from an agent to 200 phones and back, on a throw-away registry, checking each step."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--keep", action="store_true", help="go on serving, with packs waiting for review"
        )

    def handle(self, *, keep: bool, **options: Any) -> None:
        # `sys.exit` raises an exception, so the `with` block below stops the registry and removes its folder.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED_EXIT_CODE))
        try:
            with (
                tempfile.TemporaryDirectory(prefix="packhouse-demo-") as folder,
                running_registry(Path(folder)) as stage,
            ):
                for line in run_steps(stage):
                    self._print_now(line)
                self._print_now("\nThe demo passed.")
                if keep:
                    self._serve_until_interrupted(stage)
        except UnexpectedResult as error:
            raise CommandError(f"The demo failed. {error}") from None

    def _serve_until_interrupted(self, stage: DemoRegistry) -> None:
        """Add releases to review, print how to sign in, and wait for Ctrl-C."""
        release_count = request_sample_releases(stage)
        exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in stage.environment.items())
        self._print_now(
            f"\n{release_count} releases wait for your review.\n"
            f"  Address:  {stage.registry}/\n"
            f"  Username: {stage.username}\n"
            f"  Password: {stage.password}\n"
            f"To publish as the agent: export {exports}\n"
            "Ctrl-C stops the registry and deletes it."
        )
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)

    def _print_now(self, text: str) -> None:
        """Print a line and flush it, so that it shows at once even through a pipe."""
        self.stdout.write(text)
        self.stdout.flush()
