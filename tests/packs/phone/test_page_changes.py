"""Comparing two pages as text gives what parsing both whole would."""

import json
import random

import pytest

from packs.phone.page_changes import compare_pages
from packs.wire.errors import WireError
from packs.wire.fields import encode
from packs.wire.lists import Page

ENTRY = {"offers": [], "required": False}
REQUIRED = {"offers": [], "required": True}


def page(**entries):
    return encode({"items": {f"map/{name}": entry for name, entry in entries.items()}})


def test_entries_that_have_not_changed_are_left_out():
    change = compare_pages(page(a=ENTRY, b=ENTRY, c=ENTRY), page(a=ENTRY, b=REQUIRED, c=ENTRY))
    assert (list(change.old), change.new.required()) == (["map/b"], ["map/b"])


@pytest.mark.parametrize("text", ["", "}", "{", '"}', "\\", "}}{"])
def test_an_entry_inside_an_unknown_field_is_not_taken_for_the_item(text):
    def with_decoy(decoy):
        unknown = {"a": {"text": text}, "map/b": decoy, "map/c": ENTRY}
        return page(a=ENTRY | {"unknown": unknown}, b=ENTRY)

    assert compare_pages(with_decoy(ENTRY), with_decoy(REQUIRED)).new.required() == []


def test_a_page_with_spaces_is_parsed_whole():
    spaced = json.dumps(json.loads(page(a=ENTRY, b=REQUIRED))).encode()
    assert list(compare_pages(page(a=ENTRY, b=ENTRY), spaced).new) == ["map/a", "map/b"]


def read_whole(old, new):
    entries = Page(new)
    entries.check()
    return dict(entries)


def read_by_changes(old, new):
    change = compare_pages(old, new)
    change.new.check(change.old)
    kept = {item: entry for item, entry in Page(old).items() if item not in change.old}
    return kept | dict(change.new)


def outcome(read, old, new):
    try:
        return read(old, new)
    except WireError:
        return None


def test_any_edit_of_a_page_is_read_as_the_whole_page_is():
    chance = random.Random(1)
    old = page(a=ENTRY, b=REQUIRED | {"x": {"y": {}}}, c=ENTRY, d=ENTRY)
    texts = [b"", b"{", b"}", b'"', b"\\", b",", b"\0", b"true", b"1", b"e", b'},"map/e":{', b'"x":{},']
    accepted = 0
    for _ in range(5000):
        new = old
        for _ in range(chance.randint(1, 2)):
            start = chance.randrange(len(new))
            new = new[:start] + chance.choice(texts) + new[start + chance.choice([0, 1, 5]) :]
        expected = outcome(read_whole, old, new)
        assert outcome(read_by_changes, old, new) == expected, new
        accepted += expected is not None
    assert accepted > 50
