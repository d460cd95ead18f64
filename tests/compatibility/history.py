"""Gives a new registry a release in every state, from the documents in the current folder."""

import json
from datetime import UTC, datetime
from pathlib import Path

from packs.base.jsonc.reader import read_json
from registry.demo.demo_registry import submit_form
from tests.compatibility.recorded import REGION
from tests.drills.processes import until
from tests.support.studio import ok

ARENA = "maps/tiny-arena.json"
# About as far ahead as a release may be. Until then, no recorded release changes its state by the clock.
_YEAR = datetime.now(UTC).year + 9
START = f"{_YEAR}-12-01T00:00Z"
END = f"{_YEAR}-12-30T00:00Z"


def release_first_content(person):
    """Put some items of each kind on live, for everyone."""
    _, review_url = _ask(ARENA, "films", "skins", "taunts", "dressed", "data")
    submit_form(person, review_url, "approve/", plan="100%")
    wait_until_published()


def release_the_rest(person):
    """Leave releases that are replaced, killed, pulled back, held, rejected, limited in each way, and waiting."""
    _, review_url = _ask(_retitled(ARENA, "Second"), _retitled("skins/ember-king.json", "Patched"))
    submit_form(person, review_url, "approve/", plan="100%")

    killed, review_url = _ask(_retitled(ARENA, "Killed"))
    submit_form(person, review_url, "approve/")
    submit_form(person, killed["url"], "kill/", confirm=killed["item"], reason="It crashes")

    for document, action in (("maps/foundry.json", "pull/"), ("maps/tide-temple.json", "hold/")):
        _, review_url = _ask(document)
        submit_form(person, review_url, "approve/")
        submit_form(person, review_url, action)

    _, review_url = _ask("maps/windmill-hills.json")
    submit_form(person, review_url, "reject/", reason="Too windy")

    _release_limited(person)
    _ask(_retitled(ARENA, "Waiting"))
    wait_until_published()


def _release_limited(person):
    """Leave an event that has ended, one that runs, an experiment, and one that is preloading."""

    def approve(document, *limits, plan="100%"):
        _, review_url = _ask(document, limits=("--until", END, *limits))
        submit_form(person, review_url, "approve/", plan=plan)
        return review_url

    submit_form(person, approve(_retitled(ARENA, "Ended")), "end-now/")
    approve("maps/millrace.json", "--region", REGION)
    approve(_retitled("dressed/map.json", "Experiment"), "--app-version", ">=2.3", "--tag", "vip", plan="50%")
    approve("maps/from-tiled.json", "--at", START, "--preload")


def wait_until_published():
    def is_published():
        return all(channel["published"] >= channel["wanted"] for channel in ok("status")["channels"])

    until("all is published", is_published)


def statuses():
    """Return the status of every revision, by its pack's hash."""
    found = {}
    for item in sorted({revision["item"] for revision in ok("status")["revisions"]}):
        for revision in ok("status", item)["revisions"]:
            found[revision["hash"]] = revision["status"]
    return found


def _ask(*documents, limits=()):
    """Publish the documents to test, and ask for live. Returns the first pack and the review's address."""
    packs = ok("publish", *documents, "--channel", "test")["packs"]
    return packs[0], ok("request-live", *documents, *limits)["review_url"]


def _retitled(document, title):
    """Change a document's title, and return its path."""
    file = Path(document)
    file.write_text(json.dumps(read_json(file.read_bytes()).root.value | {"title": title}))
    return document
