"""A throw-away PostgreSQL on loopback, for PACKHOUSE_TEST_DATABASE=postgres."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.programs import free_port, need

WANTED = os.environ.get("PACKHOUSE_TEST_DATABASE") == "postgres"


@contextmanager
def running():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    pg_ctl = need(*map(str, debian[-1:]), "pg_ctl")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*words):
            subprocess.run([pg_ctl, "-s", "-D", f"{folder}/data", *words], user=user, cwd=folder, check=True)

        control("initdb", "-o", "-U postgres -A trust -E UTF8 --locale=C --no-sync")
        control(
            "start", "-w", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        )
        try:
            yield port
        finally:
            control("stop", "-m", "immediate")
