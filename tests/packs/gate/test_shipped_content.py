"""What holds for every template and example."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import packs
from packs.engine.loading import builtin_profile
from packs.gate.run import run_gate
from packs.review.explain import explain
from packs.review.lint import lint
from packs.wire.fields import sha256
from studio_cli.batch.run import load_documents
from studio_cli.framework.context import Context
from tests.support.studio import ok

ROOT = Path(packs.__file__).parent.parent
FOLDERS = [ROOT / "examples", ROOT / "packs/engine/builtin/templates"]
FILES = sorted(str(file.relative_to(ROOT)) for folder in FOLDERS for file in folder.glob("[a-z]*/*.json"))
TEMPLATES = [file for file in FILES if "templates" in file]


@cache
def shipped():
    loaded, mistakes = load_documents(Context(), FOLDERS)
    assert mistakes == []
    return {str(each.path.relative_to(ROOT)): each for each in loaded}


@cache
def report_of(file):
    return run_gate(shipped()[file].content, shipped()[file].scenarios)


def test_every_kind_is_among_them():
    assert sorted(shipped()) == FILES
    assert {each.content.document.kind for each in shipped().values()} == {
        "map",
        "film",
        "skin",
        "taunt",
        "data",
    }


@pytest.mark.parametrize("file", FILES)
def test_it_passes_the_gate_and_lints_clean(file):
    assert report_of(file).findings == []
    assert [warning for check in report_of(file).checks for warning in check.warnings] == []
    assert report_of(file).passed
    assert lint(shipped()[file].content) == []


@pytest.mark.parametrize("file", FILES)
def test_explain_mentions_every_block_node_wire_and_cue(file):
    content = shipped()[file].content
    lines = [line for section in explain(content).sections for line in section.lines]
    for part in (*content.blocks, *content.nodes):
        assert any(line.startswith(f"{part.id} (") for line in lines)
    for wire in content.document.wires:
        assert any(str(wire.source) in line and str(wire.target) in line for line in lines)
    for part, schedule in content.having("schedule"):
        assert all(
            any(f"{part.id}.{cue['name']}" in line for line in lines) for cue in schedule.slots["cues"]
        )


def test_reports_are_the_same_bytes_in_another_process_with_another_hash_seed():
    code = (
        "from tests.packs.gate.test_shipped_content import *;"
        "print(*(sha256(report_of(f).to_bytes()) for f in TEMPLATES))"
    )
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    elsewhere = subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True).split()
    assert elsewhere == [sha256(report_of(file).to_bytes()) for file in TEMPLATES]


def test_renaming_every_type_in_the_profile_changes_no_verdict(tmp_path):
    profile = builtin_profile()
    names = {type: f"game.type{n}" for n, type in enumerate([*profile.blocks, *profile.nodes])}

    def renamed(text):
        mention = r'("type": "|"block:|"node:)([^"]+)"'
        return re.sub(mention, lambda match: f'{match[1]}{names.get(match[2], match[2])}"', text)

    (tmp_path / "profile").mkdir()
    # The source only adopts what later releases added. Under other names, those have to be declared.
    (tmp_path / "profile/all.json").write_text(renamed(json.dumps(dict(profile.complete))))
    (tmp_path / "studio.toml").write_text('profile = "profile"\n')
    for folder in FOLDERS:
        shutil.copytree(
            folder, tmp_path / folder.relative_to(ROOT), ignore=shutil.ignore_patterns("studio.toml", ".*")
        )
    for file in FILES:
        (tmp_path / file).write_text(renamed((ROOT / file).read_text(encoding="utf-8")), encoding="utf-8")
    for file in (file for file in FILES if shipped()[file].content.deps):
        ok("pin", "--update", tmp_path / file)
    loaded, mistakes = load_documents(Context(), [tmp_path])
    assert (len(loaded), mistakes) == (len(FILES), [])
    for each in loaded:
        assert all(part.spec.type.startswith("game.") for part in each.content.blocks)
        before, after = (
            report_of(str(each.path.relative_to(tmp_path))),
            run_gate(each.content, each.scenarios),
        )
        assert [(c.name, c.status) for c in after.checks] == [(c.name, c.status) for c in before.checks]
