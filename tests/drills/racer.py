"""One contestant of the race, in a process of its own. Each line on stdin names a release to act on at once."""

import random
import sys
import time
from contextlib import suppress

import django

from packs.base.findings import Refusal


def main(action: str) -> None:
    django.setup()
    from registry.models import Person, Release, Revision
    from registry.policy import Principal
    from registry.releases import approving, kills, plans, pull_back, review, timer

    person, chance = Principal.of_person(Person.objects.get()), random.Random(action)
    plan = plans.Plan.parse("10% for 1s, 50% for 1s, 100%")

    def act(release: Release) -> None:
        if action == "approve":
            approving.approve(person, release, seen=review.review(release).fingerprint, plan=plan)
        elif action == "pull":
            pull_back.pull_back_release(person, release)
        elif action == "timer":
            timer.run_timer()
        else:
            revision = Revision.objects.get(memberships__release=release)
            kills.kill(person, revision, confirm=revision.item.name)

    print("ready", flush=True)
    for line in sys.stdin:
        release, seconds = line.split()
        end, done = time.monotonic() + float(seconds), 0
        # The kill comes once, late. Pull-backs leave the timer room now and then, and the others never rest.
        pause = {"kill": (0.7 * float(seconds), 0.9 * float(seconds)), "pull": (0, float(seconds) / 2)}
        while True:
            time.sleep(chance.uniform(*pause.get(action, (0, 0.02))))
            with suppress(Refusal):
                act(Release.objects.get(id=release))
                done += 1
            if action == "kill" or time.monotonic() > end:
                break
        print(done, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
