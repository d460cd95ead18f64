"""HTTP, one attempt at a time. Nothing that a server does makes an attempt large, and none is believed."""

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException

import urllib3

from packs.phone.app import Limits
from packs.phone.errors import Missing, Unavailable
from packs.wire.errors import Mismatch

_CHUNK_BYTES = 256 * 1024
_SLOWEST_BYTES_A_SECOND = 1000
_CONTENT_RANGE = re.compile(r"bytes (\d{1,16})-")
_BROKEN = (urllib3.exceptions.HTTPError, HTTPException, OSError, ValueError, zlib.error)


@dataclass(frozen=True, slots=True)
class Answer:
    # Where in the file the chunks begin, which need not be where they were asked to.
    offset: int
    chunks: Iterator[bytes]


class Cdn:
    def __init__(self, base: str, limits: Limits) -> None:
        self.closed = threading.Event()
        self._base = base.rstrip("/") + "/"
        self._stall_seconds = limits.stall_seconds
        self._pool = urllib3.PoolManager(
            maxsize=limits.connections, retries=False, timeout=limits.stall_seconds
        )

    @contextmanager
    def get(self, path: str, *, cap: int, offset: int = 0) -> Iterator[Answer]:
        """The file from `offset` on. Raises Mismatch as soon as its decoded bytes pass `cap`."""
        # A range of a compressed answer would count compressed bytes.
        resuming = {"Range": f"bytes={offset}-", "Accept-Encoding": "identity"}
        with self._request(
            "GET", self._base + path, resuming if offset else {"Accept-Encoding": "gzip"}
        ) as response:
            start = _start(response, path, offset)
            yield (
                Answer(0, iter(()))
                if start is None
                else Answer(start, self._chunks(response, path, cap - start))
            )

    def post(self, url: str, body: bytes) -> int:
        """The status of the answer."""
        with self._request("POST", url, {"Content-Type": "application/json"}, body) as response:
            return response.status

    def close(self) -> None:
        self.closed.set()
        self._pool.clear()

    def _stop_if_closed(self) -> None:
        if self.closed.is_set():
            raise Unavailable("the app is closing")

    @contextmanager
    def _request(
        self, method: str, url: str, headers: dict[str, str], body: bytes | None = None
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        self._stop_if_closed()
        try:
            response = self._pool.urlopen(
                method,
                url,
                body=body,
                headers=headers,
                redirect=False,
                preload_content=False,
                decode_content=False,
            )
        except _BROKEN as error:
            raise Unavailable(f"{url}: {error.__cause__ or error}") from None
        try:
            yield response
        finally:
            # An answer that was read to its end has already given its connection back for reuse.
            response.close()
            response.release_conn()

    def _chunks(self, response: urllib3.BaseHTTPResponse, path: str, cap: int) -> Iterator[bytes]:
        compressed = response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")
        inflater = zlib.decompressobj(wbits=31)
        received, started = 0, time.monotonic()
        try:
            while chunk := response.read1(_CHUNK_BYTES, decode_content=False):
                self._stop_if_closed()
                if compressed:
                    chunk = inflater.decompress(chunk, cap - received + 1)
                received += len(chunk)
                if received > cap or inflater.unused_data:
                    raise Mismatch(f"{path} is longer than it may be")
                yield chunk
                if time.monotonic() - started > self._stall_seconds + received / _SLOWEST_BYTES_A_SECOND:
                    raise Unavailable(f"{path} arrives too slowly")
        except _BROKEN as error:
            raise Unavailable(f"{path} broke off: {error}") from None


def _start(response: urllib3.BaseHTTPResponse, path: str, asked: int) -> int | None:
    """The offset of the answer's first byte. None when the range came to nothing: then start over."""
    if response.status == 200:
        return 0
    stated = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
    if response.status == 206 and stated and int(stated[1]) <= asked:
        return int(stated[1])
    if response.status in (206, 416) and asked:
        return None
    # S3 answers 403 for a missing file when listing is not allowed.
    kind = Missing if response.status in (403, 404, 410) else Unavailable
    raise kind(f"{path}: the CDN answered {response.status}")
