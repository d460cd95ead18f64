"""Makes single HTTP requests. Retries are in `downloads`.

Nothing that a server does can make a request use much memory. The bytes that it returns are not yet verified.
"""

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException

import urllib3

from packs.phone.app import Limits
from packs.phone.errors import Missing, Unavailable
from packs.system.network import Connections
from packs.wire.errors import Mismatch

_CHUNK_BYTES = 256 * 1024
_MIN_BYTES_PER_SECOND = 1000
# Tells zlib to expect a gzip header.
_GZIP_WBITS = 16 + zlib.MAX_WBITS
_CONTENT_RANGE = re.compile(r"bytes (\d{1,16})-")
_NETWORK_ERRORS = (urllib3.exceptions.HTTPError, HTTPException, OSError, ValueError, zlib.error)
_RANGE_STATUSES = (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
# S3 answers 403 for a missing file when listing is not allowed.
_MISSING_STATUSES = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


@dataclass(frozen=True, slots=True)
class Body:
    """The body of a response, which arrives in chunks."""

    # Where in the file the chunks begin. It may be before the offset that was asked for.
    offset: int
    chunks: Iterator[bytes]


class Cdn:
    """The phone's HTTP client. A request that fails raises Unavailable."""

    def __init__(self, base_url: str, limits: Limits) -> None:
        self.closed = threading.Event()
        self._base_url = base_url.rstrip("/") + "/"
        self._stall_seconds = limits.stall_seconds
        self._connections = Connections(
            maxsize=limits.connections, retries=False, timeout=limits.stall_seconds
        )

    @contextmanager
    def get(self, path: str, *, max_bytes: int, offset: int = 0) -> Iterator[Body]:
        """Request a file from `offset` on. If the server refuses that range, the body is empty and starts at 0.

        Reading the body raises Mismatch as soon as the decompressed file is longer than `max_bytes`.
        """
        headers = {"Accept-Encoding": "gzip"}
        if offset > 0:
            # A range of a compressed response would count compressed bytes.
            headers = {"Range": f"bytes={offset}-", "Accept-Encoding": "identity"}
        with self._request("GET", self._base_url + path, headers) as response:
            start = _find_body_offset(response, path, offset)
            if start is None:
                yield Body(0, iter(()))
            else:
                yield Body(start, self._read_chunks(response, path, max_bytes - start))

    def post(self, url: str, body: bytes) -> int:
        """Post JSON, and return the HTTP status of the response."""
        with self._request("POST", url, {"Content-Type": "application/json"}, body) as response:
            return response.status

    def close(self) -> None:
        """Make every running and later request raise Unavailable."""
        self.closed.set()
        self._connections.close()

    def _raise_if_closed(self) -> None:
        if self.closed.is_set():
            raise Unavailable("the app is closing")

    @contextmanager
    def _request(
        self, method: str, url: str, headers: dict[str, str], body: bytes | None = None
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """Send one request, and yield the response with its body unread. Redirects are not followed."""
        self._raise_if_closed()
        try:
            response = self._connections.request(
                method,
                url,
                body=body,
                headers=headers,
                preload_content=False,
                decode_content=False,
            )
        except _NETWORK_ERRORS as error:
            raise Unavailable(f"{url}: {error.__cause__ or error}") from None
        try:
            yield response
        finally:
            # A response that was read to its end has already given its connection back for reuse.
            response.close()
            response.release_conn()

    def _read_chunks(self, response: urllib3.BaseHTTPResponse, path: str, max_bytes: int) -> Iterator[bytes]:
        """Yield the decompressed body. Raises Mismatch if it is too long, and Unavailable if it is too slow."""
        is_compressed = response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")
        decompressor = zlib.decompressobj(wbits=_GZIP_WBITS)
        received = 0
        started = time.monotonic()
        try:
            while True:
                chunk = response.read1(_CHUNK_BYTES, decode_content=False)
                if not chunk:
                    return
                self._raise_if_closed()
                if is_compressed:
                    # One byte past the limit is enough to show that the file is too long.
                    chunk = decompressor.decompress(chunk, max_bytes - received + 1)
                received += len(chunk)
                if received > max_bytes or decompressor.unused_data:
                    raise Mismatch(f"{path} is longer than it may be")
                yield chunk
                allowed_seconds = self._stall_seconds + received / _MIN_BYTES_PER_SECOND
                if time.monotonic() - started > allowed_seconds:
                    raise Unavailable(f"{path} arrives too slowly")
        except _NETWORK_ERRORS as error:
            raise Unavailable(f"{path} broke off: {error}") from None


def _find_body_offset(response: urllib3.BaseHTTPResponse, path: str, asked_offset: int) -> int | None:
    """Return where in the file the response's body begins.

    Return None if the server refused the range or sent a useless one: the download must then start over.
    Raises Missing or Unavailable for any other status.
    """
    if response.status == HTTPStatus.OK:
        return 0
    content_range = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
    if response.status == HTTPStatus.PARTIAL_CONTENT and content_range:
        offset = int(content_range[1])
        if offset <= asked_offset:
            return offset
    if response.status in _RANGE_STATUSES and asked_offset > 0:
        return None
    message = f"{path}: the CDN answered {response.status}"
    if response.status in _MISSING_STATUSES:
        raise Missing(message)
    raise Unavailable(message)
