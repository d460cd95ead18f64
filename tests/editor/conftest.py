"""`editor` is `studio edit` on an empty folder, and `page` is a tab of the module's one browser."""

import pytest
from playwright.sync_api import expect

from tests.support.editor import PATIENCE_SECONDS, Editor
from tests.support.logic_graph import LogicGraph
from tests.support.map_canvas import MapCanvas
from tests.support.stage import Stage

# The page's only timers of seconds take its messages away. Without them, a slow test cannot miss a message, and a
# test that expects none cannot pass by waiting.
_KEEP_MESSAGES = """{
    const later = setTimeout;
    window.setTimeout = (work, delay) => (delay >= 4000 ? 0 : later(work, delay));
}"""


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
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    context.add_init_script(_KEEP_MESSAGES)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("request", lambda request: _note_other_hosts(request.url, faults))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def canvas(editor, page):
    return MapCanvas(editor, page)


@pytest.fixture
def graph(editor, page):
    return LogicGraph(editor, page)


@pytest.fixture
def stage(editor, page):
    return Stage(editor, page)


def _note_other_hosts(url, faults):
    if not url.startswith(("http://127.0.0.1:", "data:", "blob:")):
        faults.append(url)
