import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import read_json, read_json_strict
from tests.support.json_text import json_values, loosely_written, seeded_randoms


def mistakes(text):
    try:
        findings = read_json(text.encode() if isinstance(text, str) else text).findings
    except Refusal as refusal:
        findings = refusal.findings
    return [(each.rule, each.line, each.column) for each in findings]


@given(json_values, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_it_agrees_with_json_on_plain_json(value, indent, ascii):
    text = json.dumps(value, indent=indent, ensure_ascii=ascii)
    assert json.dumps(read_json_strict(text.encode()).root.value) == json.dumps(json.loads(text))


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"{}[],:\"\\ \n-+.0159eEtu/*x“'", "true", "null", '"a"', "\\ud83d"]), max_size=12
    )
)
def test_on_any_text_it_agrees_with_json_or_names_the_mistake(pieces):
    text = "".join(pieces)
    rules = {rule for rule, _, _ in mistakes(text)}
    try:
        expected = json.loads(text)
    except ValueError:
        assert rules or "/" in text or "," in text, "only comments and trailing commas go beyond JSON"
    else:
        assert rules <= {"duplicate-key", "lone-surrogate"}
        assert rules or read_json(text.encode()).root.value == expected


@given(json_values, seeded_randoms)
def test_comments_spacing_and_trailing_commas_change_no_value(value, random):
    text, _ = loosely_written(value, random)
    assert read_json_strict(text.encode()).root.value == value


@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(data):
    with contextlib.suppress(Refusal):
        assert read_json(data).root.end > 0


def test_a_number_keeps_its_decimal_text():
    assert list(map(repr, read_json_strict(b"[0.10, 1E3, 12]").root.value)) == ["0.10", "1E3", "12"]


def test_an_integer_too_long_for_python_is_still_read():
    assert repr(read_json_strict(b"9" * 5000).root.value) == "9" * 5000


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_finding_is_placed_by_its_path(newline):
    source = read_json('{\n "a/b": [\n  1,\n  "é", 2]}'.replace("\n", newline).encode())
    places = [source.locate(Finding(rule="", hint="", path=path)) for path in ("/a~1b/2", "/a~1b/9/x")]
    assert [(each.line, each.column) for each in places] == [(4, 8), (2, 9)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 1\n "b": 2}', ("json-syntax", 1, 8)),
        ('{"a": [1, 2}', ("json-syntax", 1, 12)),
        ('{"a": "open,\n "b": 2}', ("json-syntax", 1, 7)),
        ("{a: 1}", ("json-syntax", 1, 2)),
        ('{"a": True}', ("json-syntax", 1, 7)),
        ('{"a": 1.5m}', ("json-syntax", 1, 7)),
        ('{"a": .5}', ("json-syntax", 1, 7)),
        ('{"a": "x\\y"}', ("json-syntax", 1, 7)),
        ("```json\n{}\n```", ("json-syntax", 1, 1)),
        ("{} {}", ("json-syntax", 1, 4)),
        ("{'a': 'b', 'c': 'd'}", ("single-quotes", 1, 2)),
        ('{"a": "b”, "c": 1}', ("curly-quotes", 1, 13)),
        ('{"a": -Infinity}', ("not-a-number", 1, 7)),
        ("{} /* open", ("cut-off-file", 1, 4)),
        ("// only a comment", ("empty-file", 1, 1)),
    ],
)
def test_a_slip_is_one_finding_at_its_place(text, expected):
    assert mistakes(text) == [expected]


def test_curly_quotes_inside_a_string_are_text():
    assert read_json_strict('{"a": "He said “go”, twice"}'.encode()).root.value == {
        "a": "He said “go”, twice"
    }


def test_nesting_is_limited_to_32_levels():
    assert mistakes("[" * 32 + "]" * 32) == []
    assert mistakes("[" * 33 + "]" * 33) == [("too-deep", 1, 33)]


def test_the_number_of_values_is_limited(monkeypatch):
    monkeypatch.setattr("packs.base.jsonc.reader.MAX_VALUES", 4)
    assert (mistakes("[1, [2]]"), mistakes("[1, [2, 3]]")) == ([], [("too-many", 1, 9)])


def test_reading_stops_after_a_hundred_mistakes():
    rules = [rule for rule, _, _ in mistakes("[" + "NaN," * 500 + "]")]
    assert rules == ["not-a-number"] * 100 + ["too-many-findings"]
