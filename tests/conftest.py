"""What every test shares: a clean environment, seeded properties, the database and a browser."""

import gc
import os
import time
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.drills.postgres import running_postgres
from tests.support.programs import need

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")

# At Python's default of 700 new objects, looking for cycles takes over a tenth of the tests' time.
gc.set_threshold(50_000)

pytest_plugins = ["tests.registry.cast"]

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


def pytest_collection_finish():
    """The modules and the tests last for the whole run, so the garbage collector need not walk them again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _nothing_from_the_shell(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("STUDIO_", "PACKHOUSE_"))]:
            patch.delenv(name)
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.setenv("STUDIO_HOME", str(tmp_path_factory.mktemp("studio-home")))
        yield


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """Each worker has a database of its own, in a file or a server, so that threads can share it."""
    from django.conf import settings

    database = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        need("pg_ctl")
        with running_postgres() as postgres:
            database.update(HOST="127.0.0.1", PORT=postgres.port)
            yield
    else:
        database["TEST"]["NAME"] = str(tmp_path_factory.mktemp("database") / "registry.sqlite3")
        yield


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from django.db import connection

    if connection.vendor == "sqlite":
        # Django empties an SQLite database between tests with DELETE, which the audit log refuses.
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("DROP TRIGGER event_no_delete")


@pytest.fixture(autouse=True)
def _own_data_folder(request, tmp_path_factory):
    """A test with a database also has a CDN folder, keys and locks of its own."""
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        settings, data = request.getfixturevalue("settings"), tmp_path_factory.mktemp("data")
        settings.PACKHOUSE_DATA = data
        settings.PACKHOUSE_STORAGE, settings.PACKHOUSE_KEYS = str(data / "cdn"), str(data / "keys")


@pytest.fixture(autouse=True)
def _moved_time_really_passes(monkeypatch):
    """To the registry, time that a test moves is not a jump of the clock, unless the test makes it one."""
    monkeypatch.setattr("registry.clock.monotonic", time.time)
    monkeypatch.setattr("registry.clock._origin", datetime.fromtimestamp(0, UTC))


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: while Playwright runs, its event loop makes Django refuse plain queries."""
    from playwright.sync_api import expect, sync_playwright

    # Playwright's 5 s would fail a right page on a busy machine.
    expect.set_options(timeout=30_000)
    # The headless shell is Chromium with no windows of its own to draw, and loads a page for half the work.
    chromium = need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield launched
        launched.close()
