"""`editor` is `studio edit` on an empty folder, and `page` is a tab of the module's one browser."""

import pytest

from tests.support.editor import Editor


@pytest.fixture
def editor(tmp_path):
    folder = tmp_path / "content"
    folder.mkdir()
    with Editor(folder) as running:
        yield running


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or if the page asks any other host."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    faults = []
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("request", lambda request: _note_other_hosts(request.url, faults))
    yield context.new_page()
    context.close()
    assert faults == []


def _note_other_hosts(url, faults):
    if not url.startswith(("http://127.0.0.1:", "data:", "blob:")):
        faults.append(url)
