"""`python -m tests.compatibility.record VERSION` stores what this version writes and offers, in a new folder."""

import contextlib
import gzip
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

import django
import pytest

from packs.engine.loading import builtin_profile
from packs.wire.fields import sha256
from packs.wire.keys import PrivateKey
from packs.wire.root import ROLES
from registry.demo.demo_registry import running_registry, submit_form
from tests.drills.processes import until
from tests.support.studio import ok, studio

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
# A program that uses every command once. It runs in a copy of the documents, against a new registry.
PROGRAM = """
init started
new map fresh --out fresh.json
schema taunt
blocks map.solid
profile pull --out pulled
profile check pulled
validate fresh.json
lint fresh.json
fmt --check fresh.json
explain fresh.json
explain unknown-key
diff maps/tiny-arena.json fresh.json
observe fresh.json
apply maps/tiny-arena.json sources/transaction.json
undo maps/tiny-arena.json
pin --update skins/gilded-six.json
pack skins/gilded-six.json
preview fresh.json --size 160x90 --out fresh.png
play maps/tide-temple.json --commands 0.5s:get:west-gate.closed;1s:quit
test maps/tide-temple.json
gate fresh.json
import tiled sources/level.tmx --out level.json
import bvh sources/wave.bvh --out wave.json
login
whoami
publish fresh.json --channel test
request-live fresh.json --name First
grant map/fresh agent
status map/fresh
catalog --channel test
why map/fresh --device one --channel test
phone config --channel test --out test.json
phone sync --config test.json --store store --device one
phone fill --config test.json --out shipped --platform android --api 1
phone fleet --config test.json --phones 2
pull map/fresh --channel test
"""


def put_keys(data):
    """From fixed seeds, so that the stored registry can sign again and no private key is stored."""
    (data / "keys").mkdir(parents=True)
    for role in ROLES:
        (data / f"keys/{role}.pem").write_bytes(PrivateKey(bytes.fromhex(sha256(role.encode()))).to_pem())


def run_program(lines):
    """Each line's exit code and the keys of its result."""
    from tests.compatibility.surface import key_paths

    answers = {line: studio(*line.split()) for line in lines}
    return {
        line: {"exit": each.code, "keys": sorted(set(key_paths(each.data)))} for line, each in answers.items()
    }


def statuses():
    items = sorted({each["item"] for each in ok("status")["revisions"]})
    return {each["hash"]: each["status"] for item in items for each in ok("status", item)["revisions"]}


def give_it_a_history(stage):
    """Live, replaced, killed, pulled back, held, rejected and waiting."""
    person = stage.sign_in()

    def ask(*docs):
        packs = ok("publish", *docs, "--channel", "test")["packs"]
        return packs[0], ok("request-live", *docs)["review_url"]

    def retitled(title):
        Path("retitled.json").write_text(
            json.dumps(json.loads(Path("maps/tiny-arena.json").read_text()) | {"title": title})
        )
        return "retitled.json"

    submit_form(
        person, ask("maps/tiny-arena.json", "films", "skins", "taunts", "dressed")[1], "approve/", plan="100%"
    )
    submit_form(person, ask(retitled("Second"))[1], "approve/", plan="100%")
    killed, review_url = ask(retitled("Killed"))
    submit_form(person, review_url, "approve/")
    submit_form(person, killed["url"], "kill/", confirm=killed["item"], reason="It crashes")
    for doc, ending in (("maps/foundry.json", "pull/"), ("maps/tide-temple.json", "hold/")):
        submit_form(person, review_url := ask(doc)[1], "approve/")
        submit_form(person, review_url, ending)
    submit_form(person, ask("maps/windmill-hills.json")[1], "reject/", reason="Too windy")
    ask(retitled("Waiting"))
    until(
        "all is published",
        lambda: all(each["published"] >= each["wanted"] for each in ok("status")["channels"]),
    )


def store_database(data, out):
    with contextlib.closing(sqlite3.connect(data / "registry.sqlite3")) as database:
        # Pictures are most of its size, and are drawn again from the packs.
        database.executescript(
            "DELETE FROM registry_preview WHERE id > 1; DELETE FROM django_session; VACUUM;"
        )
    out.write_bytes(gzip.compress((data / "registry.sqlite3").read_bytes(), mtime=0))


def record(out):
    from tests.compatibility.surface import openapi, surface

    def store(name, value):
        (out / name).write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    shutil.copytree(
        ROOT / "examples",
        out / "documents",
        ignore=shutil.ignore_patterns(".studio", "previews", "*.md"),
        dirs_exist_ok=True,
    )
    store("surface.json", surface())
    store("openapi.json", openapi())
    (out / "profile.json.gz").write_bytes(
        gzip.compress(json.dumps(builtin_profile().source).encode(), mtime=0)
    )
    with in_a_copy(out) as stage:
        store("hashes.json", {each["item"]: each["hash"] for each in ok("pack", ".")["packs"]})
        store("results.json", run_program(PROGRAM.strip().splitlines()))
    with in_a_copy(out, keep=out) as stage:
        give_it_a_history(stage)
        store("statuses.json", statuses())
        ok("phone", "config", "--channel", "live", "--out", out / "phone.json")
        store(
            "played.json",
            ok("phone", "sync", "--config", out / "phone.json", "--store", out / "store", "--device", "one")[
                "items"
            ],
        )


@contextlib.contextmanager
def in_a_copy(release, *, keep=None):
    """In a copy of the release's documents, as the agent of a new registry."""
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder = Path(name)
        put_keys(folder / "registry")
        with running_registry(folder) as stage:
            for variable, value in stage.environment.items():
                patch.setenv(variable, value)
            patch.chdir(shutil.copytree(release / "documents", folder / "documents"))
            yield stage
        if keep:
            shutil.copytree(folder / "registry/cdn", keep / "cdn", ignore=shutil.ignore_patterns(".*"))
            store_database(folder / "registry", keep / "registry.sqlite3.gz")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "registry.site.settings"
    django.setup()
    newest = max(HERE.glob("releases/[0-9]*"))
    if (out := HERE / "releases" / sys.argv[1]).joinpath("hashes.json").exists():
        sys.exit(f"{out} is recorded, and must never change.")
    if newest != out:
        shutil.copytree(newest / "documents", out / "documents")
    record(out)
