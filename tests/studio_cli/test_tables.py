"""Tables: declaring them, taking them through a spreadsheet, and comparing them."""

import csv
import io
import json
import random
from pathlib import Path

import pytest

from packs.documents.profiles import check_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import extend_builtin_profile, profile_from_json
from packs.importers.spreadsheet.guarding import guard, unguard
from registry.access.older_profiles import profile_for_reader
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from tests.support.content_folder import write
from tests.support.profiles import assert_first_release_reads, own_block
from tests.support.studio import ok, printed_by, studio
from tests.support.tables import card_game

HEADINGS = "id,name,damage,range (m),cooldown (s)\n"
AXE = {"id": "axe", "name": "Hâche", "damage": 1200, "range": "1.5m", "cooldown": "0.75s"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(text, *flags, out="w.json", encoding="utf-8"):
    Path("in.csv").write_bytes(text.encode(encoding))
    return studio("import", "csv", "in.csv", "--out", out, *flags)


def rows_of(file):
    return json.loads(Path(file).read_bytes())["blocks"][0]["p"]["rows"]


@pytest.mark.parametrize(
    "text",
    [
        HEADINGS + "axe,Hâche,1200,1.5,0.75",
        HEADINGS + "axe,Hâche,\uff11\uff12\uff10\uff10,\uff11\uff0e\uff15\uff4d,0.75",
        '\ufeffid,name,damage,range,cooldown\r\n"axe","Hâche","1,200",1.5 m,0.75s\r\n,,,,\r\n',
        "sep=;\nid;name;damage;range [m];cooldown (s)\naxe;Hâche;1.200;1,5;0,75\n",
        "Weapons\t\t\n\nName\tID\tDamage\tRANGE (M)\tCool down (s)\t# why\n Hâche \taxe\t1\u00a0200\t1.5\t.75\tx\n",
        HEADINGS.replace("\n", ",,\r") + "axe,Hâche,1.2E+03,1.5,0.75,,\r",
    ],
)
def test_a_file_as_people_save_it(text):
    assert imported(text).code == 0
    assert rows_of("w.json") == [AXE]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    text = HEADINGS + "axe,Hâche,1200,1.5,0.75"
    assert imported(text, encoding=encoding).rules == ["broken-csv"]
    assert imported(text, "--encoding", encoding, encoding=encoding).code == 0
    assert rows_of("w.json") == [AXE]


@pytest.mark.parametrize(("mark", "meant"), [("point", "1.250m"), ("comma", "1250m")])
def test_an_ambiguous_number_is_not_guessed(mark, meant):
    text = "id;name;damage;range (mm);cooldown (s)\naxe;Axe;1;1.250;1"
    assert imported(text).rules == ["ambiguous-number"]
    assert imported(text, "--decimal", mark).code == 0
    assert rows_of("w.json")[0]["range"] == meant + "m"


def test_every_mistake_is_reported_by_row_and_column_and_nothing_is_written():
    ok("new", "data", "w")
    before = Path("w.json").read_bytes()
    answer = imported(HEADINGS + 'axe,"Two\nlines",lots,1,1\n\naxe,,5,2000,1\nbow,#REF!,1.5,1kg,1')
    assert [(each["line"], each["column"], each["rule"]) for each in answer.errors] == [
        (2, 3, "wrong-type"),
        (4, 1, "duplicate-row"),
        (4, 2, "missing-parameter"),
        (4, 4, "out-of-range"),
        (5, 2, "wrong-type"),
        (5, 3, "wrong-type"),
        (5, 4, "wrong-unit"),
    ]
    assert {each["file"] for each in answer.errors} == {"in.csv"}
    assert answer.errors[0]["found"] == 'Row 2, column C (damage): "lots"'
    assert Path("w.json").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("", "csv-columns"),
        ("id,name,damage,range\n", "csv-columns"),
        (HEADINGS.replace("\n", ",automatc\n"), "csv-columns"),
        (HEADINGS.replace("\n", ",Name\n"), "csv-columns"),
        (HEADINGS + "axe,Axe,1,1,5,1", "csv-columns"),
        (HEADINGS + 'axe,"Axe,1,1,1\nbow,Bow,1,1,1', "broken-csv"),
        ("id,name,damage,range,cooldown\naxe,Axe,1,1,1s", "missing-unit"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(text, rule):
    assert imported(text).rules == [rule]
    assert not Path("w.json").exists()


def test_every_type_survives_the_round_trip_and_no_cell_is_a_formula():
    numbers = {"type": "list", "of": {"type": "integer"}}
    columns = [
        {"name": "says", "type": "text", "default": "hello"},
        {"name": "wait", "type": "quantity", "unit": "time", "optional": True},
        {"name": "turn", "type": "quantity", "unit": "angle/s", "optional": True},
        {"name": "at", "type": "point", "optional": True},
        {"name": "tint", "type": "colour", "optional": True},
        {"name": "levels", "optional": True, **numbers},
    ]
    write("profile/game.json", card_game(*columns))
    write("studio.toml", 'profile = "profile"')
    texts = [
        "=1+1",
        "+a",
        "-a",
        "@a",
        "\t=a",
        " a ",
        "",
        "'",
        "'=a",
        "'Tis",
        "007",
        'a;=b\n"c"',
        "#N/A",
        "名",
    ]
    rows = [{"id": f"-{n}", "cost": 1, "says": text} for n, text in enumerate(texts)]
    rows[0] |= {"wait": "1t", "turn": "-0.1turn/s", "at": ["1m", "-2cm"], "tint": "#f80", "levels": [1, 2]}
    table = {"id": "cards", "type": "data.cards", "p": {"rows": rows}}
    write("old.json", {"format": 1, "kind": "data", "id": "new", "title": "New", "blocks": [table]})
    ok("export", "csv", "old.json")
    cells = list(csv.reader(io.StringIO(Path("cards.csv").read_text(encoding="utf-8-sig"))))
    assert [cell for row in cells for cell in row if cell.lstrip().startswith(tuple("=+-@"))] == ["-36"]
    ok("import", "csv", "cards.csv", "--out", "new.json")
    assert ok("diff", "old.json", "new.json")["same"]
    assert not ok("import", "csv", "cards.csv", "--out", "old.json")["changed"]


def test_any_text_comes_back_from_its_guard():
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(rng.choices("='\" ;\t\n-a1", k=rng.randrange(6)))
        assert unguard(guard(text)) == text


def test_an_export_does_not_overwrite_edits_and_an_import_can_be_undone():
    ok("new", "data", "w")
    before = Path("w.json").read_bytes()
    ok("export", "csv", "w.json")
    write("weapons.csv", HEADINGS)
    assert studio("export", "csv", "w.json").rules == ["file-exists"]
    assert ok("import", "csv", "weapons.csv", "--out", "w.json")["rows"] == 0
    ok("undo", "w.json")
    assert Path("w.json").read_bytes() == before
    assert ok("export", "csv", "w.json", "--force")["rows"] == 3
    assert studio("export", "csv", "w.json", "--table", "armour").rules == ["unknown-table"]


def test_comments_stay_with_their_rows_and_cells():
    cells = '"name": "A", "range": "1m", "cooldown": "1s"'
    write(
        "w.json",
        f"""{{"format": 1, "kind": "data", "id": "w", "title": "W", "blocks": [
        {{"id": "weapons", "type": "data.weapons", "p": {{ /* all */ "rows": [
          // Melee
          {{"id": "axe", {cells}, "damage": 1}}, // heavy
          {{"id": "club", {cells}, "damage": 2}}, // unloved
          {{"id": "bow", {cells}, "damage": 3 // nerfed
          }}
          // More to come
        ]}}}}]}}""",
    )
    write("in.csv", HEADINGS + "bow,A,30,1,1\ndart,A,4,1,1\naxe,A,1,1,1")
    assert "1 comment." in printed_by("import", "csv", "in.csv", "--out", "w.json", "--text")[1]
    assert [line.strip() for line in Path("w.json").read_text().splitlines()[7:-3]] == [
        "/* all */",
        '"rows": [',
        "{",
        '"id": "bow",',
        '"name": "A",',
        '"damage": 30, // nerfed',
        '"range": "1m",',
        '"cooldown": "1s"',
        "},",
        '{"id": "dart", "name": "A", "damage": 4, "range": "1m", "cooldown": "1s"},',
        "// Melee",
        '{"id": "axe", "name": "A", "damage": 1, "range": "1m", "cooldown": "1s"} // heavy',
        "// More to come",
        "]",
    ]


def test_a_diff_names_cells_by_the_rows_key():
    imported(HEADINGS + "axe,Axe,1,1,1\nbow,Bow,2,1,1\nclub,Club,3,1,1", out="old/w.json")
    imported(HEADINGS + "dart,Dart,4,1,1\naxe,Big axe,1,1,1\nclub,Club,30,1,1", out="new/w.json")
    changes = ok("diff", "old/w.json", "new/w.json")["changes"]
    assert [(each["action"], each["subject"], each["affectsPlay"]) for each in changes] == [
        ("removed", "weapons[bow]", True),
        ("added", "weapons[dart]", True),
        ("changed", "weapons[axe].name", False),
        ("changed", "weapons[club].damage", True),
    ]
    assert changes[-1]["sentence"] == "weapons[club].damage: 3 is now 30."


@pytest.mark.parametrize(("most", "rules"), [(26, []), (25, ["scenario-failed"])])
def test_the_gate_runs_a_scenario_on_cells(most, rules):
    ok("new", "data", "w")
    expect = [{"at": "0s", "get": "weapons.revolver.damage", "below": most}]
    tests = [{"name": "modest", "commands": "", "expect": expect}]
    assert (
        studio("gate", write("w.json", json.loads(Path("w.json").read_bytes()) | {"tests": tests})).rules
        == rules
    )


def test_translations_are_the_same_at_every_gore_level():
    entries = [{"name": "axe", "text": "Axe"}]
    block = {"id": "texts", "type": "data.strings", "gore": ["low"], "p": {"entries": entries}}
    write("w.json", {"format": 1, "kind": "data", "id": "w", "title": "W", "blocks": [block]})
    assert studio("validate", "w.json").rules == ["gore-not-allowed"]


def test_validate_refuses_a_table_that_is_one_byte_too_large():
    write("studio.toml", 'profile = "profile"')
    write("profile/game.json", card_game())
    ok(
        "import",
        "csv",
        write("in.csv", "id,cost\n" + "".join(f"c{n},1\n" for n in range(99))),
        "--out",
        "w.json",
    )
    tags = [letter * 64 for letter in "abcdefghijklmnop"]
    write("w.json", json.loads(Path("w.json").read_bytes()) | {"tags": tags})
    size = len(open_workspace(Context(), Path("w.json")).load(Path("w.json")).content.pack)
    for limit, rules in ((size, []), (size - 1, ["pack-too-large"])):
        write("profile/game.json", card_game() | {"limits": {"packBytes": limit}})
        assert studio("validate", "w.json").rules == rules


def key_of(profile):
    return profile["blocks"][0]["params"][0]["of"]["fields"][0]


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda profile: profile["blocks"][0].update(params=[]), "one required parameter"),
        (lambda profile: profile["blocks"][0].update(kinds=["data", "map"]), "only in a data document"),
        (lambda profile: key_of(profile).update(optional=True), "cannot be the rows' key"),
        (lambda profile: key_of(profile).update(type="integer", expr=True), "no formulas"),
    ],
)
def test_a_data_block_must_be_a_table(change, found):
    profile = card_game()
    change(profile)
    (finding,) = check_profile(profile)
    assert found in finding.found


def test_a_later_profile_keeps_the_key_first():
    later = card_game()
    later["blocks"][0]["params"][0]["of"]["fields"].reverse()
    (finding,) = removals(profile_from_json(card_game()), profile_from_json(later))
    assert "first column" in finding.found


def test_the_first_release_pulls_a_profile_without_tables():
    loot = {"name": "loot", "type": "reference", "to": ["item:data"], "optional": True, "help": "Ours."}
    blocks = [*card_game()["blocks"], own_block("map.chest", params=[loot]), own_block("map.flag")]
    for source, kept in ((card_game(), set()), (extend_builtin_profile({"blocks": blocks}), {"map.flag"})):
        assert check_profile(source) == []
        pulled = profile_for_reader(profile_from_json(source), [])
        assert_first_release_reads({"nodes": [], **pulled.source})
        assert {"rig", "inputs"} <= pulled.source.keys()
        assert pulled.blocks.keys() & {"data.cards", "map.chest", "map.flag"} == kept
