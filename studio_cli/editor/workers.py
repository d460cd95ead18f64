"""Runs long work in another process at a low priority, so that it never holds up an edit or a frame."""

import os
import signal
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from multiprocessing import get_context
from typing import TYPE_CHECKING, Any, TypeVar

from packs.base.findings import Failure, Finding, Refusal
from studio_cli.framework.result import result_for_error

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_T = TypeVar("_T")

_POLL_SECONDS = 0.1
# Starting a process takes about this long, so work that is no longer wanted may run this long before it is killed.
_GRACE_SECONDS = 1.5
_NICENESS = 5


class Abandoned(Exception):
    """The work was stopped, or never started, because nobody wants its result any more."""


class Worker:
    """One process, started on first use, that runs one job at a time and remembers the latest results."""

    def __init__(self, *, remembers: int) -> None:
        self._remembers = remembers
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._busy = threading.Lock()
        self._pipe: Connection | None = None

    def run(self, key: Hashable, job: Callable[[], _T], is_wanted: Callable[[], bool]) -> _T:
        """Return the result of a job, which must pickle. `key` stands for everything that decides that result."""
        result: _T | None = self._results.get(key)
        if result is not None:
            return result
        with self._busy:
            if key not in self._results:
                self._results[key] = self._run_in_process(job, is_wanted)
            if len(self._results) > self._remembers:
                self._results.popitem(last=False)
            remembered: _T = self._results[key]
            return remembered

    def _run_in_process(self, job: Callable[[], Any], is_wanted: Callable[[], bool]) -> Any:
        if not is_wanted():
            raise Abandoned
        pipe = self._pipe or self._start()
        started = time.monotonic()
        try:
            pipe.send(job)
            while not pipe.poll(_POLL_SECONDS):
                if not is_wanted() and time.monotonic() - started > _GRACE_SECONDS:
                    self._stop()
                    raise Abandoned
            result, errors = pipe.recv()
        except (EOFError, OSError):
            self._stop()
            found = "The process that checks and draws documents has ended"
            raise Failure(Finding(rule="internal-error", found=found, hint="Try again.")) from None
        if errors:
            raise Refusal(*errors)
        return result

    def _start(self) -> "Connection":
        # Not fork: the server has threads, and a fork would copy their locks while held.
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_run_jobs, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        return self._pipe

    def _stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe = None


def _run_jobs(pipe: "Connection") -> None:
    """Run each job that arrives and send back its result and its errors, until the server has gone."""
    # Ctrl-C reaches every process of the terminal. The server ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    try:
        while True:
            pipe.send(_try_job(pipe.recv()))
    except (EOFError, OSError):
        return


def _try_job(job: Callable[[], Any]) -> tuple[Any, list[Finding]]:
    try:
        return job(), []
    except Exception as error:
        return None, list(result_for_error(error).errors)
