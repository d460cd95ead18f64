"""A receiver of webhooks."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any


class Chat(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.url = f"http://127.0.0.1:{self.server_port}/secret-room"
        self.calls: list[dict[str, Any]] = []

    def has(self, type: str, item: str) -> bool:
        return any((call["type"], call["data"]["item"]) == (type, item) for call in self.calls)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Senders are ended in the middle of requests here."""


class _Receiver(BaseHTTPRequestHandler):
    server: Chat

    def do_POST(self) -> None:
        self.server.calls.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response_only(204)
        self.end_headers()


@contextmanager
def running_chat() -> Iterator[Chat]:
    with Chat() as chat:
        threading.Thread(target=chat.serve_forever, daemon=True).start()
        try:
            yield chat
        finally:
            chat.shutdown()
