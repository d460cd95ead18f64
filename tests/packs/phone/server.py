"""A real CDN on loopback that serves a mapping of files, and misbehaves on request.

A fault is a function of the request's handler and the file's bytes, and answers in the server's place.
"""

import gzip
import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        server, path = self.server, self.path.lstrip("/")
        server.requests.append(path)
        server.ranges.append(self.headers["Range"])
        fault = next(
            (fault for start, fault in server.faults.copy().items() if path.startswith(start)), honest
        )
        fault(self, server.files.get(path))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.server.report_status < 300:
            self.server.reports.append(json.loads(body))
        self.answer(self.server.report_status, b"")

    @property
    def offset(self):
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers["Range"] or "")
        return int(asked[1]) if asked else 0

    def begin(self, status, length, **headers):
        self.send_response(status)
        if length is None:
            self.close_connection = True
        else:
            self.send_header("Content-Length", length)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def begin_range(self, data):
        """Send the headers that an honest server would, and return the body that goes with them."""
        offset, rest = self.offset, data[self.offset :]
        if offset:
            self.begin(206, len(rest), Content_Range=f"bytes {offset}-{len(data) - 1}/{len(data)}")
        else:
            self.begin(200, len(rest))
        return rest

    def send(self, data):
        with self.server.counting:
            self.server.sent += len(data)
        self.wfile.write(data)

    def answer(self, status, body, **headers):
        self.begin(status, len(body), **headers)
        self.send(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = files
        self.url = f"http://127.0.0.1:{self.server_port}"
        # By the start of the path; "" is every file.
        self.faults = {}
        self.requests, self.ranges, self.reports = [], [], []
        self.report_status = 204
        self.sent, self.counting = 0, threading.Lock()
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def forget(self):
        self.requests, self.ranges, self.sent = [], [], 0

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()


def honest(handler, data):
    if data is None:
        handler.answer(404, b"")
    elif handler.offset >= len(data) > 0:
        handler.answer(416, b"")
    else:
        handler.send(handler.begin_range(data))


def compresses(handler, data):
    if data is None or "gzip" not in handler.headers.get("Accept-Encoding", ""):
        honest(handler, data)
    else:
        handler.answer(200, gzip.compress(data), Content_Encoding="gzip")


def hangs_up(handler, data):
    handler.close_connection = True


def stalls(handler, data):
    handler.server.stopped.wait()


def drips(seconds):
    def fault(handler, data):
        for byte in handler.begin_range(data):
            handler.send(bytes([byte]))
            if handler.server.stopped.wait(seconds):
                handler.close_connection = True
                break

    return fault


def drips_headers(handler, data):
    handler.send(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not handler.server.stopped.wait(0.02):
        handler.send(b"z")


def never_ends(handler, data):
    handler.begin(200, None)
    handler.send(data)
    while not handler.server.stopped.is_set():
        handler.send(bytes(65536))


def sends_a_bomb(handler, data):
    handler.answer(200, gzip.compress(bytes(20_000_000), 1), Content_Encoding="gzip")


def answers(status, body=b"", **headers):
    return lambda handler, data: handler.answer(status, body, **headers)


def flips_a_byte(handler, data):
    middle = len(data) // 2
    honest(handler, data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])


def cuts_at(share):
    """Nothing past this share of the file ever arrives."""

    def fault(handler, data):
        offset = handler.offset
        handler.begin_range(data)
        handler.send(data[offset : int(len(data) * share)])
        handler.close_connection = True

    return fault


def drops_after(size):
    def fault(handler, data):
        body = handler.begin_range(data)
        handler.send(body[:size])
        # To close after a whole answer would fail the phone's next request, but only if that came soon enough.
        handler.close_connection = len(body) > size

    return fault


def ignores_ranges(handler, data):
    handler.answer(200, data)


def refuses_ranges(handler, data):
    handler.answer(*((416, b"") if handler.offset else (200, data)))


def waits_for(event, then=honest):
    def fault(handler, data):
        event.wait(30)
        then(handler, data)

    return fault


def delays(seconds, then=honest):
    def fault(handler, data):
        handler.server.stopped.wait(seconds)
        then(handler, data)

    return fault


class SlowLine:
    """All answers share one line of limited speed, and take turns on it by the packet."""

    PACKET_BYTES = 4096

    def __init__(self, bytes_per_second):
        self.bytes_per_second = bytes_per_second
        # By path, the bytes that the server had sent in all when its last answer began, and when it ended.
        self.sent_at_start, self.sent_at_end = {}, {}
        self._free_at, self._mutex = 0, threading.Lock()

    def __call__(self, handler, data):
        if data is None:
            honest(handler, data)
            return
        path = handler.path.lstrip("/")
        self.sent_at_start[path] = handler.server.sent
        body = handler.begin_range(data)
        for start in range(0, len(body), self.PACKET_BYTES):
            packet = body[start : start + self.PACKET_BYTES]
            self._wait_for_line(len(packet))
            self.sent_at_end[path] = handler.server.sent + len(packet)
            handler.send(packet)

    def _wait_for_line(self, size):
        with self._mutex:
            # A sender that woke late may catch up a little, so that the line keeps its speed on a busy machine.
            self._free_at = max(self._free_at, time.monotonic() - 0.05) + size / self.bytes_per_second
            arrives_at = self._free_at
        time.sleep(max(0, arrives_at - time.monotonic()))
