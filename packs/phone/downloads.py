"""Getting whole files from the CDN, with retries and resuming."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from packs.phone.app import Limits
from packs.phone.cdn import Cdn
from packs.phone.errors import Missing, Unavailable
from packs.phone.files import PARTIAL, Files
from packs.wire.dsse import MAX_SIGNED_FILE_BYTES
from packs.wire.errors import Mismatch
from packs.wire.fields import sha256
from packs.wire.paths import hash_in

# Told a path, and how many of its bytes are here.
Arrived = Callable[[str, int], None]
# A file that arrives within both of these is not worth a second file to resume from.
_UNSAVED_BYTES, _UNSAVED_SECONDS = 64 * 1024, 0.25


class Line:
    """What all of a phone's downloads share."""

    def __init__(self, cdn: Cdn, files: Files, limits: Limits) -> None:
        self.cdn, self.files, self.limits = cdn, files, limits
        self._busy: set[str] = set()
        self._turn = threading.Condition()

    @contextmanager
    def only_one(self, path: str) -> Iterator[None]:
        """Packs share files. Whoever comes second waits, and then finds the file in the store."""
        with self._turn:
            self._turn.wait_for(lambda: path not in self._busy)
            self._busy.add(path)
        try:
            yield
        finally:
            with self._turn:
                self._busy.remove(path)
                self._turn.notify_all()


class Downloads:
    """Those of one check. Each check has connections of its own, so a room never queues behind a season."""

    def __init__(self, line: Line, arrived: Arrived) -> None:
        self._line, self._arrived, self._retry_waits = line, arrived, line.limits.retry_waits
        self._connections = threading.Semaphore(line.limits.connections)

    def signed(self, path: str, *, retry: bool = True, may_be_missing: bool = False) -> bytes:
        """A head, root or envelope, unverified."""
        waits = iter(self._retry_waits if retry else ())
        while True:
            try:
                with self._connections, self._line.cdn.get(path, cap=MAX_SIGNED_FILE_BYTES) as answer:
                    return b"".join(answer.chunks)
            except Unavailable as error:
                if may_be_missing and isinstance(error, Missing):
                    raise
                self._wait(waits, error)

    def keep(self, path: str, size: int | None) -> bytes:
        """A hash-named file, from the store or else into it. Only an envelope comes without a `size`."""
        with self._line.only_one(path):
            data = self._line.files.read(path)
            if data is None:
                data = _checked(path, self.signed(path)) if size is None else self.fetch(path, size)
                self._line.files.put(path, data)
        self._arrived(path, len(data))
        return data

    def fetch(self, path: str, size: int) -> bytes:
        """A hash-named file, verified and not stored."""
        data = bytearray(self._line.files.partial(path)[:size])
        try:
            resumed = self._complete(path, size, data)
            if resumed and sha256(bytes(data)) != hash_in(path):
                # The fault may lie in the bytes from before, and not in this server's.
                self._restart(path, data, 0)
                self._complete(path, size, data)
        except Mismatch:
            self._restart(path, data, 0)
            raise
        self._line.files.remove(path + PARTIAL)
        return _checked(path, bytes(data))

    def _complete(self, path: str, size: int, data: bytearray) -> bool:
        """Grow `data` to `size`. Says whether that built on bytes from an earlier attempt."""
        waits = iter(self._retry_waits)
        most, resumed = len(data), bool(data)
        while len(data) < size:
            resumed = bool(data)
            try:
                self._attempt(path, size, data)
            except Unavailable as error:
                if len(data) > most:
                    most, waits = len(data), iter(self._retry_waits)
                # With nothing left after a resume, the server has refused the range: start over at once.
                elif data or not resumed:
                    self._wait(waits, error)
        return resumed

    def _attempt(self, path: str, size: int, data: bytearray) -> None:
        with self._connections, self._line.cdn.get(path, cap=size, offset=len(data)) as answer:
            if answer.offset < len(data):
                self._restart(path, data, answer.offset)
            saved, slow_at = len(data), time.monotonic() + _UNSAVED_SECONDS
            try:
                for chunk in answer.chunks:
                    data += chunk
                    if len(data) > _UNSAVED_BYTES or time.monotonic() > slow_at:
                        saved = self._save(path, size, data, saved)
                    self._arrived(path, len(data))
            finally:
                self._save(path, size, data, saved)
        if len(data) < size:
            raise Unavailable(f"{path} ended after {len(data):,} of {size:,} bytes")

    def _save(self, path: str, size: int, data: bytearray, saved: int) -> int:
        """With no space to resume from, the file can still arrive in memory: it may be a kill."""
        if saved < len(data) < size:
            with suppress(OSError):
                self._line.files.extend_partial(path, saved, bytes(data[saved:]))
        return len(data)

    def _restart(self, path: str, data: bytearray, offset: int) -> None:
        del data[offset:]
        if not data:
            self._line.files.remove(path + PARTIAL)

    def _wait(self, waits: Iterator[float], error: Unavailable) -> None:
        """Pause before the next attempt, or raise the error if there is to be none."""
        seconds = next(waits, None)
        if seconds is None or self._line.cdn.closed.wait(seconds):
            raise error


def _checked(path: str, data: bytes) -> bytes:
    if sha256(data) != hash_in(path):
        raise Mismatch(f"{path} does not have the hash in its name")
    return data
