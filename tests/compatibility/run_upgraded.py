"""Works the registry that `fill_old_registry` left, on today's code. Its lines are those of `run_registry`."""

import json
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import django
import time_machine

django.setup()

from django.test import Client  # noqa: E402
from django_otp.oath import totp  # noqa: E402

from registry import clock, models  # noqa: E402
from registry.access.profiles import current_profile  # noqa: E402
from registry.jobs import Job  # noqa: E402
from registry.policy import Principal  # noqa: E402
from registry.releases import rollouts  # noqa: E402
from tests.registry import cast  # noqa: E402
from tests.registry.releases import helpers  # noqa: E402

# To the registry, time that the test moves must not be a jump of the clock.
traveller = time_machine.travel(datetime.now(UTC)).start()
clock.monotonic = lambda: time.time()
clock._origin = datetime.fromtimestamp(0, UTC)
browser = Client(headers={"host": "localhost"})


def person(name):
    return Principal.of_person(models.Person.objects.get(username=name))


def newest_release(name):
    return models.Release.objects.filter(name=name).latest("id")


def run_job(name):
    Job[name].run()


def publish_with_patches():
    for job in (Job.PUBLISH, Job.PATCH, Job.PUBLISH, Job.PATCH, Job.PUBLISH):
        job.run()


def wait(minutes):
    helpers.after(traveller, minutes=minutes)


def plays(told):
    """Return the revision of each item that a phone outside every rollout takes."""
    return helpers.published().taken(**told)


def reached(item):
    return sorted(helpers.reached(item, 2))


def killed():
    return sorted(helpers.published().killed)


def resume(name):
    rollouts.resume(person("first"), newest_release(name))
    Job.PUBLISH.run()


def approve(name, approver):
    helpers.approve_now(person(approver), newest_release(name))


def release_for_a_day(item, region):
    agent = Principal.of_author(models.Author.objects.get(name="writer"))
    limits = helpers.limits(days=1, regions=[region])
    release = helpers.ask(agent, cast.make_revision(agent, item), limits=limits)
    for name in ("first", "second"):
        helpers.approve_now(person(name), release, "100%")


def get(path, token):
    answer = browser.get(f"/api/v1/{path}", secure=True, headers={"authorization": f"Bearer {token}"})
    return {"status": answer.status_code, **answer.json()}


def app_code(key):
    return f"{totp(bytes.fromhex(key)):06}"


def signs_in(name, password, code):
    """Return whether these lead to the home page, in a new session."""
    browser.cookies.clear()
    browser.post("/login/", {"username": name, "password": password}, secure=True)
    browser.post("/login/code/", {"code": code}, secure=True)
    return browser.get("/", secure=True).status_code == 200


def install_profile(file):
    with Path(file).open("rb") as upload:
        browser.post("/admin/profiles/install/", {"files": upload}, secure=True)


def has_block(block_type):
    return block_type in current_profile().blocks


for line in sys.stdin:
    function, *arguments = json.loads(line)
    print(json.dumps(globals()[function](*arguments)), flush=True)
