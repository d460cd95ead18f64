"""The people, authors and revisions that the registry's tests share."""

import itertools
import json
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection

from packs.gate.report import Check, Report
from packs.wire.fields import sha256
from packs.wire.keys import PrivateKey
from packs.wire.pack import AssetFile, Pack
from packs.wire.root import ROLES
from registry.embedded import make_first_root
from registry.models import Author, AuthorKey, Blob, Item, Namespace, Person, Revision
from registry.policy import Principal

PASSWORD = "correct horse battery"
TINY_ARENA = Path(__file__).parents[2] / "examples/maps/tiny-arena.json"
_serial = itertools.count()
# On PostgreSQL each table starts at another thousand, so that a test notices an id of the wrong table.
RESTART_IDS = {
    "sqlite": "DELETE FROM sqlite_sequence",
    "postgresql": """
        SELECT setval(oid, 1000 * row_number() OVER (ORDER BY relname))
        FROM pg_class WHERE relkind = 'S' AND relname ~ '^registry_'
    """,
}


def make_person(name, *, approver=False, admin=False):
    return Principal.of_person(
        Person.objects.create_user(name, password=PASSWORD, is_approver=approver, is_admin=admin)
    )


def private_key_of(author):
    return PrivateKey(bytes.fromhex(sha256(author.name.encode())))


def make_author(name, *, prefix="", person=None):
    author = Author.objects.create(name=name, person=person)
    Namespace.objects.create(author=author, prefix=prefix)
    AuthorKey.objects.create(author=author, public=private_key_of(author).public_key)
    return Principal.of_author(author)


def store(data):
    return Blob.objects.get_or_create(hash=sha256(data), defaults={"size": len(data), "data": data})[0]


def make_revision(by, item="map/arena", *, api=1, deps=(), assets=None, passed=True, document=None):
    """A new revision, as intake leaves one, of a pack that phones take but that holds no real document.

    `assets` is name to bytes, or to platform and bytes.
    """
    by_platform = {
        name: data if isinstance(data, dict) else {"*": data} for name, data in (assets or {}).items()
    }
    files = {
        name: {
            on: AssetFile(hash=store(data).hash, size=len(data), type="image/png")
            for on, data in each.items()
        }
        for name, each in by_platform.items()
    }
    pins = {dep.item.name: dep.hash for dep in deps}
    document = {"serial": next(_serial), **(document or {})}
    pack = Pack(item=item, api=api, document=document, deps=pins, assets=files).to_bytes()
    checks = (Check("size", "pass" if passed else "fail", "Made for a test."),)
    return _revision(by, pack, item, Report(item=item, pack=sha256(pack), gate_version=1, checks=checks))


def revision_of(by, content, report):
    """A revision of real content and its gate report, without intake's child process."""
    for files in content.assets.values():
        for asset in files.values():
            store(asset.data)
    return _revision(by, content.pack, content.document.title, report)


def _revision(by, data, title, report):
    pack = Pack.from_bytes(data)
    item, _ = Item.objects.get_or_create(
        name=pack.item, defaults={"kind": pack.item.split("/")[0], "owner": by.author}
    )
    revision = Revision.objects.create(
        item=item,
        number=item.revisions.count() + 1,
        hash=store(data).hash,
        size=len(data),
        title=title,
        api=pack.api,
        sim_version=1,
        formats=sorted({file.type for file in pack.asset_files().values()}),
        platform_bytes=pack.bytes_by_platform(len(data)),
        passed=report.passed,
        report=report.to_bytes().decode(),
        report_hash=sha256(report.to_bytes()),
        author=by.author,
        key=by.author.keys.first(),
    )
    deps = list(Revision.objects.filter(hash__in=pack.deps.values()))
    revision.assets.set(pack.asset_files())
    revision.deps.set(deps)
    revision.closure.set({*deps, *Revision.objects.filter(dependents__in=deps)})
    return revision


def tiny_arena(**changes):
    return json.loads(TINY_ARENA.read_text()) | changes


@pytest.fixture
def same_on_every_run(db, settings, monkeypatch):
    """Fix all that goes into a hash, and so picks a bucket, a slot or a size: ids, packs, salts and keys."""
    with connection.cursor() as cursor:
        cursor.execute(RESTART_IDS[connection.vendor])
    monkeypatch.setattr(f"{__name__}._serial", itertools.count())

    chance = Random(0)
    salts = SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
    monkeypatch.setattr("registry.releases.rollouts.secrets", salts)

    settings.SECRET_KEY = "fixed, as it picks the slots"
    keys = Path(settings.PACKHOUSE_KEYS)
    keys.mkdir()
    for role in ROLES:
        (keys / f"{role}.pem").write_bytes(PrivateKey(chance.randbytes(32)).to_pem())


@pytest.fixture
def root(same_on_every_run):
    """Keys in the test's own folder, and root 1."""
    make_first_root()


@pytest.fixture
def agent(root):
    return make_author("agent")


@pytest.fixture
def approver(root):
    return make_person("approver", approver=True)


@pytest.fixture
def admin(root):
    return make_person("admin", admin=True)


@pytest.fixture
def viewer(root):
    return make_person("viewer")
