"""The server: the page's files, its downloads and its WebSocket, on loopback and closed to other sites.

A request is refused unless all of these hold:

1. Its Host is this machine. A site can point its own name at 127.0.0.1, and could then read the answers.
2. Unless it is for one of the page's own files, the browser does not say that another site sent it.
3. Unless it is for one of those files, it has the token. That keeps out other users of this machine too.
   `studio serve` has no token, since it changes nothing.

Whatever writes is asked over the WebSocket, which must also have this server as its Origin.
"""

import logging
import secrets
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from packs.base.findings import Problem
from studio_cli.editor.calls import Call, Download, Page, Session, describe_error
from studio_cli.editor.routes import DOWNLOADS
from studio_cli.editor.sockets import talk_to_page

HOST = "127.0.0.1"
_SOCKET_PATH = "/socket"
_STATIC_FOLDER = Path(__file__).parent / "static"
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
}
_COMMON_HEADERS = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# The largest asset that a pack can hold, in base64, with room to spare.
_MAX_MESSAGE_BYTES = 16_000_000
# A browser opens spare connections and leaves them silent. Stopping waits for them this long.
_SILENCE_SECONDS = 3
# The library would log each of those, and each closed tab, as an error.
_UNHEARD = logging.Logger("unheard", level=logging.CRITICAL)


class Server:
    """Listens on `port`, where 0 means any free port."""

    def __init__(self, port: int, session: Session) -> None:
        self._session = session
        self._token = "" if session.read_only else secrets.token_urlsafe()
        self._static_files = _find_static_files()
        self.listener = serve(
            partial(talk_to_page, session),
            HOST,
            port,
            process_request=self._answer_request,
            compression=None,
            max_size=_MAX_MESSAGE_BYTES,
            open_timeout=_SILENCE_SECONDS,
            close_timeout=_SILENCE_SECONDS,
            ping_interval=None,
            server_header=None,
            logger=_UNHEARD,
        )
        self.port: int = self.listener.socket.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}/"
        if self._token:
            self.url += f"#token={self._token}"

    def stop(self) -> None:
        """Close every connection, and wait for the requests that are being answered."""
        self._session.stopping.set()
        self.listener.shutdown()

    def _answer_request(self, _connection: ServerConnection, request: Request) -> Response | None:
        """Return the answer to an HTTP request, or None to let it become the tab's WebSocket."""
        path, _, query_text = request.path.partition("?")
        query = dict(parse_qsl(query_text))
        host = _header(request, "Host").lower()
        if host.partition(":")[0] not in (HOST, "localhost"):
            return _plain(HTTPStatus.FORBIDDEN, f"Open http://{HOST}:{self.port}/")
        if path in self._static_files:
            file = self._static_files[path]
            return _response(HTTPStatus.OK, Download(file.read_bytes(), _MEDIA_TYPES[file.suffix]))
        download = DOWNLOADS.get(path.removeprefix("/"))
        if download is None and path != _SOCKET_PATH:
            return _plain(HTTPStatus.NOT_FOUND, "There is no such page.")
        if _header(request, "Sec-Fetch-Site") not in ("", "none", "same-origin"):
            return _plain(HTTPStatus.FORBIDDEN, "Only this server's own page may ask.")
        if self._token and not secrets.compare_digest(query.get("token", "").encode(), self._token.encode()):
            return _plain(HTTPStatus.FORBIDDEN, "Open the address that `studio edit` printed.")
        if download:
            return self._download(download, query)
        if _header(request, "Origin") != f"http://{host}":
            return _plain(HTTPStatus.FORBIDDEN, "Only this server's own page may connect.")
        return None

    def _download(self, handler: Callable[[Call], Download], query: dict[str, str]) -> Response:
        """Run the handler of a GET. An exception becomes a list of `errors`."""
        try:
            return _response(HTTPStatus.OK, handler(Call(self._session, Page(lambda _text: None), query)))
        except Exception as error:
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            if isinstance(error, Problem):
                status = HTTPStatus.BAD_REQUEST
            return _response(status, Download.of_json(describe_error(error)))


def _find_static_files() -> dict[str, Path]:
    """Return the page's files by their paths in a URL. No other file is ever looked up by a request's path."""
    files = {"/": _STATIC_FOLDER / "index.html"}
    for file in _STATIC_FOLDER.rglob("*"):
        if file.suffix in _MEDIA_TYPES:
            files["/" + file.relative_to(_STATIC_FOLDER).as_posix()] = file
    return files


def _header(request: Request, name: str) -> str:
    """Return a header's value, or empty text if it is absent. One that is repeated has its values joined."""
    return ", ".join(request.headers.get_all(name))


def _plain(status: HTTPStatus, text: str) -> Response:
    return _response(status, Download(text.encode(), "text/plain; charset=utf-8"))


def _response(status: HTTPStatus, body: Download) -> Response:
    headers = {**_COMMON_HEADERS, "Content-Type": body.media_type, "Content-Length": str(len(body.data))}
    return Response(status, status.phrase, Headers(headers), body.data)
