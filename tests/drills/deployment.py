"""Drills of the settings, the logs and the origin's template."""

import json
import shutil
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

import urllib3

from packs.wire.report import LoadReport
from registry.demo.browser import Browser
from registry.demo.demo_registry import expect
from tests.drills.content_site import check_content_site
from tests.drills.processes import free_port
from tests.drills.scene import Scene
from tests.drills.stack import CELERY, GUNICORN, REGISTRY_PROCESSES


def through_caddy(scene: Scene) -> None:
    """Through real Caddy: valid, immutable, 404 not cached, Range, gzip, no false 304"""
    (folder := scene.stack.folder / "content-site").mkdir()
    check_content_site(folder)


def chunked_and_idle(scene: Scene) -> None:
    """Reports with no Content-Length keep their limit, and an idle line stays open"""
    report = LoadReport(pack="0" * 64, id="0" * 32, outcome="loaded", channel="live", platform="ios", api=1)
    body = report.to_bytes()
    for padding, status in ((0, 204), (3000, 413), (30_000, 413)):
        chunks = iter([body[:10], body[10:], b" " * padding])
        answer = urllib3.request("POST", f"{scene.stack.url}/api/v1/reports/", body=chunks, retries=False)
        expect(
            answer.status == status, f"A report with {padding} spaces got {answer.status}: {answer.data!r}"
        )

    # As Caddy does, this sends a POST on a line that has been idle for longer than gunicorn's default allows.
    with closing(HTTPConnection("127.0.0.1", scene.stack.services["web"].port, timeout=30)) as line:
        for idle_seconds in (0, 4):
            time.sleep(idle_seconds)
            line.request("POST", "/api/v1/reports/", body, {"X-Forwarded-Proto": "https"})
            with line.getresponse() as response:
                expect(response.status == 204, f"A report on an idle line got {response.status}")


def unsafe_settings(scene: Scene) -> None:
    """`check --deploy` is clean, and each unsafe setting refuses to start"""
    stack = scene.stack
    expect("no issues" in (said := stack.packhouse("check", "--deploy", "--fail-level", "WARNING")), said)
    with_root = shutil.copytree(stack.keys, stack.folder / "keys-and-root")
    shutil.copy(next(stack.offline.glob("root*.pem")), with_root)
    unsafe = {
        "PACKHOUSE_SECRET_KEY": {"PACKHOUSE_SECRET_KEY": ""},
        "PACKHOUSE_DEBUG": {"PACKHOUSE_DEBUG": "true"},
        "PACKHOUSE_SECOND_FACTOR": {"PACKHOUSE_SECOND_FACTOR": "false"},
        "PACKHOUSE_URL": {"PACKHOUSE_URL": "http://127.0.0.1"},
        "The root key": {"PACKHOUSE_KEYS": str(with_root)},
    }
    web = [*GUNICORN, "--bind", f"127.0.0.1:{free_port()}"]
    others = (
        [*CELERY, "worker", "-Q", "publish"],
        [*CELERY, "beat"],
        [sys.executable, "-m", "registry.site", "check", "--deploy"],
    )
    all_at_once = {name: value for change in unsafe.values() for name, value in change.items()}
    trials = [(web, change, [cause]) for cause, change in unsafe.items()] + [
        (words, all_at_once, list(unsafe)) for words in others
    ]
    for words, change, causes in trials:
        done = stack.run(words, change)
        named = all(cause in done.stdout for cause in causes)
        expect(
            done.returncode != 0 and named,
            f"{words[2:]} with {list(change)} exited {done.returncode}: {done.stdout[-800:]}",
        )


def clean_logs(scene: Scene) -> None:
    """The logs of all this are JSON, and hold no secret"""
    settings = scene.stack.settings
    password = settings["PACKHOUSE_DATABASE_URL"].split(":")[2].partition("@")[0]
    secrets = [settings[f"PACKHOUSE_{name}"] for name in ("SECRET_KEY", "WEBHOOK_URL", "WEBHOOK_SECRET")]
    mistyped = "a-password-in-the-wrong-field"
    stranger = Browser()
    form = stranger.open(f"{scene.stack.url}/login/").form("login/")
    expect(
        form is not None and stranger.submit(form, username=mistyped, password="x").status < 500, "No sign-in"
    )
    logs = {name: (scene.stack.folder / f"{name}.log").read_text() for name in REGISTRY_PROCESSES}
    expect('"path": "/login/"' in logs["web"], "The web processes log no requests")
    for name, text in logs.items():
        for secret in (*secrets, password, mistyped, scene.agent.token):
            expect(secret not in text, f"{name}.log holds a secret")
        for line in text.splitlines():
            expect(
                line.startswith("{") and json.loads(line)["level"], f"{name}.log has the line {line[:200]!r}"
            )
