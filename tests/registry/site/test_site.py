import gzip
import json
import logging
import os
import subprocess
import sys
import threading
from unittest.mock import patch

import pytest
from django.http import HttpResponse

from registry.jobs import Job
from registry.jobs.threads import run_logged
from registry.publishing.publisher import publish_pending
from registry.site.logs import JsonLines
from registry.site.middleware import client_address
from registry.site.safety import unsafe_settings
from registry.storage.interface import StorageError
from tests.registry.releases.helpers import cdn_file


def test_the_embedded_cdn_serves_the_protocols_paths_and_no_others(root, client):
    publish_pending()
    head = client.get("/cdn/h/live.json", headers={"Accept-Encoding": "gzip"})
    assert (head["Cache-Control"], gzip.decompress(head.content)) == (
        "public, max-age=15",
        cdn_file("h/live.json"),
    )
    assert client.get("/cdn/h/live.json", headers={"If-None-Match": head["ETag"]}).status_code == 304
    assert client.get("/cdn/r/1.json")["Cache-Control"] == "public, max-age=31536000, immutable"
    for path in ("r/2.json", "h/test.json", ".lock", "h/", "", "../keys/root.pem", "h/../../keys/root.pem"):
        missing = client.get(f"/cdn/{path}")
        assert (missing.status_code, missing["Cache-Control"]) == (404, "no-store"), path


@pytest.mark.parametrize(
    ("header", "status", "part"),
    [
        ("bytes=10-", 206, slice(10, None)),
        ("bytes=0-9", 206, slice(10)),
        ("bytes=99999-", 416, slice(0)),
        ("x", 200, slice(None)),
    ],
)
def test_the_embedded_cdn_answers_ranges(root, client, header, status, part):
    publish_pending()
    response = client.get("/cdn/r/1.json", headers={"Range": header})
    assert (response.status_code, response.content) == (status, cdn_file("r/1.json")[part])


def test_health_needs_a_root_and_readiness_a_published_head(db, client, request):
    assert client.get("/healthz").status_code == 503
    request.getfixturevalue("root")
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").json()["parts"] == {
        "database": True,
        "migrations": True,
        "broker": True,
        "storage": False,
    }
    publish_pending()
    assert client.get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.66, 192.0.2.1, 192.0.2.200", "192.0.2.1"),
        (2, "192.0.2.66", "127.0.0.1"),
        (1, "nonsense", "127.0.0.1"),
    ],
)
def test_a_client_cannot_choose_its_address(rf, settings, proxies, header, address):
    settings.PACKHOUSE_PROXIES = proxies
    view = client_address(lambda request: HttpResponse(request.META["REMOTE_ADDR"]))
    assert view(rf.get("/", headers={"X-Forwarded-For": header})).text == address


def test_a_log_line_is_json_with_its_secrets_hidden(monkeypatch):
    monkeypatch.setenv("PACKHOUSE_WEBHOOK_SECRET", "hush.hush")
    error = OSError("redis://:hunter2@127.0.0.1/0 refused")
    record = logging.makeLogRecord(
        {"msg": f"hush.hush\nph_{'x' * 43}", "levelname": "ERROR", "exc_info": (OSError, error, None)}
    )
    line = JsonLines().format(record)
    assert "\n" not in line
    assert json.loads(line)["message"] == "[hidden]\n[hidden]"
    assert json.loads(line)["traceback"] == "OSError: redis://:[hidden]@127.0.0.1/0 refused"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PACKHOUSE_SECRET_KEY", "a" * 60),
        ("PACKHOUSE_SECOND_FACTOR", False),
        ("PACKHOUSE_URL", "http://packhouse.example.com"),
        ("PACKHOUSE_WEBHOOK_URL", "https://hooks.example.com"),
        ("PACKHOUSE_WEBHOOK_SECRET", "whsec_abcde"),
        ("PACKHOUSE_CLOUDFLARE_ZONE", "zone"),
        ("PACKHOUSE_BROKER_URL", ""),
        ("PACKHOUSE_CDN_URL", ""),
    ],
)
def test_each_unsafe_setting_is_named(db, settings, name, value):
    settings.PACKHOUSE_PRODUCTION = settings.PACKHOUSE_SECOND_FACTOR = True
    settings.PACKHOUSE_URL, settings.PACKHOUSE_BROKER_URL = (
        "https://packhouse.example.com",
        "redis://127.0.0.1",
    )
    before = set(unsafe_settings())
    setattr(settings, name, value)
    [reason] = set(unsafe_settings()) - before
    assert name in reason


@pytest.mark.parametrize("command", ["verify-cdn", "collect", "add-person someone", "reset-sign-in someone"])
@pytest.mark.parametrize("data", [[], ["--data", "."]])
def test_a_command_that_finds_no_registry_leaves_nothing_behind(tmp_path_factory, command, data):
    folder = tmp_path_factory.mktemp("empty")
    words = [sys.executable, "-m", "registry.site", *command.split(), *data]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, list(folder.iterdir())) == (1, [])
    assert "Run `packhouse up`" in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HOLD_CONFIDENCE", "99"),
        ("HOLD_RATE", "2%"),
        ("APPROVALS", "1.5"),
        ("GRACE_DAYS", "0"),
        ("DATABASE_URL", "postgres://packhouse:hunter2/x@127.0.0.1:1/packhouse"),
        ("DATABASE_URL", "host=127.0.0.1 port=1 password=hunter2"),
    ],
)
def test_a_setting_that_cannot_be_read_is_named_in_one_line(name, value):
    words, env = [sys.executable, "-m", "registry.site", "check"], os.environ | {f"PACKHOUSE_{name}": value}
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert (done.returncode, line.split()[0], "hunter2" in line) == (1, f"PACKHOUSE_{name}", False)


def test_a_failed_sign_in_logs_neither_what_was_typed_nor_the_address(root, client, caplog):
    for _ in range(6):
        client.post("/login/", {"username": "hunter2", "password": "hunter3"}, REMOTE_ADDR="192.0.2.7")
    assert "login failure" in caplog.text
    assert [word for word in ("hunter", "192.0.2.7") if word in caplog.text] == []


def test_an_outage_is_one_line_of_the_log_and_a_fault_has_its_traceback(db, caplog):
    for error in (StorageError("403"), KeyError()):
        with (
            patch("registry.publishing.publisher.publish_pending", side_effect=error),
            patch("registry.jobs.threads.connection"),
        ):
            run_logged(Job.PUBLISH)
    assert [bool(record.exc_info) for record in caplog.records] == [False, True]
    assert "403" in caplog.messages[0]


def test_a_job_that_the_registrys_exit_cuts_off_logs_no_outage(db, caplog):
    stopping = threading.Event()
    with (
        patch("registry.publishing.publisher.publish_pending", side_effect=StorageError("gone")),
        patch("registry.jobs.threads.connection"),
    ):
        run_logged(Job.PUBLISH, stopping)
        stopping.set()
        run_logged(Job.PUBLISH, stopping)
    assert len(caplog.records) == 1
