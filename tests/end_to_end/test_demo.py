import re
import subprocess
import sys

import pytest

from registry.demo import steps
from registry.demo.browser import Browser
from registry.demo.demo_registry import UnexpectedResult, submit_form


def test_the_demo_passes_and_with_keep_leaves_releases_waiting(tmp_path):
    words = [sys.executable, "-m", "registry.site", "demo", "--keep"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            said = ""
            while (line := demo.stdout.readline()) and "Ctrl-C" not in line:
                said += line
            assert "The demo passed." in said
            address, username, password = re.findall(r"(?:Address|Username|Password): +(\S+)", said)
            home = submit_form(Browser(), address, "login/", username=username, password=password)
            assert "Winter season" in home.text
        finally:
            demo.terminate()
    with pytest.raises(OSError, match="refused"):
        Browser().open(address)
    assert not list(tmp_path.iterdir())


def test_the_demo_fails_when_a_step_has_no_effect(stage, monkeypatch):
    monkeypatch.setattr(steps, "PHONES", 2)
    monkeypatch.setattr(steps, "submit_form", lambda *_, **__: None)
    with pytest.raises(UnexpectedResult, match="The map is waiting, not rolling"):
        list(steps.run_steps(stage))
