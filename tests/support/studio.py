"""Runs `studio` in this process, holding every run to the output contract."""

import contextlib
import io
import json

from packs.base.rules import all_rules
from studio_cli.main import run

KEYS = ["ok", "cmd", "errors", "warnings", "outputs", "ms", "seed", "data"]
FINDING_KEYS = ["file", "line", "column", "path", "rule", "found", "allowed", "hint"]


class Answer:
    def __init__(self, code, printed):
        self.code = code
        self.json = json.loads(printed)
        self.data, self.errors, self.warnings = self.json["data"], self.json["errors"], self.json["warnings"]
        self.outputs = self.json["outputs"]
        self.rules = [finding["rule"] for finding in self.errors + self.warnings]
        assert list(self.json) == KEYS
        assert self.json["ok"] == (code in (0, 2))
        assert "internal-error" not in self.rules, self.errors
        for finding in self.errors + self.warnings:
            assert list(finding) == FINDING_KEYS
            assert finding["hint"]
            assert finding["rule"] in all_rules(), "describe it in packs/base/rules/"

    def __repr__(self):
        return f"exit {self.code}: {self.json}"


def printed_by(*words):
    """The exit code and stdout, for `--text` and `--help`."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        code = run([str(word) for word in words])
    return code, out.getvalue()


def studio(*words):
    return Answer(*printed_by(*words))


def ok(*words):
    """The `data` of a command that must succeed with no warning."""
    answer = studio(*words)
    assert answer.code == 0, answer
    return answer.data
