"""The words in which `apply`, `undo` and `import tiled --update` list what they changed."""

import pytest

from packs.documents.edit.changes import Change, changes_between
from studio_cli.editing.edits import changes_to_text

ROWS = [f"{number} . ." for number in range(100)]
SKY = [". . ."] * 100


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        (["1m", "2m"], ["1m", "3m"], ': ["1m", "2m"] -> ["1m", "3m"]'),
        (SKY, [*SKY[:7], ". 4 .", *SKY[8:]], '[7]: ". . ." -> ". 4 ."'),
        (ROWS, ["1", "2", *ROWS], '[0]: nothing -> "1", "2"'),
        (ROWS, ROWS[:-1], '[99]: "99 . ." -> nothing'),
    ],
    ids=["short", "changed", "added", "removed"],
)
def test_a_long_list_shows_only_the_elements_that_differ(before, after, text):
    change = Change(("block", "art", "p", "rows"), before, after)
    assert changes_to_text([change]) == f"  block art.rows{text}"


@pytest.mark.parametrize("record", ["tiled", "translated"])
def test_an_importers_record_is_named_and_not_printed(record):
    [change] = changes_between({"studio": {record: {"a": 1}}}, {"studio": {record: {"a": 2}}})
    assert changes_to_text([change]) == f"  studio.{record}: changed"
