"""Files as people save them: each gives the clean file's hash, or an error that names the cause."""

import codecs
import json
import unicodedata
from pathlib import Path

import pytest

from tests.support.documents import content_of, findings_of

CLEAN = (
    (Path(__file__).parents[3] / "examples/maps/tiny-arena.json")
    .read_text()
    .replace("Tiny Arena", "Café 경기장")
)


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


SAME = {
    "a byte order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "UTF-16, big-endian, with no mark": CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR, with a comment": changed("{\n", "{ // note\n").replace("\n", "\r"),
    "sorted keys, on one line": json.dumps(json.loads(CLEAN), sort_keys=True, separators=(",", ":")),
    "tabs": json.dumps(json.loads(CLEAN), indent="\t"),
    "no-break spaces for indentation": CLEAN.replace("  ", "\u00a0\u00a0"),
    "NFD": unicodedata.normalize("NFD", CLEAN),
    "a space before the unit": changed('"3.7m"', '"3.7 m"'),
    "centimetres": changed('"3.7m"', '"370cm"'),
    "a default written out": changed('"y1": "0m"}', '"y1": "0m", "oneWay": false}'),
    "empty sections": changed(
        '"blocks"', '"logic": {"nodes": [], "wires": []}, "assets": {}, "deps": {}, "blocks"'
    ),
    "comments": "// above\n" + changed('"blocks": [', '/* a\nb */ "blocks": [ // ground') + "// below",
    "trailing commas": changed("]]}}\n  ]", "],],},},\n  ],"),
    "notes": changed('"blocks"', '"$schema": "map.json", "studio": {"zoom": 1.5, "todo": [null]}, "blocks"'),
    "scenarios": changed(
        '"blocks"', '"tests": [{"name": "n", "commands": "1s:quit", "expect": []}], "blocks"'
    ),
}

WRONG = {
    "a duplicate key": (changed('"x": "0m"', '"x": "0m", "x": "1m"'), "duplicate-key", 10, "delete"),
    "a decimal comma in a quantity": (changed('"3.7m"', '"3,7m"'), "decimal-comma", 9, '"3.7m"'),
    "a decimal comma in a number": (changed('"3.7m"', "3,7"), "decimal-comma", 9, "3.7"),
    "curly quotes": (changed('"ladder"', "“ladder”"), "curly-quotes", 10, "straight"),
    "curly quotes throughout": (CLEAN.replace('"', "”"), "curly-quotes", 2, "straight"),
    "a key in the wrong case": (changed('"oneWay"', '"OneWay"'), "unknown-key", 9, '"oneWay"'),
    "a misspelt key": (changed('"points"', '"pionts"'), "unknown-key", 12, '"points"'),
    "a misspelt short key": (changed('"x1": "8m"', '"x2": "8m"'), "unknown-key", 8, '"x1"'),
    "a misspelt top-level key": (changed('"blocks"', '"Blocks"'), "unknown-key", 6, '"blocks"'),
    "a misspelt tag": (changed('"kind": "ladder"', '"Kind": "ladder"'), "unknown-key", 10, '"kind"'),
    "a type in the wrong case": (changed("map.solid", "Map.Solid"), "unknown-type", 8, '"map.solid"'),
    "a misspelt type": (changed("map.frame", "map.farme"), "unknown-type", 7, '"map.frame"'),
    "Windows-1252": (changed(" 경기장", "").encode("cp1252"), "legacy-encoding", 5, "UTF-8"),
    "EUC-KR": (changed("Café ", "").encode("euc-kr"), "legacy-encoding", 5, "UTF-8"),
    "a lone surrogate, escaped": (changed("Café", "\\ud83d"), "lone-surrogate", 5, "Delete"),
    "a lone surrogate in UTF-16": (
        changed("é", "\ud83d").encode("utf-16", "surrogatepass"),
        "lone-surrogate",
        5,
        "Delete",
    ),
    "a lone surrogate in UTF-8": (
        changed("é", "\ud83d").encode("utf-8", "surrogatepass"),
        "lone-surrogate",
        5,
        "Delete",
    ),
    "NaN": (changed('"3.7m"', "NaN"), "not-a-number", 9, "finite"),
    "an empty file": (b"", "empty-file", 1, "studio new"),
    "a byte order mark alone": (codecs.BOM_UTF8 + b"\r\n", "empty-file", 1, "studio new"),
    "cut off": (CLEAN[: CLEAN.index('"ladder"') + 4], "cut-off-file", 10, "whole file"),
}


@pytest.mark.parametrize("form", SAME)
def test_it_has_the_hash_of_the_clean_file(form):
    assert content_of(SAME[form]).hash == content_of(CLEAN).hash


@pytest.mark.parametrize("form", WRONG)
def test_it_gets_one_error_with_the_cause_the_line_and_the_fix(form):
    source, rule, line, fix = WRONG[form]
    (finding,) = findings_of(source)
    assert (finding.rule, finding.line) == (rule, line)
    assert fix in finding.hint


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_file_cut_off_at_any_byte_is_called_cut_off(codec):
    whole = changed('"blocks": [', '"blocks": /* all */ [ // ground').strip().encode(codec)
    for length in range(4, len(whole)):
        assert [each.rule for each in findings_of(whole[:length])] == ["cut-off-file"], whole[:length]


def test_the_hash_of_a_source_never_changes():
    source = CLEAN.replace("Café 경기장", "Tiny Arena")
    assert content_of(source).hash == "f9f7588dca3d63703c186ff4d846f010491c7e8c6c1a15d1749c9c9358feaa67"
