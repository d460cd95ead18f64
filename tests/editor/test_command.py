"""`studio edit` as a process of its own. `.ci/installs` sets INSTALLED_STUDIO, to try another installation's."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

STUDIO = os.environ.get("INSTALLED_STUDIO") or Path(sysconfig.get_path("scripts"), "studio")


def test_it_serves_a_page_that_makes_a_map_and_stops_when_told(page, tmp_path):
    with subprocess.Popen([STUDIO, "edit", "--port", "0"], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            page.goto(json.loads(process.stdout.readline())["data"]["url"])
            page.get_by_role("button", name="A place to fight").click()
            page.get_by_role("dialog").get_by_label("Title").fill("First")
            page.keyboard.press("Enter")
            expect(page.locator("h1")).to_have_text("First")
            expect(page.locator(".card img")).to_have_js_property("complete", True)
        finally:
            process.terminate()
    assert process.returncode == 0
    assert (tmp_path / "maps/first.json").is_file()
