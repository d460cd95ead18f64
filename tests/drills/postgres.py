"""A throw-away PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from tests.drills.processes import find_program, free_port

# PostgreSQL refuses to run as root.
_USER = "nobody" if os.geteuid() == 0 else None


class Postgres:
    def __init__(self, folder: str) -> None:
        self.folder, self.port, self.is_running = folder, free_port(), False
        self._control("initdb", "-o", "-U postgres -A trust -E UTF8 --locale=C --no-sync")

    def start(self) -> None:
        if not self.is_running:
            # Ending the server loses nothing without fsync. Only ending the machine would.
            options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
            # Statistics taken beside a test's open transaction would say that its full tables are empty.
            options += " -c autovacuum=off"
            self._control("start", "-w", "-l", f"{self.folder}/log", "-o", options)
            self.is_running = True

    def end(self) -> None:
        """With no checkpoint, so that the next start is a recovery from a crash."""
        if self.is_running:
            self._control("stop", "-m", "immediate")
            self.is_running = False

    def client(self, program: str, *words: str) -> None:
        connection = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"]
        subprocess.run([find_program(program) or program, *connection, *words], check=True)

    def _control(self, *words: str) -> None:
        command = [find_program("pg_ctl") or "pg_ctl", "-s", "-D", f"{self.folder}/data", *words]
        subprocess.run(command, user=_USER, cwd=self.folder, check=True)


@contextmanager
def running_postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="packhouse-postgres-") as folder:
        if _USER:
            shutil.chown(folder, _USER)
        postgres = Postgres(folder)
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.end()
