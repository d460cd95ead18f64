import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def json_service(answer):
    """The address of a loopback server that gives each POST to `answer(path, headers, value) -> (status, value)`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, value = answer(
                self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            )
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
