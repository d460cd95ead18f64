"""Locks that work across processes, on PostgreSQL and on SQLite. A process that dies loses its locks."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock, Timeout

# A machine that vanishes does not close its connections. By default PostgreSQL would keep its locks for over
# two hours, and every kill would wait. The last setting is for a stuck process on a machine that still answers.
_POSTGRES_TIMEOUTS = """
    SET tcp_keepalives_idle = '10s';
    SET tcp_keepalives_interval = '5s';
    SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = '25s';
    SET idle_in_transaction_session_timeout = '60s'
"""


def set_postgres_timeouts(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Tell PostgreSQL to drop this connection, and so its locks, soon after its client goes silent.

    This runs for each new connection. The timeouts are not start-up options, because poolers refuse those.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_POSTGRES_TIMEOUTS)


@contextmanager
def release_lock() -> Iterator[None]:
    """Open a transaction that holds the one lock which every release action takes. It may be nested."""
    with transaction.atomic():
        # SQLite needs no lock: its transactions are IMMEDIATE, so each already excludes every other.
        if connection.vendor == "postgresql":
            import pglock  # It imports psycopg, which is in the `production` extra.

            pglock.advisory(_lock_id("releases"), xact=True, side_effect=pglock.Raise).acquire()
        yield


@contextmanager
def job_lock(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the lock called `name` during a long job, without opening a transaction.

    Yields whether the lock was acquired, which can be False only with `wait=False`.
    """
    take_lock = _postgres_lock if connection.vendor == "postgresql" else _file_lock
    with take_lock(name, wait=wait) as acquired:
        yield acquired


@contextmanager
def _postgres_lock(name: str, *, wait: bool) -> Iterator[bool]:
    """Hold a PostgreSQL advisory lock, and yield whether it was acquired."""
    import pglock  # It imports psycopg, which is in the `production` extra.

    if wait:
        lock = pglock.advisory(_lock_id(name), side_effect=pglock.Raise)
    else:
        lock = pglock.advisory(_lock_id(name), timeout=0)
    if not lock.acquire():
        yield False
        return
    try:
        yield True
    finally:
        # A connection that broke has lost its locks already.
        with suppress(Error):
            lock.release()


@contextmanager
def _file_lock(name: str, *, wait: bool) -> Iterator[bool]:
    """Hold a lock on a file in the data folder, and yield whether it was acquired."""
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


def _lock_id(name: str) -> int:
    """Return the number by which PostgreSQL knows the lock called `name`.

    Every version of Packhouse must get the same number, so that old and new processes exclude each other
    during an upgrade. Given the name itself, pglock would work out a different one.
    """
    digest = hashlib.sha256(name.encode()).digest()
    return int.from_bytes(digest[:8], "big", signed=True)
