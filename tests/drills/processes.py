"""Programs that the drills start, wait for and end."""

import itertools
import os
import resource
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from registry.demo.demo_registry import UnexpectedResult

T = TypeVar("T")
PATIENCE_SECONDS = 120
# The system gives other programs ports from 32768 up. Each process counts from its own start below that.
_ports = itertools.count(12_000 + os.getpid() % 1000 * 20)


def find_program(name: str) -> str | None:
    """Debian keeps PostgreSQL's server programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else shutil.which(name)


def free_port() -> int:
    """A port that this process has not used before, and that stays free while its service is down."""
    while True:
        port = next(_ports)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def until(what: str, probe: Callable[[], T | None]) -> T:
    """The probe's first true answer."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise UnexpectedResult(f"Waited {PATIENCE_SECONDS} s in vain until {what}")
        time.sleep(0.2)
    return answer


class Service:
    """A program in a process group of its own, so that ending it ends its children and nothing else."""

    def __init__(
        self, words: Sequence[object], *, log: Path, env: Mapping[str, str], port: int | None = None
    ) -> None:
        self.words, self.log, self.env, self.port = [str(word) for word in words], log, env, port
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Does nothing if it is running."""
        if self._process:
            return
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self.words, env=self.env, cwd=self.log.parent, stdout=log, stderr=log, start_new_session=True
            )
        if self.port:
            until(f"{self.log.stem} listens", self._is_ready)

    def _is_ready(self) -> bool:
        if self._process is None or self._process.poll() is not None:
            raise UnexpectedResult(f"{self.log.stem} ended at its start: {self.log.read_text()[-1500:]}")
        return is_listening(self.port or 0)

    @contextmanager
    def out_of_room(self, max_file_bytes: int) -> Iterator[None]:
        """Make every write past this size of a file fail, for this program and its children alone."""
        self._limit_files(max_file_bytes)
        try:
            yield
        finally:
            self._limit_files(resource.getrlimit(resource.RLIMIT_FSIZE)[0])

    def _limit_files(self, max_bytes: int) -> None:
        assert self._process
        _, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
        for folder in Path("/proc").glob("[0-9]*"):
            process_id = int(folder.name)
            with suppress(ProcessLookupError):
                if os.getpgid(process_id) == self._process.pid:
                    resource.prlimit(process_id, resource.RLIMIT_FSIZE, (max_bytes, hard_limit))

    def end(self) -> None:
        """With no warning, as a power cut would."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            if port := self.port:
                until(f"{self.log.stem} lets go of its port", lambda: not is_listening(port))
