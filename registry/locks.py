"""Locks that hold across processes, on both databases, and that a dead process lets go of."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock, Timeout

# A machine that vanishes closes no connection. By default PostgreSQL would keep its locks, and with them every
# kill waiting, for over two hours. The last setting is for a process that has stopped, on a machine that answers.
_PATIENCE = """
    SET tcp_keepalives_idle = '10s';
    SET tcp_keepalives_interval = '5s';
    SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = '25s';
    SET idle_in_transaction_session_timeout = '60s'
"""


def set_postgres_timeouts(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """For each new connection. These are not options of its start, as poolers refuse those."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_PATIENCE)


@contextmanager
def release_lock() -> Iterator[None]:
    """One transaction under the one lock that every release action takes. It may be nested."""
    with transaction.atomic():
        # On SQLite a transaction is IMMEDIATE, and so already excludes every other.
        if connection.vendor == "postgresql":
            _call("pg_advisory_xact_lock", "releases")
        yield


@contextmanager
def exclusive(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Be the only one to do a long job, with no transaction open. Yields whether the lock was had."""
    hold = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    with hold(name, wait=wait) as held:
        yield held


@contextmanager
def _advisory_lock(name: str, *, wait: bool) -> Iterator[bool]:
    if wait:
        _call("pg_advisory_lock", name)
    elif not _call("pg_try_advisory_lock", name):
        yield False
        return
    try:
        yield True
    finally:
        # A connection that broke has lost its locks already.
        with suppress(Error):
            _call("pg_advisory_unlock", name)


@contextmanager
def _file_lock(name: str, *, wait: bool) -> Iterator[bool]:
    lock = FileLock(settings.PACKHOUSE_DATA / "locks" / name)
    try:
        lock.acquire(blocking=wait, poll_interval=0.01)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def _call(function: str, name: str) -> bool:
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return bool(cursor.fetchone()[0])
