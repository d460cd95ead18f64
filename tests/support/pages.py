"""Runs the commands that a Markdown page shows."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.studio import printed_by, studio


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", Path(page).read_text(encoding="utf-8"), re.DOTALL)
    lines = (line for block in blocks for line in block.replace("\\\n", "").splitlines())
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def shell(*words, **env):
    """With this Python's `studio` on the PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(words, env=os.environ | {"PATH": path} | env, capture_output=True, text=True)


def follow(commands, monkeypatch):
    """Each must succeed with no warning. Gives the `data` of those that print JSON, by command."""
    answers = {}
    for program, *words in commands:
        if program == "cd":
            monkeypatch.chdir(*words)
        elif program != "studio":
            ran = shell(program, *words)
            assert ran.returncode == 0, ran.stdout + ran.stderr
        elif "--text" in words:
            code, printed = printed_by(*words)
            assert code == 0, printed
        else:
            answer = studio(*words)
            assert answer.code == 0, (words, answer)
            answers.setdefault(answer.json["cmd"], []).append(answer.data)
    return answers
