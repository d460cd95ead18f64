"""What each release stored still opens, and what it offered is still offered."""

import gzip
import json
import re
import shutil
import subprocess
import sys

from packs.engine.checks.compatibility import removals
from packs.engine.loading import builtin_profile, profile_from_json
from packs.packing.opening import open_pack
from packs.phone import Phone, Status
from registry.demo.browser import Browser
from registry.demo.demo_registry import running_registry, submit_form
from tests.compatibility.history import statuses
from tests.compatibility.program import run_program
from tests.compatibility.recorded import for_each_release, in_a_copy, pack_hashes, put_keys, splash, stored
from tests.compatibility.surface import openapi, promises_in, surface
from tests.support.studio import ok


@for_each_release()
def test_its_documents_keep_their_pack_hashes(release, tmp_path):
    assert pack_hashes(release / "documents", tmp_path) == stored(release, "hashes.json")


@for_each_release(having="own-game.json")
def test_a_games_own_profile_and_its_documents_keep_their_pack_hashes(release, tmp_path):
    assert pack_hashes(release / "own-game", tmp_path) == stored(release, "own-game.json")


@for_each_release()
def test_the_built_in_profile_has_only_added_to_its_own(release):
    then = profile_from_json(stored(release, "profile.json.gz"))
    assert removals(then, builtin_profile()) == []


@for_each_release()
def test_its_packs_open(release):
    class Cdn:
        def pack(self, hash):
            return (release / f"cdn/p/{hash}.sbp").read_bytes()

        def asset(self, hash):
            return (release / f"cdn/b/{hash}.bin").read_bytes()

    for item, hash in stored(release, "played.json").items():
        assert open_pack(hash, profile=builtin_profile(), packs=Cdn()).item == item


@for_each_release()
def test_its_database_migrates_and_goes_on_serving_its_phones(release, tmp_path, monkeypatch):
    def packhouse(*words):
        command = [sys.executable, "-m", "registry.site", *words, "--data", data]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    put_keys(data := tmp_path / "registry")
    shutil.copytree(release / "cdn", data / "cdn")
    (data / "registry.sqlite3").write_bytes(gzip.decompress((release / "registry.sqlite3.gz").read_bytes()))
    (data / "first-run.json").write_text(json.dumps(dict.fromkeys(["username", "password", "token"], "")))
    with running_registry(tmp_path) as stage:
        packhouse("verify-cdn")
        password, person = packhouse("add-person", "later", "--admin", "--approver").split()[-1], Browser()
        submit_form(person, f"{stage.registry}/login/", "login/", username="later", password=password)
        page = submit_form(person, f"{stage.registry}/admin/authors/1/", "issue-token/")
        monkeypatch.setenv("STUDIO_REGISTRY", stage.registry)
        monkeypatch.setenv("STUDIO_TOKEN", re.search(r"ph_[\w-]{40,}", page.text)[0])
        assert statuses() == stored(release, "statuses.json")
        assert {person.open(f"{stage.registry}/packs/{hash}/").status for hash in statuses()} == {200}
        store = shutil.copytree(release / "store", tmp_path / "store")
        assert splash(Phone, release, store, stage.cdn) == (Status.CURRENT, stored(release, "played.json"))

        [waiting] = [each for each in ok("status")["revisions"] if each["status"] == "waiting"]
        review_url = f"{stage.registry}/releases/{waiting['release']['id']}/"
        if release.name == "1.0.0":
            assert "An earlier version of the gate checked" in person.open(review_url).text
        submit_form(person, review_url, "approve/")
        assert statuses()[waiting["hash"]] == "rolling"


@for_each_release()
def test_its_commands_flags_rules_and_python_names_remain(release):
    assert sorted(set(stored(release, "surface.json")) - set(surface())) == []


@for_each_release()
def test_its_api_remains(release):
    then = set(promises_in(stored(release, "openapi.json")))
    assert "post /api/v1/releases/ 200 application/json.review_url is string" in then
    assert sorted(then - set(promises_in(openapi()))) == []


@for_each_release()
def test_a_program_written_against_it_gets_the_same_exit_codes_and_keys(release, tmp_path):
    then = stored(release, "results.json")
    with in_a_copy(release, tmp_path):
        now = run_program(then)
    assert {line: each["exit"] for line, each in now.items()} == {
        line: each["exit"] for line, each in then.items()
    }
    assert [
        (line, key) for line, each in then.items() for key in each["keys"] if key not in now[line]["keys"]
    ] == []
