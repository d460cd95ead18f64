"""For whatever starts the registry, waits for it and watches it."""

from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from packs.wire.paths import head_path
from registry.models import Root
from registry.storage import cdn_storage


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 when this process can take a kill, which needs only the database. A load balancer asks this."""
    return _answer(database=Root.objects.exists)


@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    """200 when every part works. A deployment waits for this, and a monitor alerts on it."""
    return _answer(
        database=Root.objects.exists,
        migrations=_is_migrated,
        broker=_broker_answers,
        storage=lambda: cdn_storage().exists(head_path("live")),
    )


def _is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _broker_answers() -> bool:
    if not settings.PACKHOUSE_PRODUCTION:
        return True
    from registry.site.celery import broker_answers

    return broker_answers()


def _answer(**probes: Callable[[], bool]) -> JsonResponse:
    parts = {name: _holds(probe) for name, probe in probes.items()}
    ok = all(parts.values())
    return JsonResponse({"ok": ok, "parts": parts}, status=200 if ok else 503)


def _holds(probe: Callable[[], bool]) -> bool:
    # Anyone can ask, so the answer does not say what went wrong: the log and the dashboard do.
    try:
        return probe()
    except Exception:
        return False
