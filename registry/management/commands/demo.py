import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from registry.demo.stage import Stage, Wrong, running_registry
from registry.demo.story import leave_work_waiting, tell


class Command(BaseCommand):
    help = "Take a map from an agent to 200 phones and back, on a throw-away registry, checking each step."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--keep", action="store_true", help="go on serving, with packs waiting for review"
        )

    def handle(self, *, keep: bool, **options: Any) -> None:
        # Leaving by an exception stops the registry and removes its folder.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
        try:
            with (
                tempfile.TemporaryDirectory(prefix="packhouse-demo-") as folder,
                running_registry(Path(folder)) as stage,
            ):
                for line in tell(stage):
                    self._say(line)
                self._say("\nThe demo passed.")
                if keep:
                    self._keep(stage)
        except Wrong as wrong:
            raise CommandError(f"The demo failed. {wrong}") from None

    def _keep(self, stage: Stage) -> None:
        waiting = leave_work_waiting(stage)
        exports = " ".join(f"{name}={value}" for name, value in stage.environment.items())
        self._say(
            f"\n{waiting} releases wait for your review.\n"
            f"  Address:  {stage.registry}/\n  Username: {stage.username}\n  Password: {stage.password}\n"
            f"To publish as the agent: export {exports}\nCtrl-C stops the registry and deletes it."
        )
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
