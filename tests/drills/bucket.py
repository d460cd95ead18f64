"""An S3 server (moto, or with DRILLS_MINIO that program), and in front of it a proxy that misbehaves to order."""

import http.client
import json
import logging
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal

import boto3
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from tests.drills.processes import Service, free_port, until

NAME = "content"
# boto3 would otherwise look for credentials in files, and then ask the cloud's metadata service.
AWS_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "/dev/null",
    "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
}

# A status to answer with; "silence" does the write and never answers, and "cut" does it and hangs up.
Fault = int | Literal["silence", "cut"] | None
_CODES = {
    403: "AccessDenied",
    409: "ConditionalRequestConflict",
    429: "TooManyRequests",
    500: "InternalError",
}


class Bucket(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, s3_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Proxy)
        self.s3_port = s3_port
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        # Asked about each request, with its method and the CDN's path.
        self.fault: Callable[[str, str], Fault] = lambda method, path: None
        self.client = boto3.client("s3", endpoint_url=f"http://127.0.0.1:{s3_port}")
        self.client.create_bucket(Bucket=NAME)
        public = {
            "Effect": "Allow",
            "Principal": "*",
            "Action": "s3:GetObject",
            "Resource": f"arn:aws:s3:::{NAME}/*",
        }
        self.client.put_bucket_policy(
            Bucket=NAME, Policy=json.dumps({"Version": "2012-10-17", "Statement": [public]})
        )

    def paths(self) -> list[str]:
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=NAME)
        return [each["Key"] for page in pages for each in page.get("Contents", ())]

    def behave(self) -> None:
        self.fault = lambda method, path: None

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Clients are ended in the middle of requests here."""


class _Proxy(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Bucket

    def _forward(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault(self.command, self.path.removeprefix(f"/{NAME}/"))
        if isinstance(fault, int):
            error = f"<Error><Code>{_CODES[fault]}</Code><Message>A drill</Message></Error>".encode()
            self._answer(fault, {"Content-Length": str(len(error))}, b"" if self.command == "HEAD" else error)
            return
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.s3_port, timeout=30)
        upstream.request(
            self.command, self.path, body, {k: v for k, v in self.headers.items() if k != "Expect"}
        )
        with upstream.getresponse() as answer:
            data = answer.read()
        if fault is None:
            length = {} if self.command == "HEAD" else {"Content-Length": str(len(data))}
            headers = {k: v for k, v in answer.getheaders() if k not in ("Connection", "Transfer-Encoding")}
            self._answer(answer.status, headers | length, data)
            return
        self.close_connection = True
        if fault == "silence":
            with suppress(OSError):
                self.rfile.read(1)  # Until the client gives up.

    do_GET = do_HEAD = do_PUT = do_DELETE = _forward

    def _answer(self, status: int, headers: dict[str, str], data: bytes) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


@contextmanager
def running_bucket() -> Iterator[Bucket]:
    """The caller has put `AWS_ENVIRONMENT` in the environment."""
    minio = os.environ.get("DRILLS_MINIO")
    with _minio(minio) if minio else _moto() as port, Bucket(port) as bucket:
        threading.Thread(target=bucket.serve_forever, daemon=True).start()
        try:
            yield bucket
        finally:
            bucket.shutdown()


@contextmanager
def _moto() -> Iterator[int]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    moto = DomainDispatcherApplication(create_backend_app)
    lock = threading.Lock()

    # Left alone, moto lets two racing conditional writes both pass, and fails a read that meets a write.
    def one_at_a_time(environ: Any, start_response: Any) -> Any:
        with lock:
            return moto(environ, start_response)

    with make_server("127.0.0.1", 0, one_at_a_time, threaded=True) as s3:
        threading.Thread(target=s3.serve_forever, daemon=True).start()
        try:
            yield s3.port
        finally:
            s3.shutdown()


@contextmanager
def _minio(program: str) -> Iterator[int]:
    with tempfile.TemporaryDirectory(prefix="packhouse-minio-") as folder:
        port, log = free_port(), Path(folder, "minio.log")
        env = {
            "PATH": os.environ["PATH"],
            "HOME": folder,
            "MINIO_ROOT_USER": AWS_ENVIRONMENT["AWS_ACCESS_KEY_ID"],
            "MINIO_ROOT_PASSWORD": AWS_ENVIRONMENT["AWS_SECRET_ACCESS_KEY"],
            # No console, and no call home for a newer version.
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
        }
        server = Service(
            [program, "server", "--address", f"127.0.0.1:{port}", "data"], log=log, env=env, port=port
        )
        try:
            server.start()
            until("MinIO is ready", lambda: "API:" in log.read_text())
            yield port
        finally:
            server.end()
