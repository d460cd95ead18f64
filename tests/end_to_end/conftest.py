import json

import pytest

from registry.demo.demo_registry import running_registry
from tests.registry.cast import tiny_arena


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """`packhouse up`, in a process of its own, for a whole module."""
    with running_registry(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


@pytest.fixture
def write(stage, tmp_path, monkeypatch):
    """Puts the test in an empty folder as the stage's agent, and writes tiny arenas there."""
    monkeypatch.chdir(tmp_path)
    for name, value in stage.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PACKHOUSE_DATA", str(stage.folder / "registry"))

    def write(id, **changes):
        (tmp_path / f"{id}.json").write_text(json.dumps(tiny_arena(id=id, **changes), indent=1))
        return f"{id}.json"

    return write
