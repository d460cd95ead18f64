"""`python -m tests.compatibility.record VERSION` stores what this version writes and offers, in `releases/`.

docs/contributing.md says what the release's folder must hold first.
"""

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

from packs.engine.loading import builtin_profile
from packs.packing.profile_export import export_profile
from packs.phone import Phone
from tests.compatibility import history
from tests.compatibility.program import PROGRAM, run_program
from tests.compatibility.recorded import RELEASES, got_patched_skin, in_a_copy, pack_hashes, serve_cdn, splash
from tests.csharp.public_api import public_api
from tests.drills.processes import until
from tests.support.studio import ok
from tests.traces.files import read_trace, trace_names


def record(release):
    _record_interfaces(release)
    _record_runtime(release)
    with tempfile.TemporaryDirectory() as folder, in_a_copy(release, Path(folder)):
        _store(release / "hashes.json", pack_hashes(release / "documents", Path(folder)))
        _store(release / "own-game.json", pack_hashes(release / "own-game", Path(folder)))
        results = run_program(PROGRAM.strip().splitlines())
        assert [line for line, result in results.items() if result["exit"] != 0] == []
        _store(release / "results.json", results)
    with tempfile.TemporaryDirectory() as folder:
        with in_a_copy(release, Path(folder)) as registry:
            _record_phones(release, registry)
            _store(release / "statuses.json", history.statuses())
        data = Path(folder, "registry")
        shutil.copytree(data / "cdn", release / "cdn", ignore=shutil.ignore_patterns(".*"))
        _store_database(data / "registry.sqlite3", release / "registry.sqlite3.gz")


def _record_interfaces(release):
    # This module imports models, which needs Django to be set up.
    from tests.compatibility.surface import openapi, surface

    _store(release / "surface.json", surface())
    _store(release / "openapi.json", openapi())
    _store(release / "csharp-api.json", public_api())


def _record_runtime(release):
    _store(release / "profile.json.gz", builtin_profile().source)
    _store(release / "exported-profile.json.gz", export_profile(builtin_profile()))
    _store(release / "traces.json.gz", {name: read_trace(name).stored for name in trace_names()})


def _record_phones(release, registry):
    """Give the registry its history, and store a phone as it is part of the way through, and at the end."""
    person = registry.sign_in()
    config = release / "phone.json"
    history.release_first_content(person)
    ok("phone", "config", "--channel", "live", "--out", config)
    splash(Phone, release, release / "earlier-store", registry.cdn)

    history.release_the_rest(person)
    until("the earlier phone is offered patches", lambda: _is_offered_patches(release, registry))
    _, items = splash(Phone, release, release / "store", registry.cdn)
    _store(release / "played.json", items)
    app = ["--platform", "android", "--api", builtin_profile().api]
    filled = ok("phone", "fill", "--config", config, "--out", release / "shipped", *app)
    _store(release / "shipped.json", filled["items"])


def _is_offered_patches(release, registry):
    with serve_cdn(registry.folder / "registry") as server, tempfile.TemporaryDirectory() as folder:
        store = shutil.copytree(release / "earlier-store", Path(folder, "store"))
        _, items = splash(Phone, release, store, server.url)
        return got_patched_skin(server, items)


def _store(file, value):
    data = (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()
    if file.suffix == ".gz":
        data = gzip.compress(data, mtime=0)
    file.write_bytes(data)


def _store_database(file, out):
    with contextlib.closing(sqlite3.connect(file)) as database:
        # Pictures are most of its size, and are drawn again from the packs.
        database.executescript(
            "DELETE FROM registry_preview WHERE id > 1; DELETE FROM django_session; VACUUM;"
        )
    out.write_bytes(gzip.compress(file.read_bytes(), mtime=0))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "registry.site.settings"
    django.setup()
    folder = RELEASES / sys.argv[1]
    if (folder / "hashes.json").exists():
        sys.exit(f"{folder} is recorded, and must never change.")
    record(folder)
