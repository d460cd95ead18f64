"""Works an embedded registry by its real rules, for `mixed_versions`. It runs on today's code and on that of 1.0.

Each line of input is a JSON list of a function's name and its arguments. Each line of output is its result.
"""

import importlib
import json
import sys
from datetime import timedelta

import django

django.setup()

from registry import embedded, models  # noqa: E402
from registry.jobs import Job  # noqa: E402
from registry.policy import Principal  # noqa: E402
from tests.registry import cast  # noqa: E402
from tests.registry.publishing.mishaps import rotate  # noqa: E402
from tests.registry.releases import helpers  # noqa: E402

IS_OLD = sys.argv[1] == "1.0"
assert hasattr(Job, "PATCH") != IS_OLD


def module(today, in_1_0):
    return importlib.import_module(f"registry.{in_1_0 if IS_OLD else today}")


getattr(embedded, "prepare" if IS_OLD else "prepare_data_folder")()
agent = cast.make_author("writer")
approver = Principal.of_person(models.Person.objects.get(username="admin"))


def revision(pack):
    return models.Revision.objects.get(hash=pack)


def release(item, assets, pins, plan, on_demand):
    files = {name: bytes.fromhex(data) for name, data in assets.items()}
    made = cast.make_revision(agent, item, assets=files, deps=list(map(revision, pins)))
    helpers.go_live(agent, approver, made, plan=plan, on_demand=on_demand)
    return made.hash


def pull_back(pack):
    module("releases.pull_back", "releases.pulling").pull_back(approver, revision(pack), "live")


def kill(pack):
    helpers.kill_now(approver, revision(pack))


def kill_unreleased(count):
    for number in range(count):
        helpers.kill_now(approver, cast.make_revision(agent, f"map/unreleased-{number}"))


def switch_formulas_off():
    module("releases.formula_switch", "releases.formulas").switch_formulas(approver, on=False)


def rotate_keys():
    rotate("head", "live", revoke=True)


def collect():
    module("publishing.garbage_collection", "publishing.collecting").collect(
        grace=timedelta(0), dry_run=False
    )


def publish():
    """Run the jobs until the CDN has the change, with all of its patches."""
    Job.PUBLISH.run()
    if not IS_OLD:
        for job in (Job.PATCH, Job.PUBLISH, Job.PATCH, Job.PUBLISH):
            job.run()


for line in sys.stdin:
    name, *arguments = json.loads(line)
    result = globals()[name](*arguments)
    publish()
    print(json.dumps(result), flush=True)
