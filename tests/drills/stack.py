"""Production, as the runbook sets it up, on loopback."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

from packs.base.atomic_write import write_atomically
from registry.demo.demo_registry import expect
from tests.drills import bucket
from tests.drills.bucket import AWS_ENVIRONMENT, Bucket, running_bucket
from tests.drills.caddy import DEPLOY, caddy, make_certificate
from tests.drills.chat import Chat, running_chat
from tests.drills.postgres import Postgres, running_postgres
from tests.drills.processes import Service, free_port

REGISTRY_PROCESSES = ("web", "publisher", "gates", "beat")
GUNICORN = [sys.executable, "-m", "gunicorn", "-c", "python:registry.site.gunicorn"]
CELERY = [sys.executable, "-m", "celery", "-q", "-A", "registry.site.celery"]
_CLOCK_PATH = [Path(__file__).parent / "settable_clock", *filter(None, [os.environ.get("PYTHONPATH")])]


def documented_settings() -> dict[str, str]:
    lines = (DEPLOY / "packhouse.env.example").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line.startswith("PACKHOUSE_"))


class Stack:
    def __init__(self, folder: Path, postgres: Postgres, s3: Bucket, chat: Chat) -> None:
        self.folder, self.postgres, self.bucket, self.chat = folder, postgres, s3, chat
        self.keys, self.offline = folder / "keys", folder / "offline"
        ports = {name: free_port() for name in ("redis", "web", "front", "origin")}
        self.url, self.cdn = f"https://127.0.0.1:{ports['front']}", f"http://127.0.0.1:{ports['origin']}"
        certificate, key = make_certificate(folder)
        os.environ["SSL_CERT_FILE"] = str(certificate)
        self.settings = documented_settings() | {
            "PACKHOUSE_DATABASE_URL": f"postgres://postgres:{secrets.token_hex(8)}@127.0.0.1:{postgres.port}/packhouse",
            "PACKHOUSE_SECRET_KEY": secrets.token_urlsafe(50),
            "PACKHOUSE_URL": self.url,
            "PACKHOUSE_CDN_URL": self.cdn,
            "PACKHOUSE_STORAGE": f"s3://{bucket.NAME}",
            "PACKHOUSE_S3_ENDPOINT": s3.endpoint,
            "PACKHOUSE_BROKER_URL": f"redis://127.0.0.1:{ports['redis']}/0",
            "PACKHOUSE_KEYS": str(self.keys),
            "PACKHOUSE_WEBHOOK_URL": chat.url,
            "PACKHOUSE_WEBHOOK_SECRET": secrets.token_urlsafe(32),
        }
        front = {
            "REGISTRY_HOST": self.url,
            "REGISTRY_TLS": f"{certificate} {key}",
            "REGISTRY_UPSTREAM": f"127.0.0.1:{ports['web']}",
        }
        # This stands for the bucket's public address.
        origin = f"{self.cdn} {{\nrewrite * /{bucket.NAME}{{path}}\nreverse_proxy 127.0.0.1:{s3.s3_port}\n}}"
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", ports["redis"], "--save", ""]
        self.services = {
            "redis": self._service("redis", redis, port=ports["redis"]),
            "web": self._service(
                "web", [*GUNICORN, "--bind", f"127.0.0.1:{ports['web']}"], port=ports["web"]
            ),
            "publisher": self._service("publisher", [*CELERY, "worker", "-Q", "publish", "-c", 2]),
            "gates": self._service("gates", [*CELERY, "worker", "-Q", "gates", "-c", 3]),
            "beat": self._service("beat", [*CELERY, "beat"]),
            "front": caddy(
                folder, "front", f"import {DEPLOY}/registry-site.caddy.tmpl", port=ports["front"], env=front
            ),
            "origin": caddy(folder, "origin", origin, port=ports["origin"], env={}),
        }

    def _service(self, name: str, words: list[object] | list[str], port: int | None = None) -> Service:
        # As in the compose file, only the publisher is given the keys.
        keys = {} if name == "publisher" else {"PACKHOUSE_KEYS": str(self.folder / "no-keys")}
        clock = {
            "PYTHONPATH": os.pathsep.join(map(str, _CLOCK_PATH)),
            "DRILLS_CLOCK": str(self.folder / "clock"),
        }
        env = os.environ | self.settings | keys | clock
        return Service(words, log=self.folder / f"{name}.log", env=env, port=port)

    def set_clock(self, ahead: timedelta) -> None:
        """Of the registry's processes, while they run."""
        write_atomically(self.folder / "clock", str(ahead.total_seconds()).encode())

    def run(
        self, words: list[str], changes: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        """A command with production's settings. Its stderr is in `stdout`."""
        env = os.environ | self.settings | dict(changes or {})
        return subprocess.run(
            words,
            env=env,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )

    def packhouse(self, *words: object) -> str:
        done = self.run([sys.executable, "-m", "registry.site", *map(str, words)])
        expect(
            done.returncode == 0, f"`packhouse {words[0]}` exited {done.returncode}: {done.stdout[-1500:]}"
        )
        return done.stdout

    def start(self) -> None:
        """Whatever is not running."""
        self.bucket.behave()
        self.postgres.start()
        for service in self.services.values():
            service.start()

    def end(self, *names: str) -> None:
        for name in names:
            self.services[name].end()

    def set_up(self) -> None:
        self.postgres.client("createdb", "packhouse")
        self.packhouse("migrate")
        keys = {role: self.keys / f"{role}.pem" for role in ("head", "live", "test")}
        keys["root"], draft = self.offline / "root.pem", self.offline / "1.json"
        for file in keys.values():
            self.packhouse("keys", "new", file)
        self.packhouse("keys", "root", draft, *(f"--{role}={file}" for role, file in keys.items()))
        self.packhouse("keys", "sign", draft, "--key", keys["root"])
        self.packhouse("keys", "install", draft)


@contextmanager
def running_stack(folder: Path) -> Iterator[Stack]:
    for name in [name for name in os.environ if name.startswith(("PACKHOUSE_", "STUDIO_", "AWS_"))]:
        del os.environ[name]
    # boto3 would send even a loopback request to this machine's proxy.
    os.environ["no_proxy"] = "*"
    os.environ.update(AWS_ENVIRONMENT)
    with ExitStack() as cleanup:
        postgres, s3 = cleanup.enter_context(running_postgres()), cleanup.enter_context(running_bucket())
        stack = Stack(folder, postgres, s3, cleanup.enter_context(running_chat()))
        cleanup.callback(stack.end, *stack.services)
        stack.set_up()
        stack.start()
        yield stack
