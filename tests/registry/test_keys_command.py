"""The root ceremony, as operators on separate machines would pass the file along."""

import io
import stat
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from packs.base.findings import Failure
from registry.publishing.roots import newest_root
from tests.registry.releases.helpers import published, refused


def keys(*words):
    call_command("keys", *map(str, words), stdout=(out := io.StringIO()))
    return out.getvalue().strip()


@pytest.fixture
def held(db, settings, tmp_path, monkeypatch):
    """Root 1, needing two of three root keys, is drafted. Gives the server's key folder."""
    monkeypatch.chdir(tmp_path)
    folder = settings.PACKHOUSE_KEYS
    online = [f"--{role}={keys('new', f'{folder}/{role}.pem')}" for role in ("head", "live", "test")]
    keys(
        "root",
        "1.json",
        "--threshold=2",
        *online,
        *(f"--root={keys('new', f'{name}.pem')}" for name in "abc"),
    )
    return folder


def sign_and_install(file, *holders):
    for holder in holders:
        keys("sign", file, "--key", f"{holder}.pem", *(["--previous", "1.json"] if file != "1.json" else []))
    return keys("install", file)


def test_a_root_needs_its_threshold_of_distinct_keys(held):
    with refused("bad-root", "needs 2"):
        sign_and_install("1.json", "a", "a")
    assert "1 of the 2 needed" in keys("show", "1.json")
    sign_and_install("1.json", "c")
    assert published().head.root == 1


def test_a_new_head_key_replaces_the_old_and_a_new_live_key_joins_it(held):
    sign_and_install("1.json", "a", "b")
    before, head, live = newest_root(), keys("new", f"{held}/head-2.pem"), keys("new", f"{held}/live-2.pem")
    shown = keys("rotate", "2.json", "--previous", "1.json", "--head", head, "--live", f"{held}/live-2.pem")
    assert f"{before.keys['head'][0]}  REVOKED" in shown
    sign_and_install("2.json", "b", "c")
    assert (newest_root().keys["head"], newest_root().keys["live"]) == ((head,), (*before.keys["live"], live))
    assert published().head.root == 2


def test_installing_says_when_an_old_key_goes_on_signing(held):
    assert "NOT" not in sign_and_install("1.json", "a", "b")
    keys("rotate", "2.json", "--previous", "1.json", "--live", keys("new", "misplaced.pem"))
    assert "NOT the newest live key" in sign_and_install("2.json", "a", "b")


def test_replacing_root_keys_needs_the_old_and_the_new(held):
    sign_and_install("1.json", "a", "b")
    added = [f"--root={keys('new', f'{name}.pem')}" for name in "de"]
    keys("rotate", "2.json", "--previous", "1.json", *added, "--revoke", "a.pem", "--revoke", "b.pem")
    with refused("bad-root"):
        sign_and_install("2.json", "d", "e")
    sign_and_install("2.json", "a", "b")
    assert keys("public", "a.pem") not in newest_root().keys["root"]


def test_a_root_that_the_server_could_not_sign_under_is_not_installed(held):
    sign_and_install("1.json", "a", "b")
    keys("rotate", "2.json", "--previous", "1.json", "--head", keys("new", "elsewhere.pem"))
    with pytest.raises(Failure, match="holds no head key"):
        sign_and_install("2.json", "a", "b")
    assert newest_root().number == 1


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        (["--threshold=4"], "with 3 root keys"),
        (["--live=a.pem"], "listed twice"),
        (["--revoke", "0" * 64], "does not list"),
    ],
)
def test_a_draft_that_would_strand_phones_is_refused(held, change, saying):
    sign_and_install("1.json", "a", "b")
    with refused("bad-root", saying):
        keys("rotate", "2.json", "--previous", "1.json", *change)


def test_production_refuses_a_root_whose_key_is_on_the_server(held, settings, tmp_path):
    settings.PACKHOUSE_PRODUCTION = True
    Path(held, "c.pem").write_bytes((tmp_path / "c.pem").read_bytes())
    with refused("bad-root", "is on this server"):
        sign_and_install("1.json", "a", "b")


def test_keys_are_private_and_never_overwritten(held, tmp_path):
    assert stat.S_IMODE((tmp_path / "a.pem").stat().st_mode) == 0o600
    with refused("file-exists"):
        keys("new", "a.pem")
    with pytest.raises(CommandError, match="not a root key"):
        keys("sign", "1.json", "--key", f"{held}/head.pem")
    with pytest.raises(CommandError, match="not a sound root"):
        keys("show", "a.pem")
