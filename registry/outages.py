"""Tells the faults of the registry's machine from faults in a request, a pack or Packhouse itself.

The dashboard, the API and the jobs all ask here, so that none of them blames a person's work for a full disk.
"""

import errno
import sqlite3

from django import db

from packs.base.findings import Failure, Finding

_NO_ROOM_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# PostgreSQL's codes for a full disk, and for a disk that fails.
_POSTGRES_DISK_STATES = ("53100", "58030")
# SQLite reports a quota, and a full disk under its shared memory, as an I/O error.
_SQLITE_DISK_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_SQLITE_PRIMARY_CODE_MASK = 0xFF


class Outage(Failure):
    """The registry's machine cannot do the work at the moment. The same work will succeed once that is mended."""


def as_outage(error: BaseException | None) -> Outage | None:
    """Return the outage that this exception shows, or None if it shows none."""
    if isinstance(error, Outage):
        return error
    if isinstance(error, OSError) and error.errno in _NO_ROOM_ERRNOS:
        return disk_outage("The registry's disk is full")
    if isinstance(error, db.Error) and _is_disk_error(error.__cause__):
        return disk_outage("The disk of the registry's database is full, or cannot be written")
    if isinstance(error, db.OperationalError | db.InterfaceError):
        found = "The registry cannot reach its database"
        hint = "Send the request again shortly."
        return Outage(Finding(rule="registry-unreachable", found=found, hint=hint))
    return None


def disk_outage(found: str) -> Outage:
    """Return the outage for a disk that takes no more. `found` says which one."""
    hint = (
        "Nothing is wrong with what you sent. Ask the registry's operator to make room, then send it again."
    )
    return Outage(Finding(rule="registry-disk-full", found=found, hint=hint))


def _is_disk_error(driver_error: BaseException | None) -> bool:
    """Return whether the database's own error says that it could not write to its disk."""
    if isinstance(driver_error, sqlite3.OperationalError):
        return driver_error.sqlite_errorcode & _SQLITE_PRIMARY_CODE_MASK in _SQLITE_DISK_CODES
    return getattr(driver_error, "sqlstate", None) in _POSTGRES_DISK_STATES
