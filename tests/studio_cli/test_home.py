"""A new home folder, and one that cannot be used, as in some CI containers."""

from pathlib import Path

import pytest

from packs.base.findings import Refusal
from studio_cli.framework.context import Context
from studio_cli.remote.credentials import locate_key, read_logins, save_login
from tests.support.studio import ok


@pytest.fixture
def home(tmp_path, monkeypatch):
    (file := tmp_path / "a-file").touch()
    monkeypatch.setenv("STUDIO_HOME", str(file))
    monkeypatch.chdir(tmp_path)
    return file


def test_pack_needs_no_home(home):
    ok("new", "map", "arena", "--out", Path("arena.json"))
    assert "logins.json" in ok("pack", "arena.json")["notCompared"]


@pytest.mark.parametrize(
    "use",
    [
        read_logins,
        lambda ctx: save_login(ctx, "http://127.0.0.1", "t"),
        lambda ctx: locate_key(ctx, "agent").open(),
    ],
    ids=["reading logins", "saving a login", "making a key"],
)
def test_the_refusal_names_the_variable_to_set(home, use):
    with pytest.raises(Refusal) as refusal:
        use(Context(env={"STUDIO_HOME": str(home)}))
    assert "Set STUDIO_HOME" in refusal.value.findings[0].hint


@pytest.mark.parametrize(
    "use",
    [lambda ctx: save_login(ctx, "http://127.0.0.1", "t"), lambda ctx: locate_key(ctx, "agent").open()],
    ids=["saving a login", "making a key"],
)
def test_a_new_home_is_for_its_owner_alone(tmp_path, use):
    tmp_path.chmod(0o755)
    use(Context(env={"STUDIO_HOME": str(tmp_path / "new")}))
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700
    assert tmp_path.stat().st_mode & 0o777 == 0o755
