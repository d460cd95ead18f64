"""Downloads whole files from the CDN, with retries and resuming."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from packs.phone.app import Limits
from packs.phone.cancellation import Cancellation
from packs.phone.cdn import Body, Cdn
from packs.phone.errors import Missing, Unavailable
from packs.phone.files import Files
from packs.phone.line import Turn
from packs.phone.patching import Patches
from packs.phone.progress import ProgressMeter
from packs.wire.dsse import MAX_SIGNED_FILE_BYTES
from packs.wire.errors import Mismatch
from packs.wire.fields import sha256
from packs.wire.paths import hash_in_path

# A download gets a partial file to resume from once it passes either limit. A small, quick one needs none.
_MAX_UNSAVED_BYTES = 64 * 1024
_MAX_UNSAVED_SECONDS = 0.25
# How often a pause before a retry looks for a cancellation.
_CANCEL_POLL_SECONDS = 0.05


class PathLocks:
    """Lets only one of a phone's threads download a given file at a time.

    Packs share files. The second thread that needs one waits, and then finds it in the store.
    """

    def __init__(self) -> None:
        self._locked_paths: set[str] = set()
        self._condition = threading.Condition()

    @contextmanager
    def lock(self, path: str) -> Iterator[None]:
        """Wait until no other thread has locked this path, and lock it for the `with` block."""
        with self._condition:
            while path in self._locked_paths:
                self._condition.wait()
            self._locked_paths.add(path)
        try:
            yield
        finally:
            with self._condition:
                self._locked_paths.remove(path)
                self._condition.notify_all()


class Downloads:
    """Downloads the files of one check.

    Each check has its own connections, so a room's packs never queue behind a large download.
    """

    def __init__(
        self,
        cdn: Cdn,
        files: Files,
        limits: Limits,
        path_locks: PathLocks,
        meter: ProgressMeter,
        cancellation: Cancellation,
        turn: Turn,
    ) -> None:
        self.cancellation = cancellation
        self.turn = turn
        self.patches = Patches(files, self._fetch_once)
        self._cdn = cdn
        self._files = files
        self._path_locks = path_locks
        self._meter = meter
        self._retry_waits = limits.retry_waits
        self._connections = threading.Semaphore(limits.connections)

    def fetch_signed(self, path: str, *, retry: bool = True, may_be_missing: bool = False) -> bytes:
        """Download a head, a root or an envelope. The caller must verify it.

        With `may_be_missing`, a file that the CDN does not have raises Missing at once, with no retry.
        """
        retries_used = 0
        while True:
            try:
                return self._fetch_once(path, MAX_SIGNED_FILE_BYTES)
            except Unavailable as error:
                if not retry:
                    raise
                if may_be_missing and isinstance(error, Missing):
                    raise
                self._wait_to_retry(retries_used, error)
                retries_used += 1

    def fetch_into_store(self, path: str, size: int | None) -> bytes:
        """Return a hash-named file from the store. If it is not there, download and store it first.

        `size` is None only for an envelope, whose size the list does not give.
        """
        with self._path_locks.lock(path):
            data = self._files.read(path)
            if data is None:
                if size is None:
                    data = self.patches.find_envelope(path) or self.fetch_signed(path)
                    _check_hash(path, data)
                else:
                    data = self.fetch(path, size)
                self._files.put(path, data)
            else:
                self._files.include_in_next_flush(path)
        self._meter.record_received(path, len(data))
        return data

    def fetch(self, path: str, size: int) -> bytes:
        """Download a hash-named file and check its hash, without storing it.

        A patch is tried first, if one is expected for it. A partial file is resumed.
        """
        patched = self.patches.build(path, size)
        if patched is not None:
            self._files.remove_partial(path)
            return patched
        received = bytearray(self._files.read_partial(path)[:size])
        try:
            was_resumed = self._download_rest(path, size, received)
            if was_resumed and sha256(bytes(received)) != hash_in_path(path):
                # The wrong bytes may be those of an earlier attempt, and not this server's.
                self._discard_from(path, received, 0)
                self._download_rest(path, size, received)
        except Mismatch:
            self._discard_from(path, received, 0)
            raise
        self._files.remove_partial(path)
        data = bytes(received)
        _check_hash(path, data)
        return data

    def _fetch_once(self, path: str, max_bytes: int) -> bytes:
        """Download a file into memory with one attempt, and check nothing but its length."""
        with self._get(path, max_bytes=max_bytes) as body:
            return b"".join(body.chunks)

    @contextmanager
    def _get(self, path: str, *, max_bytes: int, offset: int = 0) -> Iterator[Body]:
        """Make one request when a connection is free. Raises Cancelled before it, or between its chunks."""
        with self._connections:
            self.cancellation.raise_if_requested()
            self.turn.raise_if_paused()
            self.turn.note_activity()
            with self._cdn.get(path, max_bytes=max_bytes, offset=offset) as body:
                yield Body(body.offset, self._until_cancelled(body.chunks))

    def _until_cancelled(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.cancellation.raise_if_requested()
            self.turn.note_activity()
            yield chunk

    def _download_rest(self, path: str, size: int, received: bytearray) -> bool:
        """Add to `received` until it has `size` bytes. Return whether it holds bytes of an earlier attempt."""
        retries_used = 0
        most_received = len(received)
        was_resumed = len(received) > 0
        while len(received) < size:
            was_resumed = len(received) > 0
            try:
                self._attempt_download(path, size, received)
            except Unavailable as error:
                if len(received) > most_received:
                    # An attempt that gained bytes gives all retries back.
                    most_received = len(received)
                    retries_used = 0
                elif was_resumed and len(received) == 0:
                    # The server refused the range, so start over at once.
                    continue
                else:
                    self._wait_to_retry(retries_used, error)
                    retries_used += 1
        return was_resumed

    def _attempt_download(self, path: str, size: int, received: bytearray) -> None:
        """Make one request, and add its bytes to `received`. Raises Unavailable if the file is still short."""
        with self._get(path, max_bytes=size, offset=len(received)) as body:
            if body.offset < len(received):
                self._discard_from(path, received, body.offset)
            saved_bytes = len(received)
            slow_after = time.monotonic() + _MAX_UNSAVED_SECONDS
            try:
                for chunk in body.chunks:
                    received.extend(chunk)
                    if len(received) > _MAX_UNSAVED_BYTES or time.monotonic() > slow_after:
                        self._save_partial(path, size, received, saved_bytes)
                        saved_bytes = len(received)
                    self._meter.record_received(path, len(received))
                    if len(received) < size:
                        self.turn.raise_if_paused()
            finally:
                self._save_partial(path, size, received, saved_bytes)
        if len(received) < size:
            raise Unavailable(f"{path} ended after {len(received):,} of {size:,} bytes")

    def _save_partial(self, path: str, size: int, received: bytearray, saved_bytes: int) -> None:
        """Write the bytes after `saved_bytes` to the partial file, unless the download is complete.

        A full disk is ignored. The file can still arrive in memory, and it may be a kill list.
        """
        if saved_bytes < len(received) < size:
            with suppress(OSError):
                self._files.write_partial(path, saved_bytes, bytes(received[saved_bytes:]))

    def _discard_from(self, path: str, received: bytearray, offset: int) -> None:
        """Drop the received bytes from `offset` on. If none are left, remove the partial file too."""
        del received[offset:]
        if len(received) == 0:
            self._files.remove_partial(path)

    def _wait_to_retry(self, retries_used: int, error: Unavailable) -> None:
        """Pause before the next attempt. Raise `error` if no retry is left, or if the app is closing."""
        if retries_used >= len(self._retry_waits):
            raise error
        retry_at = time.monotonic() + self._retry_waits[retries_used]
        while not self._cdn.closed.is_set():
            self.cancellation.raise_if_requested()
            seconds_left = retry_at - time.monotonic()
            if seconds_left <= 0:
                return
            self._cdn.closed.wait(min(seconds_left, _CANCEL_POLL_SECONDS))
        raise error


def _check_hash(path: str, data: bytes) -> None:
    if sha256(data) != hash_in_path(path):
        raise Mismatch(f"{path} does not have the hash in its name")
