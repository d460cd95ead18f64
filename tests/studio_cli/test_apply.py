"""What each command of a transaction does to a document's text."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings

from packs.base.jsonc.reader import read_json_strict
from packs.documents.edit.apply import apply_commands
from packs.documents.edit.transaction import read_transaction
from packs.engine.loading import builtin_profile
from tests.support.content_folder import TINY, write
from tests.support.json_text import loosely_written, seeded_randoms
from tests.support.studio import ok, studio
from tests.support.transactions import DOC, LEDGE, VAULT, apply, observed, rename, set_, text, transaction

pytestmark = pytest.mark.usefixtures("content_folder")


def test_set_changes_one_value_and_no_other_byte():
    write(DOC, TINY)
    answer = apply(set_("ladder", "y1", "3.5m"))
    assert text() == TINY.replace('"y0": "0m", "y1": "4m"', '"y0": "0m", "y1": "3.5m"')
    assert answer.data["changes"] == [
        {"subject": "block ladder.y1", "action": "changed", "before": "4m", "after": "3.5m"}
    ]
    assert (answer.data["hash"], answer.outputs) == (observed(), ["doc.json"])


@pytest.mark.parametrize("layout", [str, lambda text: text.replace(",\n    {", ", {")])
@pytest.mark.parametrize(
    ("after", "order"),
    [
        ({}, "plate frame plate-b paint door"),
        ({"after": "plate-b"}, "frame plate-b plate paint door"),
        ({"after": "door"}, "frame plate-b paint door plate"),
    ],
)
def test_move_changes_the_order_and_keeps_wires_and_comments(layout, after, order):
    write(DOC, layout(VAULT))
    before = read_json_strict(DOC.read_bytes()).root.value
    answer = apply({"op": "move", "block": "plate", **after})
    moved = read_json_strict(DOC.read_bytes()).root.value
    assert [change["subject"] for change in answer.data["changes"]] == ["order"]
    assert [block["id"] for block in moved["blocks"]] == order.split()
    assert moved["logic"] == before["logic"]
    assert re.search(r'"0m"\],   "hold": "2s"}},? // on the floor', text())
    assert "// Triggers" in text()


@pytest.mark.parametrize("after", ["plate", "count"])
def test_a_block_cannot_move_after_itself_or_a_node(after):
    write(DOC, VAULT)
    answer = apply({"op": "move", "block": "plate", "after": after})
    assert [error["rule"] for error in answer.errors] == ["bad-command"]
    assert text() == VAULT


def test_each_op_writes_in_the_style_around_it():
    write(DOC, TINY)
    plate = {"id": "plate", "type": "map.plate", "p": {"at": ["0m", "0m"]}}
    answer = apply(
        {"op": "add", "block": plate, "after": "floor"},
        {"op": "add", "block": {"id": "count", "type": "logic.counter"}},
        {"op": "wire", "from": "plate.down", "to": "count.up"},
        {"op": "remove", "block": "right-ledge"},
        set_("left-ledge", "oneWay", None),
        set_("floor", "oneWay", True),
        set_("spawns", "points.3.0", "-5m"),
        {"op": "set", "key": "title", "value": "작은 경기장"},
    )
    assert answer.code == 0, answer
    blocks = {each["id"]: each for each in ok("observe", DOC)["blocks"]}
    assert list(blocks) == ["frame", "floor", "plate", "left-ledge", "ladder", "spawns"]
    assert ("oneWay" in blocks["left-ledge"]["p"], blocks["spawns"]["p"]["points"][3]) == (
        False,
        ["-5m", "4m"],
    )
    ok("fmt", "--check", DOC)


def test_the_encoding_line_ends_permissions_and_a_link_survive():
    real = write("real.json", VAULT.replace("\n", "\r\n").encode("utf-16"))
    real.chmod(0o640)
    DOC.symlink_to(real)
    assert apply({"op": "add", "block": LEDGE}).code == 0
    added = f"    }}}},\n    {json.dumps(LEDGE)},\n  ],"
    assert real.read_bytes() == VAULT.replace("    }},\n  ],", added).replace("\n", "\r\n").encode("utf-16")
    assert DOC.is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_a_rename_rewrites_every_reference_and_nothing_else():
    write(DOC, VAULT)
    assert apply(rename("plate", "pad"), rename("count", "tally"), rename("paint", "inks")).code == 0
    expected = VAULT
    for old in ('"id": "plate",', "(plate,", '"plate.down', "press:plate", "get:plate", '"plate.pressed'):
        expected = expected.replace(old, old.replace("plate", "pad"))
    for old, new in (("(count)", "(tally)"), ('"count', '"tally'), ('"paint', '"inks')):
        expected = expected.replace(old, new)
    assert text() == expected


def test_a_rename_rewrites_references_in_parameters():
    ok("new", "film", "shot", "--out", DOC)
    assert apply(rename("victim", "bandit")).code == 0
    assert '"actor": "bandit"' in text() and '"role": "victim"' in text()


def test_remove_takes_its_wires_and_leaves_the_comments_above():
    write(DOC, VAULT)
    assert apply({"op": "remove", "block": "plate"}).rules != []
    untested = {"op": "set", "key": "tests[0]", "value": None}
    assert apply({"op": "remove", "block": "plate"}, set_("door", "time", None), untested).code == 0
    assert '    // Triggers\n    {"id": "plate-b"' in text()
    assert '"wires": [["plate-b.pressed", "door.open"]]' in text()


def test_only_the_final_state_is_validated_and_a_broken_document_can_be_mended():
    write(DOC, TINY.replace('"x": "0m"', '"x": 0'))
    assert [each["rule"] for each in ok("observe", DOC)["mistakes"]] == ["missing-unit"]
    assert apply(set_("ladder", "y0", "5m"), set_("ladder", "y1", "8m"), set_("ladder", "x", "0m")).code == 0


@pytest.mark.parametrize(
    ("command", "rule", "file", "path"),
    [
        (set_("ladder", "y1", "-1m"), "relation", "doc.json", "/blocks/3/p/y1"),
        (set_("ladder", "hieght", "1m"), "unknown-key", "doc.json", "/blocks/3/p/hieght"),
        (set_("lader", "y1", "1m"), "unknown-reference", "tx.json", "/commands/1/block"),
        (set_("ladder", "y1.x", "1m"), "bad-command", "tx.json", "/commands/1/param"),
        (set_("spawns", "points.9", []), "bad-command", "tx.json", "/commands/1/param"),
        (
            {"op": "set", "block": "ladder", "key": "y1", "value": "3m"},
            "bad-command",
            "tx.json",
            "/commands/1/key",
        ),
        (rename("ladder", "floor"), "duplicate-id", "tx.json", "/commands/1/to"),
        (rename("ladder", "a b"), "bad-id", "doc.json", "/blocks/3/id"),
        ({"op": "unwire", "from": "a.b", "to": "c.d"}, "bad-command", "tx.json", "/commands/1/from"),
        ({"op": "delete"}, "unknown-value", "tx.json", "/commands/1/op"),
        ({"op": "add", "block": "ledge"}, "wrong-type", "tx.json", "/commands/1/block"),
        ({"op": "set", "value": 1}, "bad-command", "tx.json", "/commands/1"),
    ],
)
def test_a_failure_changes_nothing_and_says_where(command, rule, file, path):
    write(DOC, TINY)
    (error,) = apply(set_("floor", "x1", "9m"), command).errors
    assert (error["rule"], error["file"], error["path"]) == (rule, file, path)
    assert text() == TINY


def test_a_mistake_has_a_line_only_if_the_saved_file_has_its_block():
    write(DOC, TINY)
    added = {"op": "add", "block": LEDGE | {"p": LEDGE["p"] | {"x0": 0}}}
    errors = apply(set_("ladder", "y1", "-1m"), added).errors
    assert [(each["line"], each["found"].split('"')[1]) for each in errors] == [
        (10, "ladder"),
        (None, "ledge"),
    ]


def test_a_transaction_has_1_to_256_commands():
    write(DOC, TINY)
    commands = [set_("floor", "x1", f"{8000 + n}mm") for n in range(257)]
    assert [apply(*commands[:count]).rules for count in (0, 257, 256)] == [["too-few"], ["too-many"], []]


def test_check_reports_what_would_change_and_changes_nothing():
    write(DOC, TINY)
    answer = studio("apply", DOC, transaction(observed(), [{"op": "add", "block": LEDGE}]), "--check")
    assert [(each["subject"], each["action"]) for each in answer.data["changes"]] == [
        ("block ledge", "added")
    ]
    assert (answer.data["hash"], answer.outputs, text()) == (observed(), [], TINY)


@settings(max_examples=60)
@given(seeded_randoms)
def test_in_any_layout_an_edit_gives_the_same_values(random):
    commands = [
        {"op": "add", "block": LEDGE, "after": "frame"},
        {"op": "add", "block": {"id": "not", "type": "logic.not"}},
        {"op": "remove", "block": random.choice(["plate-b", "count"])},
        {"op": "wire", "from": "a.b", "to": "c.d"},
        {"op": "set", "key": "assets.logo.png", "value": "logo.png"},
        set_("plate", random.choice(["at", "hold", "width"]), None),
        set_("door", "by", ["0m", "1m"]),
        rename("paint", "inks"),
    ]
    profile, plain = builtin_profile(), read_json_strict(VAULT.encode())
    chosen = read_json_strict(transaction("0" * 64, random.sample(commands, 4)).encode())
    loose = read_json_strict(loosely_written(plain.root.value, random, remarks=0.3)[0].encode())
    results = [
        apply_commands(each, read_transaction(chosen, profile).commands, profile) for each in (plain, loose)
    ]
    assert read_json_strict(results[0]).root.value == read_json_strict(results[1]).root.value


@pytest.mark.parametrize("path", ["colours[0].colour", "colours.0.colour"])
def test_set_reaches_inside_a_list(path):
    write(DOC, VAULT)
    assert (
        apply(set_("paint", path, "#0f0"), {"op": "set", "key": "tests[0].expect[0].at", "value": "3s"}).code
        == 0
    )
    assert text() == VAULT.replace("#f00", "#0f0").replace('{"at": "2s"', '{"at": "3s"')


@pytest.mark.parametrize(
    ("path", "hint"),
    [("colours[4].colour", "from 0 to 0"), ("colours[-1]", "from 0 to 0"), ("keys[0].value", "no items")],
)
def test_an_item_that_is_not_there_is_refused(path, hint):
    write(DOC, VAULT)
    (error,) = apply(set_("paint", path, "#0f0")).errors
    assert (error["rule"], hint in error["hint"], text()) == ("bad-command", True, VAULT)


def test_an_edit_that_makes_a_scenario_malformed_is_refused():
    write(DOC, VAULT)
    answer = apply({"op": "set", "key": "tests[0].expect[0].get", "value": "plate.weight"})
    assert (answer.rules, text()) == (["bad-script"], VAULT)


def test_among_several_documents_a_transaction_goes_to_the_one_that_its_hash_came_from():
    write("doc.json", VAULT)
    other = write("other.json", TINY).read_bytes()
    base = observed()

    def to_folder(command, *flags, base=base):
        return studio("apply", ".", transaction(base, [command]), *flags)

    assert to_folder(set_("plate", "hold", "3s")).data["file"] == "doc.json"
    assert to_folder(rename("door", "gate")).rules == ["conflict"]
    assert to_folder({"op": "add", "block": LEDGE}, "--merge").outputs == ["doc.json"]
    assert to_folder(rename("door", "gate"), base="0" * 64).rules == ["conflict"]
    assert Path("other.json").read_bytes() == other
    write("copy.json", text())
    (error,) = to_folder(rename("door", "gate"), base=observed()).errors
    assert "copy.json" in error["found"] and "doc.json" in error["found"]


def test_an_empty_transaction_is_not_taken_for_an_empty_document():
    (error,) = studio("apply", write(DOC, TINY), write("tx.json", "\n")).errors
    assert (error["file"], "studio apply --help" in error["hint"]) == ("tx.json", True)
