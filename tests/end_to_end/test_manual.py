"""The commands that the manual shows, run as it shows them, and its links."""

import re
import shutil
from pathlib import Path

import pytest

from registry.demo.demo_registry import submit_form
from tests.drills.processes import until
from tests.packs.importers.bvh_files import bvh, person, punch
from tests.packs.importers.tiled_files import layer, tmx
from tests.support.pages import commands_in, follow, shell
from tests.support.studio import ok

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("[cd]*/README.md"))]
# Those that install something, never end or need C#. `.ci/run`, the tests of `up` and `serve`, and
# `tests/csharp` run them.
NOT_HERE = (
    ["make"],
    ["source"],
    ["packhouse", "up"],
    ["studio", "serve"],
    ["studio", "edit"],
    ["csharp/build"],
    ["build/packhouse-game"],
    ["build/packhouse-phone"],
)
FONTS = "packs/assets/stand_in_fonts"
# These have tests of their own.
OTHERS = ("README.md", "authoring.md")


@pytest.fixture
def examples(write):
    """The current folder holds the examples, and the files that the pages import."""
    for folder in (".", "examples"):
        shutil.copytree(
            ROOT / "examples", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "previews")
        )
    Path("level.tmx").write_text(tmx(layer("Ground")))
    for name in ("dance", "punch"):
        Path(f"{name}.bvh").write_bytes(bvh(person(), punch()))


def shown(page, **placeholders):
    commands = (
        words for words in commands_in(page) if not any(words[: len(start)] == start for start in NOT_HERE)
    )
    return [[placeholders.get(word, word) for word in words] for words in commands]


def test_the_readmes_login_is_all_that_a_later_command_needs(stage, write, monkeypatch):
    monkeypatch.delenv("STUDIO_REGISTRY")
    monkeypatch.delenv("STUDIO_TOKEN")
    placeholders = {"TOKEN": stage.token, "http://127.0.0.1:8000": stage.registry}
    answers = follow(shown(ROOT / "README.md", **placeholders), monkeypatch)
    assert answers["login"] == [ok("whoami")]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name not in OTHERS and shown(page)],
    ids=lambda page: page.name,
)
def test_a_pages_commands_succeed(page, stage, examples, monkeypatch):
    if page.name == "documents.md":
        ok("publish", "films/high-noon.json", "--channel", "test")
        submit_form(
            stage.sign_in(), ok("request-live", "films/high-noon.json")["review_url"], "approve/", plan="100%"
        )
        until("it is live", lambda: ok("catalog", "--channel", "live")["items"])
        shutil.rmtree("examples")
    if page.name == "game.md":
        shutil.copytree(ROOT / FONTS, FONTS)
    follow(shown(page), monkeypatch)


def test_the_runbooks_key_ceremony_installs_two_roots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PACKHOUSE_DATA", str(tmp_path))
    files = {"A": "root-a.pem", "B": "root-b.pem", "C": "root-c.pem", "NEW": "keys/live-2.pem"}
    files |= {role.upper(): f"keys/{role}.pem" for role in ("head", "live", "test")}
    commands = [words for words in shown(ROOT / "deploy/README.md", **files) if words[0] == "packhouse"]
    rotation = next(place for place, words in enumerate(commands) if "export" in words)
    other_holders = [["packhouse", "keys", "new", files[holder]] for holder in "BC"]
    # The runbook does these two through Docker.
    in_containers = [["packhouse", "migrate"], ["packhouse", "keys", "install", "1.json"]]
    follow([*other_holders, *commands[:rotation], *in_containers, *commands[rotation:]], monkeypatch)
    assert shell("packhouse", "keys", "export", "last.json").stdout.startswith("Root 2, threshold 2")


def test_the_phone_librarys_example_plays_a_map(examples, capsys):
    ok("new", "map", "my-arena", "--out", "my-arena.json")
    ok("publish", "my-arena.json", "--channel", "test")
    ok("phone", "config", "--channel", "test", "--out", "phone.json")
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/phone.md").read_text(encoding="utf-8"), re.DOTALL)[1],
        {},
    )
    assert capsys.readouterr().out.splitlines()[-1] == "My Arena"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    def prose(file):
        return re.sub(r"```.*?```", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)

    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', re.sub("`[^`]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in [
                re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings
            ], link
