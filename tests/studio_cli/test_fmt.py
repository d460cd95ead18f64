import json
from pathlib import Path

import pytest
from hypothesis import given, settings

from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.reader import read_json_strict
from packs.documents.edit.fmt import format_document
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile
from tests.support.content_folder import TINY, write
from tests.support.documents import content_of
from tests.support.json_text import json_values, loosely_written, seeded_randoms
from tests.support.studio import ok, studio

pytestmark = pytest.mark.usefixtures("content_folder")

TEMPLATES = [
    read_json_strict(file.read_bytes()).root.value
    for file in sorted(BUILTIN_FOLDER.glob("templates/*/*.json"))
]


def formatted(text):
    return format_document(read_json_strict(text.encode()), builtin_profile())


@settings(max_examples=20)
@given(seeded_randoms)
def test_it_is_idempotent_and_keeps_the_hash_and_every_comment(random):
    text, comments = loosely_written(
        random.choice(TEMPLATES), random, remarks=random.choice([0.01, 0.2]), shuffled=True
    )
    once = formatted(text)
    assert formatted(once) == once
    assert content_of(once).hash == content_of(text).hash
    assert [once.count(comment) for comment in comments] == [1] * len(comments)


@given(json_values, seeded_randoms)
def test_any_json_keeps_its_values_and_comments(value, random):
    text, comments = loosely_written({"studio": value, "blocks": [value]}, random)
    once = formatted(text)
    assert formatted(once) == once
    assert read_json_strict(once.encode()).root.value == {"studio": value, "blocks": [value]}
    assert all(comment in once for comment in comments)


@given(json_values, seeded_randoms)
def test_a_tree_taken_apart_writes_back_the_same_text(value, random):
    source = read_json_strict(loosely_written(value, random)[0].encode())
    trees = [root := Tree.of(source)]
    while trees:
        trees += (member.value for member in trees.pop().members)
    assert str(root) == source.text[source.root.start : source.root.end]


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: f"{template['kind']}/{template['id']}")
def test_there_is_one_layout_whatever_the_order_of_keys(template):
    assert formatted(json.dumps(template, sort_keys=True, indent=7)) == formatted(json.dumps(template))


def test_comments_and_blank_lines_stay_beside_what_they_are_about():
    text = TINY.replace('    {"id": "ladder"', '\n    // The way up\n    {"id": "ladder"').replace(
        '"4m"}},', '"4m"}}, // tall'
    )
    assert formatted(text.replace("    ", "\t")) == text


def test_check_changes_nothing_and_fmt_mends_the_file():
    messy = TINY.replace('"title": ', '"title":').replace("\n", "\r\n").encode("utf-16")
    write("a.json", messy)
    write("b.json", TINY)
    answer = studio("fmt", "--check", ".")
    assert (answer.code, answer.rules, Path("a.json").read_bytes()) == (1, ["not-formatted"], messy)
    assert studio("fmt", ".").outputs == ["a.json"]
    assert Path("a.json").read_bytes() == TINY.encode()
    ok("undo", "a.json")
    assert Path("a.json").read_bytes() == messy


def test_a_file_that_could_lose_a_value_is_left_alone():
    doubled = TINY.replace('"format": 1,', '"format":1, "title": "Other",')
    assert studio("fmt", write("a.json", doubled)).rules == ["duplicate-key"]
    assert Path("a.json").read_text() == doubled
