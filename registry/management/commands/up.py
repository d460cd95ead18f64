"""`packhouse up`: run the embedded registry, with its web server and its jobs in one process."""

import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from filelock import FileLock, Timeout
from waitress.server import create_server

from registry import embedded
from registry.intake.receiving import MAX_BLOB_BYTES
from registry.jobs import Job
from registry.jobs.threads import running_jobs
from registry.releases.heartbeat import start_heartbeat

_SERVER_THREADS = 8
# This is well above the API's own limit, so that the API refuses a smaller excess itself, with a finding.
_MAX_REQUEST_BYTES = 4 * MAX_BLOB_BYTES


class Command(BaseCommand):
    help = "Run the embedded registry on loopback: the dashboard at /, the API at /api/v1/, the CDN at /cdn/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--data", metavar="DIR", help="where it keeps everything (default: ./packhouse-data)"
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")

    def handle(self, *, port: int, **options: Any) -> None:
        if settings.PACKHOUSE_PRODUCTION:
            raise CommandError("`up` is the embedded registry. Unset PACKHOUSE_DATABASE_URL to run it.")
        folder = settings.PACKHOUSE_DATA
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            folder_lock = FileLock(folder / "locks" / "up").acquire(blocking=False)
        except Timeout:
            raise CommandError(
                f"A registry is running on {folder}. Stop it, or give another --data."
            ) from None
        with folder_lock, _listen(port) as listener:
            _, actual_port = listener.getsockname()
            settings.PACKHOUSE_URL = f"http://127.0.0.1:{actual_port}"
            settings.PACKHOUSE_CDN_URL = f"{settings.PACKHOUSE_URL}/cdn"
            embedded.prepare_data_folder()
            # Publish before serving, so that a phone finds a head as soon as /healthz answers.
            Job.SWEEP.run()
            Job.PUBLISH.run()
            self._serve(listener)

    def _serve(self, listener: socket.socket) -> None:
        """Start the jobs, print the registry's address, and answer requests until the process is stopped."""
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=_SERVER_THREADS,
            max_request_body_size=_MAX_REQUEST_BYTES,
            # Bodies stay in memory. With a full temporary folder, waitress would hang up with no answer.
            inbuf_overflow=_MAX_REQUEST_BYTES,
            outbuf_overflow=_MAX_REQUEST_BYTES,
        )
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        start_heartbeat()
        with running_jobs():
            self.stdout.write(f"Packhouse is at {settings.PACKHOUSE_URL}/")
            first_run = settings.PACKHOUSE_DATA / embedded.FIRST_RUN
            if first_run.exists():
                self.stdout.write(f"The first sign-in and an agent's token are in {first_run}")
            self.stdout.flush()
            server.run()


def _listen(port: int) -> socket.socket:
    """Open a listening socket on loopback. Port 0 takes any free port."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port}: {error}. Give another with --port.") from None
