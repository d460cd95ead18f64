"""The HTTP server of `studio serve`: loopback only, read-only, and closed to pages from other sites."""

import json
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from packs.base.findings import Problem
from studio_cli.framework.result import result_for_error
from studio_cli.serve.answers import Answers

HOST = "127.0.0.1"
_STATIC_FOLDER = Path(__file__).parent / "static"
_STATIC_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/logic.js": ("logic.js", "text/javascript"),
}
_JSON_ROUTES = {
    "/documents": Answers.documents,
    "/frame": Answers.frame,
    "/logic": Answers.logic,
    "/gate": Answers.gate,
}
_COMMON_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingHTTPServer):
    """Serves the page and its JSON routes on this machine. Port 0 means any free port."""

    def __init__(self, port: int, answers: Answers) -> None:
        super().__init__((HOST, port), _Handler)
        self.answers = answers
        self.url = f"http://{HOST}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    """Handles one connection."""

    server: Server
    # Seconds that a silent connection may hold its thread.
    timeout = 30

    def do_GET(self) -> None:
        """Send a static file or a JSON answer, unless the request comes from another site."""
        path, _, query = self.path.partition("?")
        host_name = self.headers.get("Host", "").partition(":")[0].lower()
        # A site can point its own name at 127.0.0.1, and its pages could then read what is served here.
        if host_name not in (HOST, "localhost"):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open {self.server.url}".encode())
        elif path in _STATIC_FILES:
            name, media_type = _STATIC_FILES[path]
            self._send(HTTPStatus.OK, media_type, (_STATIC_FOLDER / name).read_bytes())
        elif path not in _JSON_ROUTES:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", b"There is no such page.")
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", b"Only this server's own page may ask.")
        else:
            status, answer = self._run_route(path, dict(parse_qsl(query)))
            self._send(status, "application/json", json.dumps(answer).encode())

    def _run_route(self, path: str, query: dict[str, str]) -> tuple[HTTPStatus, dict[str, Any]]:
        """Return the status and the answer of a JSON route. An exception becomes a list of `errors`."""
        try:
            return HTTPStatus.OK, _JSON_ROUTES[path](self.server.answers, query)
        except Exception as error:
            answer = {"errors": [finding.to_json() for finding in result_for_error(error).errors]}
            if isinstance(error, Problem):
                return HTTPStatus.BAD_REQUEST, answer
            return HTTPStatus.INTERNAL_SERVER_ERROR, answer

    def _send(self, status: HTTPStatus, media_type: str, body: bytes) -> None:
        """Send a whole response."""
        headers = {
            **_COMMON_HEADERS,
            "Content-Type": f"{media_type}; charset=utf-8",
            "Content-Length": str(len(body)),
        }
        # The page may have been closed while it waited.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing. Scrubbing makes many requests a second, and none is worth a line."""
