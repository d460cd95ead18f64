"""An approver opens a pack with the command that the dashboard gives, on a machine with no source."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from registry.demo.demo_registry import running_registry, submit_form
from tests.support.examples import EXAMPLES
from tests.support.maps import BOTH_ENDS, FLOOR, arena
from tests.support.studio import studio

SHOWN = """async () => {
    const {shown, view} = await import("/stage/picture.js");
    return [shown.doc.title, view.scene.shapes.length > 0];
}"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with running_registry(tmp_path_factory.mktemp("stage")) as running:
        yield running


@pytest.fixture(scope="module")
def approvers_token(stage):
    """The token of an author who may publish nothing, as the pack's page advises."""
    browser = stage.sign_in()
    added = submit_form(browser, f"{stage.registry}/admin/authors/", "add/", name="reader", namespaces="")
    return re.search(r"ph_\S+", submit_form(browser, added.url, "issue-token/").words())[0]


def publish(stage, *files):
    """Publish to internal, and return the last file's hash."""
    stage.studio("publish", *files, "--channel", "internal")
    return stage.studio("pack", files[-1], "--out", "packed")["packs"][-1]["hash"]


@contextmanager
def opened(stage, pack, token, page, folder):
    command = re.search(
        r"studio (serve --registry \S+ --pack \w+)",
        stage.sign_in().open(f"{stage.registry}/packs/{pack}/").words(),
    )
    words = [sys.executable, "-m", "studio_cli", *command[1].split(), "--port", "0"]
    environment = os.environ | {
        "STUDIO_TOKEN": token,
        "STUDIO_HOME": str(folder),
        "PYTHONPATH": str(EXAMPLES.parent),
    }
    with subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.PIPE) as server:
        try:
            page.goto(json.loads(server.stdout.readline())["data"]["url"])
            yield
            page.close()
        finally:
            server.terminate()
    assert server.returncode == 0
    assert list(folder.iterdir()) == []


def test_a_map_is_played_and_cannot_be_changed(stage, approvers_token, page, tmp_path):
    (stage.folder / "arena.json").write_text(json.dumps(arena(FLOOR, BOTH_ENDS)))
    pack = publish(stage, "arena.json")

    with opened(stage, pack, approvers_token, page, tmp_path):
        expect(page.get_by_text("Read-only")).to_be_visible()
        page.get_by_role("tab", name="Blocks").click()
        page.locator("#outline-floor").click()
        expect(page.locator('[data-field="x0"]')).to_have_value("-10m")
        expect(page.locator('[data-field="x0"]')).not_to_be_editable()

        page.get_by_role("button", name="Play", exact=True).click()
        page.keyboard.down("ArrowLeft")
        expect(page.locator("#panel-play-tools")).to_contain_text("death")
        page.keyboard.press("Escape")
        expect(page.get_by_role("button", name="Keep run")).to_be_hidden()
        expect(page.get_by_role("button", name="Spawn 0 to 1")).to_be_visible()


@pytest.mark.parametrize(
    ("files", "titles"),
    [
        (["films/high-noon", "skins/gilded-six"], ["Gilded Six", "High Noon"]),
        (["taunts/heads-i-win"], ["Heads, I Win"]),
    ],
    ids=["a skin that pins a film", "a taunt with assets"],
)
def test_figures_are_drawn_with_their_pins_and_assets(stage, approvers_token, page, tmp_path, files, titles):
    shutil.copytree(
        EXAMPLES, stage.folder / "examples", dirs_exist_ok=True, ignore=shutil.ignore_patterns(".studio")
    )
    pack = publish(stage, *(f"examples/{file}.json" for file in files))

    with opened(stage, pack, approvers_token, page, tmp_path):
        expect(page.get_by_role("heading", level=1)).to_have_text(titles[0])
        for title in titles:
            page.locator("#slot-library").get_by_text(title, exact=True).click()
            expect(page.get_by_role("heading", level=1)).to_have_text(title)
            expect(page.locator(":is(.timeline, .stage-view)[aria-busy=false]")).to_have_count(2)
            assert page.evaluate(SHOWN) == [title, True]


@pytest.mark.parametrize(
    ("words", "rule", "says"),
    [
        (["--pack", "a" * 64], "missing-pack", "No pack has the hash"),
        (["--pack", "a" * 12], "usage", "is not a pack's hash"),
        (["examples", "--pack", "a" * 64], "usage", "Both examples and --pack"),
        ([], "usage", "Only --pack uses a registry"),
    ],
)
def test_what_cannot_be_opened_is_refused(stage, words, rule, says):
    answer = studio("serve", *words, "--registry", stage.registry, "--token", stage.token)

    assert answer.errors[0]["rule"] == rule
    assert says in answer.errors[0]["found"]
