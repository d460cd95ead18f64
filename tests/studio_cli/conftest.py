import pytest


@pytest.fixture
def content_folder(tmp_path, monkeypatch):
    """An empty content folder, as the current folder. Its parent is free for files that lie outside it."""
    (tmp_path / "content").mkdir()
    (tmp_path / "content/studio.toml").touch()
    monkeypatch.chdir(tmp_path / "content")
