"""Calls the C# core in a process that stays open, `csharp/Packhouse.Driver`."""

import base64
import json
import select
import subprocess
import threading
from collections.abc import Iterable
from typing import Any, Self

from tests.csharp.programs import command

# No call takes this long unless it has hung.
PATIENCE_SECONDS = 120


class CSharpError(Exception):
    """A call threw an exception in C#. `name` is the name of its class."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


class Driver:
    """One .NET or Mono process. Threads may share it, and their calls take turns."""

    def __init__(self, runtime: str = "dotnet") -> None:
        """Start the process. Raises FileNotFoundError if it is not built."""
        self.runtime = runtime
        words = command("Packhouse.Driver", runtime)
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._turn = threading.Lock()

    def call(self, name: str, **arguments: Any) -> Any:
        """Return a call's result. Raises CSharpError if it throws, and ChildProcessError if it crashes or hangs."""
        answer = json.loads(self._exchange(json.dumps({"call": name, **arguments}).encode()))
        if "error" in answer:
            raise CSharpError(answer["error"], answer["message"])
        return answer["result"]

    def verify(self, cases: Iterable[tuple[bytes, bytes, bytes]]) -> tuple[list[bool], float]:
        """Return the verdict on each key, message and signature, and the seconds that all of them took."""
        result = self.call("verify", cases=[list(map(to_base64, case)) for case in cases])
        return result["verdicts"], result["microseconds"] / 1e6

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, request: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        with self._turn:
            self.process.stdin.write(request + b"\n")
            self.process.stdin.flush()
            if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
                self.process.kill()
                raise ChildProcessError(f"C# did not answer in {PATIENCE_SECONDS} s: {request[:200]!r}")
            line = self.process.stdout.readline()
        if not line:
            raise ChildProcessError(f"C# ended with status {self.process.wait()}: {request[:200]!r}")
        return line
