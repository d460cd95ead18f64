"""A registry that release 1.0 filled is upgraded by the runbook's steps, and goes on where it was.

On SQLite it is the embedded registry. With PACKHOUSE_TEST_DATABASE=postgres it has production's settings.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import urllib3
from django.conf import settings

from tests.compatibility.mixed_versions import ROOT, environment_for, packhouse_up, running
from tests.drills.postgres import running_postgres
from tests.packs.phone.server import Server
from tests.support.programs import need

PROFILE = {"extends": "builtin", "name": "our-game"}
HOUR = 60
# What Admin, Restore does in release 1.0, and then its publisher. The kill must stay, and the limited release go.
RECONCILE = """
from registry.jobs import Job
from registry.models import Person
from registry.policy import Principal
from registry.releases.reconciling import reconcile
from tests.registry.releases.helpers import published
Job.PUBLISH.run()
reconcile(Principal.of_person(Person.objects.get(username="first")))
live = published()
assert len(live.killed) == 1
assert live.offers("map/killed") == [(1, 10_000)]
"""


def python(code, variables, *words):
    environment = environment_for(code, **variables)
    done = subprocess.run([sys.executable, "-P", *words], cwd=code, env=environment, stdout=subprocess.PIPE)
    assert done.returncode == 0, done.stdout
    return done.stdout


def packhouse(code, variables, *words):
    python(code, variables, "-m", "registry.site", *words)


class Embedded:
    """The runbook's steps for `packhouse up`."""

    def __init__(self, folder, variables):
        self.data, self.backup = folder / "data", folder / "backup"
        self.variables = variables

    def upgrade(self):
        shutil.copytree(self.data, self.backup)
        with packhouse_up(ROOT, **self.variables) as address:
            assert urllib3.request("GET", f"{address}/readyz").status == 200

    def restore_database(self):
        for file in self.data.glob("registry.sqlite3*"):
            file.unlink()
        for file in self.backup.glob("registry.sqlite3*"):
            shutil.copy(file, self.data)


class Production:
    """The commands that the runbook's steps for compose run in their containers."""

    def __init__(self, folder, variables, postgres):
        self.postgres, self.dump = postgres, str(folder / "packhouse.dump")
        postgres.client("createdb", "packhouse")
        self.variables = variables | {
            "PACKHOUSE_DATABASE_URL": f"postgres://postgres@127.0.0.1:{postgres.port}/packhouse",
            "PACKHOUSE_SECRET_KEY": "0123456789" * 5,
            "PACKHOUSE_STORAGE": str(folder / "cdn"),
            "PACKHOUSE_LOG_LEVEL": "WARNING",
        }

    def upgrade(self):
        self.postgres.client("pg_dump", "-Fc", "-f", self.dump, "packhouse")
        packhouse(ROOT, self.variables, "migrate")

    def restore_database(self):
        self.postgres.client("dropdb", "packhouse")
        self.postgres.client("createdb", "packhouse")
        self.postgres.client("pg_restore", "-d", "packhouse", self.dump)


@pytest.fixture
def receiver():
    with Server({}) as server:
        yield server


@pytest.fixture
def site(tmp_path, receiver):
    variables = {
        "DJANGO_SETTINGS_MODULE": "registry.site.settings",
        "PACKHOUSE_DATA": str(tmp_path / "data"),
        "PACKHOUSE_APPROVALS": "2",
        "PACKHOUSE_WEBHOOK_URL": receiver.url,
        "PACKHOUSE_WEBHOOK_SECRET": "a secret",
    }
    if "postgresql" in settings.DATABASES["default"]["ENGINE"]:
        need("pg_ctl")
        with running_postgres() as postgres:
            yield Production(tmp_path, variables, postgres)
    else:
        yield Embedded(tmp_path, variables)


@pytest.fixture
def content(tmp_path, old_code):
    folder = tmp_path / "content"
    (folder / "profile").mkdir(parents=True)
    (folder / "profile/profile.json").write_text(json.dumps(PROFILE))
    (folder / "studio.toml").write_text('profile = "profile"\n')
    shutil.copy(old_code / "examples/taunts/tea-break.json", folder / "queued.json")
    return folder


def test_a_registry_of_1_0_is_upgraded_goes_on_and_can_go_back(old_code, site, content, receiver):
    script = Path(__file__).with_name("fill_old_registry.py")
    before = json.loads(python(old_code, site.variables, script, content))
    assert receiver.reports == []

    site.upgrade()
    with running("run_upgraded.py", ROOT, **site.variables) as registry:
        registry("publish_with_patches")
        packhouse(ROOT, site.variables, "verify-cdn")
        check_queued_work(registry, before, receiver)
        check_access(registry, before)
        check_profile(registry, before, content / "profile/profile.json")
        check_releases(registry, before)
        check_limited_release(registry)
        registry("release_for_a_day", "map/killed", "FR")
        registry("publish_with_patches")
        assert registry("killed") == [before["killed"]]
    packhouse(ROOT, site.variables, "verify-cdn")

    site.restore_database()
    packhouse(old_code, site.variables, "freeze")
    packhouse(old_code, site.variables, "shell", "-c", RECONCILE)
    packhouse(old_code, site.variables, "verify-cdn")


def check_queued_work(registry, before, receiver):
    registry("run_job", "INTAKE")
    submission = registry("get", f"submissions/{before['submission']}/", before["token"])
    assert (submission["state"], submission["findings"]) == ("accepted", [])
    assert (submission["revision"]["hash"], submission["revision"]["passed"]) == (before["queued_pack"], True)

    # A call that was cut off by the end of `packhouse up` is due again within a minute.
    registry("wait", 1)
    registry("run_job", "NOTIFY")
    assert {"requested", "held", "killed"} == {webhook["type"] for webhook in before["webhooks"]}
    assert [webhook for webhook in before["webhooks"] if webhook not in receiver.reports] == []


def check_access(registry, before):
    assert registry("get", "whoami/", before["token"])["author"] == "writer"
    assert registry("get", "whoami/", before["revoked_token"])["status"] == 401

    used_code, unused_code, *_ = before["recovery_codes"]
    assert registry("signs_in", "first", before["password"], unused_code)
    assert not registry("signs_in", "first", before["password"], used_code)
    assert registry("signs_in", "first", before["password"], registry("app_code", before["app_key"]))


def check_profile(registry, before, file):
    assert registry("get", "profile/?knows=1.1", before["token"])["hash"] == before["profile"]
    assert not registry("has_block", "cos.sound")
    file.write_text(json.dumps(PROFILE | {"api": 2, "adopts": {"1.1": 2}}))
    registry("install_profile", str(file))
    assert registry("has_block", "cos.sound")


def check_releases(registry, before):
    """At the upgrade, the rollout has had 10 of its 24 hours, the held one 4, and the start is 2 hours away."""
    everyone = {"map/rolling": 1, "map/held": 1, "map/killed": 1}
    assert registry("plays", {}) == everyone
    registry("approve", "map/waiting", "second")
    everyone["map/waiting"] = 1

    registry("wait", 2 * HOUR - 15)
    assert registry("plays", {}) == everyone
    registry("wait", 30)
    assert registry("plays", {}) == everyone | {"map/scheduled": 1}

    registry("wait", 12 * HOUR - 30)
    assert registry("reached", "map/rolling") == before["tenth"]
    registry("wait", 30)
    assert registry("reached", "map/rolling") == before["half"]
    assert set() < set(before["tenth"]) < set(before["half"])

    registry("resume", "map/held")
    registry("wait", 20 * HOUR - 15)
    assert registry("reached", "map/held") == before["held_tenth"]
    registry("wait", 30)
    assert set(registry("reached", "map/held")) > set(before["held_tenth"])


def check_limited_release(registry):
    def each_region_plays():
        return [registry("plays", {"region": region})["map/killed"] for region in ("DE", "FR")]

    registry("release_for_a_day", "map/killed", "DE")
    assert each_region_plays() == [3, 1]
    registry("wait", 24 * HOUR + 1)
    assert each_region_plays() == [1, 1]
