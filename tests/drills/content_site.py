"""The origin's Caddy template, through real Caddy."""

import gzip
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import urllib3

from packs.wire.paths import find_serving_headers
from registry.demo.demo_registry import expect
from tests.drills.caddy import DEPLOY, caddy, make_certificate
from tests.drills.processes import free_port

_HASH, _BODY = "a" * 64, b'{"padding": "%s"}' % (b"0123456789" * 200)
_FILES = (
    f"p/{_HASH}.sbp",
    f"e/{_HASH}.sbe",
    f"i/{_HASH}.json",
    f"d/{_HASH}.json",
    f"b/{_HASH}.bin",
    "r/1.json",
    "h/live.json",
)
_STRAYS = (".lock", "p/.1234.partial", "h/notes.txt", f"p/{_HASH}.json", "index.html")

Get = Callable[..., urllib3.BaseHTTPResponse]


def check_content_site(folder: Path) -> None:
    root, port = folder / "cdn", free_port()
    for path in (*_FILES, *_STRAYS):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(_BODY)
    certificate, key = map(str, make_certificate(folder))
    env = {
        "CONTENT_HOST": f"https://127.0.0.1:{port}",
        "CONTENT_ROOT": str(root),
        "ORIGIN_CERT": certificate,
        "ORIGIN_KEY": key,
    }
    registry = {
        "REGISTRY_HOST": "https://127.0.0.1:1",
        "REGISTRY_TLS": f"{certificate} {key}",
        "REGISTRY_UPSTREAM": "127.0.0.1:2",
    }
    service = caddy(folder, "content", f"import {DEPLOY}/content-site.caddy.tmpl", port=port, env=env)
    words = ["caddy", "validate", "--config", str(DEPLOY / "Caddyfile")]
    validated = subprocess.run(words, env={**service.env, **registry}, capture_output=True, text=True)
    expect(validated.returncode == 0, f"`caddy validate` failed: {validated.stderr[-500:]}")

    pool = urllib3.HTTPSConnectionPool("127.0.0.1", port, ca_certs=certificate, retries=False)

    def get(
        path: str, headers: dict[str, str] | None = None, method: str = "GET"
    ) -> urllib3.BaseHTTPResponse:
        return pool.request(method, f"/{path}", headers=headers, decode_content=False)

    service.start()
    try:
        _check_files(get)
        _check_missing(get)
        _check_rewritten_head(get, root / "h/live.json")
    finally:
        service.end()


def _check_files(get: Get) -> None:
    for path in _FILES:
        how, whole = find_serving_headers(path), get(path, {"Accept-Encoding": "gzip"})
        sent = (whole.status, whole.headers.get("Cache-Control"), whole.headers.get("Content-Type"))
        expect(how and sent == (200, how.cache_control, how.content_type), f"/{path} came with {sent}")
        is_asset = path.startswith("b/")
        expect(
            ("Content-Encoding" in whole.headers) != is_asset,
            f"/{path}: JSON is compressed, and assets are not",
        )
        expect((whole.data if is_asset else gzip.decompress(whole.data)) == _BODY, f"/{path} has other bytes")
        part = get(path, {"Range": "bytes=100-", "Accept-Encoding": "gzip"})
        expect((part.status, part.data) == (206, _BODY[100:]), f"A range of /{path} came with {part.status}")


def _check_missing(get: Get) -> None:
    absent = (path.replace(_HASH, "b" * 64).replace("1.", "2.").replace("live", "other") for path in _FILES)
    answers = {path: get(path) for path in (*absent, *_STRAYS, "", "p/", "h/../.lock")}
    for path, answer in (answers | {"a POST": get(_FILES[0], method="POST")}).items():
        sent = (answer.status, answer.headers.get("Cache-Control"))
        expect(sent == (404, "no-store"), f"{path!r} came with {sent}")


def _check_rewritten_head(get: Get, file: Path) -> None:
    first, written = get("h/live.json"), file.stat().st_mtime_ns
    file.write_bytes(second := _BODY.replace(b"0", b"x"))
    os.utime(file, ns=(written, written))
    for asks, by in (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")):
        again = get("h/live.json", {asks: first.headers[by]})
        expect(
            (again.status, again.data) == (200, second),
            f"A rewritten head came with {again.status} to {asks}",
        )
