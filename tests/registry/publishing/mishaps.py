"""Things that go wrong around the publisher: a crash, a restored backup, a stolen or rotated key."""

import shutil
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from django.conf import settings
from django.db import connection, transaction

from packs.wire.head import ListRef
from packs.wire.lists import write_kill_list
from packs.wire.paths import head_path, list_path
from registry.policy import OPERATOR
from registry.publishing.roots import install_root, newest_root
from registry.signing.drafts import next_root
from registry.signing.keyring import make_key, signer
from registry.storage.folder import FolderStorage
from tests.registry.releases.helpers import cdn_folder, on_cdn


class Crash(BaseException):
    """No `except Exception` sees it, as none would see the process end."""


class Fuse:
    """It allows so many writes, to the database or the CDN. From then on every one fails, even in a `finally`."""

    def __init__(self, writes):
        self.left = writes
        self.depth, self.transaction = len(connection.savepoint_ids), None

    @property
    def blown(self):
        return self.left < 0

    def burn(self, *_):
        self.left -= 1
        if self.blown:
            raise Crash

    def on_query(self, execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            # A crash anywhere in a transaction is the same crash, so each counts as one write.
            inside = next(filter(None, connection.savepoint_ids[self.depth :]), None)
            if inside is None or inside != self.transaction or self.blown:
                self.burn()
            self.transaction = inside
        return execute(sql, *rest)


@contextmanager
def before_each_write(hook):
    """Call `hook(path)` before each write to the CDN."""

    def hooked(name):
        write = getattr(FolderStorage, name)
        return lambda storage, path, *data, **more: (hook(path), write(storage, path, *data, **more))[1]

    with patch.multiple(FolderStorage, **{name: hooked(name) for name in ("put", "swap", "delete")}):
        yield


@contextmanager
def crashing_after(writes):
    fuse = Fuse(writes)
    with suppress(Crash), before_each_write(fuse.burn), connection.execute_wrapper(fuse.on_query):
        yield fuse
    # The test's own transaction stands for the database, which outlives the process and frees its locks.
    transaction.set_rollback(False)
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_unlock_all()")


@contextmanager
def lost_in_a_restore():
    """What is done inside stays on the CDN, and the database returns to how it was before."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def undone():
    """Neither the database nor the CDN keeps what is done inside."""
    copy = shutil.copytree(cdn_folder(), cdn_folder().with_name("copy"))
    with lost_in_a_restore():
        yield
    shutil.rmtree(cdn_folder())
    copy.rename(cdn_folder())


def rotate(*roles, revoke):
    previous = newest_root()
    keys = {
        role: make_key(Path(settings.PACKHOUSE_KEYS) / f"{role}-{previous.number + 1}.pem") for role in roles
    }
    revoked = [key for role in roles for key in previous.keys[role]] if revoke else []
    added = {role: [keys[role].public_key] if role in keys else [] for role in previous.keys}
    draft = next_root(previous, added=added, revoked=revoked, threshold=None)
    install_root(OPERATOR, draft.sign(signer("root", previous)))


def forge_head(*, killing, version=9, **claims):
    """As a thief would who has the head key and can write to the CDN."""
    kills = write_kill_list(killing)
    head = replace(on_cdn().head, kills=ListRef.of(kills, version), **claims)
    (cdn_folder() / list_path(head.kills.hash)).write_bytes(kills)
    (cdn_folder() / head_path("live")).write_bytes(head.sign(signer("head", newest_root())))
