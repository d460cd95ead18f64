import json
import subprocess
import sys
from pathlib import Path

import pytest

from packs.engine.kinds import KINDS
from packs.engine.templates import find_templates
from studio_cli.batch import run
from studio_cli.batch.run import load_documents
from studio_cli.framework.context import Context
from tests.support.content_folder import TINY, film, write
from tests.support.documents import FRAME, document
from tests.support.studio import ok, printed_by, studio

pytestmark = pytest.mark.usefixtures("content_folder")

UPSIDE_DOWN = TINY.replace('"y0": "0m", "y1": "4m"}', '"y0": "0m", "y1": "-1m"}')
ROOT = str(Path(__file__).parents[2])


def test_a_ladder_with_its_top_below_its_bottom():
    answer = studio("validate", write("arena.json", UPSIDE_DOWN))
    (error,) = answer.errors
    assert answer.code == 1
    assert (error["file"], error["line"], error["path"]) == ("arena.json", 10, "/blocks/3/p/y1")
    assert "greater than y0 (0m)" in error["hint"]


def test_text_shows_the_source_line_with_a_caret():
    write("arena.json", UPSIDE_DOWN.replace("\n", "\r\n").encode("utf-16"))
    title, place, source, caret, allowed, hint = printed_by("validate", "arena.json", "--text")[1].split(
        "\n"
    )[:6]
    assert (title, place) == ("error[relation]: y1 is -1m", "  --> arena.json:10:99  /blocks/3/p/y1")
    assert source[caret.index("^") : caret.rindex("^") + 1] == '"-1m"'
    assert allowed.endswith("y1 > y0") and "hint: Make y1" in hint


def test_the_caret_allows_for_wide_characters_and_tabs():
    write("a.json", '{\t"format": 1, "kind": "film", "title": "경기장", "id": "NO", "blocks": 1}')
    source, caret = printed_by("validate", "a.json", "--text")[1].split("\n")[2:4]
    assert caret.index("^") == source.index('"NO"') + 3


def test_text_never_passes_a_control_character_to_the_terminal():
    write("a\x1b[31m.json", TINY.replace('"Tiny Arena"', '/* \x1b]0;owned\x07 \u202e */ "\\u001b[2J\\u009b"'))
    _, printed = printed_by("validate", ".", "--text")
    assert "\\u001b]0;owned\\u0007 \\u202e" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_a_folder_skips_what_is_not_a_document_but_never_a_broken_one():
    write("maps/good.json", TINY)
    write("maps/cut-off.json", TINY[:200])
    write("maps/no-kind.json", TINY.replace('"kind": "map",', ""))
    write("schemas/map.json", ok("schema", "map")["schema"])
    write("edit.json", {"format": 1, "baseHash": "0" * 64, "commands": []})
    write("profile-part.json", {"format": 1, "blocks": []})
    write("levels/tiled.json", {"type": "map", "layers": [{"data": [1] * 600_000}]})
    write(".drafts/bad.json", "{")
    answer = studio("validate", ".")
    assert answer.data["documents"] == [{"file": "maps/good.json", "item": "map/tiny-arena"}]
    assert [(each["file"], each["rule"]) for each in answer.errors] == [
        ("maps/cut-off.json", "cut-off-file"),
        ("maps/no-kind.json", "missing-key"),
    ]


def test_wrong_paths_are_findings_beside_the_others():
    write("edit.json", {"commands": []})
    Path("empty").mkdir()
    assert studio("validate", "missing.json", "edit.json").rules == ["file-not-found", "not-a-document"]
    assert studio("validate", "empty").rules == ["no-documents"]


def test_a_folder_may_not_hold_an_item_twice():
    files = [write(name, TINY) for name in ("a.json", "b.json")]
    assert studio("validate", ".").rules == ["duplicate-item"]
    assert len(ok("validate", *files, "./a.json")["documents"]) == 2


def test_under_a_fence_a_link_to_a_document_outside_is_refused():
    Path("link.json").symlink_to(write("../secret.json", TINY))
    loaded, findings = load_documents(Context(fence=Path.cwd()), [Path()])
    assert (loaded, [each.rule for each in findings]) == ([], ["outside-folder"])


def test_long_work_moves_to_other_processes_with_the_same_result(monkeypatch):
    for number in range(8):
        write(f"{number}.json", film(f"film-{number}", title="" if number == 5 else "A film"))
    alone = studio("pack", ".")
    started = []
    real = run._run_files_in_workers
    monkeypatch.setattr(run, "_run_files_in_workers", lambda *given: started.append(1) or real(*given))
    monkeypatch.setattr(run, "SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setattr(run, "count_usable_cores", lambda: 2)
    together = studio("pack", ".")
    assert started and (together.data, together.errors) == (alone.data, alone.errors)
    assert (len(alone.data["packs"]), len(alone.errors)) == (7, 1)


def validate_in_a_process(before, after=""):
    lines = [f"import sys; sys.path[0] = {ROOT!r}", before, "from studio_cli.main import run"]
    program = "\n".join([*lines, "run(['validate', 'a.json'])", after])
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout


def solids(count):
    box = {"x0": "0m", "y0": "0m", "x1": "1m", "y1": "1m"}
    return json.dumps(
        document("map", [FRAME, *({"id": f"s{n}", "type": "map.solid", "p": box} for n in range(count - 1))])
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
@pytest.mark.parametrize(
    ("make", "rule", "limit"),
    [
        (lambda: write("a.json", b"").open("ab").truncate(2**31), "file-too-large", "4 MB"),
        (lambda: Path("a.json").symlink_to("/dev/zero"), "file-too-large", "4 MB"),
        (lambda: write("a.json", '{"blocks": [' + "{}," * 1_300_000), "too-many", "5,000"),
        (lambda: write("a.json", "[" * 3_900_000), "too-deep", "32"),
    ],
    ids=["2 GB", "endless", "a million blocks", "millions of levels"],
)
def test_past_a_limit_it_refuses_by_name_in_150_mb_and_two_seconds(make, rule, limit):
    make()
    caps = (
        "import resource as r; r.setrlimit(r.RLIMIT_AS, (150 << 20,) * 2); r.setrlimit(r.RLIMIT_CPU, (2, 2))"
    )
    (error,) = json.loads(validate_in_a_process(caps))["errors"]
    assert error["rule"] == rule and limit in error["found"]


def test_five_thousand_blocks_are_allowed_and_no_more():
    ok("validate", write("a.json", solids(5000)))
    assert studio("validate", write("a.json", solids(5001))).rules == ["too-many"]


def test_validating_imports_nothing_heavy():
    write("a.json", TINY)
    modules = validate_in_a_process("", "print(*sys.modules)").split("\n")[1].split()
    assert not {"click", "jsonschema", "hashlib", "rfc8785", "PIL", "cryptography", "rich", "urllib3"} & set(
        modules
    )


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in KINDS for name in find_templates(kind)])
def test_new_makes_a_valid_and_formatted_document_from_each_template(kind, name):
    assert studio("new", kind, "lava-pit", "--template", name).outputs == ["lava-pit.json"]
    assert ok("validate", "lava-pit.json")["documents"][0]["item"] == f"{kind}/lava-pit"
    assert ok("observe", "lava-pit.json")["title"] == "Lava Pit"
    ok("fmt", "--check", "lava-pit.json")


def test_new_never_overwrites_and_says_what_would_do():
    write("taken.json", "mine")
    assert studio("new", "map", "taken").rules == ["file-exists"]
    assert Path("taken.json").read_text() == "mine"
    assert "arena" in studio("new", "map", "a", "--template", "zzz").errors[0]["allowed"]
    assert '"my-map"' in studio("new", "map", "../My Map").errors[0]["hint"]


def test_blocks_lists_by_kind_and_family_and_shows_one_in_full():
    assert {"map.solid", "curve"} <= {each["type"] for each in ok("blocks", "--kind", "map")["blocks"]}
    assert "cam.shake" not in {each["type"] for each in ok("blocks", "--kind", "map")["blocks"]}
    assert {each["type"][:4] for each in ok("blocks", "cam")["blocks"]} == {"cam."}
    assert "builtin:revolver" in ok("blocks", "film.weaponprop")["names"]["weapon"]
    assert "map.mover" in studio("blocks", "map.lift").errors[0]["hint"]
    assert "port open (in, level)" in printed_by("blocks", "map.door", "--text")[1]
    assert studio("blocks", "door").errors[0]["hint"] == 'Write "map.door".'
