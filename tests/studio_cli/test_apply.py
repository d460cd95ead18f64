import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings

from packs.base.jsonc.reader import read_json_strict
from packs.documents.edit.apply import apply_commands
from packs.documents.edit.transaction import read_transaction
from packs.engine.loading import builtin_profile
from studio_cli.editing import history
from studio_cli.framework import command_table
from studio_cli.framework.context import Context
from tests.support.content_folder import TINY, write
from tests.support.json_text import loosely_written, seeded_randoms
from tests.support.studio import ok, studio

pytestmark = pytest.mark.usefixtures("content_folder")

VAULT = """// The vault
{
  "format": 1, "kind": "map", "id": "vault", "title": "plate",
  "blocks": [
    {"id": "frame", "type": "map.frame", "p": {"x0": "-10m", "y0": "-3m", "x1": "10m", "y1": "9m"}},
    // Triggers
    {"id": "plate", "type": "map.plate", "p": {"at": ["0m", "0m"],   "hold": "2s"}}, // on the floor
    {"id": "plate-b", "type": "map.plate", "p": {"at": ["2m", "0m"]}},
    {"id": "paint", "type": "palette.set", "p": {"colours": [{"name": "red", "colour": "#f00"}]}},
    {"id": "door", "type": "map.door", "p": {
      "x0": "4m", "y0": "0m", "x1": "5m", "y1": "3m", /* tall */
      "time": {"expr": "distance(plate, plate-b) / 2m/s + counter(count) * 1s", "else": "1s"},
      "colour": {"gore": {"low": {"use": "paint.red"}, "medium": "#000", "extreme": "#000"}},
    }},
  ],
  "logic": {
    "nodes": [{"id": "count", "type": "logic.counter"}],
    "wires": [["plate.down", "count.up"], ["plate-b.pressed", "door.open"]]
  },
  "tests": [{"name": "plate", "commands": "1s:press:plate; 2s:get:plate.pressed;3s:screenshot:plate.png",
             "expect": [{"at": "2s", "get": "plate.pressed", "equals": true}]}]
}
"""
DOC = Path("doc.json")
LEDGE = {"id": "ledge", "type": "map.solid", "p": {"x0": "0m", "y0": "6m", "x1": "2m", "y1": "7m"}}


def set_(block, param, value):
    return {"op": "set", "block": block, "param": param, "value": value}


def rename(block, to):
    return {"op": "rename", "block": block, "to": to}


def transaction(base, commands):
    return json.dumps({"format": 1, "baseHash": base, "commands": list(commands)}, indent=1)


def apply(*commands, base=None, flags=()):
    return studio("apply", DOC, write("tx.json", transaction(base or observed(), commands)), *flags)


def observed():
    return ok("observe", DOC)["hash"]


def text():
    return DOC.read_bytes().decode()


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


def test_a_stale_hash_is_a_conflict_unless_merged_with_edits_to_other_things():
    write(DOC, TINY)
    base = observed()
    write(DOC, "// by hand\n" + TINY.replace('"x": "0m"', '"x": "0.1m"'))
    (error,) = apply(set_("ladder", "y1", "3.5m"), base=base).errors
    assert error["rule"] == "conflict" and "ladder.x" in error["found"]
    assert apply(set_("ladder", "y1", "3.5m"), base=base, flags=["--merge"]).data["merged"]
    assert text().startswith("// by hand") and '"x": "0.1m", "y0": "0m", "y1": "3.5m"' in text()


REMOVE_PLATE = {"op": "remove", "block": "plate-b"}
WIRE = {"op": "wire", "from": "plate-b.down", "to": "count.down"}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (set_("plate", "hold", "3s"), set_("plate", "hold", "4s")),
        (set_("plate", "hold", "3s"), set_("plate", "hold", "2s")),
        (set_("plate", "at.0", "1m"), set_("plate", "at", ["0m", "1m"])),
        (set_("plate-b", "hold", "3s"), REMOVE_PLATE),
        (rename("plate-b", "pad"), set_("plate-b", "hold", "3s")),
        (WIRE, REMOVE_PLATE),
        ({"op": "add", "block": LEDGE}, {"op": "add", "block": LEDGE}),
    ],
)
def test_edits_to_the_same_thing_never_merge(theirs, ours):
    write(DOC, VAULT)
    base = observed()
    assert apply(theirs).code == 0
    after_theirs = text()
    assert apply(ours, base=base, flags=["--merge"]).rules == ["conflict"]
    assert text() == after_theirs


def test_an_unknown_base_cannot_be_merged():
    write(DOC, TINY)
    assert apply(set_("floor", "x1", "9m"), base="0" * 64, flags=["--merge"]).rules == ["conflict"]


@pytest.mark.parametrize(("merge", "winners"), [(False, 1), (True, 8)])
def test_writers_at_once_never_lose_an_edit(merge, winners):
    write(DOC, TINY)
    base = observed()

    def add(number):
        tx = transaction(base, [{"op": "add", "block": LEDGE | {"id": f"new-{number}"}}])
        return command_table.execute(
            command_table.load("apply"), Context(), {"docs": [DOC], "tx": tx, "merge": merge}
        )

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(add, range(8)))
    assert sorted(each.rule for result in results for each in result.errors) == ["conflict"] * (8 - winners)
    assert [f'"new-{number}"' in text() for number in range(8)] == [not result.errors for result in results]


def test_a_save_by_an_editor_during_the_command_is_kept(monkeypatch):
    write(DOC, TINY)
    base, remember = observed(), history.History.store_version
    monkeypatch.setattr(
        history.History, "store_version", lambda *given: (write(DOC, TINY + "// saved"), remember(*given))
    )
    assert apply(set_("floor", "x1", "9m"), base=base).rules == ["conflict"]
    assert text().endswith("// saved")


def test_undo_goes_back_edit_by_edit_to_the_same_bytes():
    write(DOC, VAULT)
    versions = [text()]
    for command in (
        rename("plate", "pad"),
        {"op": "add", "block": LEDGE},
        {"op": "remove", "block": "ledge"},
    ):
        apply(command)
        versions.append(text())
    for earlier in reversed(versions[:-1]):
        assert ok("undo", DOC)["hash"] == observed()
        assert text() == earlier
    assert studio("undo", DOC).rules == ["nothing-to-undo"]


def test_undo_never_loses_a_later_edit():
    write(DOC, TINY)
    mine = apply(set_("floor", "x1", "9m")).data["hash"]
    apply(set_("floor", "x0", "-9m"))
    assert studio("undo", DOC, "--hash", mine).rules == ["conflict"]
    write(DOC, text() + "// by hand")
    assert studio("undo", DOC).rules == ["conflict"]
    assert text().endswith("// by hand")


@pytest.mark.parametrize("failing", range(3))
def test_a_full_disk_at_any_write_leaves_the_document_and_its_history_whole(monkeypatch, failing):
    write(DOC, TINY)
    apply(set_("floor", "x1", "9m"))
    before, base, writes = text(), observed(), iter(range(9))

    def fsync(_):
        if next(writes) == failing:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert apply(set_("floor", "x0", "-9m"), base=base).code == 3
    assert text() == before
    ok("undo", DOC)
    assert text() == TINY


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


def test_observe_and_undo_take_several_documents_or_a_folder():
    Path("maps").mkdir()
    files = [Path(f"maps/{name}.json") for name in "abc"]
    for file in files:
        file.write_text(VAULT)
    Path("maps/notes.json").write_text("[]")
    each = [ok("observe", file) for file in files]
    assert ok("observe", "maps") == ok("observe", *files) == {"documents": each}
    ok("fmt", *files[:2])
    undone = ok("undo", "maps")["documents"]
    assert [(row["file"], row["hash"]) for row in undone] == [(row["file"], row["hash"]) for row in each[:2]]
    assert {file.read_text() for file in files} == {VAULT}
    assert set(studio("undo", "maps").rules) == {"nothing-to-undo"}
    ok("fmt", files[0])
    answer = studio("undo", *files[:2])
    assert (answer.outputs, answer.rules) == (["maps/a.json"], ["nothing-to-undo"])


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


def test_in_a_folder_a_block_is_shown_from_the_documents_that_have_it():
    write(DOC, VAULT)
    write("other.json", TINY)
    assert [each["file"] for each in ok("observe", ".", "--block", "door")["documents"]] == ["doc.json"]
    assert set(studio("observe", ".", "--block", "nowhere").rules) == {"unknown-reference"}
