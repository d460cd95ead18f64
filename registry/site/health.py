"""The health checks `/healthz` and `/readyz`, for the programs that start and watch the registry."""

import logging
import time
from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from packs.wire.paths import head_path
from registry.models import Root
from registry.storage import cdn_storage

logger = logging.getLogger(__name__)

# Each statement needs more new room on the database's disk than a kill does. SQLite keeps 2 MB of a transaction
# in memory, and PostgreSQL leaves a temporary table out of its write-ahead log.
_WRITE_BY_VENDOR = {
    "sqlite": "CREATE TABLE room_for_a_kill AS SELECT zeroblob(3000000)",
    "postgresql": "CREATE TEMPORARY TABLE room_for_a_kill AS SELECT generate_series(1, 10000)",
}


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 if this process can accept a kill, which needs only the database. A load balancer asks this."""
    return _run_probes(database=_can_take_a_kill)


@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    """Answer 200 if every part works. A deployment waits for this, and a monitor alerts on it."""
    return _run_probes(
        database=_can_take_a_kill, migrations=_is_migrated, broker=_is_broker_ready, storage=_has_live_head
    )


def _can_take_a_kill() -> bool:
    """Return whether the database answers, holds a root, and can be written."""
    return Root.objects.exists() and _is_writable(int(time.monotonic()))


@lru_cache(maxsize=1)
def _is_writable(second: int) -> bool:
    """Return whether the database takes a write, which is then undone. Anyone can ask, so try once a `second`."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(_WRITE_BY_VENDOR[connection.vendor])
            transaction.set_rollback(True)
    except Error as error:
        logger.error("The database cannot be written: %s", error)
        return False
    return True


def _is_migrated() -> bool:
    """Return whether every migration has been applied to the database."""
    executor = MigrationExecutor(connection)
    unapplied = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return not unapplied


def _is_broker_ready() -> bool:
    """Return whether the broker answers. The embedded registry needs none, so it is always ready."""
    if not settings.PACKHOUSE_PRODUCTION:
        return True
    from registry.site.celery import is_broker_reachable  # Celery is in the `production` extra.

    return is_broker_reachable()


def _has_live_head() -> bool:
    """Return whether the CDN's storage answers and holds the live head."""
    return cdn_storage().exists(head_path("live"))


def _run_probes(**probes: Callable[[], bool]) -> JsonResponse:
    """Answer with the result of each probe, and with 503 if any of them fails or raises."""
    results = {}
    for name, probe in probes.items():
        try:
            results[name] = probe()
        except Exception:
            # Anyone can ask, so the answer does not say what went wrong. The log and the dashboard do.
            results[name] = False
    if all(results.values()):
        return JsonResponse({"ok": True, "parts": results})
    return JsonResponse({"ok": False, "parts": results}, status=HTTPStatus.SERVICE_UNAVAILABLE)
