"""One run reports every independent mistake, and none that only follows from another."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs.base.jsonc.reader import read_json_strict
from packs.base.jsonc.source import steps_of
from packs.model.document import ByGore
from tests.support.documents import FRAME, content_of, document, findings_of
from tests.support.json_text import json_values, seeded_randoms

EXAMPLES = Path(__file__).parents[3] / "examples"
BOX = {"x0": "0m", "y0": "0m", "x1": "1m", "y1": "1m"}
PLATE = {"id": "plate", "type": "map.plate", "p": {"at": ["0m", "0m"]}}
DOOR = {"id": "door", "type": "map.door", "p": BOX}
CLOCK = {"id": "clock", "type": "film.clock", "p": {"length": "3s"}}
HERO = {"id": "hero", "type": "film.cast", "p": {"role": "killer", "x": "0m"}}
WIRED = {"wires": [["plate.pressed", "door.open"]]}
BY_GORE = {"gore": {"low": "#fff", "medium": "#f88", "extreme": "#f00"}}

TEN = """{
  "format": 1, "kind": "map", "title": "Ten",
  "id": "Ten Mistakes",
  "blocks": [
    {"id": "frame", "type": "map.frame", "p": {"x0": -10, "y0": "-3m", "x1": "10m", "y1": "9m"}},
    {"id": "a", "type": "map.soild", "p": {"x0": "0m", "y0": "0m", "x1": "1m", "y1": "1m"}},
    {"id": "b", "type": "map.solid", "p": {"x0": "0m", "y0": "0,5m", "x1": "1m", "y1": "1m"}},
    {"id": "c", "type": "map.solid", "p": {"x0": "0m", "y0": "0m", "x1": "1m", "y1": "1m", "oneway": true}},
    {"id": "d", "type": "map.traverse", "p": {"kind": "lader", "x": "0m", "y0": "0m", "y1": "4m"}},
    {"id": "e", "type": "map.solid", "p": {"x0": "0m", "y0": "0m", "x1": "1M", "y1": "1m"}},
    {"id": "e", "type": "map.plate", "p": {"at": ["0m", "0m"]}},
    {"id": "door", "type": "map.door", "p": {"x0": “0m”, "y0": "0m", "x1": "1m", "y1": "1m"}}
  ],
  "logic": {"nodes": [{"id": "count", "type": "logic.counter"}], "wires": [["count.reachd", "door.open"]]}
}"""
# What is wrong on each line, and what its hint says to write in its place.
FIXES = {
    3: ('"Ten Mistakes"', '"ten-mistakes"'),
    5: ("-10", '"-10m"'),
    6: ('"map.soild"', '"map.solid"'),
    7: ('"0,5m"', '"0.5m"'),
    8: ('"oneway"', '"oneWay"'),
    9: ('"lader"', '"ladder"'),
    10: ('"1M"', '"1m"'),
    11: ('"e"', '"e-2"'),
    12: ("“0m”", '"'),
    14: ("reachd", "reached"),
}


def solid(**p):
    return {"id": "floor", "type": "map.solid", "p": BOX | p}


def a_map(*blocks, **keys):
    return document("map", [FRAME, *blocks], **keys)


def a_film(*blocks):
    return document("film", [CLOCK, HERO, *blocks])


def take(**p):
    keys = [{"at": "0s", "value": {"pose": "builtin:aim"}}]
    return {"id": "take", "type": "film.take", "p": {"actor": "hero", "keys": keys} | p}


def test_ten_mistakes_get_ten_findings_whose_hints_mend_them():
    findings, lines = findings_of(TEN), TEN.split("\n")
    assert [each.line for each in findings] == list(FIXES)
    for finding in findings:
        wrong, right = FIXES[finding.line]
        assert right in finding.hint
        lines[finding.line - 1] = lines[finding.line - 1].replace(wrong, '"0m"' if right == '"' else right, 1)
    assert findings_of("\n".join(lines)) == []


def test_a_column_points_at_the_value_or_at_an_unknown_key():
    lines = TEN.split("\n")
    for finding in findings_of(TEN)[:-1]:
        assert lines[finding.line - 1][finding.column - 1 :].startswith(FIXES[finding.line][0])


ONE = {
    "top below bottom": (a_map(solid(y1="-1m")), "relation", "/blocks/1/p/y1"),
    "a wrong side of a relation": (a_map(solid(y0="2s")), "wrong-unit", "/blocks/1/p/y0"),
    "out of range": (a_map(solid(x1="99999m")), "out-of-range", "/blocks/1/p/x1"),
    "missing": (a_map({**PLATE, "p": {}}), "missing-parameter", "/blocks/1/p/at"),
    "null": (a_map(solid(colour=None)), "wrong-type", "/blocks/1/p/colour"),
    "a quoted bool": (a_map(solid(oneWay="true")), "wrong-type", "/blocks/1/p/oneWay"),
    "a fraction for a count": (
        a_map({**PLATE, "p": {"at": ["0m", "0m"], "needs": 1.5}}),
        "wrong-type",
        "/blocks/1/p/needs",
    ),
    "half a point": (a_map({**PLATE, "p": {"at": ["0m"]}}), "wrong-type", "/blocks/1/p/at"),
    "a colour's name": (a_map(solid(colour="red")), "bad-colour", "/blocks/1/p/colour"),
    "parameters beside p": (
        a_map({"id": "floor", "type": "map.solid", **BOX}),
        "unknown-key",
        "/blocks/1/x0",
    ),
    "params for p": (
        a_map({"id": "floor", "type": "map.solid", "params": BOX}),
        "unknown-key",
        "/blocks/1/params",
    ),
    "no frame": (document("map", [solid()]), "missing-block", "/blocks"),
    "two frames": (a_map({**FRAME, "id": "other"}), "too-many", "/blocks/1"),
    "a film's block in a map": (a_map(HERO), "wrong-kind", "/blocks/1/type"),
    "a node among blocks": (a_map({"id": "n", "type": "logic.and"}), "unknown-type", "/blocks/1/type"),
    "an unknown kind": ({**a_map(solid()), "kind": "Map"}, "unknown-value", "/kind"),
    "the wrong kind": ({**a_map(solid(), PLATE, DOOR), "kind": "film"}, "wrong-kind", "/kind"),
    "a later format": ({**a_map(), "format": 2, "lights": []}, "unknown-format", "/format"),
    "a control character": ({**a_map(), "title": "\x1b[2J"}, "control-character", "/title"),
    "blocks as an object": ({**a_map(logic=WIRED), "blocks": {}}, "wrong-type", "/blocks"),
    "a wired block of unknown type": (
        a_map({**PLATE, "type": "map.plat"}, DOOR, logic=WIRED),
        "unknown-type",
        "/blocks/1/type",
    ),
    "a wired block with a mistake": (
        a_map({**PLATE, "p": {"at": 1}}, DOOR, logic=WIRED),
        "wrong-type",
        "/blocks/1/p/at",
    ),
    "a wired block with no id": (
        a_map({"type": "map.plate", "p": PLATE["p"]}, DOOR, logic=WIRED),
        "missing-key",
        "/blocks/1/id",
    ),
    "a wire with no port": (
        a_map(PLATE, DOOR, logic={"wires": [["plate", "door.open"]]}),
        "wrong-type",
        "/logic/wires/0/0",
    ),
    "a formula with no else": (
        a_map({**DOOR, "p": BOX | {"time": {"expr": "1s"}}}),
        "missing-key",
        "/blocks/1/p/time/else",
    ),
    "a formula out of place": (
        a_map(solid(x0={"expr": "1m", "else": "0m"})),
        "formula-not-allowed",
        "/blocks/1/p/x0",
    ),
    "gore on a sim parameter": (a_map(solid(x0={"gore": {}})), "gore-not-allowed", "/blocks/1/p/x0"),
    "gore on a sim block": (a_map({**solid(), "gore": ["low"]}), "gore-not-allowed", "/blocks/1/gore"),
    "a missing gore level": (
        a_map(solid(colour={"gore": {"low": "#fff", "medium": "#fff"}})),
        "missing-key",
        "/blocks/1/p/colour/gore/extreme",
    ),
    "gore inside gore": (
        a_map(solid(colour={"gore": BY_GORE["gore"] | {"low": BY_GORE}})),
        "gore-not-allowed",
        "/blocks/1/p/colour/gore/low",
    ),
    "an unknown block": (a_film(take(actor="heor")), "unknown-reference", "/blocks/2/p/actor"),
    "a block of another type": (a_film(take(actor="clock")), "unknown-reference", "/blocks/2/p/actor"),
    "a reference to a broken block": (
        document("film", [CLOCK, {**HERO, "type": "x"}, take()]),
        "unknown-type",
        "/blocks/1/type",
    ),
    "an unknown built-in": (
        a_film(take(keys=[{"at": "0s", "value": {"pose": "aim"}}])),
        "unknown-reference",
        "/blocks/2/p/keys/0/value/pose",
    ),
    "keys out of order": (
        a_film(take(keys=[{"at": at, "value": {}} for at in ("1s", "60t")])),
        "keys-out-of-order",
        "/blocks/2/p/keys/1/at",
    ),
    "gore on a key's time": (
        a_film(take(keys=[{"at": {"gore": dict.fromkeys(BY_GORE["gore"], "0s")}, "value": {}}])),
        "gore-not-allowed",
        "/blocks/2/p/keys/0/at",
    ),
    "an unlisted asset": (
        a_film({"id": "s", "type": "snd.cue", "p": {"kind": "file", "file": "x"}}),
        "unknown-asset",
        "/blocks/2/p/file",
    ),
    "two comparisons": (
        a_map(tests=[{"name": "n", "expect": [{"at": "1s", "get": "a.b", "above": 1, "below": 2}]}]),
        "bad-expectation",
        "/tests/0/expect/0",
    ),
    "a list": ([1], "not-a-document", ""),
}


@pytest.mark.parametrize("mistake", ONE)
def test_one_mistake_is_one_finding(mistake):
    source, rule, path = ONE[mistake]
    (finding,) = findings_of(json.dumps(source, indent=1))
    assert (finding.rule, finding.path) == (rule, path)
    assert finding.line and finding.column and finding.hint and finding.found


def test_the_hint_for_a_missing_parameter_can_be_pasted_in():
    (finding,) = findings_of(a_map({**PLATE, "p": {}}))
    pasted = finding.hint.removeprefix("Add it, as in ").partition(". ")[0]
    assert findings_of(a_map({**PLATE, "p": json.loads(f"{{{pasted}}}")})) == []


def test_mistakes_in_one_block_are_all_reported():
    findings = findings_of(a_map(solid(x1="-1m", y0=3, oneWay=1, bogus=True)))
    assert sorted(each.rule for each in findings) == ["missing-unit", "relation", "unknown-key", "wrong-type"]


def test_a_mistake_under_a_misspelt_key_has_the_path_as_written():
    source = json.dumps(a_map(solid(y0=3))).replace('"blocks"', '"blokcs"')
    assert [each.path for each in findings_of(source)] == ["/blokcs", "/blokcs/1/p/y0"]


def test_a_sixty_fifth_formula_is_refused():
    doors = [
        {**DOOR, "id": f"d{n}", "p": BOX | {"time": {"expr": "alive * 1s", "else": "1s"}}} for n in range(65)
    ]
    assert findings_of(a_map(*doors[:64])) == []
    assert [(each.rule, each.path) for each in findings_of(a_map(*doors))] == [
        ("too-many", "/blocks/65/p/time")
    ]


def test_checking_stops_after_a_hundred_mistakes():
    findings = findings_of(a_map(*({**solid(y0=0), "id": f"s{n}"} for n in range(300))))
    assert (len(findings), findings[-1].rule) == (101, "too-many-findings")


def test_a_look_parameter_may_differ_by_gore_level_and_a_look_block_may_be_limited():
    floor = content_of(a_map(solid(colour=BY_GORE))).blocks[1]
    assert floor.p["colour"] == ByGore({"low": "#ffffffff", "medium": "#ff8888ff", "extreme": "#ff0000ff"})
    limited = [
        content_of(a_film({**take(), "gore": levels}))
        for levels in (["extreme", "low"], ["low", "medium", "extreme"])
    ]
    assert limited[0].blocks[2].gore == ("low", "extreme")
    assert limited[1].hash == content_of(a_film(take())).hash


def places(value, path=""):
    yield path
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(each, f"{path}/{str(key).replace('/', '~1')}")


ODD = st.sampled_from(
    [{"gore": 1}, {"expr": 1}, {"use": "a.b"}, {"kind": []}, [[]], "", "builtin:", 1e308, -1, BY_GORE]
)


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*/*.json")), ids=lambda file: file.stem)
@settings(max_examples=15)
@given(seeded_randoms, ODD | json_values)
def test_any_value_in_any_place_builds_or_gets_placed_findings(file, random, value):
    source = read_json_strict(file.read_bytes()).root.value
    source.pop("assets", None)
    *outer, last = steps_of(random.choice(list(places(source))[1:]))
    holder = source
    for step in outer:
        holder = holder[int(step) if isinstance(holder, list) else step]
    holder[int(last) if isinstance(holder, list) else last] = value
    findings = findings_of(source)
    assert all(each.line and each.hint for each in findings)
    assert findings or content_of(source).pack
